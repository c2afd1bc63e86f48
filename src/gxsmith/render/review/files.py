"""Which files a run of ``review`` writes, and what goes into each."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from click import unstyle

from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files.names import REVIEW
from gxsmith.parallel import parallel_map
from gxsmith.review.record import Review

__all__ = ["FORMATS", "render_reviews", "review_files"]

_ANSWERS = "galaxy-workflow-answers.yml"
_PAGES_WORTH_A_PROCESS = {"markdown": 100, "html": 20}


def _markdown(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.markdown import review_markdown

    pages = list(map(review_markdown, reviews))
    return "\n".join([_index(reviews, "markdown"), *pages] if len(reviews) > 1 else pages)


def _comment(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.comment import reviews_comment

    return reviews_comment(reviews)


def _html(reviews: Sequence[Review], index_link: str | None = None) -> str:
    from gxsmith.render.html import reviews_html

    return reviews_html(reviews, index_link)


def _index(reviews: Sequence[Review], form: str, pages: Sequence[Path] = ()) -> str:
    from urllib.parse import quote

    from gxsmith.render.review.index import index_markdown, index_of

    index = index_of(reviews, [quote(os.fsencode(page.as_posix())) for page in pages])
    if form == "markdown":
        return index_markdown(index)
    from gxsmith.render.html import index_html

    return index_html(index)


def _json(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.json import reviews_json

    return reviews_json(reviews)


def _text(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.terminal import reviews_text

    return reviews_text(reviews, in_full=True)


def _sarif(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.sarif import reviews_sarif

    return reviews_sarif(reviews)


def _github(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.github import reviews_github

    return reviews_github(reviews)


def _answers(reviews: Sequence[Review]) -> str:
    from gxsmith.render.review.answers import answers_form

    return answers_form(reviews)


FORMATS: dict[str, tuple[str, Callable[[Sequence[Review]], str]]] = {
    "markdown": (".md", _markdown),
    "comment": (".md", _comment),
    "html": (".html", _html),
    "json": (".json", _json),
    "text": (".txt", _text),
    "sarif": (".sarif", _sarif),
    "github": (".log", _github),
    "answers": (".yml", _answers),
}
"""Each format's file ending, and its renderer."""


def render_reviews(reviews: Sequence[Review], form: str) -> str:
    """All the reviews as one text."""
    return FORMATS[form][1](reviews)


def review_files(reviews: Sequence[Review], form: str, output: str) -> dict[Path, str]:
    """The text of each file. In a folder, several Markdown or HTML reviews get an index, and a subfolder each."""
    path, name = Path(output), Path(REVIEW).with_suffix(FORMATS[form][0])
    is_folder = path.is_dir() or output.endswith(("/", "\\")) or not (path.suffix or path.exists())
    if is_folder and form in ("markdown", "html") and len(reviews) > 1:
        pages = [folder / name for folder in _subfolders(reviews)]
        index_name = name.with_stem(f"{name.stem}-index")
        index = {path / index_name: _index(reviews, form, pages)}
        render = partial(_html, index_link=f"../{index_name}") if form == "html" else FORMATS[form][1]
        texts = parallel_map(lambda review: render([review]), reviews, jobs_per_process=_PAGES_WORTH_A_PROCESS[form])
        return index | {path / page: text for page, text in zip(pages, texts, strict=True)}
    if form == "answers":
        path, is_folder = path / _ANSWERS if is_folder else path, False
        if path.exists():
            raise GxsmithError("this file may hold answers already", Location(str(path)), "remove it, or name another")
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
