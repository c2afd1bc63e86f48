"""Which files a run of ``review`` writes, and what goes into each."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from click import unstyle

from gxsmith.artifacts.names import REVIEW
from gxsmith.errors import GxsmithError, Location
from gxsmith.parallel import parallel_map
from gxsmith.review.record import Review

__all__ = ["FORMATS", "render_reviews", "review_files"]


def _markdown(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review_markdown import review_markdown

    return "\n".join(map(review_markdown, reviews))


def _json(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review_json import reviews_json

    return reviews_json(reviews)


def _text(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review_terminal import reviews_text

    return reviews_text(reviews, in_full=True)


FORMATS: dict[str, tuple[str, Callable[[Sequence[Review]], str]]] = {
    "markdown": (".md", _markdown),
    "json": (".json", _json),
    "text": (".txt", _text),
}
"""Each format's file ending, and its renderer."""


def render_reviews(reviews: Sequence[Review], form: str) -> str:
    """All the reviews as one text."""
    return FORMATS[form][1](reviews)


def review_files(reviews: Sequence[Review], form: str, output: str) -> dict[Path, str]:
    """The text of each file. In a folder, each of several Markdown reviews gets a subfolder of its own."""
    path, name = Path(output), Path(REVIEW).with_suffix(FORMATS[form][0])
    is_folder = path.is_dir() or output.endswith(("/", "\\")) or not (path.suffix or path.exists())
    if is_folder and form == "markdown" and len(reviews) > 1:
        pages = parallel_map(lambda review: _markdown([review]), reviews, jobs_per_process=20)
        return {path / folder / name: page for folder, page in zip(_subfolders(reviews), pages, strict=True)}
    if not is_folder and path.exists() and _is_submitted(path, reviews):
        raise GxsmithError("this file is part of the submission", Location(output), "give -o another name")
    text = render_reviews(reviews, form)
    return {path / name if is_folder else path: unstyle(text) if form == "text" else text}


def _is_submitted(path: Path, reviews: Sequence[Review]) -> bool:
    is_read = re.search(r"\.ga$|\.ya?ml$|^(?:README|CHANGELOG)\.md$|^summary-.*\.json$|-result\.json$", path.name)
    return bool(is_read) and path.resolve().parent in {Path(review.descriptor).resolve().parent for review in reviews}


def _subfolders(reviews: Sequence[Review]) -> list[str]:
    """The descriptor's name without its ending; where two agree, after its folder's name; and then numbered."""
    paths = [Path(review.descriptor).absolute() for review in reviews]
    stems = [path.stem.removesuffix(".gxwf").strip(".") or "workflow" for path in paths]
    shared, seen = Counter(map(str.lower, stems)), Counter[str]()
    names = []
    for path, stem in zip(paths, stems, strict=True):
        name = stem if shared[stem.lower()] == 1 or path.parent.name == stem else f"{path.parent.name}-{stem}"
        seen[name.lower()] += 1
        names.append(name if seen[name.lower()] == 1 else f"{name}~{seen[name.lower()]}")
    return names
