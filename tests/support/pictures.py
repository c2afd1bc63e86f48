"""Two versions of a small workflow, and texts that try to be markup."""

import json

__all__ = ["HOSTILE", "hostile_workflow", "native", "save", "tool", "two_versions", "workflow"]

HOSTILE = [
    "<script>window.attacked = 1</script>",
    "</template></script></style></title><img src=x onerror='window.attacked = 1'>",
    '" onfocus="window.attacked = 1" autofocus x=\'',
    "<!-- <svg onload=alert(1)> ]]> &lt;b&gt; &#34; #quot; #35;",
    "{{ 7 * 7 }} {% raw %} ${x} \\u0041 \\n",
    '"] --> evil["x"]; click evil call alert()',
    "`**bold** _it_ [link](javascript:alert(1))` ```",
    "%%{init: {'theme': 'dark'}}%% end",
    "go direction TB now",
    "style a fill:#f00; classDef b color:#0f0;",
    "fa:fa-bomb $$x^2$$ www.example.org a@example.org",
    "1. first - second | third",
    "\ufb02\u00b0\u00b060\u00b6\u00df \u00e9t\u00e9 \u65e5\u672c \U0001f9ec",
]


def tool(source=None, **state):
    return {"tool_id": "cat1", "tool_version": "1.0", "in": {"input1": source} if source else {}, "state": state}


def workflow(steps, **fields):
    return {"class": "GalaxyWorkflow", "label": "Sample", "inputs": {"Reads": "data"}, "steps": steps, **fields}


def save(path, data):
    path.write_text(json.dumps(data, indent=2))
    return path


def two_versions(folder):
    """Trim is changed, Plot removed and Report added. In Polish, Sort is changed. Far is next to none of them."""

    def version(length, order, last):
        inner = workflow({"Sort": tool("Reads", order=order)}, outputs={"Sorted": {"outputSource": "Sort/out"}})
        return {
            "Trim": tool("Reads", length=length, mode="fast"),
            "Polish": {"run": inner, "in": {"Reads": "Trim/out"}},
            "Count": tool("Polish/Sorted"),
            "Near": tool("Count/out"),
            "Far": tool("Near/out"),
            **last,
        }

    old = version(20, "up", {"Plot": tool("Count/out") | {"tool_id": "plot"}})
    new = version(35, "down", {"Report": tool("Trim/out") | {"tool_id": "report"}})
    return save(folder / "old.gxwf.yml", workflow(old)), save(folder / "new.gxwf.yml", workflow(new))


def hostile_workflow(value):
    """A .ga workflow with a chain of steps, each of which has one of the texts wherever a text can be."""
    steps = {
        str(number): {
            "id": number,
            "type": "tool",
            **dict.fromkeys(("label", "annotation", "name", "tool_id", "tool_version"), text),
            "tool_state": json.dumps({text: f"{value} {text}"}),
            "input_connections": {f"in {text}": {"id": number - 1, "output_name": text}} if number else {},
            "workflow_outputs": [{"label": f"out_{text}", "output_name": text}],
        }
        for number, text in enumerate(HOSTILE)
    }
    return {"a_galaxy_workflow": "true", "format-version": "0.1", "name": HOSTILE[1], "steps": steps}


def native(*steps):
    """A .ga workflow of tool steps with these fields, numbered in order."""
    usual = {"type": "tool", "tool_id": "cat1", "tool_version": "1.0", "tool_state": "{}"}
    numbered = {str(number): {"id": number, **usual, **fields} for number, fields in enumerate(steps)}
    return {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Sample", "steps": numbered}
