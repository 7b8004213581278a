"""The names and addresses by which the published repositories point to each other."""

from dataclasses import dataclass

from huggingface_hub import constants

PROJECT = "chordsmith"  # the name of the Space, of the source's repository and of the collection
PACKAGE = "chordsmith.zip"  # in the source's repository: what pip installs


def file_address(repository_id: str, name: str) -> str:
    """Where the Hub serves a file of a model's repository."""
    return f"{constants.ENDPOINT}/{repository_id}/resolve/main/{name}"


@dataclass(frozen=True)
class Links:
    """What the publish command puts into one namespace beside the models."""

    namespace: str

    @property
    def space(self) -> str:
        return f"{constants.ENDPOINT}/spaces/{self.namespace}/{PROJECT}"

    @property
    def source(self) -> str:
        return f"{constants.ENDPOINT}/{self.namespace}/{PROJECT}"

    @property
    def package(self) -> str:
        return file_address(f"{self.namespace}/{PROJECT}", PACKAGE)

    def source_file(self, path: str) -> str:
        return f"{self.source}/blob/main/{path}"
