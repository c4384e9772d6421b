"""Agreement with the dictionary's wording: all that can be measured where meaning cannot be judged."""

from idiomkit.evaluation.items import Rendering
from idiomkit.evaluation.scoring.labels import Assessment
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Phrase
from idiomkit.evaluation.scoring.signals import overlap


def compare_wording(meaning: Meaning, rendering: Rendering) -> Assessment:
    """The score is the overlap with the nearest sense. A sentence's other words do not count against it."""
    phrase, shares = Phrase(rendering.translation), {}
    for text, sense in meaning.senses.items():
        if rendering.context:
            shares[text] = len(phrase.fragments & sense.fragments) / len(sense.fragments)
        else:
            shares[text] = overlap(phrase, sense)
    nearest = max(shares, key=shares.__getitem__)
    reason = f"Its wording is nearest to {meaning.quoted(nearest)}. Its meaning was not judged."
    return Assessment(rendering.translation, round(shares[nearest], 4), 0.0, None, reason)
