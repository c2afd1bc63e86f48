"""What a README says: its purpose, where it speaks of inputs and outputs, its links and its comparisons."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property

from gxsmith.document.limits import check_prose
from gxsmith.document.lines import BOM
from gxsmith.document.outline import HTML_COMMENT, Section, sections
from gxsmith.errors import Location
from gxsmith.patterns import lazy_regex

__all__ = ["README", "Readme", "is_same_text"]

README = "README.md"

# These are matched against text in lower case, which is quicker than to ignore case.
_TOPIC_HEADINGS = {
    # "Input datasets", "What you will need"
    "input": lazy_regex(r"\binputs?\b|\bparameters?\b|requirements|prerequisites|you (?:will )?need"),
    # "Results", "What you get"
    "output": lazy_regex(r"\boutputs?\b|\bresults?\b|you (?:will )?get"),
}
_FILLER = lazy_regex(  # what stands beside the topic in "Required input files", unlike in "Input validation"
    r"""
    \b(?: and | the | what | workflow | required | optional | expected | main | key | user
        | data | datasets? | files? | values? | description | overview | of | for | to | this | run | \d+ )\b
    | \W
    """,
    re.VERBOSE,
)
_TOPIC_SENTENCES = {
    # "It takes paired reads."
    "input": lazy_regex(r"\b(?:inputs?|takes?|accepts?|requires?|expects?|needs?|start(?:s|ing) (?:from|with))\b"),
    # "It produces a table of counts."
    "output": lazy_regex(r"\b(?:outputs?|produc|generat|return|yield|result|creat|reports?\b)"),
}
_LINK = lazy_regex(r"(?:https?://|\bdoi:\s*|\bwww\.)[^\s<>)\]\"']+", re.IGNORECASE)  # doi:10.1000/182
_PICTURE_LINK = lazy_regex(r"\.(?:png|jpe?g|gif|svg)(?:\?|$)|shields\.io|/badge", re.IGNORECASE)  # steps.png?raw=1
_PICTURE_STARTS = ("![", "[![", "<img")
_CONTRAST = lazy_regex(
    r"""
    \b(?:related|similar|other|alternative|sister|companion)
      \s+ (?:[\w-]+\s+){0,2} workflows?\b  # other workflows
    | \bwhen[ ]to[ ]use\b
    | \b(?:unlike|compared[ ](?:to|with)|differs?[ ]from|instead[ ]of|comparison[ ](?:to|with))
      \s [^.\n]{0,80} \bworkflows?\b  # unlike the single-end workflow
    """,
    re.VERBOSE,
)
_PLACEHOLDER_WORDS = r"(?:todo|tbd|tba|wip|fixme|coming soon|lorem ipsum|to be (?:written|added|done))\b"
_PLACEHOLDER = lazy_regex(rf"\W*{_PLACEHOLDER_WORDS}", re.IGNORECASE)  # "- TODO: describe the outputs"
_BARE_PLACEHOLDER = lazy_regex(rf"\W*+{_PLACEHOLDER_WORDS}\W*+", re.IGNORECASE)  # "*TBD.*"
_INNER_PLACEHOLDER = lazy_regex(  # "- Reads: todo", "| Reads | TBD |" or "Reads TODO", but not "Reads to be added"
    rf"[^\w\s][\s_]{{0,9}}(?i:{_PLACEHOLDER_WORDS})|\b(?:TODO|TBD|FIXME)\b"
)
_OUR_TABLES = ("| Input | Type |", "| Output | Made by |")
"""How the tables of ``editor`` start."""
_OWNED_SECTIONS = ("Inputs of ", "Outputs of ")
_LIST_OR_TABLE = lazy_regex(r"(?:\||[-*+]\s|\d{1,3}[.)]\s)")  # "| Input |", "- Reads", "1. Reads"
_FEWEST_WORDS_OF_PURPOSE = 6
"""Enough for "Counts the birds in a survey", and too many for "My workflow"."""
_LAST_LINE_OF_TITLE = 2
"""A first heading on this line or above is the document's title, unless it only names a topic."""


