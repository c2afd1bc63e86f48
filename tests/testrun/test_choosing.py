"""The checks that are chosen for an output, judged by Galaxy's own assertion code."""

import gzip
import io
import itertools
import json
import zipfile
from datetime import datetime, timedelta

import pytest
import yaml
from galaxy.tool_util_models import Tests as Schema
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import dump_yaml
from gxsmith.testrun.authoring.choose import Chooser, as_expected
from gxsmith.testrun.authoring.volatile import VolatileParts
from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.outputs import Dataset

NOW = datetime.now().replace(hour=12, minute=30, second=8, microsecond=271482)  # the same in each worker
LATER = NOW + timedelta(days=400, hours=5, minutes=7, seconds=11)
TABLE = "species\tcount\ncoot\t7\nwren\t2\nheron\t1\n"
LONG = "".join(f"bird{number}\t{number * 7}\n" for number in range(100))


class Recorded:
    """The checks for what some runs gave."""

    names = itertools.count()

    def __init__(self, folder, *runs, datatype="txt", inputs=()):
        self.folder = folder
        volatile = VolatileParts([self.file(content) for content in inputs])
        self.choice = Chooser(volatile).choose([Dataset(self.file(run), datatype) for run in (*runs, runs[-1])])
        checks = self.choice.checks.get((), [])
        self.families = {check.family for check in checks}
        self.expected = yaml.safe_load(dump_yaml(as_expected(checks)))
        Schema.model_validate([{"job": {}, "outputs": {"Output": self.expected}}])
        assert all(map(self.passes, runs))

    def file(self, content):
        path = self.folder / str(next(self.names))
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def passes(self, content):
        return not failed_checks(self.expected, self.file(content), self.folder)


def test_a_table_gets_its_counts_its_header_and_its_rows(tmp_path):
    assert Recorded(tmp_path, TABLE, datatype="tabular").expected["asserts"] == [
        {"that": "has_n_lines", "n": 4},
        {"that": "has_n_columns", "n": 2},
        {"that": "has_line", "line": "species\tcount"},
        {"that": "has_text", "text": TABLE.strip()},
        {"that": "has_line", "line": "heron\t1"},
    ]


