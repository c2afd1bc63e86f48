"""Publish real tool definitions to a Tool Shed on loopback, install them in a Galaxy, and point real steps at them.

All tools go into one repository, whose nth revision has the nth version of each. That takes ten installations where a
repository for each would take hundreds.
"""

import copy
import json
import re
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from xml.etree import ElementTree

import bump_judge as judge

from gxsmith.tools.versions import sort_versions
from support.server_start import ADMIN_NAME, api, new_user_key
from support.shed_tools import OWNER, repository_id, upload

REPOSITORY = "real_tools"
TABLE_COLUMNS = 20
INPUT_STEPS = {"data": "data_input", "data_collection": "data_collection_input"}
PARAMETER_TYPES = ("integer", "float", "boolean")


class RealTools:
    """The definitions of tools.tar.xz, as a Tool Shed at this address has them."""

    def __init__(self, folder, shed):
        self.folder, self.shed = folder, shed
        self.host = shed.url.partition("://")[2]
        self.versions = {}
        for row in judge.rows(folder / "index.tsv"):
            self.versions.setdefault(row["tool"], []).append(row["version"])
        self.versions = {tool: sort_versions(own) for tool, own in self.versions.items()}

    def has(self, step):
        return step["tool_version"] in self.versions.get(judge.lineage(step["tool_id"]), ())

    def xml(self, tool, version):
        return judge.tool_xml(self.folder, tool, version)

    def loadable(self, tool, version):
        """The XML with the command or expression that Galaxy demands, and that these copies come without."""
        root = copy.deepcopy(self.xml(tool, version))
        if root.get("tool_type") == "expression":
            ElementTree.SubElement(root, "expression", type="ecma5.1").text = "{ return {}; }"
        else:
            root.attrib.pop("tool_type", None)  # it would need the class that implements the tool
            ElementTree.SubElement(root, "command").text = "true"
        return root

    def write_stock_tools(self, folder):
        """Galaxy's own tools are in no repository, so it reads them from files."""
        folder.mkdir(parents=True, exist_ok=True)
        for tool in (tool for tool in self.versions if "/" not in tool):
            for version in self.versions[tool]:
                ElementTree.ElementTree(self.loadable(tool, version)).write(folder / f"{tool}-{version}.xml")
        return sorted(folder.glob("*.xml"))

    def publish(self):
        """Upload the revisions that the shed does not have yet."""
        key = new_user_key(self.shed.url, self.shed.admin_key, OWNER)
        repository = repository_id(self.shed, key, REPOSITORY)
        pins = [[(tool, version) for version in own] for tool, own in self.versions.items() if "/" in tool]
        for revision in list(zip_longest(*pins))[len(self.revisions()) :]:
            upload(self.shed, key, repository, self._files(filter(None, revision)))

    def publish_alone(self, tool, version):
        """Give one version a repository of its own, which the shed can clone quickly. Returns the tool's id there."""
        name = tool.rpartition("/")[2]
        repository = re.sub(r"\W", "_", f"one_{name}_{version}".lower())
        key = new_user_key(self.shed.url, self.shed.admin_key, OWNER)
        identifier = repository_id(self.shed, key, repository)
        if not self.revisions(repository):
            upload(self.shed, key, identifier, self._files([(tool, version)]))
        return f"{self.host}/repos/{OWNER}/{repository}/{name}"

    def _files(self, pins):
        roots = [self.loadable(*pin) for pin in pins]
        texts = {f"{root.get('id')}.xml": ElementTree.tostring(root, encoding="unicode") for root in roots}
        return texts | sample_tables(roots)

    def revisions(self, repository=REPOSITORY):
        listing = f"{self.shed.url}/api/repositories/get_ordered_installable_revisions"
        return api("GET", listing, self.shed.admin_key, params={"owner": OWNER, "name": repository})

    def install(self, galaxy):
        key = new_user_key(galaxy.url, galaxy.admin_key, ADMIN_NAME)
        for revision in self.revisions():
            wanted = {"tool_shed_url": self.shed.url, "owner": OWNER, "name": REPOSITORY}
            address = f"{galaxy.url}/api/tool_shed_repositories/new/install_repository_revision"
            api("POST", address, key, timeout=None, json=wanted | {"changeset_revision": revision})
        statuses = [each["status"] for each in api("GET", f"{galaxy.url}/api/tool_shed_repositories", key)]
        assert set(statuses) == {"Installed"}, statuses

    def point_here(self, step):
        """Give a step the id and the revision that its tool has on this shed."""
        tool, version = judge.lineage(step["tool_id"]), step["tool_version"]
        if "/" in tool:
            name = tool.rpartition("/")[2]
            step["tool_id"] = step["content_id"] = f"{self.host}/repos/{OWNER}/{REPOSITORY}/{name}/{version}"
            revision = self.published[self.versions[tool].index(version)]
            place = {"name": REPOSITORY, "owner": OWNER, "tool_shed": self.host}
            step["tool_shed_repository"] = {"changeset_revision": revision, **place}

    def workflow_of(self, steps):
        """A workflow of unrelated steps, in which an input of the right type feeds each connected parameter."""
        written = []
        for step in steps:
            known = judge.settings(self.xml(judge.lineage(step["tool_id"]), step["tool_version"]), step)
            links = {}
            for name in (name for name in judge.links(step) if name in known):
                links[name] = {"id": len(written), "output_name": "output"}
                written.append(input_for(known[name].element))
            kept = {key: step[key] for key in ("type", "name", "tool_id", "tool_version", "tool_state", "outputs")}
            written.append(kept | {"content_id": step["tool_id"], "input_connections": links})
            self.point_here(written[-1])
        labelled = {str(index): step | {"id": index, "label": f"Step {index}"} for index, step in enumerate(written)}
        header = {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Bumps", "annotation": ""}
        return header | {"steps": labelled}

    @cached_property
    def published(self):
        return self.revisions()


def sample_tables(roots):
    """The shed refuses a tool unless its repository has samples of the data tables that it reads. These are empty."""
    options = [element for root in roots for element in root.iter("options")]
    tables = sorted({element.get("from_data_table") for element in options} - {None})
    files = {element.get("from_file") for element in options} - {None}
    columns = ", ".join(["value", "dbkey", "name", "path", "version", *(f"column{n}" for n in range(TABLE_COLUMNS))])
    entries = "".join(
        f'<table name="{name}" comment_char="#"><columns>{columns}</columns><file path="tool-data/{name}.loc"/></table>'
        for name in tables
    )
    samples = {f"tool-data/{Path(name).stem}.loc.sample": "#\n" for name in (*tables, *files)}
    return samples | {"tool_data_table_conf.xml.sample": f"<tables>{entries}</tables>"} if samples else {}


def input_for(element):
    kind = INPUT_STEPS.get(element.get("type"), "parameter_input")
    state = {"optional": False}
    if kind == "data_collection_input":
        state["collection_type"] = element.get("collection_type", "list").split(",")[0].strip()
    elif kind == "parameter_input":
        state["parameter_type"] = element.get("type") if element.get("type") in PARAMETER_TYPES else "text"
    return {"type": kind, "tool_id": None, "tool_state": json.dumps(state), "input_connections": {}}
