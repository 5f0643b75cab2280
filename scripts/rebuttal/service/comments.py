"""Posts a finished review to its pull request."""

import shlex
from pathlib import Path

from rebuttal.errors import DebateFailed, UsageError
from rebuttal.model.events import Posted, Warned
from rebuttal.model.run import Run
from rebuttal.store.catalog import runs_root
from rebuttal.text.redact import Redactor
from rebuttal.views.comment import pull_request_review
from rebuttal.workspace.github import GitHubError, ReviewRefused, post_review, posted_texts


def post(run: Run) -> Posted:
    """Adds what the pull request does not have yet. Raises DebateFailed if GitHub refuses."""
    change, verdict = run.request.change, run.verdict
    if change is None or change.pull_request is None:
        raise UsageError(f"{run.id} is no review of a pull request. Start one with --pr N.")
    if verdict is None:
        raise UsageError(f"{run.id} has no findings to post yet. Resume it first.")
    pull_request, folder = change.pull_request, Path(run.path)
    findings, outcome = verdict.findings, verdict.outcome or ""
    try:
        earlier = posted_texts(folder, pull_request)
        review = pull_request_review(findings, change, outcome, earlier)
        if review is None:
            return Posted(url=pull_request.url, new=False)
        try:
            return Posted(url=post_review(folder, pull_request, review))
        except ReviewRefused:
            # GitHub's diff may differ from ours, and it does not say which line it refused.
            plain = pull_request_review(findings, change, outcome, earlier, inline=False)
            return Posted(url=post_review(folder, pull_request, plain or review))
    except GitHubError as error:
        name = run.id if folder.parent == runs_root() else shlex.quote(run.path)
        raise DebateFailed(
            f"The review is saved, but was not posted. {Redactor()(str(error))}\n"
            f"To post it later: debate export {name} --comment",
            run.id,
        ) from None


def post_or_warn(run: Run) -> Posted | Warned:
    """The event that records how posting went. A failure costs the run nothing."""
    try:
        return post(run)
    except DebateFailed as error:
        return Warned(warning=str(error))
