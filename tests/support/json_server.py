"""A scripted HTTP server on loopback, for the faults that a real server cannot be asked to show."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote

__all__ = ["json_server"]


@contextmanager
def json_server(answer, tls=None):
    """Serve ``answer(path) -> (status, body[, headers])``. Gives ``url``, and the ``paths`` and ``headers`` seen."""
    seen = SimpleNamespace(paths=[], headers=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.paths.append(self.path)
            seen.headers.append(self.headers)
            status, body, *headers = answer(unquote(self.path))
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def do_POST(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that gave up
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        seen.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield seen
        finally:
            server.shutdown()
