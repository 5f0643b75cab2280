"""Reads what the debaters are given: a plan, files, a diff or text. All of it is redacted and held to one limit."""

import os
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.request.diff import read_diff, too_large
from rebuttal.request.model import Context
from rebuttal.request.options import Options
from rebuttal.runs.store import runs_root
from rebuttal.text.files import is_secret, read_text
from rebuttal.text.redact import MASK, Redactor


def read_document(path: str, limit: int) -> str:
    text = read_text(os.path.expanduser(path), limit)
    if not text.strip():
        raise UsageError(f"{'Standard input' if path == '-' else path} is empty. Give the text to work on.")
    return text


def redacted(text: str, what: str, redact: Redactor, warnings: list[str]) -> str:
    clean = redact(text)
    if secrets := clean.count(MASK) - text.count(MASK):
        warnings.append(f"{what} was changed: {secrets} line(s) or value(s) that looked like secrets were redacted.")
    return clean


def gather(options: Options, folder: str, limit: int, redact: Redactor, warnings: list[str]) -> tuple[Context, ...]:
    specs = list(dict.fromkeys(options.context))
    if "none" in specs and len(specs) > 1:
        raise UsageError("--context none cannot go with other context. To hide only the project, use --no-repo.")
    files = [("plan", options.plan)] if options.plan else []
    files += [("file", _path_in(spec)) for spec in specs if spec not in ("diff", "none")]
    sizes = {path: os.path.getsize(path) for _, path in files if os.path.isfile(path)}
    if sum(sizes.values()) > 4 * limit:
        raise too_large(sizes, limit)
    items = [Context(kind, _name(path, folder), read_document(path, limit)) for kind, path in files]
    warnings += [
        f"{path} looks like a secret file. It is sent because you named it."
        for _, path in files
        if is_secret(Path(path))
    ]
    if options.context_text.strip():
        items.append(
            Context(
                "plan" if options.format == "review" and not options.plan else "text", "context", options.context_text
            )
        )
    if "diff" in specs:
        text, left_out = read_diff(folder, limit, runs_root(options.runs_dir))
        more = f" and {len(left_out) - 20} more" if left_out[20:] else ""
        omitted = f"Left out of the diff: {', '.join(left_out[:20])}{more}." if left_out else ""
        if not text.strip():
            raise UsageError(
                f"The diff is empty: no text is staged, changed or new. {omitted or 'Use file=PATH instead.'}"
            )
        warnings += [redact(omitted)] if omitted else []
        items.append(Context("diff", "diff", text))
    sizes = {item.name: len(item.text.encode("utf-8", "replace")) for item in items}
    if sum(sizes.values()) > limit:
        raise too_large(sizes, limit)
    return tuple(
        replace(item, name=redact(item.name), text=redacted(item.text, f"The context ({item.name})", redact, warnings))
        for item in items
    )


def _path_in(spec: str) -> str:
    if spec.startswith("file=") and spec[5:]:
        return os.path.expanduser(spec[5:])
    if os.path.exists(spec):
        return spec
    raise UsageError(
        f'--context takes diff, file=PATH or none, not "{spec}". {did_you_mean(spec, ["diff", "file=PATH", "none"])}'
    )


def _name(path: str, folder: str) -> str:
    """What debaters cite it as."""
    whole = Path(os.path.abspath(path))
    return "plan.md" if path == "-" else str(whole.relative_to(folder)) if whole.is_relative_to(folder) else whole.name