@pytest.mark.parametrize("text", [TABLE, LONG, TABLE.replace("\n", "\r\n"), "x" * 5000 + "\ny\n"])
def test_any_changed_row_or_order_is_noticed(tmp_path, text):
    recorded, lines = Recorded(tmp_path, text), text.splitlines(keepends=True)
    for n in range(0, len(lines), 1 + len(lines) // 10):
        assert not recorded.passes("".join([*lines[:n], "1" + lines[n], *lines[n + 1 :]]))
        assert not recorded.passes("".join([*lines[:n], lines[n][:-2] + "Q\n", *lines[n + 1 :]]))
        assert not n or not recorded.passes("".join([*lines[: n - 1], lines[n], lines[n - 1], *lines[n + 2 - 1 :]]))


@pytest.mark.parametrize(
    ("datatype", "text"),
    [
        ("fasta", ">a\nAC\nGT\n>b\nTT\n"),
        ("fastqsanger", "@a\nAC\n+\n@I\n@b\nGT\n+b\n+I\n"),
        ("vcf", "##source=x 1.0\n#CHROM\tPOS\n1\t5\n1\t9\n"),
    ],
)
def test_records_are_counted(tmp_path, datatype, text):
    first = Recorded(tmp_path, text, datatype=datatype).expected["asserts"][0]
    assert (first["that"], first["n"]) == ("has_line_matching", 2)


FORMATS = ["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%m/%d/%y", "%c", "%a %b %e %H:%M:%S UTC %Y", "%d-%b-%Y", "%B %d, %Y"]
FORMATS += ["%B %Y", "Copyright (c) %Y"]
FORMATS += ["%H:%M", "%Y-%m-%dT%H:%M:%S.%f+01:00", "%s", "run_%Y%m%d_%H%M%S.log", "%a, %d %b %Y %H:%M:%S GMT"]


@pytest.mark.parametrize(
    ("today", "later"),
    [
        *((NOW.strftime(form), LATER.strftime(form)) for form in FORMATS),
        ("/srv/galaxy/jobs/000/12/in.dat", "/tmp/x/y.dat"),
        ("dataset_12.dat", "dataset_9f3c.dat"),
        ("f2db41e1fa331b3e", "0a248a1f62a0cc04"),
        ("0.03 s", "12.5 s"),
        ("0.333333333333333", "0.3333333333333337"),
    ],
)
@pytest.mark.parametrize(
    "layout", ["# made {}\n" + TABLE, "# made {}\n" + LONG, "a\t{0}\t1\nb\t{0}\t7\n"], ids=range(3)
)
def test_what_both_runs_share_by_their_day_or_server_is_left_out(tmp_path, today, later, layout):
    recorded = Recorded(tmp_path, layout.format(today))
    assert recorded.passes(layout.format(later))
    assert not recorded.passes(layout.format(today).replace("7\n", "8\n"))


@pytest.mark.parametrize(
    "text", ["marker 12", "2 juncos", "0/1:35:40:99", "4.9435 0.0 S", "CUFF.1336.1_1", "chr1:10-20"]
)
def test_data_that_resembles_a_date_is_checked(text):
    assert not VolatileParts().occur_in(text)


def test_old_dates_and_those_of_the_input_are_data(tmp_path):
    today = f"{NOW:%Y-%m-%d}"
    assert not Recorded(tmp_path, "seen\t2019-05-01\n").passes("seen\t2019-05-02\n")
    assert not Recorded(tmp_path, f"seen\t{today}\n", inputs=[f"{today}\twren"]).passes("seen\t2019-05-02\n")


@pytest.mark.parametrize(
    ("first", "second", "third", "wrong"),
    [
        ("job 12 of 4\nwren\n", "job 13 of 4\nwren\n", "job 99 of 5\nwren\n", "job 12 of 4\ncoot\n"),
        ("a\t1\nb\t5\n", "a\t2\nb\t5\n", "a\t3\nb\t6\n", "b\t1\na\t5\n"),
        ("a\nb\nc\n", "b\na\nc\n", "c\nb\na\n", "a\nb\nd\n"),
        ("a\nb\nc\n", "a\nd\nc\n", "e\nf\ng\n", "a\nb\n"),
        ("a\nb\nc\n", "d\ne\nf\ng\n", "h\ni\nj\n", ""),
    ],
)
def test_what_differs_between_runs_is_left_out(tmp_path, first, second, third, wrong):
    recorded = Recorded(tmp_path, first, second)
    assert (recorded.passes(third), recorded.passes(wrong)) == (True, False)


def test_json_gets_keys_and_values(tmp_path):
    data = {"birds": {"wren": 2, "rare": True}, "site": "pond", "made": f"{NOW:%F}", "runtime": 3}
    recorded = Recorded(tmp_path, json.dumps(data), datatype="json")
    assert recorded.passes(json.dumps(data | {"made": f"{LATER:%F}", "runtime": 4}))
    assert not recorded.passes(json.dumps(data | {"birds": {"wren": 3, "rare": True}}))
    assert not recorded.passes(json.dumps(data | {"site": "wood"}))


def test_a_compressed_text_is_checked_as_text(tmp_path):
    recorded = Recorded(tmp_path, gzip.compress(TABLE.encode(), mtime=1), datatype="tabular.gz")
    assert recorded.passes(gzip.compress(TABLE.encode(), 1, mtime=2))
    assert not recorded.passes(gzip.compress(TABLE.replace("7", "8").encode()))


def hdf5(name):
    import h5py

    with h5py.File(buffer := io.BytesIO(), "w") as file:
        file[f"birds/{name}"] = [1, 2]
        file.attrs["site"] = "pond"
    return buffer.getvalue()


def image(name):
    from PIL import Image

    Image.new("RGB", (6, 4), {"wren": "brown", "coot": "grey"}[name]).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def archive(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        file.writestr(f"birds/{name}.txt", "2")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("make", "families"),
    [
        (hdf5, {"has_h5_keys", "has_h5_attribute"}),
        (image, {"has_image_width", "has_image_height", "has_image_channels", "has_image_mean_intensity"}),
        (archive, {"has_archive_member"}),
        (lambda name: b"\0" * {"wren": 100, "coot": 120}[name], {"has_size"}),
    ],
)
def test_a_binary_format_gets_its_own_assertions_and_a_size_is_the_last_resort(tmp_path, make, families):
    recorded = Recorded(tmp_path, make("wren"))
    assert (recorded.families, recorded.passes(make("coot"))) == (families, False)


@pytest.mark.parametrize("content", [b"", gzip.compress(b"", mtime=0)])
def test_an_empty_output_gets_no_check(tmp_path, content):
    assert Recorded(tmp_path, content).choice.left_out == {(): "it is really empty"}


PIECES = [*"a1\t\n\r\x0c\u2028é {}[\\#>\"'", "12:30", "/a/b", f"{NOW:%b %d}"]
CONTENTS = st.binary(min_size=1, max_size=20) | st.lists(st.sampled_from(PIECES), min_size=1, max_size=20).map("".join)


@given(CONTENTS, st.none() | CONTENTS, st.sampled_from(["txt", "csv", "fasta", "json", "vcf"]))
def test_every_check_holds_on_each_run_and_fails_on_an_empty_file(tmp_path, first, second, datatype):
    recorded = Recorded(tmp_path, first, second or first, datatype=datatype)
    assert recorded.families
    for check in recorded.choice.checks[()]:
        assert failed_checks(as_expected([check]), recorded.file(""), tmp_path)
