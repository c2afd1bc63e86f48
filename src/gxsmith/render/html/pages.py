"""Fill the templates. A page carries its own style and script, and its policy allows nothing else."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gxsmith.diff import Comparison, compare
from gxsmith.phrases import counted
from gxsmith.render.diff import verdict
from gxsmith.render.html import changes, details, findings, layout
from gxsmith.render.html.addresses import Addresses, review_ids
from gxsmith.render.html.drawing import drawings
from gxsmith.render.picture import SIGNS, Picture

if TYPE_CHECKING:
    from gxsmith.render.review.index import ReviewIndex
    from gxsmith.review.record import Review

__all__ = ["diff_html", "index_html", "reviews_html"]

# Control characters, those that reorder text, and halves of surrogate pairs. A reviewer should see them.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def diff_html(comparison: Comparison) -> str:
    """A headline, the graph of both versions, and the table of changes."""
    picture = Picture(comparison)
    return _page("diff.html", comparison=comparison, picture=picture, addresses=Addresses(picture, ""))


def reviews_html(reviews: "Sequence[Review]", index_link: str | None = None) -> str:
    """One page. Several reviews follow their index. Only a review made with ``keep_workflows`` has a graph.

    ``index_link`` is the address of an index on another page, for a single review to link to.
    """
    from gxsmith.render.review.index import index_of
    from gxsmith.review.policy import POLICY
    from gxsmith.review.record import by_cause

    ids = review_ids([review.descriptor for review in reviews])
    is_single = len(reviews) == 1
    subjects = [
        _subject(review, name, "" if is_single else f"{name}&") for review, name in zip(reviews, ids, strict=True)
    ]
    return _page(
        "reviews.html",
        index=None if is_single else index_of(reviews, [f"#{name}" for name in ids]),
        index_link=index_link if is_single else "#index",
        subjects=subjects,
        profiles=POLICY.profiles,
        by_cause=by_cause,
    )


def index_html(index: "ReviewIndex") -> str:
    """The index alone, for reviews that have pages of their own."""
    return _page("reviews.html", index=index, subjects=())


def _subject(review: "Review", name: str, scope: str) -> Mapping[str, Any]:
    from gxsmith.review.reviewer import ReviewWithWorkflows

    picture = comparison = addresses = None
    if isinstance(review, ReviewWithWorkflows):
        comparison = compare(review.earlier, review.workflow) if review.earlier else None
        picture = Picture(comparison or review.workflow)
        addresses = Addresses(picture, scope)
        for finding in review.findings:
            picture.pin(finding)
    return {
        "id": name,
        "scope": scope,
        "review": review,
        "picture": picture,
        "addresses": addresses,
        "comparison": comparison,
        "folder": review.descriptor.removesuffix(Path(review.descriptor).name),
    }


def _page(template: str, **values: Any) -> str:
    text = _environment().get_template(template).render(values)
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text) + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    sizes = f":root {{ --node-width: {layout.WIDTH}px; --node-height: {layout.HEIGHT}px; }}\n"
    style = sizes + _static("page.css", "explorer.css", "index.css")
    script = _static("camera.js", "graph.js", "list.js", "explorer.js", "address.js", "index.js")
    environment.filters["with_code"] = findings.with_code
    environment.globals |= {
        "style": Markup(style),
        "script": Markup(script),
        "policy": f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
        "signs": SIGNS,
        "details": details,
        "changes": changes,
        **{function.__name__: function for function in (counted, drawings, verdict)},
    }
    return environment


def _static(*names: str) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text(encoding="utf-8") for name in names)


def _digest(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