class Readme:
    """A README's text, with line feeds for line ends. HTML comments are blanked out; lines keep their numbers."""

    def __init__(self, text: str, name: str) -> None:
        check_prose(text, name)
        self.name = name
        self.written = text
        self.text = HTML_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text) if "<!--" in text else text
        self._ends_in_comment = text.rfind("<!--") > text.rfind("-->")
        self.lines = self.text.split("\n")
        self.sections = sections(self.lines)

    def at(self, line: int | None = None) -> Location:
        """A line, by default the first."""
        return Location(self.name, line or 1)

    @cached_property
    def title_line(self) -> int | None:
        """The line of the document's title, if it has one."""
        if not self.sections or self.sections[0].line > _LAST_LINE_OF_TITLE:
            return None
        first = self.sections[0]
        return None if _is_only_a_topic(first.title) else first.line

    @property
    def can_be_extended(self) -> bool:
        """Whether a section at the end would show. In a comment or a code block that is never closed, it would not."""
        return not self._ends_in_comment and len(sections([*self.lines, "", "# More"])) > len(self.sections)

    @cached_property
    def prose(self) -> list[tuple[int, str]]:
        """The numbered lines that are neither headings, pictures nor placeholders."""
        headings = {section.line for section in self.sections}
        return [
            (number, line.strip())
            for number, line in enumerate(self.lines, 1)
            if number not in headings
            and any(map(str.isalpha, line))
            and not line.lstrip().startswith(_PICTURE_STARTS)
            and not _PLACEHOLDER.match(line)
        ]

    def purpose(self) -> list[tuple[int, str]]:
        """The running text outside the sections on inputs and outputs, or nothing if it says too little.

        The paragraphs that close those sections count where the rest is too short.
        """
        listed = self.lines_on("input") | self.lines_on("output")
        lines = [(number, line) for number, line in self.prose if number not in listed]
        if not _says_enough(lines):
            listed -= self.closing_lines
            lines = [(number, line) for number, line in self.prose if number not in listed]
        return lines if _says_enough(lines) else []

    @cached_property
    def closing_lines(self) -> set[int]:
        """The paragraphs after the last list or table of a section on inputs or outputs. They can be about anything."""
        closing: set[int] = set()
        for section in (*self._sections_on["input"], *self._sections_on["output"]):
            start = section.end + 1
            for number in range(section.end, section.line, -1):
                line = self.lines[number - 1]
                if not line.strip():
                    start = number
                elif line[0].isspace() or _LIST_OR_TABLE.match(line):  # an indented line continues an item
                    closing.update(range(start, section.end + 1))
                    break
                elif line.startswith(("#", "```", "~~~")):  # what follows belongs to a subsection or an example
                    break
        return closing

    def section_on(self, topic: str) -> Section | None:
        """The first section about ``input`` or ``output`` that has text."""
        prose_lines = [number for number, _ in self.prose]
        for section in self._sections_on[topic]:
            if bisect(prose_lines, section.line) < bisect(prose_lines, section.end):
                return section
        return None

    def empty_section_on(self, topic: str) -> Section | None:
        """A section without text whose heading is no more than "Inputs" or "Outputs", or else both of these."""
        if self.section_on(topic):
            return None
        named = [one for one in self._sections_on[topic] if topic in one.title.lower() and _is_only_a_topic(one.title)]
        return min(named, key=lambda one: all(other in one.title.lower() for other in _TOPIC_HEADINGS), default=None)

    def is_bare_placeholder(self, line: int) -> bool:
        """Whether a line is no more than a word such as "TODO"."""
        return _BARE_PLACEHOLDER.fullmatch(self.lines[line - 1]) is not None

    def is_unfinished(self, line: int) -> bool:
        """Whether a placeholder such as "TODO" stands in a line, or opens the paragraph below it."""
        below = next(filter(str.strip, self.lines[line : line + 2]), "")
        is_own_item = below.startswith("#") or _LIST_OR_TABLE.match(below)
        return bool(_INNER_PLACEHOLDER.search(self.lines[line - 1]) or (not is_own_item and _PLACEHOLDER.match(below)))

    def has_own_list(self, topic: str) -> bool:
        """Whether there is a section about ``input`` or ``output``, other than the table that gxsmith writes."""
        section = self.section_on(topic)
        return bool(section) and not any(self.lines[n - 1].startswith(_OUR_TABLES) for n in self.lines_on(topic))

    def sentence_on(self, topic: str) -> int | None:
        """The first line that speaks of what goes in or comes out."""
        return next((number for number, line in self.prose if _TOPIC_SENTENCES[topic].search(line.lower())), None)

    def links(self) -> list[tuple[int, str]]:
        """Every address that is not a picture, with its line."""
        lines = [(number, line) for number, line in enumerate(self.lines, 1) if ":" in line or "www" in line.lower()]
        found = ((number, link) for number, line in lines for link in _LINK.findall(line))
        return [(number, link) for number, link in found if not _PICTURE_LINK.search(link)]

    def contrast(self) -> int | None:
        """The line where it starts to compare the workflow with others."""
        lower = self.text.lower()
        match = _CONTRAST.search(lower)
        return lower.count("\n", 0, match.start()) + 1 if match else None

    def line_naming(self, name: str) -> int | None:
        """The first line that holds a name, whatever its case and its dashes."""
        return next(self.lines_naming(name), None)

    def lines_naming(self, name: str) -> Iterator[int]:
        """Every such line."""
        wanted = _spaced_words(name)
        return (number for number, line in enumerate(self._spaced_lines, 1) if wanted in line)

    @cached_property
    def _spaced_lines(self) -> list[str]:
        return [_spaced_words(line) for line in self.lines]

    @cached_property
    def _sections_on(self) -> dict[str, list[Section]]:
        below_title = self.sections[1:] if self.title_line else self.sections
        return {
            topic: [section for section in below_title if heading.search(section.title.lower())]
            for topic, heading in _TOPIC_HEADINGS.items()
        }

    def owner_at(self, line: int) -> str | None:
        """Which workflow a line on inputs or outputs is about, as a heading writes its name."""
        return self._owners.get(line)

    @cached_property
    def _owners(self) -> dict[int, str]:
        """The NAME of "Inputs of NAME". Where several headings have such sections below them, it is their title."""
        outer: list[Section] = []
        titles_above = {}
        for section in self.sections:
            outer = [one for one in outer if section.line <= one.end]
            titles_above[section.line] = outer[-1].title if outer else None
            outer.append(section)
        owners: dict[int, str] = {}
        for listing in self._sections_on.values():
            are_several = len({titles_above[one.line] for one in listing}) > 1
            for one in listing:
                above = titles_above[one.line] if are_several else None
                owner = one.title.partition(" of ")[2] if one.title.startswith(_OWNED_SECTIONS) else above
                if owner:
                    owners |= dict.fromkeys(range(one.line, one.end + 1), owner)
        return owners

    def headings_on(self, topic: str) -> set[int]:
        """The lines of the headings that open the sections about ``input`` or ``output``."""
        return {section.line for section in self._sections_on[topic]}

    def lines_on(self, topic: str) -> set[int]:
        """The numbers of all lines in the sections about ``input`` or ``output``."""
        return {number for section in self._sections_on[topic] for number in range(section.line, section.end + 1)}


def is_same_text(one: str, other: str) -> bool:
    """Whether two copies of a README differ in nothing but white space and a byte order mark."""
    return one.removeprefix(BOM).split() == other.removeprefix(BOM).split()


def _is_only_a_topic(heading: str) -> bool:
    """Whether a heading names the inputs or outputs, and no workflow."""
    words = rest = heading.lower()
    if words.startswith(("inputs of ", "outputs of ")):  # as ``editor`` writes them for one of several workflows
        return True
    for topic in _TOPIC_HEADINGS.values():
        rest = topic.sub(" ", rest)
    return rest != words and not _FILLER.sub("", rest)


def _says_enough(lines: list[tuple[int, str]]) -> bool:
    return sum(len(line.split()) for _, line in lines) >= _FEWEST_WORDS_OF_PURPOSE


def _spaced_words(text: str) -> str:
    """The words in lower case, with a space on either side of each, so that only whole words match."""
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "
