"""Headless Chromium and Firefox, for the tests of the pages and for the README's picture."""

import os
import shutil
from contextlib import contextmanager

__all__ = ["chromium", "firefox", "firefox_paths"]

_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
_FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "network.proxy.type": 0,  # no proxy, which would look names up itself
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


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


def firefox_paths():
    """Firefox and geckodriver, from GXSMITH_FIREFOX and GXSMITH_GECKODRIVER or from PATH. None if either is missing."""
    browser = os.environ.get("GXSMITH_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    driver = os.environ.get("GXSMITH_GECKODRIVER") or shutil.which("geckodriver")
    return (browser, driver) if browser and driver else None


@contextmanager
def firefox():
    """Selenium drives the installed Firefox, which Playwright cannot. Given both paths, it downloads nothing."""
    from selenium import webdriver

    browser, driver = firefox_paths()
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    options.enable_bidi = True
    for name, value in _FIREFOX_OFFLINE.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options=options, service=webdriver.FirefoxService(executable_path=driver)) as running:
        yield running
