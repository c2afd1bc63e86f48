"""Headless Chromium, for the tests of the pages and for the README's picture."""

import os
import shutil
from contextlib import contextmanager

__all__ = ["chromium"]

_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
]


def _path():
    """The browser that GXSMITH_CHROMIUM names, or one on PATH."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("GXSMITH_CHROMIUM") or next(filter(None, found), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if not _path():
        raise RuntimeError("install Chromium, or set GXSMITH_CHROMIUM to its path")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to start as root
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=_path(), args=[*_OFFLINE, "--disable-lcd-text"], chromium_sandbox=not is_root
        )
        yield browser
        browser.close()
