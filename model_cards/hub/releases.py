"""The steps of a release in their order: check the targets, stage and verify, then upload."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import datasets
import huggingface_hub
from transformers.utils import logging

from lead_sheet.errors import InputError, located
from lead_sheet.system.storage import staged
from model_cards.hub.planning import RESULTS, Job
from model_cards.hub.repository import Repository
from model_cards.hub.staging import stage_model
from model_cards.hub.uploading import check_access, check_target, upload
from model_cards.hub.verifying import verify

_STAGING_MARK = ".staged"  # a folder that holds this file may be replaced


def check_targets(jobs: Sequence[Job], public: bool) -> None:
    """Finds what the Hub would refuse, before any work is done. The jobs share one namespace."""
    check_access(jobs[0].repository.namespace)
    for repository, _ in jobs:
        with located(repository.id):
            check_target(repository, public)


def _moved_into(folder: Path, repository: Repository) -> Repository:
    return replace(repository, folder=folder / repository.folder)


def stage_and_verify(jobs: Sequence[Job], folder: Path) -> list[Repository]:
    """Fills `folder` with a subfolder for each repository. It is replaced whole, or not at all."""
    if folder.exists() and any(folder.iterdir()) and not (folder / _STAGING_MARK).exists():
        raise InputError(f"{folder} holds other files, and would be replaced; choose another")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    datasets.disable_progress_bars()
    with staged(folder) as draft:
        for job in jobs:
            repository = _moved_into(draft, job.repository)
            with located(repository.id):
                repository.folder.mkdir(parents=True)
                job.fill(repository)
                verify(repository)
            print(f"staged {repository.type} {repository.id}")
        (draft / _STAGING_MARK).touch()
    return [_moved_into(folder, job.repository) for job in jobs]


def upload_all(repositories: Sequence[Repository], public: bool) -> None:
    huggingface_hub.logging.set_verbosity_error()
    visibility = "public" if public else "private"
    for repository in repositories:
        with located(repository.id):
            has_changed = upload(repository, public)
        outcome = "uploaded" if has_changed else "unchanged"
        print(f"{outcome} {repository.type} {repository.id} (now {visibility})")


def checkpoint_job(repository_id: str, checkpoint: Path) -> Job:
    """The job that publishes the checkpoint of one training run."""
    fill = partial(stage_model, checkpoint=checkpoint, results=RESULTS)
    return Job(Repository(repository_id, "model", Path("model")), fill)


def push(job: Job, public: bool) -> None:
    """Stages, verifies and uploads one repository, and leaves no folder behind."""
    with tempfile.TemporaryDirectory() as scratch:
        upload_all(stage_and_verify([job], Path(scratch, "hub")), public)
