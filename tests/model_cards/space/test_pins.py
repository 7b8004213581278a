"""Fetching pinned packages with the real pip, from a folder that stands for a user's mirror."""

import hashlib
from dataclasses import replace

import pytest

from lead_sheet.errors import InputError
from model_cards.archives import zipped
from model_cards.space.cache import remembered
from model_cards.space.pins import PYODIDE, Pin

WHEEL = zipped(
    {
        "tiny/__init__.py": b"one = 1",
        "tiny/tests/test_it.py": b"",
        "tiny-1.0.dist-info/METADATA": b"Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
        "tiny-1.0.dist-info/WHEEL": b"Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
)
TINY = Pin("tiny", "1.0", hashlib.sha256(WHEEL).hexdigest())


@pytest.fixture(autouse=True)
def wheel(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    path = tmp_path / "tiny-1.0-py3-none-any.whl"
    path.write_bytes(WHEEL)
    return path


def test_a_package_is_fetched_once_and_again_only_if_its_copy_is_damaged(wheel):
    assert TINY.files("*.py", without=["*/tests/*"]) == {"tiny/__init__.py": b"one = 1"}
    wheel.unlink()
    TINY.archive().write_bytes(WHEEL[:-1])
    with pytest.raises(InputError, match="failed: .*tiny==1.0"):
        TINY.archive()


def test_a_file_with_another_digest_is_refused_and_not_kept(tmp_path):
    with pytest.raises(InputError, match="tiny-1.0-py3-none-any.whl differs"):
        replace(TINY, sha256="0" * 64).archive()
    assert not (tmp_path / "cache").exists()


def test_without_npm_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs npm; install Node.js"):
        PYODIDE.archive()


def test_a_result_is_made_again_only_for_other_inputs():
    assert remembered({"a.py": b"1"}, lambda: {"a.pyc": b"first"}) == {"a.pyc": b"first"}
    assert remembered({"a.py": b"1"}, lambda: {"a.pyc": b"second"}) == {"a.pyc": b"first"}
    assert remembered({"a.py": b"2"}, lambda: {"a.pyc": b"third"}) == {"a.pyc": b"third"}
