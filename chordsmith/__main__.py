"""`python -m chordsmith`."""

import sys

from chordsmith.cli.main import main

sys.exit(main())
