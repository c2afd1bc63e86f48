"""Small tools of our own, each changing in one way between versions, and the means to publish them to a Tool Shed."""

import io
import tarfile

from support.server_start import api, new_user_key

__all__ = ["OWNER", "TOOLS", "commit", "publish", "repository_id", "shed_id", "tool_xml", "upload", "write_tools"]

OWNER = "sieves"
_INPUT = '<param name="input" type="data" format="txt" label="Lines"/>'
_PATTERN = '<param name="pattern" type="text" value="." label="Pattern"/>'
_LENGTH = '<param name="min_length" type="integer" value="0" min="0" max="1000" label="Shortest line"/>'
_MODE = (
    '<param name="mode" type="select" label="Matching lines"><option value="keep">Keep</option>'
    '<option value="drop">Drop</option></param>'
)
_STOP = '<param name="stop_words" type="data" format="tabular" optional="true" label="Stop words"/>'
_LIMIT = '<param name="max_lines" type="integer" value="100" label="Most lines"/>'
_KEPT = '<data name="kept" format="txt"/>'
_BASE = _INPUT + _PATTERN + _LENGTH + _MODE + _STOP


def tool_xml(tool, version, inputs=_BASE, outputs=_KEPT, name=None):
    """A tool's XML. Its name is by default its id with spaces, such as "Sieve added"."""
    name = name or tool.replace("_", " ").capitalize()
    return f"""<tool id="{tool}" name="{name}" version="{version}" profile="24.0">
  <description>the lines of a file</description>
  <command>true</command>
  <inputs>{inputs}</inputs>
  <outputs>{outputs}</outputs>
  <help>A tool for tests.</help>
</tool>
"""


def _changing(tool, **second):
    return {"1.0": tool_xml(tool, "1.0"), "2.0": tool_xml(tool, "2.0", **second)}


_SECOND_VERSIONS = {
    "sieve_added": {"inputs": _BASE + _LIMIT},
    "sieve_default": {"inputs": _BASE.replace('value="0"', 'value="10"')},
    "sieve_moved": {"inputs": f'{_INPUT}{_PATTERN}{_MODE}<section name="adv" title="More">{_LENGTH}{_STOP}</section>'},
    "sieve_output": {"outputs": _KEPT.replace("kept", "sieved")},
    "sieve_removed": {"inputs": _BASE.replace(_LENGTH, "")},
    "sieve_renamed": {"inputs": _BASE.replace('"pattern"', '"expression"')},
}

# The XML of each version of each tool, in upload order. A tool's repository has the tool's id as its name.
TOOLS = {
    **{tool: _changing(tool, **second) for tool, second in _SECOND_VERSIONS.items()},
    "sieve_order": {v: tool_xml("sieve_order", v) for v in ("1.2.0", "1.10.0+galaxy10", "1.10.0+galaxy2", "1.9.0")},
    **{tool: {"1.0": tool_xml(tool, "1.0", name="Twin strainer")} for tool in ("twin_one", "twin_two")},
}


def write_tools(folder, tools=TOOLS):
    for tool, versions in tools.items():
        (folder / tool).mkdir(parents=True, exist_ok=True)
        for version, xml in versions.items():
            (folder / tool / f"{version}.xml").write_text(xml)
    return folder


def shed_id(shed, tool, version=None):
    """The id of a published tool, as a step has it."""
    return "/".join(filter(None, (shed.url.partition("://")[2], "repos", OWNER, tool, tool, version)))


def publish(shed, tools):
    """Upload each version as a revision, and index the shed. Repositories that are already there are left alone."""
    root = f"{shed.url}/api"
    present = {repository["name"] for repository in api("GET", f"{root}/repositories", shed.admin_key)}
    if missing := [tool for tool in tools if tool not in present]:
        key = new_user_key(shed.url, shed.admin_key, OWNER)
        for tool in missing:
            repository = repository_id(shed, key, tool)
            for xml in tools[tool].values():
                upload(shed, key, repository, {f"{tool}.xml": xml})
        api("PUT", f"{root}/tools/build_search_index", shed.admin_key)


def commit(shed, tool, xml):
    """Upload one more revision of a published tool. Returns the newest installable revision."""
    key = new_user_key(shed.url, shed.admin_key, OWNER)
    upload(shed, key, repository_id(shed, key, tool), {f"{tool}.xml": xml})
    listing = f"{shed.url}/api/repositories/get_ordered_installable_revisions"
    return api("GET", listing, key, params={"owner": OWNER, "name": tool})[-1]


def repository_id(shed, key, name):
    """The id of one of OWNER's repositories, which is created if need be."""
    root = f"{shed.url}/api"
    if present := api("GET", f"{root}/repositories", key, params={"owner": OWNER, "name": name}):
        return present[0]["id"]
    categories = api("GET", f"{root}/categories", key)
    category = categories or [api("POST", f"{root}/categories", shed.admin_key, json={"name": "Text"})]
    details = {"name": name, "synopsis": "A tool for tests", "category_ids[]": category[0]["id"]}
    return api("POST", f"{root}/repositories", key, json=details)["id"]


def upload(shed, key, repository, texts):
    """Commit a revision that has exactly these files. ``texts`` gives each one's text by its name."""
    files = {"file": ("tool.tar.gz", _archive(texts))}
    address = f"{shed.url}/api/repositories/{repository}/changeset_revision"
    api("POST", address, key, timeout=None, files=files)  # the shed starts Mercurial once for each file


def _archive(texts):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in texts.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()
