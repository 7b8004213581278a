"""How an iReal Pro link opens. Any text is searched for this before its reader is chosen."""

import re

LINK = re.compile(r"irealb(ook)?://")
