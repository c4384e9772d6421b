"""YAML and TOML, whose values are read as those of JSON are."""

import tomllib
from typing import Any

import yaml

from idiomkit.errors import InputError
from idiomkit.formats.columns.rows import Grid
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.tables.jsonl import grids_of

_MAX_DEPTH = 200


class _Loader(yaml.CBaseLoader):
    """It keeps every value as text, so that "no" and "1:30" stay what was typed."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        return mapping


def _check_size(text: str) -> None:
    """A few aliases can stand for gigabytes."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            problem = f"aliases and nesting past {_MAX_DEPTH} levels are not read"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def yaml_grids(file: SourceFile) -> list[Grid]:
    try:
        _check_size(file.text)
        documents = [each for each in yaml.load_all(file.text, _Loader) if each]
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{file.path} cannot be read as YAML: {cause}. Mend it there.") from None
    return grids_of(file.records_in(documents[0] if len(documents) == 1 else documents), file)


def toml_grids(file: SourceFile) -> list[Grid]:
    with file.damage_named("TOML file"):
        document = tomllib.loads(file.text)
    return grids_of(file.records_in(document), file)
