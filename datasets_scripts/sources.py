"""A corpus's files, from a local archive, folder or file, or from its pinned download."""

import hashlib
import io
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.client import HTTPException
from os import environ
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple
from urllib.request import urlopen

from tqdm.auto import tqdm

from lead_sheet.errors import InputError, located
from lead_sheet.limits import MAX_FILE_BYTES, check_limit

Files = dict[PurePosixPath, bytes]
MAX_CORPUS_BYTES = 4_000_000_000
_TIMEOUT = 60  # seconds without an answer
_BLOCK = 2**20  # bytes
_ARCHIVE_ERRORS = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError)
_LICENCE = re.compile(r"([^/]+/)?LICEN[CS]E(\.\w+)?", re.IGNORECASE)  # in the top folder


class Corpus(NamedTuple):
    files: Files
    licence: bytes | None  # the text of the licence file that came with them


@dataclass(frozen=True)
class Pin:
    """A GitHub commit, the files taken from it, and the digest of their content."""

    repository: str
    commit: str
    pattern: str
    digest: str
    choose: Callable[[Files], Files] = dict  # among those that match, where a pattern cannot say

    @property
    def url(self) -> str:
        host = environ.get("CHORDSMITH_GITHUB_URL", "https://github.com")
        return f"{host}/{self.repository}/archive/{self.commit}.tar.gz"


def content_digest(files: Mapping[Any, bytes]) -> str:
    """A digest of each file's name, folder and bytes, as GitHub's archives vary byte for byte."""
    lines = []
    for path, content in files.items():
        folder_and_name = "/".join(path.parts[-2:])
        lines.append(f"{folder_and_name} {hashlib.sha256(content).hexdigest()}")
    listing = "\n".join(sorted(lines))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def without_top_folder(path: PurePosixPath) -> PurePosixPath:
    """Each download or copy of a corpus has its own name for the top folder."""
    return PurePosixPath(*path.parts[1:]) if len(path.parts) > 1 else path


def corpus_digest(files: Files) -> str:
    """A digest that is the same whatever the top folder is called."""
    return content_digest({without_top_folder(path): data for path, data in files.items()})


class _Collector:
    """Gathers the files whose paths match a pattern, up to a limit, and their licence."""

    def __init__(self, pattern: str) -> None:
        self.pattern = re.compile(pattern, re.IGNORECASE)
        self.total = 0  # bytes
        self.files: Files = {}
        self.licence: bytes | None = None

    def wants(self, name: str) -> bool:
        # "._" files are what macOS leaves beside each real file in an archive.
        return bool(self.pattern.search(name)) and not PurePosixPath(name).name.startswith("._")

    def add(self, name: str, stream: IO[bytes] | None) -> None:
        # An oversized file is kept cut off, so that its reader refuses it by name.
        content = stream.read(MAX_FILE_BYTES + 1) if stream else b""
        self.total += len(content)
        check_limit(self.total, MAX_CORPUS_BYTES, "bytes a corpus")
        self.files[PurePosixPath(name)] = content

    def add_licence(self, stream: IO[bytes] | None) -> None:
        self.licence = stream.read(MAX_FILE_BYTES) if stream else None

    def add_tar(self, stream: IO[bytes]) -> None:
        with tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in archive:
                if member.isfile() and self.wants(member.name):
                    self.add(member.name, archive.extractfile(member))
                elif member.isfile() and _LICENCE.fullmatch(member.name):
                    self.add_licence(archive.extractfile(member))

    def add_zip(self, path: Path) -> None:
        with zipfile.ZipFile(path) as archive:
            for name in filter(self.wants, archive.namelist()):
                self.add(name, archive.open(name))
            for name in filter(_LICENCE.fullmatch, archive.namelist()):
                self.add_licence(archive.open(name))

    def add_from_disk(self, source: Path) -> None:
        """A folder's files or one file, under paths that start with the name of that folder."""
        source = source.resolve(strict=True)
        folder = source if source.is_dir() else source.parent
        paths = source.rglob("*") if source.is_dir() else [source]
        for path in paths:
            if path.is_file() and self.wants(path.as_posix()):
                with path.open("rb") as stream:
                    self.add(path.relative_to(folder.parent).as_posix(), stream)
            elif path.parent == folder and _LICENCE.fullmatch(path.name) and path.is_file():
                with path.open("rb") as stream:
                    self.add_licence(stream)


def local_corpus(source: Path, pattern: str) -> Corpus:
    """The files whose paths match `pattern`. Archives are read in memory, never unpacked."""
    found = _Collector(pattern)
    with located(source):
        try:
            if source.name.endswith((".tar.gz", ".tgz", ".tar")):
                with source.open("rb") as stream:
                    found.add_tar(stream)
            elif source.suffix == ".zip":
                found.add_zip(source)
            else:
                found.add_from_disk(source)
        except _ARCHIVE_ERRORS as error:
            raise InputError(f"not a readable archive ({error})") from None
        if not found.files:
            raise InputError("holds none of the files that this corpus is made of")
    return Corpus(dict(sorted(found.files.items())), found.licence)


def local_files(source: Path, pattern: str) -> Files:
    return local_corpus(source, pattern).files


def downloaded_corpus(pin: Pin) -> Corpus:
    """The pinned files, once their digest has been checked."""
    found = _Collector(pin.pattern)
    try:
        with (
            urlopen(pin.url, timeout=_TIMEOUT) as response,
            tqdm.wrapattr(response, "read", response.length, desc=pin.repository) as stream,
        ):
            archive = io.BytesIO()
            shutil.copyfileobj(stream, archive, _BLOCK)
        archive.seek(0)
        found.add_tar(archive)
    except (OSError, HTTPException, *_ARCHIVE_ERRORS) as error:
        raise InputError(f"cannot download {pin.url} ({error}); --source takes a copy") from None
    files = pin.choose(dict(sorted(found.files.items())))
    if corpus_digest(files) != pin.digest:
        raise InputError(f"{pin.url} does not hold the expected content; nothing was built")
    return Corpus(files, found.licence)


def download(pin: Pin) -> Files:
    return downloaded_corpus(pin).files
