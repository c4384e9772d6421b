import pytest

from idiomkit.dataset.records import RESULTS, Result, Snapshot
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.report.sections.sources import Sources
from idiomkit.stats.petci.summary import Study, StudyScope


@pytest.mark.parametrize(
    ("method", "host", "how", "practice"),
    [
        ("web", "127.0.0.1:8123", "from a web page served on the same computer", True),
        ("web", "translate.example", "from a web page at translate.example", False),
        ("llm", "localhost:8080", "of a language model at localhost:8080", False),
    ],
)
def test_each_source_is_described(dataset, bring, method, host, how, practice):
    bring("画蛇添足,overdo it\n", "book.csv")
    with dataset.transaction() as transaction:
        transaction.open_snapshot(Snapshot("mine", "one", "2026-01-01", method, finished=True))
        result = Result("zh:画蛇添足", "mine", "one", "画蛇添足", ("feet",), "", "2026-01-01", host)
        transaction.write(RESULTS, [result], language="zh", engine="mine", snapshot="one")
    section = Sources(Study(dataset, StudyScope()), Scorer())
    assert section.terms()["book"].startswith("A dictionary: 1 entry imported from a file")
    assert how in section.terms()["mine, snapshot one"]
    assert any("made up" in caution for caution in section.cautions()) is practice
