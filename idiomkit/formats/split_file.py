"""A JSON file that says which entries or idioms are for training, development and testing."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import InputError

PARTS = ("train", "dev", "test")
SHAPE = 'A split is JSON such as {"train": [0, 1], "dev": [2], "test": ["画蛇添足"]}.'
MAX_BYTES = 50_000_000


class _SplitFile(BaseModel):
    train: list[int | str] = []
    dev: list[int | str] = []
    test: list[int | str] = []


def read_split_file(path: Path) -> dict[str, list[str]]:
    """The names in each part: a source's own ids of entries, or idioms' forms or ids."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB. {SHAPE}")
    try:
        listed = _SplitFile.model_validate_json(path.read_bytes().decode("utf-8-sig", "replace"))
    except ValidationError as error:
        raise InputError(f"{path}: {describe_invalid(error)}. {SHAPE}") from error
    return {part: [str(name) for name in getattr(listed, part)] for part in PARTS}
