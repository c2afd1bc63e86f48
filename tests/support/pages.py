"""Find things on a page that Playwright has open."""

__all__ = ["PHONE", "is_in_sight", "names", "node", "press"]

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def node(page, name):
    return page.locator(".node").filter(has=page.get_by_text(name, exact=True))


def names(page):
    page.wait_for_selector(".node")
    return sorted(page.locator(".node .name").all_text_contents())


def press(page, *keys):
    """The name of the step that has the focus afterwards."""
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("document.activeElement.closest('.node')?.title")


def is_in_sight(page, element):
    box, canvas = element.bounding_box(), page.locator(".canvas").bounding_box()
    return all(0 <= box[at] - canvas[at] <= canvas[size] - box[size] for at, size in (("x", "width"), ("y", "height")))
