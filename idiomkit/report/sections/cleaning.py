"""What cleaning did to the translations."""

from collections.abc import Iterator

from idiomkit.cleaning.filtering import ROW_RULES
from idiomkit.cleaning.rules import RULE_SETS
from idiomkit.report.lists import Collection, Query, Record
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell


class Cleaning(Section):
    id, title = "cleaning", "Cleaning"

    def tables(self) -> Iterator[TextTable]:
        meanings = {rule.name: rule.description for rule in RULE_SETS[self.study.scope.rules]} | ROW_RULES
        rows = [
            [rule, meanings[rule], cell(count, Query("cleaning", counted={"rule": rule}))]
            for rule, count in self.study.cleaning.items()
        ]
        title = "Translations changed by each cleaning rule"
        yield TextTable("cleaning", title, ["Rule", "Does", "Changed"], rows, text_columns=2)

    def collections(self) -> Iterator[Collection]:
        records: Iterator[Record] = (
            {"id": idiom, "rule": rule, "before": before, "after": " | ".join(after) or "(dropped)"}
            for idiom, (rule, before, after) in self.study.changes
        )
        notes = {"after": "becomes:", "rule": "rule:"}
        yield Collection("cleaning", "change", records, "before", notes=notes)
