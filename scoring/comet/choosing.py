"""Gives a set the COMET model that the user named, and notes whether its model is the user's own choice."""

import os
from dataclasses import replace
from pathlib import Path

from scoring import registry
from scoring.comet.models import Model
from scoring.comet.trust import is_kept_apart
from scoring.data import Dataset, Settings
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree

_NAME = "comet"


def with_comet_model(dataset: Dataset, named: str, whole: Tree | InputFile | None) -> Dataset:
    if named and _NAME in registry.metrics(dataset.kind):
        return replace(dataset, settings=with_model(dataset.settings, named_model(named)), vouched=(_NAME,))
    model = stated_model(dataset.settings)
    return replace(dataset, vouched=(_NAME,)) if model and is_kept_apart(model, _folder_of(whole)) else dataset


def named_model(named: str) -> Model:
    """A checkpoint gets its full path, since a worker runs in another folder."""
    if not registry.is_ours(_NAME):
        raise InputError("--comet-model is for the built-in metric comet, and a plug-in has taken that name.")
    return Model(Model(named).argument)


def with_model(settings: Settings, model: Model) -> Settings:
    own = {**settings.options.get(_NAME, {}), "model": model.given}
    return replace(settings, options={**settings.options, _NAME: own})


def stated_model(settings: Settings) -> Model | None:
    given = settings.options.get(_NAME, {}).get("model")
    return Model(given) if given and registry.is_ours(_NAME) else None


def _folder_of(whole: Tree | InputFile | None) -> Path | None:
    files = whole.files.values() if isinstance(whole, Tree) else ()
    folders = [file.origin.absolute().parent for file in files if isinstance(file.origin, Path)]
    if isinstance(whole, InputFile) and whole.is_folder and isinstance(whole.origin, Path):
        return whole.origin
    return Path(os.path.commonpath(folders)) if folders else None
