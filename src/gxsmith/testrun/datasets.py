"""Match the datasets of a run to the workflow's outputs. Planemo's report has steps and ports, but no labels."""

import json
from contextlib import suppress
from pathlib import Path

from gxsmith.foundry.files.planemo_report import Lookups, PlanemoReport, Product, is_planemo_report
from gxsmith.remote.galaxy_runs import GalaxyRuns
from gxsmith.remote.http import RemoteError
from gxsmith.remote.planemo import Planemo
from gxsmith.testrun.outputs import Names
from gxsmith.workflow import Workflow

__all__ = ["Datasets"]


class Datasets(Lookups):
    """The datasets of one run. Only a server that is still up can give the identifiers of elements."""

    def __init__(self, report: str | None, workflow: Workflow, planemo: Planemo, server: GalaxyRuns | None) -> None:
        try:
            data = json.loads(report or "")
        except ValueError:
            data = None
        self.report = PlanemoReport(data, lookups=self) if is_planemo_report(data) else None
        self._workflow = workflow
        self._planemo = planemo
        self._server = server
        self._uuids: dict[int, dict[Names, str]] = {}

    def file(self, test: int, names: Names) -> Path | None:
        """Planemo's copy of an output or element that the test with this number looked at."""
        uuid = self.uuids(test).get(names)
        return self._planemo.download(uuid) if uuid else None

    def uuids(self, test: int) -> dict[Names, str]:
        """Every dataset that is, or is in, an output of the test with this number."""
        if test not in self._uuids:
            self._uuids[test] = {
                (label, *identifiers): uuid
                for product in self._products(test)
                for label in self._labels(product)
                for identifiers, uuid in self._datasets_in(product)
            }
        return self._uuids[test]

    def names(self, test: int, uuid: str) -> Names:
        labels = [(label,) for product in self._products(test) if product.id == uuid for label in self._labels(product)]
        exact = [names for names, other in self.uuids(test).items() if other == uuid]
        return next(iter(exact + labels), ())

    def note(self, dataset: str) -> str | None:
        return self._server.note(dataset) if self._server else None

    def _datasets_in(self, product: Product) -> list[tuple[Names, str]]:
        """The identifiers and uuid of each dataset in a collection, or the uuid of a lone dataset."""
        if product.kind == "dataset":
            return [((), product.id)]
        if product.kind == "collection" and self._server:
            with suppress(RemoteError):
                return list(self._server.elements(product.id))
        return []

    def _products(self, test: int) -> list[Product]:
        return list(self.report.products(test)) if self.report else []

    def _labels(self, product: Product) -> list[str]:
        """The labels of the outputs that a product is.

        Galaxy may number steps anew on import, so the number only decides between unlabelled steps that both fit.
        """
        fitting = {
            output.label: output.source.step
            for output in self._workflow.outputs
            if output.label and output.source.step and output.source.port == product.port
            if (output.source.step.label or None) == product.label
        }
        is_certain = len(set(fitting.values())) == 1
        return [label for label, step in fitting.items() if is_certain or step.index == product.index]
