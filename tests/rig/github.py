"""A loopback stand-in for GitHub's API, over a local repository, for the real gh. Use it sealed.

gh speaks plain HTTP to the host github.localhost, and reaches this server as its proxy.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

HOST = "github.localhost"
REPOSITORY = f"http://{HOST}/shop/app"
NUMBER = 7
URL = f"{REPOSITORY}/pull/{NUMBER}"
PAGE = 2  # so that every list of any length has pages


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, format, *arguments):
        pass

    def do_GET(self):
        address = urlsplit(self.path)
        kind = address.path.removeprefix(f"/repos/shop/app/pulls/{NUMBER}/")
        items = {"reviews": self.server.reviews, "comments": self.server.comments}.get(kind)
        if items is None:
            return self._send(404, {"message": "Not Found"})
        page = int(parse_qs(address.query).get("page", ["1"])[0])
        headers = {}
        if page * PAGE < len(items):
            headers["Link"] = f'<http://api.{HOST}{address.path}?page={page + 1}>; rel="next"'
        return self._send(200, items[(page - 1) * PAGE : page * PAGE], headers)

    def do_POST(self):
        body = json.loads(self._body())
        path = urlsplit(self.path).path
        if self.headers.get("Authorization") != "token dummy":
            return self._send(401, {"message": "Bad credentials"})
        if path == "/graphql":
            return self._send(200, self.server.look_up(body["variables"]))
        if path == f"/repos/shop/app/pulls/{NUMBER}/reviews":
            return self._send(*self.server.take(body))
        return self._send(404, {"message": "Not Found"})

    def _body(self):
        if "content-length" in self.headers:
            return self.rfile.read(int(self.headers["content-length"]))
        body = b""  # gh sends its standard input in chunks
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()
        return body

    def _send(self, status, body, headers=()):
        data = json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


class GitHub(ThreadingHTTPServer):
    """One pull request, from refs/pull/7/head of `origin` into its main."""

    def __init__(self, origin):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = origin
        self.reviews = []
        self.may_write = True
        self.context = 3  # lines that its diff shows around a change

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        proxy = f"http://127.0.0.1:{self.server_port}"
        return {"GH_HOST": HOST, "GH_TOKEN": "dummy", "HTTP_PROXY": proxy, "NO_PROXY": "127.0.0.1"}

    @property
    def comments(self):
        return [comment for review in self.reviews for comment in review["comments"]]

    def connect(self, clone):
        """Gives a clone GitHub's address as its origin, and has git go to the local one for it."""
        clone.git("remote", "set-url", "origin", f"{REPOSITORY}.git")
        # gh reads the address that git would fetch from, and else the one that it would push to.
        clone.git("remote", "set-url", "--push", "origin", f"http://git@{HOST}/shop/app")
        clone.git("config", f"url.{self.origin.top.as_uri()}.insteadOf", f"{REPOSITORY}.git")

    def look_up(self, variables):
        if variables.get("pr_number") != NUMBER:
            message = "Could not resolve to a PullRequest with that number."
            return {"errors": [{"type": "NOT_FOUND", "message": message}]}
        found = {
            "number": NUMBER,
            "url": URL,
            "title": "Double a price",
            "body": "As the shop asked.",
            "baseRefName": "main",
            "baseRefOid": self.origin.git("rev-parse", "main"),
            "headRefOid": self.origin.git("rev-parse", f"refs/pull/{NUMBER}/head"),
        }
        return {"data": {"repository": {"pullRequest": found}}}

    def take(self, review):
        if not self.may_write:
            return 403, {"message": "Resource not accessible by integration"}
        if not all(self._is_in_diff(review["commit_id"], each) for each in review["comments"]):
            return 422, {
                "message": "Unprocessable Entity",
                "errors": ["Line could not be resolved"],
            }
        self.reviews.append(review)
        return 200, {"html_url": f"{URL}#pullrequestreview-{len(self.reviews)}"}

    def _is_in_diff(self, commit, comment):
        diff = self.origin.git(
            "diff", f"-U{self.context}", f"main...{commit}", "--", comment["path"]
        )
        first, last = comment.get("start_line", comment["line"]), comment["line"]
        if "start_line" in comment and first >= last:
            return False
        hunks = re.findall(r"^@@ \S+ \+(\d+),?(\d*)", diff, re.MULTILINE)
        return any(int(at) <= first and last < int(at) + int(size or 1) for at, size in hunks)
