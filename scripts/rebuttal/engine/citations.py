"""Finds each `path:line` in a reply, with the quotation that follows it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from rebuttal.text.prose import without_code_blocks

PLACE = re.compile(
    r"(?:(?<=`)(?P<spaced>\w[\w./-]{0,99}+(?: [\w./-]{1,99}+){1,4})(?=:[\d–-]{1,19}`)"
    r"|(?<![\w./@~:\\+$-])(?P<path>(?:[\w./@~+$-]|(?<=/)[(\[]{1,2}[\w.-]{1,40}[)\]]{1,2})++))"
    r":L?(?P<line>\d{1,9}+)(?:[-–]L?(?P<end>\d{1,9}+))?+(?::\d{1,4}+)?+(?![A-Za-z0-9/]|\.\d)"
)
WITH_A_NUMBER = re.compile(r"^(?:[^:\n]*+:)+?L?\d.*", re.MULTILINE)
LEAD_IN = r"[*)\]]{0,3}[ ,:(—–-]{0,4}(?:(?:which )?(?:says|reads|has|states|shows|is):? )?"
QUOTATION = re.compile(
    LEAD_IN + r'(?:"(?P<a>[^\n]{1,600}?)"(?=[.,;:!?)*]{0,3}(?:\s|$))|“(?P<b>[^”\n]{1,600})”|`(?P<c>[^`\n]{1,600})`'
    r"|\n{1,2} {0,8}```[\w+-]*\n(?P<d>[^`]{1,2000})```|\n{1,2}> ?(?P<e>[^\n]{1,600}))"
)
SOURCE_ENDINGS = """
    py pyi ipynb js jsx mjs cjs ts tsx vue svelte go rs c h cc cpp hpp cs java kt kts scala swift m mm rb php pl lua r
    dart ex exs erl hs ml clj zig sh bash zsh ps1 sql graphql proto prisma tf hcl nix html css scss md mdx rst txt
    json jsonl yaml yml toml ini cfg conf xml csv lock env gradle mk cmake j2 diff patch log pem key
"""
SOURCE_NAMES = ("Makefile", "Dockerfile", "Gemfile", "Procfile", "Jenkinsfile", "README", "LICENSE")


@dataclass(frozen=True)
class Claim:
    path: str
    line: int
    end_line: int | None
    quote: str

    @property
    def looks_like_a_file(self) -> bool:
        """Tells `cache.py:12` from `localhost:8080`, `10:30` and `db.example.com:5432` where no such file exists."""
        path = PurePosixPath(self.path)
        if path.suffix[1:].lower() in SOURCE_ENDINGS.split() or path.name in SOURCE_NAMES:
            return path.name.lower() not in ("node.js", "next.js", "vue.js")
        in_a_folder = "/" in self.path and "." not in path.parts[0].lstrip(".")  # not ghcr.io/app/api.v2:3
        hidden = path.name.startswith(".") and path.name[1:2].isalpha()
        return hidden or self.path.startswith(("/", "./", "../", "~/")) or (in_a_folder and path.suffix[1:].isalpha())


def read_claims(text: str) -> Iterator[Claim]:
    if not re.search(r":L?\d", text):
        return
    prose = without_code_blocks(text)
    for place in (place for line in WITH_A_NUMBER.finditer(prose) for place in PLACE.finditer(prose, *line.span())):
        path, end = place["path"] or place["spaced"], place.end()
        if len(path) > 300 or path.startswith("//") or not re.search(r"[^\W\d]", path):
            continue
        if text[place.start() - 1 : place.start()] == "`" and text[end : end + 1] == "`":
            end += 1
        quotation = QUOTATION.match(text, end)
        quote = next(filter(None, quotation.groups()), "").strip() if quotation else ""
        line, end_line = int(place["line"]), int(place["end"] or 0)
        yield Claim(path, line, end_line if end_line > line else None, "" if PLACE.fullmatch(quote) else quote)
