"""What a change does to the address under which Dockstore lists a published workflow."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.review.record import Evidence
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.dockstore import Listing
from gxsmith.workflow.state import TRUTH

__all__ = ["address_questions"]

_FOR_A_PERSON = "a person must judge what that breaks"


def address_questions(earlier: ReviewSubject, present: ReviewSubject, base: str) -> Iterator[Evidence]:
    """The TRS id holds the folder's name and the entry's name, and ``publish: false`` withdraws it."""
    old, new = earlier.listing, present.listing
    if old is None or _is_withdrawn(old):
        return
    if earlier.home and present.home and earlier.real_folder.name != present.real_folder.name:
        move = f"from the folder {quoted(earlier.real_folder.name)} to {quoted(present.real_folder.name)}"
        text = f"The change moves the workflow {move}, which gives it another TRS id than in {base}"
        yield Evidence(f"{text}; {_FOR_A_PERSON}", present.at(""))
    if new is None:
        return
    if old.name != new.name:
        renaming = f"from {quoted(old.name or '')} to {quoted(new.name or '')}"
        text = f"The change renames the Dockstore entry {renaming}, which gives it another TRS id than in {base}"
        yield Evidence(f"{text}; {_FOR_A_PERSON}", (new.place / "name").location)
    if _is_withdrawn(new):
        text = 'The change sets "publish" to false, which takes the workflow off Dockstore'
        yield Evidence(f"{text}; {_FOR_A_PERSON}", (new.place / "publish").location)


def _is_withdrawn(listing: Listing) -> bool:
    return TRUTH.get(str((listing.place / "publish").value).lower()) is False
