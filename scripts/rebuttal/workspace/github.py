"""Reads a pull request and posts a review to it, through the user's own gh."""

import json
import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rebuttal.errors import UsageError
from rebuttal.model.change import PullRequest
from rebuttal.workspace.git import Git, GitFailed
from rebuttal.workspace.history import find_commit

# https://github.com/owner/name/pull/12, which may go on with /files or #top
ADDRESS = re.compile(
    r"(?P<url>https?://(?P<host>[\w.:-]+)/(?P<repository>[\w.-]+/[\w.-]+)/pull/(?P<number>\d+))"
    r"([/?#].*)?"
)
FIELDS = "url,title,body,baseRefName,baseRefOid,headRefOid"
FETCH = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
SECONDS = 60


class GitHubError(UsageError):
    """gh is missing, or GitHub refused."""


class ReviewRefused(GitHubError):
    """GitHub would not take a review as it was written."""


@dataclass(frozen=True)
class Fetched:
    """A pull request whose commits are in the local repository."""

    pull_request: PullRequest
    description: str
    base_branch: str
    base: str
    head: str


def fetch_pull_request(git: Git, name: str) -> Fetched:
    """Looks a pull request up by number or address, and fetches its commits into no ref."""
    found = json.loads(_gh(git.top, "pr", "view", _number_or_address(name), "--json", FIELDS))
    address = ADDRESS.fullmatch(found["url"])
    if not address:
        raise GitHubError(f"gh gave {found['url']} as the pull request's address. Update gh.")
    pull_request = PullRequest(
        address["host"], address["repository"], int(address["number"]), found["url"], found["title"]
    )
    base, head = found["baseRefOid"], found["headRefOid"]
    _fetch(git, pull_request, head, f"refs/pull/{pull_request.number}/head")
    _fetch(git, pull_request, base, f"refs/heads/{found['baseRefName']}")
    description = f"{found['title']}\n\n{found['body'] or ''}".replace("\r\n", "\n").strip()
    return Fetched(pull_request, description, found["baseRefName"], base, head)


def posted_texts(folder: Path, pull_request: PullRequest) -> list[str]:
    """The text of every review and inline comment that a pull request has."""
    texts = []
    for kind in ("reviews", "comments"):
        # An object a line, since the pages of an answer do not join into one JSON value.
        lines = _api(
            folder, pull_request, f"{kind}?per_page=100", "--paginate", "--jq", ".[]|{body}"
        )
        texts += [json.loads(line)["body"] or "" for line in lines.split("\n") if line]
    return texts


def post_review(folder: Path, pull_request: PullRequest, review: Mapping[str, Any]) -> str:
    """Posts one review, and returns its address."""
    sending = ("--method", "POST", "--input", "-")
    answer = _api(folder, pull_request, "reviews", *sending, stdin=json.dumps(review))
    return str(json.loads(answer).get("html_url") or pull_request.url)


def _number_or_address(name: str) -> str:
    address = ADDRESS.fullmatch(name)
    if address:
        return address["url"]
    if re.fullmatch(r"#?[0-9]+", name):
        return name.removeprefix("#")
    raise UsageError(f'--pr takes a pull request\'s number or address, not "{name}".')


def _fetch(git: Git, pull_request: PullRequest, commit: str, ref: str) -> None:
    if find_commit(git, commit):
        return
    remote = _remote_for(git, pull_request)
    cause = f"{remote} does not have {commit}"
    # The commit itself is the second try: its ref may have been deleted or pushed over.
    for wanted in (ref, commit):
        try:
            git.run("fetch", *FETCH, "--", remote, wanted)
        except GitFailed as error:
            if wanted == ref:
                cause = error.cause
        if find_commit(git, commit):
            return
    raise UsageError(
        f"The commits of {pull_request.url} could not be fetched. In a clone of "
        f'{pull_request.repository}, run "git fetch {remote} {ref}" and try again. '
        f"Git says: {cause}"
    )


def _remote_for(git: Git, pull_request: PullRequest) -> str:
    """The remote of the pull request's repository. Origin may be it too, under an older name."""
    remotes = git.text("remote").split()
    ending = re.compile(rf"[/:]{re.escape(pull_request.repository)}(\.git)?/?$", re.IGNORECASE)
    for remote in remotes:
        if ending.search(git.ask("config", f"remote.{remote}.url") or ""):
            return remote
    if "origin" in remotes:
        return "origin"
    raise UsageError(
        f"{git.top} has no remote for {pull_request.repository}. Review it in a clone of that, or "
        f"run: git remote add upstream https://{pull_request.host}/{pull_request.repository}"
    )


def _api(folder: Path, pull_request: PullRequest, path: str, *more: str, stdin: str = "") -> str:
    endpoint = f"repos/{pull_request.repository}/pulls/{pull_request.number}/{path}"
    return _gh(folder, "api", "--hostname", pull_request.host, endpoint, *more, stdin=stdin)


def _gh(folder: Path, *arguments: str, stdin: str = "") -> str:
    # People set these for their terminal, and gh would then colour its JSON.
    plain = {"GH_FORCE_TTY": "", "CLICOLOR_FORCE": "0", "GH_PROMPT_DISABLED": "1"}
    try:
        done = subprocess.run(
            ["gh", *arguments],
            cwd=folder,
            env=os.environ | plain,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS,
        )
    except FileNotFoundError:
        raise GitHubError(
            "A pull request needs gh, GitHub's command line, which is not on PATH. "
            'Install it, then run "gh auth login".'
        ) from None
    except subprocess.TimeoutExpired:
        raise GitHubError(f"GitHub did not answer within {SECONDS} s. Try again.") from None
    if done.returncode == 0:
        return done.stdout
    refusal = ReviewRefused if "HTTP 422" in done.stderr else GitHubError
    raise refusal(f'"gh {arguments[0]}" failed: {done.stderr.strip()[-1000:]}')
