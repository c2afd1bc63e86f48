"""The words of a test file: assertions with their arguments, and the keys that an expectation may have."""

from msgspec import Struct

__all__ = [
    "ASSERTIONS",
    "CASE_KEYS",
    "COLLECTION_KEYS",
    "COMPARISONS",
    "COUNT_KEYS",
    "DIGEST_KEYS",
    "ELEMENT_KEYS",
    "EXPECTED_FILE_KEYS",
    "FILE_KEYS",
    "IMAGE_DIMENSIONS",
    "NESTING_KEYS",
    "PAIR_IDENTIFIERS",
    "VALUE",
    "Signature",
]


class Signature(Struct, frozen=True):
    """The arguments of one kind of assertion."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    arguments: tuple[str, ...]
    """All that it reads. Planemo drops any other."""


_BOUNDS = "delta min max negate"
_PLANE = "channel slice frame"

ASSERTIONS = {
    name: Signature(tuple(required.split()), tuple(optional.split()), tuple(f"{required} {optional}".split()))
    for name, required, optional in (
        ("has_line", "line", f"n {_BOUNDS}"),
        ("has_line_matching", "expression", f"n {_BOUNDS}"),
        ("has_n_lines", "", f"n {_BOUNDS}"),
        ("has_text", "text", f"n {_BOUNDS}"),
        ("has_text_matching", "expression", f"n {_BOUNDS}"),
        ("not_has_text", "text", ""),
        ("has_n_columns", "", f"n sep comment {_BOUNDS}"),
        ("attribute_is", "path attribute text", "negate"),
        ("attribute_matches", "path attribute expression", "negate"),
        ("element_text", "path", "children negate"),
        ("element_text_is", "path text", "negate"),
        ("element_text_matches", "path expression", "negate"),
        ("has_element_with_path", "path", "negate"),
        ("has_n_elements_with_path", "path", f"n {_BOUNDS}"),
        ("is_valid_xml", "", ""),
        ("xml_element", "path", f"children attribute all n {_BOUNDS}"),
        ("has_json_property_with_text", "property text", ""),
        ("has_json_property_with_value", "property value", ""),
        ("has_h5_attribute", "key value", ""),
        ("has_h5_keys", "keys", ""),
        ("has_archive_member", "path", f"children all n {_BOUNDS}"),
        ("has_size", "", f"value size {_BOUNDS}"),
        ("has_image_center_of_mass", "center_of_mass", f"{_PLANE} eps"),
        ("has_image_channels", "", f"channels {_BOUNDS}"),
        ("has_image_depth", "", f"depth {_BOUNDS}"),
        ("has_image_frames", "", f"frames {_BOUNDS}"),
        ("has_image_height", "", f"height {_BOUNDS}"),
        ("has_image_width", "", f"width {_BOUNDS}"),
        ("has_image_mean_intensity", "", f"mean_intensity {_PLANE} eps min max"),
        ("has_image_mean_object_size", "", f"mean_object_size {_PLANE} labels exclude_labels eps min max"),
        ("has_image_n_labels", "", f"n {_PLANE} labels exclude_labels {_BOUNDS}"),
    )
}

NESTING_KEYS = ("asserts", "children")
"""Where an assertion keeps the assertions inside it."""

ELEMENT_KEYS = ("element_tests", "elements")
"""Where a collection keeps what is expected of its elements. Planemo recognises only the first."""
EXPECTED_FILE_KEYS = ("file", "path", "location")
"""The keys that name a file to compare an output with."""
DIGEST_KEYS = ("checksum", "md5")
"""The keys that fix an output's bytes by a hash."""
COUNT_KEYS = ("count", "min", "max")
"""The keys that fix or bound how many elements a collection has."""
IMAGE_DIMENSIONS = ("width", "height", "depth", "frames", "channels")
"""The arguments that give an image's extent."""
PAIR_IDENTIFIERS = {"paired": ("forward", "reverse"), "paired_or_unpaired": ("forward", "reverse", "unpaired")}
"""The types of collection whose elements have fixed names."""
CASE_KEYS = ("doc", "job", "outputs", "expect_failure")
FILE_KEYS = (
    *("class", "asserts", "file", "path", "location", "ftype", "compare", "checksum", "md5", "object", "metadata"),
    *("sort", "decompress", "delta", "delta_frac", "lines_diff", "eps", "metric", "pin_labels", "expected_sort_order"),
)
COLLECTION_KEYS = (
    *("class", *ELEMENT_KEYS, "element_count", "attributes", "collection_type"),
    *(*COUNT_KEYS, "expected_sort_order"),
)
COMPARISONS = ("diff", "re_match", "re_match_multiline", "sim_size", "contains", "image_diff")


VALUE = "value"
"""The family of a parameter output's expected value, which a test writes with no key."""
