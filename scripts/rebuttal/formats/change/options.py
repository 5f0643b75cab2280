"""The flags and config keys of a change's review."""

from rebuttal.formats.shared.options import Option

FOCUS = Option("focus", "", flag="--focus", metavar="TEXT", help="what matters most in a change")
