import pytest

from gxsmith.tools.toolbox import Toolbox
from support.shed_tools import tool_xml

MIXER = """
<param name="reads" type="data" format="fastqsanger,fasta"/>
<param name="depth" type="integer" value="5" min="1"><validator type="in_range" max="50"/></param>
<param name="ratio" type="float" value="1"/>
<param name="trim" type="boolean" truevalue="-t" falsevalue="" checked="true"/>
<param name="fields" type="select" multiple="true">
  <option value="a" selected="true"/><option value="b"/><option value="c"/>
</param>
<param name="answer" type="select"><option value="yes"/><option value="no"/><option value="1.0"/></param>
<conditional name="ref">
  <param name="source" type="select"><option value="none"/><option value="own"/><option value="index"/></param>
  <when value="own"><param name="genome" type="data" format="fasta"/><param name="k" type="integer" value="3"/></when>
  <when value="index">
    <param name="build" type="select"><options from_data_table="builds"/></param>
    <param name="k" type="integer" value="3"/>
  </when>
</conditional>
<repeat name="extras" title="Extras" max="2"><param name="file" type="data" format="txt"/></repeat>
<section name="adv" title="More">
  <conditional name="log">
    <param name="wanted" type="boolean" truevalue="--log" falsevalue="--quiet"/>
    <when value="--log"><param name="title" type="text" value="Log"/></when>
    <when value="--quiet"/>
  </conditional>
</section>
"""


@pytest.fixture(scope="session")
def define(tmp_path_factory):
    """The definition of a tool with these inputs, read from its XML."""

    def read(inputs, **others):
        folder = tmp_path_factory.mktemp("tool")
        (folder / "tool.xml").write_text(tool_xml("mixer", "1.0", inputs, **others))
        found = Toolbox(tool_dirs=[folder], cache=folder / ".cache").definition("mixer", "1.0")
        assert found.value, found.reason
        return found.value

    return read


@pytest.fixture(scope="session")
def mixer(define):
    return define(MIXER)
