"""The files of a release that people read: the citation, the licences and the changes."""

import json
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from idiomkit._markdown import markdown_text
from idiomkit._version import __version__
from idiomkit.dataset.records import CONTRIBUTED, Edition
from idiomkit.formats.exchange.huggingface import HubFolder
from idiomkit.releases.history import Changes

_LEGAL_FORM = re.compile(r"(inc|ltd|llc|llp|plc|gmbh|corp|co|ag|sa|bv|kk|ev|limited|university)\b.*")


def cited_author(name: str) -> dict[str, str]:
    """ "Family, Given" is a person. All else is an organisation, as is any name in braces."""
    if name.startswith("{") and name.endswith("}"):
        return {"name": name[1:-1]}
    parts = [part.strip() for part in name.split(",")]
    if len(parts) != 2 or _LEGAL_FORM.fullmatch(parts[1].lower().replace(".", "")):
        return {"name": name}
    return {"family-names": parts[0], "given-names": parts[1]}


def write_papers(folder: Path, hub: HubFolder, edition: Edition, changes: Changes | None) -> None:
    """Each template is added to the file of its name, so the card gains a section."""
    dataset = hub.excerpt.dataset
    names = [name.strip() for name in dataset.settings.authors.split(";") if name.strip()]
    values = {
        "title": dataset.title,
        "edition": edition,
        "authors": [cited_author(name) for name in names]
        or [{"name": f"The contributors to {dataset.title}"}],
        "licence": dataset.settings.licence,
        "sources": hub.sources,
        "contributed": CONTRIBUTED in hub.source_names,
        "engines": dict.fromkeys(row.line.source for row in hub.rows if row.line.role == "machine"),
        "changes": changes,
        "idiomkit": __version__,
    }
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["md"] = markdown_text
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    for template in environment.list_templates():
        with (folder / template.removesuffix(".j2")).open("a", encoding="utf-8", newline="\n") as file:
            file.write(environment.get_template(template).render(values))
