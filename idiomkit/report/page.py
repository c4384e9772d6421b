"""Writing the report as one offline HTML file."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from idiomkit.dataset.storage.files import refuse_own, write_file
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import DEFAULT_TARGET, target_name
from idiomkit.report import cards, tables
from idiomkit.report.lists import Payload
from idiomkit.report.paper import write_exhibits
from idiomkit.report.plotting import data_url
from idiomkit.report.section import Section
from idiomkit.report.sections import SECTIONS
from idiomkit.report.table_formats import as_csv
from idiomkit.stats.petci.summary import Scope, Study


def _csv_url(table: tables.TextTable, signature: str) -> str:
    # The byte order mark makes Excel read it as UTF-8.
    return "data:text/csv;charset=utf-8," + quote("\ufeff" + as_csv(table, signature))


def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"data_url": data_url, "csv_url": _csv_url}
    return environment.get_template("report.html.j2")


def _filters(study: Study) -> Iterator[str]:
    if language := study.scope.language:
        yield f"{LANGUAGES.get(language, language)} idioms"
    if source := study.scope.source:
        yield f"the entries of {source}"
    yield from (f"snapshot {snapshot.id}" for snapshot in study.snapshots)
    if study.target != DEFAULT_TARGET:
        yield f"translations into {target_name(study.target)}"


def _payload(study: Study, sections: Sequence[Section]) -> Payload:
    payload = Payload()
    payload.add(cards.details(study), study.signature)
    for section in sections:
        for collection in section.collections():
            payload.add(collection, section.signature)
    payload.add(cards.headwords(study, payload.ids), study.signature)
    return payload


def write_report(
    dataset: Dataset,
    path: str | os.PathLike[str],
    *,
    rules: str = "default",
    tagger: str = "pattern",
    language: str | None = None,
    source: str | None = None,
    snapshots: Sequence[str] = (),
    target: str = DEFAULT_TARGET,
) -> None:
    """Write the report on a dataset, or on the part of it that `statistics` would measure."""
    refuse_own(Path(path))
    study = Study(dataset, Scope(rules, tagger, language, source, snapshots, target))
    sections = [kind(study) for kind in SECTIONS] if study.catalogue.idioms else []
    page = _template().render(
        title=dataset.title,
        filters=tables.listed(list(_filters(study))),
        signature=study.signature,
        cautions=[sentence for section in sections for sentence in section.cautions()],
        findings=[(section, sentence) for section in sections for sentence in section.findings()],
        sections=[(section, found) for section in sections if (found := list(section.tables()))],
        payload=_payload(study, sections).as_json(),
    )
    write_file(Path(path), page)


def write_for_paper(study: Study, folder: Path) -> list[str]:
    """Write the report's tables and figures as files of their own. Returns their names."""
    sections = [kind(study) for kind in SECTIONS]
    tables = ((table, section.signature) for section in sections for table in section.tables())
    plots = (plot for section in sections for plot in section.plots())
    return write_exhibits(tables, plots, study.signature, folder)
