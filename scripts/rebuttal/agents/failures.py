"""Classes a tool's error text, and words a failure for the user. A good reply never comes here."""

import re

from rebuttal.agents.protocol import Failure
from rebuttal.agents.tools import Tool
from rebuttal.text.words import size_in_words

KINDS = {
    "option": r"unknown (option|argument|configuration field|feature flag|flag)"
    r"|un(expected|recognized) (argument|option)|no such option|does not support schemas",
    "too_large": r"prompt is too long|input_too_large|context (window|length)|too many tokens|token (limit|budget)"
    r"|exceeds the maximum number of tokens|argument list too long",
    "quota": r"usage limit|quota|credit balance|hit your .{0,30}limit|billing",
    "login": r"not (logged|signed) in|unauthori[sz]ed|unauthenticated|authenticat|auth method|\b401\b|/login"
    r"|(invalid|incorrect|no|missing) (api )?key|api key not valid|IneligibleTier|please (log|sign) ?in",
    "transient": r"overloaded|high demand|at capacity|rate.?limit|too many requests|try again (later|in)"
    r"|(status|code|error|http)\W{0,4}(429|5\d\d)\b|service unavailable|bad gateway|internal server error",
    "offline": r"connection (refused|reset|error|closed|failed)|econn(refused|reset)|enotfound|eai_again|etimedout"
    r"|fetch failed|stream disconnected|network (error|is unreachable)|error sending request|socket hang up"
    r"|(unable to|cannot|could not) connect",
    "model": r"model.{0,80}(not.?found|does not exist|not supported|not available)|(unknown|invalid|selected) model"
    r"|\b404\b|requested entity was not found",
}
STATUSES = {401: "login", 402: "quota", 403: "login", 404: "model", 408: "transient", 413: "too_large"}


def classify(text: str, status: int | None = None) -> str:
    """The kind of failure that an error message, and an HTTP status if there is one, point to."""
    kind = next((kind for kind, words in KINDS.items() if re.search(words, text, re.IGNORECASE)), "other")
    if status is None or kind in ("quota", "too_large"):
        return kind
    return "transient" if status == 429 or status >= 500 else STATUSES.get(status, kind)


def too_long(limit: int) -> Failure:
    return Failure("other", f"its reply passed the limit of {size_in_words(limit)} (limits.reply in the config)")


def explain(tool: Tool, failure: Failure) -> str:
    """What happened and what to do, short of the command that resumes."""
    name, detail = tool.name, failure.detail.strip().rstrip(".")
    if "IneligibleTier" in detail:
        return (
            f"{name} no longer serves individual Google accounts: they moved to Antigravity (agy). "
            f"Install agy and add --replace {name}=agy to resume, or set GEMINI_API_KEY."
        )
    other = f"--replace {name}=TOOL"
    return {
        "missing": f"{name} could not be started ({detail}). {tool.install} Or seat another with {other}.",
        "login": f"{name} is not signed in ({detail}). {tool.login}",
        "quota": f"{name} is out of quota ({detail}). Wait for the reset, or seat another tool with {other}.",
        "model": f"{name} refused the model ({detail}). Change tools.{name}.model in the config, "
        f"or add --replace {name}={name}:MODEL to resume.",
        "option": f"{name} refused an option ({detail}). Check tools.{name}.args and the version of {name}.",
        "too_large": f"The prompt is too large for {name} ({detail}). Give less context, or use {other}.",
        "transient": f"{name} is overloaded or unavailable ({detail}). Wait a little.",
        "offline": f"{name} could not reach its server ({detail}). Check the connection.",
        "empty": f"{name} gave no reply ({detail}).",
        "timeout": f"{name} timed out: {detail}. Raise the limit with --timeout SECONDS.",
        "invalid": f"{name} gave no valid result ({detail}).",
    }.get(failure.kind, f"{name} failed: {detail}.")
