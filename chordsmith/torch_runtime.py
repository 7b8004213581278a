"""The forward passes through torch."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import DynamicCache, GPT2LMHeadModel
from transformers.utils import logging

from lead_sheet.errors import InputError
from modeling.features import Forward, Inputs
from modeling.modeling_baselines import model_class


def _load(kind: Any, folder: Path) -> Any:
    had_progress_bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        model, report = kind.from_pretrained(folder, use_safetensors=True, output_loading_info=True)
    except (OSError, SafetensorError, RuntimeError, ValueError, TypeError) as error:
        raise InputError(f"its weights cannot be loaded ({error})") from None
    finally:
        if had_progress_bars:
            logging.enable_progress_bar()
    if report["missing_keys"]:
        raise InputError(f"its weights are incomplete: {min(report['missing_keys'])} is missing")
    return model


def harmonizer_forward(folder: Path, backbone: str) -> Forward:
    model = _load(model_class(backbone), folder)

    @torch.inference_mode()
    def forward(inputs: Inputs) -> Inputs:
        outputs = model(**{name: torch.from_numpy(array) for name, array in inputs.items()})
        return {name: logits.numpy() for name, logits in outputs.items()}

    return forward


def chord_model_forward(folder: Path) -> Forward:
    model = _load(GPT2LMHeadModel, folder)

    @torch.inference_mode()
    def forward(inputs: Inputs) -> Inputs:
        tensors = {name: torch.from_numpy(array) for name, array in inputs.items()}
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(tensors.pop("past", ())):
            cache.update(keys, values, layer)
        # The cache goes by position, as its keyword differs between releases of transformers.
        logits = model(tensors.pop("input_ids"), cache, use_cache=True, **tensors).logits
        present = torch.stack(
            [part for layer in cache.layers for part in (layer.keys, layer.values)]
        )
        return {"logits": logits.numpy(), "present": present.unflatten(0, (-1, 2)).numpy()}

    return forward
