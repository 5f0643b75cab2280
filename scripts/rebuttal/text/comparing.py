"""Compares what people and models write, however they punctuate it."""

import re

WORD_OR_SIGN = re.compile(r"\w+[+#]*|[<>=]+")  # C++ is not C, and "< 5" is not "> 5"


def same_words(text: str) -> str:
    """Equal for two texts that differ only in case, spacing and punctuation."""
    return " ".join(WORD_OR_SIGN.findall(text.casefold()))
