import json

from idiomkit.cleaning.audit import audit
from idiomkit.cleaning.variants import find_variants
from idiomkit.dataset.loading import load_catalogue, load_catalogues
from idiomkit.review.queue import Choice, ReviewQueue

BOOK = """\
杞人之忧,groundless fears
杞国之忧,Groundless fears
心猿意马,to be restless
意马心猿,restless
一心一意,wholeheartedly
三心二意,wholeheartedly
有名无实,in name only
有名有实,true to its name
"""
CEDICT = """\
泰然處之 泰然处之 [tai4 ran2 chu3 zhi1] /to keep calm (idiom)/also pr. [tai4 ran2 chu4 zhi1]/
處之泰然 处之泰然 [chu3 zhi1 tai4 ran2] /(idiom) see 泰然處之|泰然处之[tai4 ran2 chu3 zhi1]/
吳下阿蒙 吴下阿蒙 [Wu2 xia4 A1 meng2] /General Lü Meng 呂蒙|吕蒙[Lu:3 Meng2] of Wu (idiom)/(said of a dunce)/
"""


def test_variants_share_a_meaning_and_nearly_a_form_or_are_cross_referred(dataset, bring):
    bring(BOOK, "book.csv")
    bring(CEDICT, "cedict.u8")
    assert {(pair.first.form, pair.second.form) for pair in find_variants(load_catalogues(dataset))} == {
        ("杞人之忧", "杞国之忧"),
        ("心猿意马", "意马心猿"),
        ("泰然处之", "处之泰然"),
    }


def test_cedicts_remarks_and_markup_are_no_translations(dataset, bring):
    bring(CEDICT, "cedict.u8")
    assert [(each.translations, each.note, each.see_also) for each in load_catalogue(dataset).entries] == [
        (("to keep calm",), "also pr. [tai4 ran2 chu4 zhi1]", ()),
        ((), "", ("泰然处之",)),
        (("General Lü Meng of Wu",), "(said of a dunce)", ()),
    ]


def test_the_audit_offers_a_merge_which_review_makes(dataset, bring, run):
    bring(BOOK, "book.csv")
    offers = [
        each for each in json.loads(run(dataset, "audit", "--json").stdout) if "idiomkit merge" in str(each)
    ]
    assert len(offers) == 2
    queue = ReviewQueue(dataset, lambda: audit(dataset))
    queue.wait_for_audit()
    queue.decide(*(Choice(key, "accept") for key, doubt in queue.doubts.items() if doubt.variant))
    assert len(load_catalogue(dataset).idioms) == 6
