"""A section as HTML."""

from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from idiomkit.report.section import Section
from idiomkit.report.table_formats import as_csv
from idiomkit.report.tables import TextTable


class DrawnSection(NamedTuple):
    id: str
    title: str
    language: str  # as the section has it
    cautions: list[str]
    headlines: list[str]
    picture: str  # the HTML of its first plot, if it has one
    html: str  # empty for a section without a table


def _csv_url(table: TextTable, signature: str) -> str:
    # The byte order mark makes Excel read it as UTF-8.
    return "data:text/csv;charset=utf-8," + quote("\ufeff" + as_csv(table, signature))


@cache
def _environment() -> Environment:
    made = Environment(
        loader=PackageLoader("idiomkit.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    made.filters["csv_url"] = _csv_url
    return made


def render_page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def draw_section(section: Section) -> DrawnSection:
    html = picture = ""
    if tables := section.shown_tables():
        plots = section.shown_plots()
        html = render_page("section.html.j2", section=section, tables=tables, plots=plots)
        if plots:
            picture = render_page("plot.html.j2", plot=plots[0], saves=False)
    cautions, headlines = list(section.cautions()), list(section.headlines())
    return DrawnSection(
        section.named(section.id), section.title, section.language, cautions, headlines, picture, html
    )
