"""The one redactor. All text from outside passes it before the screen, the disk and a vendor."""

import os
import re
from collections.abc import Mapping

MASK = "[REDACTED]"
SHORTEST_VALUE = 16
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL", re.IGNORECASE)

_ALNUM = "[A-Za-z0-9]"
_KEY_SHAPES = (
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}+",
    rf"sk-(?=[\w-]{{0,99}}?{_ALNUM}{{20}})[\w-]{{20,}}+",  # but not "sk-a-name-with-many-words"
    r"[sr]k_(?:live|test)_\w{16,}+",
    r"AIza[\w-]{30,}+",
    r"ya29\.[\w-]{20,}+",
    r"gh[pousr]_\w{30,}+",
    r"github_pat_\w{20,}+",
    r"glpat-[\w-]{20,}+",
    r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    r"xox[abprs]-[\w-]{10,}+",
    rf"(?:xai-|gsk_|hf_){_ALNUM}{{30,}}+",
    rf"npm_{_ALNUM}{{36,}}+",
    r"pypi-AgE[\w-]{30,}+",
    r"eyJ[\w-]{8,999}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+",  # a JSON web token
)
# In a raw JSON stream a key may follow an escape such as \n.
_START_OF_WORD = rf"(?:(?<!{_ALNUM})|(?<=\\[nrt]))"
KEY = re.compile(f"{_START_OF_WORD}(?:{'|'.join(_KEY_SHAPES)})", re.ASCII)

URL_PASSWORD = re.compile(r"(?P<user>://[^\s:/@]{1,99}+:)(?P<password>[^\s/@]{6,200}+)(?=@)")
# What stands in a password's place in code and manuals.
_TEMPLATES = (
    r"^[$<{*\[]",  # $PASS, <password>, {password}, ******, [hidden]
    r"[$#%]\{.*\}|\{\w*\}|[$%\\]\([\w.]+\)",  # #{password}, x{0}, %(password)s, \(password)
    r"^%[\w$\[\].-]{1,5}[svq]$",  # %[2]s, %1$-8s
    r"^(?P<mark>%|!|__|##)[A-Za-z_]\w*(?P=mark)$",  # %PASSWORD%, __PASSWORD__
    r"""^["'`]+[+.,&|~$<].*["'`]$""",  # "+password+", '.$password.'
    r"""^\d*\\?["'`][,;)\]}]""",  # the string has ended: "http://host:8080","me@example.org"
    r"^(?:password|[A-Z_]*PASSWORD)$",
)
TEMPLATE = re.compile("|".join(_TEMPLATES))

PRIVATE_KEY = re.compile(
    r"(?P<begin>-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
    r"(?P<body>(?:[^-]++|-(?!----))*+)"
    r"(?P<end>-+END)?"
)
BASE64_RUN = re.compile(r"[A-Za-z0-9+/=]{20,}")
LINE_WITH_TEXT = re.compile(r"^[^\w\n]*+\w.*", re.MULTILINE)

_COLOUR_OR_CURSOR = r"\x1b\[[0-?]*+[ -/]*+[@-~]"
_TITLE_OR_LINK = r"\x1b[\]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)?"
_OTHER_ESCAPE = r"\x1b[ -/]*+[0-~]?"
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
ESCAPES = re.compile(f"{_COLOUR_OR_CURSOR}|{_TITLE_OR_LINK}|{_OTHER_ESCAPE}|{_CONTROL}")
SURROGATE = re.compile("[\ud800-\udfff]")


def plain(text: str) -> str:
    """Text without terminal escapes, control characters or halves of surrogate pairs."""
    return SURROGATE.sub("\ufffd", ESCAPES.sub("", text))


class Redactor:
    """Masks known key shapes and the secrets in an environment. It keeps the count of lines."""

    def __init__(self, *more: Mapping[str, str]) -> None:
        values: set[str] = set()
        for environment in (os.environ, *more):
            values.update(_secrets_in(environment))
        self._values = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        """The text, made plain and with each secret replaced by `MASK`."""
        text = PRIVATE_KEY.sub(_mask_private_key, plain(text))
        for value in self._values:
            text = text.replace(value, MASK)
        text = KEY.sub(MASK, text)
        return URL_PASSWORD.sub(_mask_password, text)


def _secrets_in(environment: Mapping[str, str]) -> list[str]:
    lines = []
    for name, value in environment.items():
        if not SECRET_NAME.search(name):
            continue
        if value.startswith("/") and os.path.exists(value):
            continue  # it says where a key is kept
        lines += [line.strip() for line in value.split("\n")]
    return [line for line in lines if len(line) >= SHORTEST_VALUE]


def _mask_password(url: re.Match[str]) -> str:
    if TEMPLATE.search(url["password"]):
        return url[0]
    return url["user"] + MASK


def _mask_private_key(block: re.Match[str]) -> str:
    """A whole key loses every line. Prose after a lone BEGIN line loses only base64."""
    if block["end"] and BASE64_RUN.search(block["body"]):
        body = LINE_WITH_TEXT.sub(MASK, block["body"])
    else:
        body = BASE64_RUN.sub(MASK, block["body"])
    return block["begin"] + body + (block["end"] or "")
