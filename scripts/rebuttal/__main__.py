"""`python -m rebuttal`: the same as the `debate` command."""

import sys

from rebuttal.cli.main import main

sys.exit(main())
