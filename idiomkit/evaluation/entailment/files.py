"""The model's files: from the hub once, or from a folder that the user names, and always checked."""

import hashlib
import os
from pathlib import Path

from idiomkit.errors import MissingError

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
FOLDER_VARIABLE = "IDIOMKIT_ENTAILMENT_MODEL"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
_SHA256 = {
    WEIGHTS: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    TOKENIZER: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
}
_BY_HAND = (
    f"put {WEIGHTS} and {TOKENIZER} of https://huggingface.co/{MODEL}/tree/{REVISION} in a folder, "
    f"and name that in {FOLDER_VARIABLE}"
)


def _is_intact(path: Path, name: str) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _SHA256[name]


def _from_folder(folder: Path, name: str) -> Path:
    path = folder / name
    if path.is_file() and _is_intact(path, name):
        return path
    fault = f"its {name} has another SHA-256 than the model's" if path.is_file() else f"it has no {name}"
    raise MissingError(
        f"The folder in {FOLDER_VARIABLE} does not hold the model that judges meaning: {fault}. "
        f"Unset the variable to have the model downloaded, or {_BY_HAND}."
    )


def _from_hub(name: str) -> Path:
    """The hub's client keeps a file for all datasets, and asks nothing about a revision that it has."""
    from huggingface_hub import hf_hub_download

    for is_second_try in (False, True):
        try:
            path = Path(hf_hub_download(MODEL, name, revision=REVISION, force_download=is_second_try))
        except Exception as error:  # the client's own, its HTTP library's or the disk's
            raise MissingError(
                f"The model that judges meaning (290 MB) could not be downloaded: {type(error).__name__}. "
                f"Check the connection and the disk and run this again, or {_BY_HAND}."
            ) from error
        if _is_intact(path, name):
            return path
    raise MissingError(f"The hub's {name} has another SHA-256 than the model's. Try later, or {_BY_HAND}.")


def checked_file(name: str) -> Path:
    folder = os.environ.get(FOLDER_VARIABLE)
    return _from_folder(Path(folder).expanduser(), name) if folder else _from_hub(name)
