"""Requirements for pip, as setup.cfg states them."""

import re
from collections.abc import Collection
from importlib.metadata import requires

_NAME = re.compile(r"[\w.-]+")


def requirements(libraries: Collection[str]) -> list[str]:
    """Those of these libraries that chordsmith or its extras need, such as `numpy>=2.0`."""
    found = set()
    for line in requires("chordsmith") or ():
        requirement = line.partition(";")[0].strip()  # as in `torch>=2.9; extra == "torch"`
        if _NAME.findall(requirement)[0] in libraries:
            found.add(requirement)
    return sorted(found)
