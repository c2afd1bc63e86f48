"""Start a real Galaxy or Tool Shed on loopback, set up to contact no other host."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import httpx

from support.server_install import galaxy_package, installed, stock_tool_folder

__all__ = [
    "ADMIN_KEY",
    "ADMIN_NAME",
    "Galaxy",
    "ToolShed",
    "api",
    "new_user_key",
    "running_galaxy",
    "running_tool_shed",
]

ADMIN_KEY = "gxsmith-test-admin"
ADMIN_NAME = "installer"
"""A user of Galaxy who may install tools."""
_SHARED_SETTINGS = {"id_secret": "gxsmith-tests", "bootstrap_admin_api_key": ADMIN_KEY, "log_level": "INFO"}
_OFFLINE_SETTINGS = {
    "biotools_use_api": False,
    "conda_auto_init": False,
    "conda_auto_install": False,
    # An empty list of resolvers would mean the default ones, which download.
    "container_resolvers": [{"type": "explicit"}],
    "dependency_resolvers": [{"type": "galaxy_packages"}],
    "enable_mulled_containers": False,
    "enable_tool_recommendations": False,
    "enable_tool_shed_check": False,
    "gtn_database_refresh_interval": 0,
    "gtn_database_url": "",
    "tool_training_recommendations": False,
}
_START_SECONDS = 600


class Galaxy(NamedTuple):
    url: str
    key: str
    admin_key: str = ADMIN_KEY

    @property
    def stock_tools(self):
        return stock_tool_folder()

    def api(self, method, path, **options):
        """Call the server as the ordinary user."""
        return api(method, f"{self.url}/api/{path}", self.key, **options)


class ToolShed(NamedTuple):
    url: str
    admin_key: str = ADMIN_KEY


def api(method, url, key, timeout=180, **options):
    """The JSON that a request gives. The options are those of httpx."""
    reply = httpx.request(method, url, headers={"x-api-key": key}, timeout=timeout, trust_env=False, **options)
    if reply.is_error:
        raise RuntimeError(f"{method} {url} gave {reply.status_code}: {reply.text[:1000]}")
    return reply.json()


def new_user_key(url, admin_key, name):
    """An API key of the user with this name, who is created if need be."""
    known = [user for user in api("GET", f"{url}/api/users", admin_key) if user["username"] == name]
    account = {"username": name, "email": f"{name}@example.org", "password": "gxsmith-tests"}
    user = known[0] if known else api("POST", f"{url}/api/users", admin_key, json=account)
    return api("GET", f"{url}/api/users/{user['id']}/api_key", admin_key)  # a POST would end the earlier key


@contextmanager
def running_galaxy(root: Path, only_tools: list[Path] | None = None, shed: ToolShed | None = None):
    """A Galaxy with the stock tools, keeping its files in ``root``.

    With ``only_tools`` it has those instead, and no worker. With a ``shed`` it can install that shed's tools.
    """
    address = f"127.0.0.1:{_free_port()}"
    url = f"http://{address}"
    config = root / "galaxy.yml"
    config.write_text(json.dumps({"galaxy": _galaxy_settings(root, url)}))
    if only_tools:
        (root / "tools.xml").write_text(tool_list(only_tools))
    if shed:
        (root / "sheds.xml").write_text(f'<tool_sheds><tool_shed name="Tests" url="{shed.url}/"/></tool_sheds>')
        (root / "tables.xml").write_text("<tables/>")  # Galaxy refuses a repository that defines one of its tables anew
    settings = {"GALAXY_CONFIG_FILE": str(config), "C_FORCE_ROOT": "1"}
    web = ["galaxy-web", "-c", config, "-b", address]
    worker = ["celery", "--app=galaxy.celery", "worker", "--pool=threads", "--concurrency=2", "--loglevel=INFO"]
    worker.append("--queues=celery,galaxy.internal,galaxy.external")
    worker_log = root / "worker.log"
    working = _process(worker, worker_log, settings, lambda: " ready." in worker_log.read_text())
    with (
        _process(web, root / "web.log", settings, lambda: _answers(url)),
        nullcontext() if only_tools else working,
    ):
        yield Galaxy(url, new_user_key(url, ADMIN_KEY, "tester"))


@contextmanager
def running_tool_shed(root: Path):
    """An empty Tool Shed, keeping its files in ``root``."""
    port = _free_port()
    url = f"http://127.0.0.1:{port}"
    folders = ("file_path", "new_file_path", "hgweb_config_dir", "whoosh_index_dir", "model_cache_dir")
    for name in folders:
        (root / name).mkdir()
    settings = _SHARED_SETTINGS | {name: str(root / name) for name in folders}
    settings |= {"database_connection": _sqlite(root / "shed.sqlite"), "tool_shed_url": url, "use_heartbeat": False}
    config = root / "tool_shed.yml"
    config.write_text(json.dumps({"tool_shed": settings}))
    command = ["uvicorn", "--factory", "tool_shed.webapp.fast_factory:factory", "--host=127.0.0.1", f"--port={port}"]
    with _process(command, root / "shed.log", {"TOOL_SHED_CONFIG_FILE": str(config)}, lambda: _answers(url)):
        yield ToolShed(url)


def _galaxy_settings(root, url):
    _write_tool_list(root / "tools.xml")
    _write_data_tables(root / "tables.xml")
    (root / "sheds.xml").write_text("<tool_sheds/>")
    return {
        **_SHARED_SETTINGS,
        **_OFFLINE_SETTINGS,
        "galaxy_infrastructure_url": url,
        "admin_users": f"{ADMIN_NAME}@example.org",
        "data_dir": str(root / "data"),
        "managed_config_dir": str(root / "managed"),
        "database_connection": _sqlite(root / "galaxy.sqlite"),
        "tool_config_file": str(root / "tools.xml"),
        "tool_data_table_config_path": str(root / "tables.xml"),
        "tool_sheds_config_file": str(root / "sheds.xml"),
        "job_config": {
            "runners": {"here": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
            "execution": {"default": "here", "environments": {"here": {"runner": "here"}}},
        },
        # A worker that stays up spares each job the time of importing Galaxy.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "amqp_internal_connection": "sqlalchemy+" + _sqlite(root / "broker.sqlite"),
        **{f"{loop}_monitor_sleep": 0.2 for loop in ("job_handler", "job_runner", "workflow")},
    }


def _sample(name):
    return ElementTree.parse(galaxy_package() / "config" / "sample" / f"{name}.xml.sample")


def _write_tool_list(path):
    """Galaxy's own list, with pick_value and without the tools that fetch from other sites."""
    tree = _sample("tool_conf")
    tree.getroot().set("monitor", "false")
    for section in tree.findall("section"):
        for tool in section.findall("tool"):
            if tool.get("file").startswith("data_source/") and tool.get("file") != "data_source/upload.xml":
                section.remove(tool)
    ElementTree.SubElement(tree.find("section[@id='expression_tools']"), "tool", file="expression_tools/pick_value.xml")
    tree.write(path)


