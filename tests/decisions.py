"""Bringing a correction in the shape of format 1, as a branch that was never upgraded does."""

import json

from idiomkit.curation.decisions import list_decisions


def add_correction(dataset, idiom, source, field, found, text, **more):
    line = {"idiom": idiom, "source": source, "field": field, "found": found, "text": text} | more
    with (dataset.data / "corrections.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps(line) + "\n")
    return list_decisions(dataset)[0].corrections[0]
