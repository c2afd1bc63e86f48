"""Small workflows of Galaxy's stock tools, each with test data and with changes that a good test should notice."""

import json
from typing import NamedTuple

import yaml
from gxformat2 import python_to_workflow

__all__ = ["WORKFLOWS", "Example"]

BIRDS = "wren\tpond\t2\ncoot\tpond\t7\nheron\twood\t1\nrobin\twood\t5\nswift\tfarm\t3\n"
MORE_BIRDS = "crow\tfarm\t4\nowl\twood\t6\nteal\tpond\t8\n"
SURVEY = "".join(f"plot{number}\t{number * 37 % 101}\t{'ABC'[number % 3]}\n" for number in range(120))
GENES = "chr1\t10\t90\tabc\t0\t+\nchr1\t200\t260\tdef\t0\t-\nchr2\t5\t50\tghi\t0\t+\n"
FASTA = ">a\nACGTAC\n>b\nGGCATT\n>c\nTTAACC\n"


def reads(*sequences):
    return "".join(f"@read{number}\n{bases}\n+\n{'I' * len(bases)}\n" for number, bases in enumerate(sequences))


class Example(NamedTuple):
    """``body`` is gxformat2. A seed is a text in that or in a data file, and the text that takes its place."""

    file_name: str
    body: str
    data: dict
    inputs: list
    seeds: list

    @property
    def name(self):
        return self.file_name.partition(".")[0]

    def write(self, folder, seed=None):
        texts = {self.file_name: self.body} | {f"test-data/{name}": text for name, text in self.data.items()}
        if seed:
            (name,) = [name for name, text in texts.items() if seed[0] in text]
            texts[name] = texts[name].replace(*seed, 1)
        workflow = {"class": "GalaxyWorkflow", "label": self.name} | yaml.safe_load(texts[self.file_name])
        is_native = self.file_name.endswith(".ga")
        texts[self.file_name] = json.dumps(python_to_workflow(workflow)) if is_native else yaml.safe_dump(workflow)
        for name, text in texts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return folder / self.file_name


SORT = "tool_id: sort1, tool_version: 1.2.0"
HEAD = "tool_id: Show beginning1, tool_version: 1.0.2"
TAIL = "tool_id: Show tail1, tool_version: 1.0.1"
CUT = "tool_id: Cut1, tool_version: 1.0.2"
FILTER = "tool_id: Filter1, tool_version: 1.1.1"
TABLE = "{type: data, format: [tabular]}"

