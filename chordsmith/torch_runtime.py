"""The forward pass through torch."""

from collections.abc import Callable
from pathlib import Path

import torch
from safetensors import SafetensorError
from transformers import GPT2LMHeadModel
from transformers.utils import logging

from lead_sheet.errors import InputError
from modeling.features import Inputs
from modeling.modeling_harmonizer import HarmonizerModel


def load_forward(folder: Path, is_harmonizer: bool) -> Callable[[Inputs], Inputs]:
    kind = HarmonizerModel if is_harmonizer else GPT2LMHeadModel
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

    @torch.inference_mode()
    def forward(inputs: Inputs) -> Inputs:
        tensors = {name: torch.from_numpy(array) for name, array in inputs.items()}
        if not is_harmonizer:
            tensors["attention_mask"] = torch.ones_like(tensors["input_ids"])
        outputs = model(**tensors).items()
        return {name: value.float().numpy() for name, value in outputs if name.endswith("logits")}

    return forward
