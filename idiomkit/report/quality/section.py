"""What the sections that judge translations share."""

from idiomkit._progress import Progress, no_progress
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.report.section import Section
from idiomkit.stats.petci.summary import Study


class ScoredSection(Section):
    def __init__(self, study: Study, scorer: Scorer, progress: Progress = no_progress) -> None:
        super().__init__(study)
        self.scorer, self.progress = scorer, progress
