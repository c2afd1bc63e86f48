import pytest

from gxsmith.tools.definition import Parameter, ToolOutput
from gxsmith.tools.feed import PortType, can_feed

ONE = Parameter("p", "data")
MANY = Parameter("p", "data", multiple=True)


def collection(*types):
    return Parameter("p", "data_collection", collection_types=types)


@pytest.mark.parametrize(
    ("given", "parameter", "maps_over"),
    [
        (None, ONE, ""),
        ("list:paired", ONE, "list:paired"),
        ("list", MANY, ""),
        ("list:list", MANY, "list"),
        ("paired", MANY, None),
        (None, collection(), None),
        ("list:paired", collection(), ""),
        ("list:paired", collection("paired"), "list"),
        ("list:paired", collection("paired", "list:paired"), ""),
        ("list:paired", collection("list"), None),
        ("list", collection("paired"), None),
        ("list", collection("paired_or_unpaired"), "list"),
        ("list:paired", collection("list:paired_or_unpaired"), ""),
        ("sample_sheet:paired", collection("list:paired"), ""),
        ("list", collection("sample_sheet"), None),
    ],
)
def test_shapes(given, parameter, maps_over):
    fit = can_feed(PortType("collection" if given else "data", (), given), parameter)
    assert (fit.verdict, fit.maps_over) == (("no", "") if maps_over is None else ("yes", maps_over))


def test_a_lone_dataset_is_not_a_collection_of_any_type():
    assert can_feed(PortType(), collection("paired_or_unpaired")).verdict == "no"


@pytest.mark.parametrize(
    ("given", "wanted", "verdict"),
    [
        ("bed", "tabular", "yes"),
        ("fastqsanger.gz", "fastqsanger", "yes"),
        ("bam", "fasta", "no"),
        ("txt", "tabular", "no"),
        ("bam", "mothur.shared", "no"),
        ("bam", "made_up", "unknown"),
        ("made_up", "bam", "unknown"),
        ("auto", "bam", "unknown"),
        ("gff3", "bed", "yes"),
        ("fastqsanger.bz2", "fastq", "yes"),
        ("fasta.gz", "fastq.gz", "no"),
        ("mothur.shared", "mothur.shared", "yes"),
    ],
)
def test_datatypes(given, wanted, verdict):
    assert can_feed(PortType(formats=(given,)), Parameter("p", "data", formats=(wanted,))).verdict == verdict


def test_what_may_yet_fit_is_not_refused():
    fasta = Parameter("p", "data", formats=("fasta",))
    assert can_feed(PortType.of(ToolOutput("o", format="bam")), fasta).verdict == "no"
    assert can_feed(PortType.of(ToolOutput("o", format="bam", format_varies=True)), fasta).verdict == "unknown"
    verdicts = [can_feed(PortType.of(ToolOutput("o"), over), collection("list")).verdict for over in (None, "", "list")]
    assert verdicts == ["unknown", "no", "yes"]


def test_values():
    assert can_feed(PortType("integer"), Parameter("p", "float")).verdict == "yes"
    assert can_feed(PortType("text"), Parameter("p", "select")).verdict == "yes"
    assert can_feed(PortType("boolean"), Parameter("p", "integer")).verdict == "no"
    assert can_feed(PortType("text"), ONE).verdict == "no"
    assert can_feed(PortType(formats=("txt",)), Parameter("p", "text")).verdict == "no"


def test_a_format_that_galaxy_lacks_does_not_switch_off_the_check():
    assert can_feed(PortType(formats=("bam",)), Parameter("p", "data", formats=("made_up", "fasta"))).verdict == "no"
