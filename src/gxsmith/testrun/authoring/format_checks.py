"""Checks for the formats that Galaxy has assertions of their own for: JSON, HDF5, images and archives.

Each function proposes checks from one file, and none if the file is not of its format.
"""

import json
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gxsmith.submission.tests.statements import Statement
from gxsmith.testrun.authoring.text_checks import assertion
from gxsmith.testrun.authoring.volatile import VolatileParts

__all__ = ["binary_checks", "json_checks"]

_MOST_KEYS = 12
_LONGEST_VALUE = 100  # characters
_INTENSITY_LEEWAY = 0.005  # of the mean; fonts and antialiasing differ a little between servers
_LARGEST_TAR = 20_000_000  # bytes, unpacked; Galaxy reads all of them for each member that is checked
_HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
_RUN_KEYS = re.compile(r"time|date|elapsed|duration|host|user|pid$|memory", re.IGNORECASE)  # "runtime", "hostname"


def json_checks(text: str, volatile: VolatileParts) -> list[Statement]:
    """The outermost keys with their values. Of a key whose value may change, only that it is there."""
    if not text.lstrip().startswith(("{", "[")):
        return []
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return []
    checks: dict[str, Statement] = {}
    for key, value in _properties(data):
        if len(checks) == _MOST_KEYS:
            break
        if not volatile.occur_in(key):
            check = _property_check(key, value, volatile)
            checks.setdefault(str(check), check)
    return list(checks.values())


def _properties(data: Any) -> Iterator[tuple[str, Any]]:
    """Every key with its value, the outer ones first."""
    level = [data]
    while level:
        inner: list[Any] = []
        for item in level:
            if isinstance(item, dict):
                yield from item.items()
                inner += item.values()
            elif isinstance(item, list):
                inner += item
        level = inner


def _property_check(key: str, value: Any, volatile: VolatileParts) -> Statement:
    written = json.dumps(value, ensure_ascii=False)
    may_change = _RUN_KEYS.search(key) or len(written) > _LONGEST_VALUE or volatile.occur_in(written)
    if may_change or isinstance(value, dict):
        return assertion("has_text", text=json.dumps(key))
    if isinstance(value, str):
        return assertion("has_json_property_with_text", property=key, text=value)
    return assertion("has_json_property_with_value", property=key, value=written)


def binary_checks(path: Path, volatile: VolatileParts) -> list[Statement]:
    """Checks for an HDF5 file, an archive or an image. Planemo brings the libraries that read them."""
    try:
        return _hdf5_checks(path, volatile) or _archive_checks(path, volatile) or _image_checks(path)
    except (ImportError, OSError, ValueError, EOFError, tarfile.TarError, zipfile.BadZipFile):
        return []


def _hdf5_checks(path: Path, volatile: VolatileParts) -> list[Statement]:
    with path.open("rb") as file:
        if file.read(len(_HDF5_MAGIC)) != _HDF5_MAGIC:
            return []
    import h5py  # type: ignore[import-untyped]

    names: list[str] = []
    with h5py.File(path, "r", locking=False) as file:
        file.visit(names.append)
        attributes = {key: str(value) for key, value in file.attrs.items() if not _RUN_KEYS.search(key)}
    keys = [name for name in _outermost(names, volatile) if "," not in name]
    checks = [assertion("has_h5_keys", keys=",".join(keys))] if keys else []
    for key, value in list(attributes.items())[:_MOST_KEYS]:
        if len(value) <= _LONGEST_VALUE and not volatile.occur_in(value):
            checks.append(assertion("has_h5_attribute", key=key, value=value))
    return checks


def _archive_checks(path: Path, volatile: VolatileParts) -> list[Statement]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            names = [member.filename for member in zipped.infolist() if not member.is_dir()]
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            names = []
            for member in tar:
                if member.offset_data + member.size > _LARGEST_TAR:
                    return []
                if member.isfile():
                    names.append(member.name)
    else:
        return []
    return [assertion("has_archive_member", path=re.escape(name)) for name in _outermost(names, volatile)]


def _outermost(names: list[str], volatile: VolatileParts) -> list[str]:
    steady = [name for name in names if not volatile.occur_in(name)]
    return sorted(steady, key=lambda name: name.count("/"))[:_MOST_KEYS]


def _image_checks(path: Path) -> list[Statement]:
    """The pages of a TIFF file are either its depth or its frames. Both are proposed, and the wrong one fails."""
    import numpy
    from PIL import Image

    try:
        with Image.open(path) as image:
            (width, height), channels = image.size, len(image.getbands())
            pages, mean = getattr(image, "n_frames", 1), float(numpy.asarray(image).mean())
    except Image.DecompressionBombError:
        return []
    checks = [
        assertion("has_image_width", width=width),
        assertion("has_image_height", height=height),
        assertion("has_image_channels", channels=channels),
    ]
    if pages > 1:
        checks += [assertion("has_image_depth", depth=pages), assertion("has_image_frames", frames=pages)]
    if mean > 0:
        leeway = float(f"{mean * _INTENSITY_LEEWAY:.2g}")
        checks.append(assertion("has_image_mean_intensity", mean_intensity=float(f"{mean:.5g}"), eps=leeway))
    return checks