WORKFLOWS = [
    Example(
        "ranking.ga",
        f"""
        inputs: {{Table: {TABLE}}}
        outputs: {{Ranked: {{outputSource: Sort/out_file1}}}}
        steps:
          Sort: {{{SORT}, in: {{input: Table}}, state: {{column: '3', style: num, order: DESC, header_lines: 0}}}}
        """,
        {"birds.tsv": BIRDS},
        ["Table=test-data/birds.tsv"],
        [("DESC", "ASC"), ("header_lines: 0", "header_lines: 1"), ("swift\tfarm\t3", "swift\tfarm\t4")],
    ),
    Example(
        "long-table.gxwf.yml",
        f"""
        inputs: {{Table: {TABLE}}}
        outputs: {{Kept: {{outputSource: Filter/out_file1}}}}
        steps:
          Filter: {{{FILTER}, in: {{input: Table}}, state: {{cond: c2>10, header_lines: 0}}}}
        """,
        {"survey.tsv": SURVEY},
        ["Table=test-data/survey.tsv"],
        [("c2>10", "c2>=10"), ("plot20\t33\tC", "plot20\t33\tA"), ("c2>10", "c2>11 or c2==10")],
    ),
    Example(
        "each-table.ga",
        f"""
        inputs: {{Tables: {{type: collection, collection_type: list, format: [tabular]}}}}
        outputs: {{Columns: {{outputSource: Cut/out_file1}}}}
        steps:
          Cut: {{{CUT}, in: {{input: Tables}}, state: {{columnList: 'c1,c3', delimiter: T}}}}
        """,
        {"may.tsv": BIRDS, "june.tsv": MORE_BIRDS},
        ["Tables=test-data"],
        [("c1,c3", "c3,c1"), ("c1,c3", "c1,c2"), ("owl", "jay")],
    ),
    Example(
        "paired-reads.gxwf.yml",
        f"""
        inputs: {{Reads: {{type: collection, collection_type: 'list:paired', format: [fastqsanger]}}}}
        outputs: {{First reads: {{outputSource: Head/out_file1}}}}
        steps:
          Head: {{{HEAD}, in: {{input: Reads}}, state: {{lineNum: 8, header: false}}}}
        """,
        {"s_R1.fq": reads("ACGT", "GGCC", "TTAA"), "s_R2.fq": reads("CATG", "AAGT", "CCCA")},
        ["Reads=test-data"],
        [("lineNum: 8", "lineNum: 4"), (HEAD, TAIL), ("AAGT", "AAGA")],
    ),
    Example(
        "optional-step.ga",
        f"""
        inputs: {{Table: {TABLE}, Shorten: boolean, Reverse: boolean}}
        outputs: {{Short: {{outputSource: Head/out_file1}}, Reversed: {{outputSource: Sort/out_file1}}}}
        steps:
          Head:
            {{{HEAD}, when: $(inputs.when), in: {{input: Table, when: Shorten}},
              state: {{lineNum: 2, header: false}}}}
          Sort:
            {{{SORT}, when: $(inputs.when), in: {{input: Table, when: Reverse}},
              state: {{column: '1', style: alpha, order: DESC, header_lines: 0}}}}
        """,
        {"birds.tsv": BIRDS},
        ["Table=test-data/birds.tsv", "Shorten=true", "Reverse=false"],
        [("lineNum: 2", "lineNum: 3"), ("when: Shorten", "when: Reverse"), ("when: Reverse", "when: Shorten")],
    ),
    Example(
        "optional-input.gxwf.yml",
        f"""
        inputs: {{Table: {TABLE}, Extra: {{type: data, optional: true}}, Rows: {{type: int, default: 2}}}}
        outputs: {{Last rows: {{outputSource: Tail/out_file1}}, Last extras: {{outputSource: More/out_file1}}}}
        steps:
          Tail: {{{TAIL}, in: {{input: Table, lineNum: Rows}}, state: {{header: false}}}}
          More: {{{HEAD}, when: '$(inputs.input != null)', in: {{input: Extra}}, state: {{lineNum: 1, header: false}}}}
        """,
        {"birds.tsv": BIRDS},
        ["Table=test-data/birds.tsv"],
        [("default: 2", "default: 1"), (TAIL, HEAD), ("{header: false}", "{header: true}")],
    ),
    Example(
        "genes-as-gff.ga",
        """
        inputs: {Genes: {type: data, format: [bed]}}
        outputs: {Features: {outputSource: Convert/out_file1}}
        steps:
          Convert: {tool_id: bed2gff1, tool_version: 2.0.0, in: {input: Genes}}
        """,
        {"genes.bed": GENES},
        ["Genes=test-data/genes.bed"],
        [("200\t260", "200\t261"), ("def\t0\t-", "def\t0\t+"), ("ghi", "jkl")],
    ),
    Example(
        "sequences.gxwf.yml",
        f"""
        inputs: {{Sequences: {{type: data, format: [fasta]}}}}
        outputs: {{Last two: {{outputSource: Tail/out_file1}}}}
        steps:
          Tail: {{{TAIL}, in: {{input: Sequences}}, state: {{lineNum: 4, header: false}}}}
        """,
        {"genes.fasta": FASTA},
        ["Sequences=test-data/genes.fasta"],
        [("lineNum: 4", "lineNum: 6"), (TAIL, HEAD), ("GGCATT", "GGCTAT")],
    ),
    Example(
        "sheet.ga",
        """
        inputs:
          Samples:
            type: collection
            collection_type: sample_sheet
            column_definitions: [{name: site, type: string, optional: false}]
        outputs: {Counts: {outputSource: Count/out_file1}}
        steps:
          Count:
            {tool_id: wc_gnu, tool_version: 1.0.0, in: {input1: Samples},
              state: {options: [lines], include_header: true}}
        """,
        {"may.tsv": BIRDS},
        ["Samples=test-data", "Samples/may:site=pond"],
        [("[lines]", "[words]"), ("include_header: true", "include_header: false"), ("robin\twood\t5\n", "")],
    ),
    Example(
        "nested-lists.gxwf.yml",
        """
        inputs: {Seasons: {type: collection, collection_type: 'list:list', format: [tabular]}}
        outputs: {Flat: {outputSource: Flatten/output}, Ordered: {outputSource: Order/output}}
        steps:
          Flatten: {tool_id: __FLATTEN__, tool_version: 1.0.0, in: {input: Seasons}, state: {join_identifier: _}}
          Order:
            {tool_id: __SORTLIST__, tool_version: 1.0.0, in: {input: Flatten/output},
              state: {sort_type: {sort_type: alpha}}}
        """,
        {"a10/east.tsv": BIRDS, "a9/east.tsv": MORE_BIRDS},
        ["Seasons=test-data"],
        [("join_identifier: _", "join_identifier: '-'"), ("sort_type: alpha", "sort_type: numeric"), ("teal", "swan")],
    ),
    Example(
        "random-sample.ga",
        f"""
        inputs: {{Table: {TABLE}}}
        outputs: {{Sample: {{outputSource: Draw/out_file1}}}}
        steps:
          Draw:
            {{tool_id: random_lines1, tool_version: 2.0.2, in: {{input: Table}},
              state: {{num_lines: 5, seed_source: {{seed_source_selector: no_seed}}}}}}
        """,
        {"survey.tsv": SURVEY},
        ["Table=test-data/survey.tsv"],
        [("num_lines: 5", "num_lines: 6"), ("num_lines: 5", "num_lines: 1")],
    ),
    Example(
        "value.gxwf.yml",
        """
        inputs: {Number: {type: data, format: [txt]}}
        outputs: {Value: {outputSource: Read/integer_param}}
        steps:
          Read:
            {tool_id: param_value_from_file, tool_version: 0.1.0, in: {input1: Number},
              state: {param_type: integer, remove_newlines: true}}
        """,
        {"number.txt": "42\n"},
        ["Number=test-data/number.txt"],
        [("42", "43")],
    ),
]
