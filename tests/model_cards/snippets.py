"""The code that the Hub offers under "Use this model" and "Use this dataset".

The rules for models are those of `@huggingface/tasks` 0.22. The Hub's server, which is not public,
picks the classes from a model's files, so every class that it could pick is tried.
"""

import json

from huggingface_hub import DatasetCard, ModelCard


def model_snippets(name, files):
    card, config = ModelCard(files["README.md"].decode()).data, json.loads(files["config.json"])
    assert card.library_name == "transformers" and card.pipeline_tag, "or the Hub guesses them"
    trust = ", trust_remote_code=True" if "auto_map" in config else ""
    model_classes = [kind for kind in config.get("auto_map", ()) if kind.startswith("AutoModel")]
    readers = ["AutoTokenizer"]
    if "processor_config.json" in files:
        readers.append("AutoProcessor")

    calls = [f'{kind}.from_pretrained("{name}"{trust})' for kind in readers]
    for kind in model_classes or ["AutoModelForCausalLM"]:
        calls.append(f'{kind}.from_pretrained("{name}"{trust}, device_map="auto")')
    if card.pipeline_tag != "other":
        calls.append(f'pipeline("{card.pipeline_tag}", model="{name}"{trust})')
    imported = ", ".join(["pipeline", *readers, *model_classes, "AutoModelForCausalLM"])
    return [f"from transformers import {imported}\n{call}" for call in calls]


def dataset_snippets(name, files):
    snippets = []
    for config in DatasetCard(files["README.md"].decode()).data["configs"]:
        load = f'load_dataset("{name}", "{config["config_name"]}")'
        snippets.append(f"from datasets import load_dataset\n{load}")
        for split in config["data_files"]:
            address = f"hf://datasets/{name}/{split['path']}"
            snippets.append(f'import pandas\npandas.read_parquet("{address}")')
    return snippets
