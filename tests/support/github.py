"""The audit's stand-in for GitHub, with further routes and failures that a test can ask for."""

import re

from gxsmith.audit.github_standin import GitHubStandIn, Reply


class ScriptedGitHub(GitHubStandIn):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.incomplete_search = False
        self._faults = []

    def route(self, method, pattern, handler):
        """Answer paths that match the pattern with ``handler(request, *groups)``, ahead of the built-in routes."""
        self._routes.insert(0, (method, pattern, handler))

    def fail(self, method, pattern, reply, *, after_acting=False, times=1):
        """Give the next matching requests this reply, instead of or after doing what they ask."""
        self._faults += [(method, pattern, reply, after_acting)] * times

    def _dispatch(self, request):
        for index, (method, pattern, reply, after_acting) in enumerate(self._faults):
            if method == request.method and re.search(pattern, request.path):
                del self._faults[index]
                if after_acting:
                    super()._dispatch(request)
                return reply
        return super()._dispatch(request)

    def _search(self, request):
        reply = super()._search(request)
        if self.incomplete_search and reply.status == 200:
            return Reply(200, reply.body | {"incomplete_results": True, "items": []})
        return reply
