import pytest

from gxsmith.remote.github import GitHub
from support.feedback import LOCATOR, PAGE
from support.github import ScriptedGitHub


@pytest.fixture
def hub(monkeypatch):
    """A stand-in that holds the Foundry, with the environment pointing at it."""
    with ScriptedGitHub(login="avery") as stand_in:
        stand_in.files["main"][LOCATOR] = PAGE.encode()
        monkeypatch.setenv("GITHUB_API_URL", stand_in.url)
        monkeypatch.setenv("GITHUB_TOKEN", "test-token")
        yield stand_in


@pytest.fixture
def waits():
    return []


@pytest.fixture
def github(hub, waits):
    """A client that notes its waits in place of sleeping."""
    with GitHub(sleep=waits.append) as client:
        yield client
