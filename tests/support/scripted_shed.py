"""A Tool Shed's routes over plain data, for quick tests and for faults that a real shed cannot be asked to show."""

from urllib.parse import parse_qs, urlsplit

from gxsmith.tools.xml import load_text
from support.json_server import json_server

__all__ = ["scripted_shed"]


def scripted_shed(repositories, fault=lambda path: None):
    """Serve ``{"owner/name": {revision: [tool XML]}}``, which may change meanwhile. ``fault`` may answer instead."""

    def tools(repository):
        sources = [(revision, load_text(xml), xml) for revision, own in repositories[repository].items() for xml in own]
        return [(revision, source.get("id"), source.get("version"), xml) for revision, source, xml in sources]

    def about_tool(name, version=None, part=None):
        *place, tool = name.split("~")
        if "/".join(place) not in repositories:
            return (500 if place else 404), {}
        found = {each: xml for _, id, each, xml in tools("/".join(place)) if id == tool}
        if version is None and found:
            return 200, [{"id": each} for each in found]
        if version not in found:
            return 404, {}
        model = {"version": version, "inputs": [], "outputs": [], "repository_revision": {"changeset_revision": "old"}}
        return 200, found[version].encode() if part else model

    def answer(path):
        if failure := fault(path):
            return failure
        url = urlsplit(path)
        match url.path.split("/")[2:]:
            case ["repositories"]:
                query = {key: value for key, [value] in parse_qs(url.query).items()}
                name = f"{query.get('owner')}/{query['name']}"
                return 200, [query | {"id": name.replace("/", "~")}] if name in repositories else []
            case ["repositories", name, "metadata"]:
                listed = {}
                for revision, id, version, _ in tools(name.replace("~", "/")):
                    listed.setdefault(revision, []).append({"id": id, "version": version})
                numbered = enumerate(listed.items(), 9)
                return 200, {f"{n}:{each}": {"changeset_revision": each, "tools": own} for n, (each, own) in numbered}
            case ["ga4gh", "trs", "v2", "tools", name, "versions"]:
                return about_tool(name)
            case ["tools", name, "versions", *rest]:
                return about_tool(name, *rest)
        return 404, {}

    return json_server(answer)