def tool_list(paths):
    """Galaxy's configuration for these tool files."""
    tools = "".join(f"<tool file={quoteattr(str(path))}/>" for path in paths)
    return f'<toolbox monitor="false">{tools}</toolbox>'


def _write_data_tables(path):
    """Galaxy's own tables, without the files that it would download."""
    tree = _sample("tool_data_table_conf")
    for table in tree.findall("table"):
        for remote in table.findall("file[@url]"):
            table.remove(remote)
    tree.write(path)


def _sqlite(path):
    """The address of a database in which readers do not block the writer, or jobs side by side would fail."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}?isolation_level=IMMEDIATE&timeout=60"  # SQLite would wait only 5 s for a lock


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _answers(url):
    try:
        return httpx.get(f"{url}/api/version", trust_env=False).is_success
    except httpx.TransportError:
        return False


def _environment(settings):
    venv = installed()
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    # Should a server try another host after all, it meets a proxy where nothing listens.
    proxies = {"http_proxy": "http://127.0.0.1:9", "https_proxy": "http://127.0.0.1:9", "no_proxy": "127.0.0.1"}
    proxies |= {name.upper(): value for name, value in proxies.items()}
    return kept | proxies | settings | {"VIRTUAL_ENV": str(venv), "PATH": f"{venv / 'bin'}{os.pathsep}{kept['PATH']}"}


@contextmanager
def _process(command, log, settings, ready):
    """Run a server until the block ends, and then end it with all its children."""
    options = {"cwd": log.parent, "env": _environment(settings), "stderr": subprocess.STDOUT, "process_group": 0}
    with log.open("w") as output, subprocess.Popen(command, stdout=output, **options) as server:
        try:
            assert _comes_up(server, ready), "\n".join([f"no {command[0]}:", *log.read_text().splitlines()[-40:]])
            yield
        finally:
            with suppress(ProcessLookupError):  # it has ended already, and left no child
                os.killpg(server.pid, signal.SIGKILL)


def _comes_up(server, ready):
    """False as soon as the server ends, or when its time is over."""
    for _ in range(_START_SECONDS):
        try:
            server.wait(timeout=1)
            break
        except subprocess.TimeoutExpired:
            if ready():
                return True
    return False
