"""Serve the built site on this computer: ``python chapters/_tools/serve.py [PORT]``."""

import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).resolve().parents[2] / "_build" / "html"


class Handler(SimpleHTTPRequestHandler):
    # Python would ask the system, and Windows may call a script plain text, which browsers refuse.
    extensions_map = {  # noqa: RUF012
        ".html": "text/html",
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }


def main(port: str = "8000") -> None:
    if not SITE.exists():
        sys.exit("There is no site to serve. Build the book first.")
    try:
        server = ThreadingHTTPServer(("127.0.0.1", int(port)), partial(Handler, directory=SITE))
    except (OSError, ValueError, OverflowError) as error:
        sys.exit(f"Port {port} cannot be used ({error}). Choose another, such as 8001.")
    print(f"Open http://127.0.0.1:{port}/ in a browser. Ctrl+C stops the server.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:2])
