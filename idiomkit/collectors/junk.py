"""Telling a run whose answers have nothing to do with their idioms."""

from collections.abc import Sequence

from idiomkit.collectors.answers import EngineAnswer
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import Snapshot
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Rendering
from idiomkit.evaluation.scoring.meaning import dictionary_translations, simplified
from idiomkit.evaluation.scoring.phrases import Phrase, content_stems
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.languages.glossary import glosses
from idiomkit.languages.targets import is_english

_FEWEST_ANSWERS = 8  # most of fewer may be hard idioms


def _expected(idiom: Idiom, snapshot: Snapshot) -> list[str]:
    """The idiom's senses and the engine's earlier answers, and beside them what its characters say."""
    earlier = (text for result in idiom.results.get(snapshot.engine, ()) for text in result.translations)
    texts = [*dictionary_translations(idiom, snapshot.target), *earlier]
    if texts and is_english(snapshot.target):
        key = simplified(idiom)
        texts += (gloss for word in (key, *key) for gloss in glosses(word))
    return texts


def _shares_a_word(text: str, expected: Sequence[str]) -> bool:
    is_repeat = Phrase(text).plain in (Phrase(each).plain for each in expected)
    return is_repeat or not content_stems([text]).isdisjoint(content_stems(expected))


def why_junk(dataset: Dataset, snapshot: Snapshot, answers: Sequence[EngineAnswer]) -> str:
    """Empty unless most of the answers that can be checked fit nothing. They are not yet in the text."""
    if snapshot.sentences or len(answers) < _FEWEST_ANSWERS:
        return ""
    catalogue = load_catalogue(dataset, target=snapshot.target, only={each.query.idiom for each in answers})
    checked, misfits = 0, []
    for answer in answers:
        idiom = catalogue.get(answer.query.idiom)
        if idiom and (expected := _expected(idiom, snapshot)):
            checked += 1
            if not _shares_a_word(answer.translations[0], expected):
                misfits.append(Rendering(snapshot.engine, idiom, answer.translations[0]))

    def are_most() -> bool:
        return checked >= _FEWEST_ANSWERS and 2 * len(misfits) > checked

    if are_most():  # good paraphrases share no word either
        translated = [each for each in misfits if dictionary_translations(each.idiom, snapshot.target)]
        items = Scorer(dataset, required=False).score(translated, snapshot.target)
        good = {item.idiom_id for item in items if item.label == "good"}
        misfits = [each for each in misfits if each.idiom.id not in good]
    if not are_most():
        return ""
    return (
        f"{len(misfits):,} of {checked:,} answers fit neither their idiom's senses nor {snapshot.engine}'s "
        f'earlier answers, such as "{misfits[0].translation[:60]}" for {misfits[0].idiom.form}'
    )
