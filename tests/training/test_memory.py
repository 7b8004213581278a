import platform
import subprocess
import sys

import pytest

from tests.music import ROOT

STEPS = """
import resource
from training.memory import keep_freed_memory

def new_pages_of_a_step():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    activations = [b"x" * 4_000_000 for _ in range(20)]
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

keep_freed_memory()
print(new_pages_of_a_step(), new_pages_of_a_step())
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the setting is glibc's")
def test_a_second_step_uses_the_memory_of_the_first():
    printed = subprocess.check_output([sys.executable, "-c", STEPS], cwd=ROOT, text=True)
    first, second = map(int, printed.split())
    assert second < first / 10
