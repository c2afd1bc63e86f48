"""Test runs as JUnit XML for CI: a ``testsuite`` for each workflow and a ``testcase`` for each test."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click

from gxsmith.foundry.files.test_result import Problem
from gxsmith.render.terminal import shown
from gxsmith.render.testrun import problem_lines, summary_of
from gxsmith.testrun import TestRun

__all__ = ["render_junit"]

_NOT_IN_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


def render_junit(runs: Iterable[TestRun]) -> str:
    """A test that did not run is an ``error`` and never ``skipped``, so that no CI service takes it for a pass."""
    root = Element("testsuites", name="gxsmith test")
    root.extend([_suite(run) for run in runs])
    _count(root)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode").translate(_NOT_IN_XML) + "\n"


def _suite(run: TestRun) -> Element:
    result = run.result
    workflow = shown(result.workflow_path)
    suite = Element("testsuite", name=workflow)
    facts = {"galaxy_url": result.galaxy_url, "galaxy_version": result.galaxy_version, "partial": result.partial}
    if any(facts.values()):
        properties = SubElement(suite, "properties")
        properties.extend([Element("property", name=name, value=shown(text)) for name, text in facts.items() if text])
    for case in result.cases:
        name = f"test {case.test}" + (f": {shown(' '.join(case.doc.split()))}" if case.doc else "")
        test = SubElement(suite, "testcase", classname=workflow, name=name, file=shown(result.tests_path))
        test.set("time", f"{case.seconds or 0:.1f}")
        if case.status != "success":
            _explain(
                test, [one for one in result.problems if one.test == case.test], case.not_run_reason or case.status
            )
    general = [problem for problem in result.problems if problem.test is None]
    if general or (not run.passed and all(case.status == "success" for case in result.cases)):
        _explain(SubElement(suite, "testcase", classname=workflow, name="workflow", time="0"), general, summary_of(run))
    _count(suite)
    return suite


def _explain(test: Element, problems: list[Problem], not_run_reason: str) -> None:
    if problems:
        failure = SubElement(test, "failure", type=problems[0].modality, message=shown(problems[0].message))
        failure.text = click.unstyle("\n".join(problem_lines(problems)))
    else:
        SubElement(test, "error", type="not-run", message=shown(not_run_reason))


def _count(parent: Element) -> None:
    for attribute, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
        parent.set(attribute, str(len(list(parent.iter(tag)))))
    parent.set("time", f"{sum(float(test.attrib['time']) for test in parent.iter('testcase')):.1f}")
