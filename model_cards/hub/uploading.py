"""Sending a staged folder to the Hub. The client skips the files that are there already."""

import glob
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import HfApi, get_token, hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, RepositoryNotFoundError

from lead_sheet.errors import InputError
from model_cards.hub.repository import SPACE_SDK, Repository
from model_cards.links import PROJECT

_MARKER = ".chordsmith"  # marks a repository as ours to replace, and lists the files that we sent
_MARKER_HEADING = "Published by chordsmith, which replaces these files each time."
_AUTOMATIC = {".gitattributes", "README.md", "index.html", "style.css"}  # in a new repository
# What a repository has from us if its marker lists nothing.
_UNLISTED = ["*.py", "*.onnx", "*.parquet", "*.safetensors", "examples/*.wav", "requirements.txt"]
_UNLISTED += ["perceived.json", "report.json", "results.png"]
_COLLECTION_ABOUT = "Open harmony models for musicians: chords for a melody, and new changes."
_LONGEST_DETAIL = 300  # characters of the client's own message
_SET_TOKEN = "set HF_TOKEN to one that can write, or run `hf auth login`"
_CAUSES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: f"the Hub refused the token; {_SET_TOKEN}",
    HTTPStatus.PAYMENT_REQUIRED: "the Hub wants a paid plan for this; leave it out with --only",
    HTTPStatus.FORBIDDEN: "the token may not write there; check its scope and the namespace",
    HTTPStatus.TOO_MANY_REQUESTS: (
        "the Hub's rate limit is reached; wait some minutes and run the same command again"
    ),
}


def _explanation(error: Exception) -> str:
    """One line that says what to do next, and that never holds the token."""
    cause = error if isinstance(error, HfHubHTTPError) else error.__cause__
    if isinstance(cause, HfHubHTTPError) and cause.response.status_code in _CAUSES:
        return _CAUSES[cause.response.status_code]
    detail, token = str(error), get_token()
    if token:
        detail = detail.replace(token, "[token]")
    detail = " ".join(detail.split())[:_LONGEST_DETAIL]
    return f"the upload failed ({detail}); the same command goes on from there"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the client raises those of several HTTP libraries
        raise InputError(_explanation(error)) from None


def check_access(namespace: str) -> None:
    """Raises an error unless the user's token can write to this user or organization."""
    if not get_token():
        raise InputError(f"no token; {_SET_TOKEN}")
    with _explained():
        user = HfApi().whoami()
    names = [user["name"], *(organization["name"] for organization in user.get("orgs", ()))]
    if namespace.lower() not in map(str.lower, names):
        raise InputError(f"the token can publish to {', '.join(names)}, but not to {namespace}")
    role = user.get("auth", {}).get("accessToken", {}).get("role")
    if role == "read":
        raise InputError(_CAUSES[HTTPStatus.FORBIDDEN])


def check_target(repository: Repository, public: bool) -> str | None:
    """The repository's last commit, or None if it does not exist yet.

    It is an error if an upload would replace someone's files, or publish what should be private.
    """
    with _explained():
        try:
            info = HfApi().repo_info(repository.id, repo_type=repository.type)
            names = set(HfApi().list_repo_files(repository.id, repo_type=repository.type))
        except RepositoryNotFoundError:
            return None
    if _MARKER not in names and names - _AUTOMATIC:
        raise InputError("it exists and holds something else; move that, or use another name")
    if not info.private and not public:
        raise InputError("it exists and is public; pass --public to update it")
    return info.sha


def _write_marker(repository: Repository) -> None:
    paths = (path for path in repository.folder.rglob("*") if path.is_file())
    names = {path.relative_to(repository.folder).as_posix() for path in paths} - {_MARKER}
    repository.write(_MARKER, "\n".join([_MARKER_HEADING, *sorted(names), ""]))


def _sent_before(repository: Repository) -> list[str]:
    """Patterns for the files of the last upload. Any others are the owner's, and stay."""
    with tempfile.TemporaryDirectory() as cache:
        try:
            marker = hf_hub_download(
                repository.id, _MARKER, repo_type=repository.type, cache_dir=cache
            )
        except EntryNotFoundError:
            return []
        _, *names = Path(marker).read_text(encoding="utf-8").splitlines()
    return [glob.escape(name) for name in names] or _UNLISTED


def upload(repository: Repository, public: bool) -> bool:
    """Sends the repository's folder, and says whether anything had changed.

    The client asks the Hub which files are large, and sends those through its storage for them.
    """
    api, kind = HfApi(), repository.type
    last_commit = check_target(repository, public)
    _write_marker(repository)
    with _explained():
        if last_commit is None:
            sdk = SPACE_SDK if kind == "space" else None
            api.create_repo(repository.id, private=True, repo_type=kind, space_sdk=sdk)
        commit = api.upload_folder(
            repo_id=repository.id,
            repo_type=kind,
            folder_path=repository.folder,
            delete_patterns=_sent_before(repository) or None,  # unless they are sent again
            commit_message="Publish with chordsmith",
        )
        if public:  # only once it is whole
            api.update_repo_settings(repository.id, private=False, repo_type=kind)
    return commit.oid != last_commit


def collect(repositories: Sequence[Repository], public: bool) -> str:
    """Adds uploaded repositories to their namespace's collection, and gives its address."""
    api = HfApi()
    with _explained():
        collection = api.create_collection(
            PROJECT,
            namespace=repositories[0].namespace,
            description=_COLLECTION_ABOUT,
            private=True,
            exists_ok=True,
        )
        collected = {(item.item_type, item.item_id) for item in collection.items}
        for repository in repositories:
            if (repository.type, repository.id) not in collected:
                api.add_collection_item(
                    collection.slug, repository.id, repository.type, exists_ok=True
                )
        if public and collection.private:
            api.update_collection_metadata(collection.slug, private=False)
    return collection.url
