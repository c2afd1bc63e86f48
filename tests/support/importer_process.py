"""Galaxy's own workflow importer, with no server. This file runs in Galaxy's environment, not in ours.

Each line of standard input is a workflow's text, as a JSON string. Each line of standard output is the reason that
Galaxy refuses it, or null. No socket can connect, so a subworkflow that is given by address is never fetched.
"""

import gc
import inspect
import json
import logging
import os
import socket
import sys
import warnings

LONGEST_REASON = 400


def forbid_network(*_, **__):
    raise OSError("the network is switched off")


class NoTools:
    """The toolbox of a Galaxy on which nothing is installed. Galaxy imports a workflow without its tools."""

    def get_tool(self, *_, **__):
        return None

    get_unprivileged_tool_or_none = get_tool


class NoRegistry:
    """A TRS proxy that knows no server."""

    def _match_url(self, _):
        return None


class Importer:
    def __init__(self):
        from galaxy.app_unittest_utils.galaxy_mock import MockApp
        from galaxy.managers.workflows import WorkflowContentsManager, WorkflowsManager

        self.app = MockApp()
        self.app.toolbox = NoTools()
        takes_tool_manager = len(inspect.signature(WorkflowsManager).parameters) > 1  # since Galaxy 26.1
        self.app.workflow_manager = (
            WorkflowsManager(self.app, None) if takes_tool_manager else WorkflowsManager(self.app)
        )
        self.contents = WorkflowContentsManager(self.app, NoRegistry())
        self.session = self.app.model.session
        self.uploads = 0

    def refusal(self, text):
        try:
            self.upload(text)
        except Exception as error:
            self.session.rollback()
            return f"{type(error).__name__}: {error}"[:LONGEST_REASON]
        finally:
            self.session.expunge_all()
        return None

    def upload(self, text):
        """What ``POST /api/workflows`` does with a file. Each file has a user of its own, to keep the session small."""
        import yaml
        from galaxy.app_unittest_utils.galaxy_mock import MockTrans
        from galaxy.managers.workflows import WorkflowCreateOptions
        from galaxy.model import User

        self.uploads += 1
        user = User(email=f"user{self.uploads}@example.org", password="unused")
        self.session.add(user)
        trans = MockTrans(app=self.app, user=user)
        data = json.loads(text) if text.startswith("{") else yaml.load(text, yaml.CSafeLoader)
        description = self.contents.normalize_workflow_format(trans, data)
        self.contents.build_workflow_from_raw_description(trans, description, WorkflowCreateOptions())


def main():
    socket.socket.connect = socket.socket.connect_ex = socket.getaddrinfo = forbid_network
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    answers, sys.stdout = sys.stdout, sys.stderr
    gc.disable()  # collecting among Galaxy's modules is a large part of loading them
    importer = Importer()
    gc.freeze()
    gc.enable()
    for line in sys.stdin:
        print(json.dumps(importer.refusal(json.loads(line))), file=answers, flush=True)
    os._exit(0)  # an orderly exit is slow, and one of Galaxy's libraries prints a traceback in it


if __name__ == "__main__":
    main()
