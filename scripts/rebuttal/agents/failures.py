"""Classes a tool's error text, and words a failure for the user. A good reply never comes here."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from rebuttal.agents.protocol import Failure, FailureKind
from rebuttal.agents.tools import Tool
from rebuttal.text.words import size_in_words

LONGEST_RETRY_AFTER = 120.0  # seconds; a server that asks for more is not tried again


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


EFFORT_REFUSED = _any_of(
    r"not support (the )?(reasoning.?)?effort",  # does not support reasoning effort configuration
    r"conflicts with --effort",
    r"variant unavailable",  # OpenCode's word for an effort
    r"effort\b[^\n():]{0,30}\b(is )?(not (supported|available)|unsupported)",
    r"(unsupported|invalid) (value|parameter|reasoning)[^\n]{0,300}effort",
)
# Gemini's way to say that a free key has no access to a model: "limit: 0, model: gemini-pro".
NO_ALLOWANCE = _any_of(r"\blimit: ?0(?![\d.]\d|\d)")
FREE_TIER_ONLY = _any_of(r"free tier can only be used from within OpenCode")
PASSING_LIMIT = _any_of(r"not your usage limit", r"temporarily limiting requests")
UNKNOWN_OPTION = _any_of(
    r"unknown (option|argument|configuration field|feature flag|flag)",
    r"un(expected|recognized) (argument|option|flag)",
    r"no such option",
    r"does not support schemas",
)
REFUSAL = _any_of(
    r"safeguards (flagged|stopped)",
    r"content.?filter",
    r"content management policy",
    r"violat\w+ (our|the) usage polic",
    r"flagged for (possible|potential)",
)
TOO_LARGE = _any_of(
    r"prompt is too long",
    r"input_too_large",
    r"context (window|length)",
    r"too many tokens",
    r"token (limit|budget)",
    r"exceeds the maximum number of tokens",
    r"argument list too long",
)
QUOTA = _any_of(
    r"usage limit",
    r"quota",
    r"credit balance",
    r"(out of|insufficient|no more) credits",
    r"hit your .{0,30}(limit|cap)",
    r"spend(ing)? (cap|limit)",
    r"billing",
)
LOGIN = _any_of(
    r"not (logged|signed) in",
    r"(please|and) (log|sign) ?in",
    r"(log|sign) ?in again",
    r"unauthori[sz]ed|\b401\b",
    r"authenticat|auth (method|type)|/login",
    r"(invalid|incorrect|no|missing) (api )?key",
    r"api key not valid",
    r"token (has expired|could not be refreshed|was revoked)",
    r"IneligibleTier",
)
TRANSIENT = _any_of(
    r"overloaded|high demand|at capacity",
    r"rate.?limit|too many requests",
    r"try again (later|in)",
    r"(status|code|error|http)\W{0,4}(429|5\d\d)\b",
    r"service unavailable|bad gateway|internal server error",
)
OFFLINE = _any_of(
    r"connection (refused|reset|error|closed|failed)",
    r"\b(econnrefused|econnreset|enotfound|eai_again|etimedout)\b",
    r"fetch failed|stream disconnected|error sending request|socket hang up",
    r"network (error|is unreachable)",
    r"(unable to|cannot|could not) connect",
)
NO_SUCH_MODEL = _any_of(
    r"model.{0,80}(not.?found|does not exist|not supported|not available)",
    r"(unknown|invalid|selected) model|model unavailable",
    r"\b404\b|requested entity was not found",
)

Signs = list[tuple[re.Pattern[str], FailureKind]]
# The first that matches decides. These say more than an HTTP status does.
SURE_SIGNS: Signs = [
    (EFFORT_REFUSED, "option"),
    (NO_ALLOWANCE, "model"),
    (FREE_TIER_ONLY, "model"),
    (PASSING_LIMIT, "transient"),
    (REFUSAL, "refusal"),
    (TOO_LARGE, "too_large"),
    (QUOTA, "quota"),
]
OTHER_SIGNS: Signs = [
    (UNKNOWN_OPTION, "option"),
    (LOGIN, "login"),
    (TRANSIENT, "transient"),
    (OFFLINE, "offline"),
    (NO_SUCH_MODEL, "model"),
]
STATUSES: dict[int | None, FailureKind] = {
    401: "login",
    402: "quota",
    403: "login",
    404: "model",
    408: "transient",
    413: "too_large",
    429: "transient",
}

ADVICE: dict[FailureKind, str] = {
    "missing": "{name} could not be started ({detail}). {install} Or seat another with {replace}.",
    "barred": "{detail}. In a saved run, seat an allowed tool with {replace}.",
    "version": "{name} cannot be used: {detail}.",
    "option": "{name} refused an option ({detail}). "
    "Check tools.{name}.args and the version of {name}.",
    "login": "{name} is not signed in ({detail}). {login}",
    "quota": "{name} is out of quota ({detail}). "
    "Wait for the reset, or seat another tool with {replace}.",
    "model": "{name} refused the model ({detail}). Change tools.{name}.model in the config, "
    "or add --replace {name}={name}:MODEL to resume.",
    "refusal": "{name} declined to answer ({detail}). Its vendor may do so again: resume with "
    "--replace {name}={name}:MODEL or {replace}, or start afresh in other words.",
    "too_large": "The prompt is too large for {name} ({detail}). "
    "Give less context, or use {replace}.",
    "transient": "{name} is overloaded or unavailable ({detail}). {wait}",
    "offline": "{name} could not reach its server ({detail}). Check the connection.",
    "timeout": "{name} timed out: {detail}. Raise the limit with --timeout SECONDS.",
    "empty": "{name} gave no reply ({detail}).",
    "invalid": "{name} gave no valid result ({detail}).",
    "other": "{name} failed: {detail}.",
}
# Complaints for which the usual advice would mislead.
SPECIAL_ADVICE = {
    _any_of("IneligibleTier"): (
        "{name} no longer serves individual Google accounts: they moved to Antigravity (agy). "
        "Install agy and add --replace {name}=agy to resume, or set GEMINI_API_KEY."
    ),
    FREE_TIER_ONLY: (
        "OpenCode's free models refuse an agent that has no shell, and a debater has none. Pick "
        'another from "opencode models": set tools.{name}.model in the config, or add '
        "--replace {name}={name}:PROVIDER/MODEL to resume."
    ),
}


def classify(text: str, status: int | None = None) -> FailureKind:
    """The kind of failure that an error message, and an HTTP status if there is one, point to."""
    # A usage text describes every flag, and so may hold any of the other signs.
    if status is None and UNKNOWN_OPTION.search(text):
        return "option"
    for sign, kind in SURE_SIGNS:
        if sign.search(text):
            return kind
    if status in STATUSES:
        return STATUSES[status]
    if status is not None and status >= 500:
        return "transient"
    for sign, kind in OTHER_SIGNS:
        if sign.search(text):
            return kind
    return "other"


def http_failure(message: str, status: int, headers: Mapping[str, str]) -> Failure:
    """The failure that an HTTP error stands for, with the wait that its server asks for."""
    return Failure(classify(message, status), message, retry_after=_retry_after(headers))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date. OpenAI's servers may send milliseconds instead."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    with suppress(ValueError, TypeError, OverflowError):
        wait = parsedate_to_datetime(headers.get("retry-after", "")) - datetime.now(UTC)
        return max(wait.total_seconds(), 0)
    return None


def refusal(category: object, explanation: object) -> Failure:
    """A vendor's refusal, with as much of its reason as it gave."""
    reasons = [str(part) for part in (category, explanation) if part]
    return Failure("refusal", ": ".join(reasons) or "it gave no reason")


def too_long(limit: int) -> Failure:
    """A reply that is past the user's limit."""
    size = size_in_words(limit)
    return Failure("other", f"its reply passed the limit of {size} (limits.reply in the config)")


def explain(tool: Tool, failure: Failure) -> str:
    """What happened and what to do, short of the command that resumes."""
    advice = ADVICE[failure.kind]
    for sign, special in SPECIAL_ADVICE.items():
        if sign.search(failure.detail):
            advice = special
    return advice.format(
        name=tool.name,
        detail=failure.detail.strip().rstrip("."),
        install=tool.install,
        login=tool.login,
        replace=f"--replace {tool.name}=TOOL",
        wait=_how_long_to_wait(failure.retry_after),
    )


def _how_long_to_wait(seconds: float | None) -> str:
    if not seconds:
        return "Wait a little."
    asked = f"Its server asks for a wait of {seconds:.0f} s"
    if seconds > LONGEST_RETRY_AFTER:
        return f"{asked}, and a run waits at most {LONGEST_RETRY_AFTER:.0f} s."
    return f"{asked}."
