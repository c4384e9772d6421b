"""The API clients against loopback servers."""

import pytest

from idiomkit.collectors.api.deepl import DeepLApi
from idiomkit.collectors.options import Options
from idiomkit.collectors.web.profile import load_profile
from idiomkit.dataset.records import DOUBTS
from idiomkit.demo.practice import practice_site
from idiomkit.languages.targets import target_code
from tests.collectors.api.stub import replying, translated

both_engines = pytest.mark.parametrize("engine", ["google", "deepl"])
MANY = {
    "数" + "".join("零一二三四五六七八九"[int(digit)] for digit in f"{number:03}"): [
        f"it's <{number}> & more"
    ]
    for number in range(140)
}
API = "--via", "api"


@pytest.mark.parametrize(("engine", "batches"), [("google", [128, 12]), ("deepl", [50, 50, 40])])
def test_batches_stop_at_the_quota_and_resume_unescaped(dataset, fill, collect, stored, engine, batches):
    with practice_site(MANY, block_after=1) as site:
        assert "quota" in collect(fill(dataset, MANY), site, engine, *API, code=5).stderr
        assert len(stored(dataset)) == batches[0]
        site.block_after = None
        collect(dataset, site, engine, *API)
    assert site.api_batches == batches
    assert stored(dataset) == MANY


@both_engines
def test_a_missing_or_wrong_key(idioms, answers, collect, text_of, monkeypatch, engine):
    before = text_of(idioms)
    variable = "DEEPL_AUTH_KEY" if engine == "deepl" else "GOOGLE_TRANSLATE_API_KEY"
    with practice_site(answers) as site:
        monkeypatch.delenv(variable)
        assert variable in collect(idioms, site, engine, *API, code=2).stderr
        monkeypatch.setenv(variable, "s3cret")
        message = collect(idioms, site, engine, *API, "--refresh", code=3).stderr
    assert variable in message
    assert "s3cret" not in message
    assert text_of(idioms) == before
    assert not any(b"s3cret" in path.read_bytes() for path in idioms.folder.rglob("*") if path.is_file())


@both_engines
@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, "<html>Sign in to this network</html>"),
        (200, '{"translations": [], "data": {"translations": [{"translatedText": "one of three"}]}}'),
        (200, '{"translations": [{"text": "a field is missing"}], "data": null}'),
        (429, "{}"),
        (529, '{"message": "key practice", "error": {"message": "key practice"}}'),
    ],
)
def test_a_bad_reply_stores_nothing(idioms, collect, text_of, engine, status, body):
    before = text_of(idioms)
    with replying(lambda *_: (status, body)) as site:
        assert "practice" not in collect(idioms, site, engine, *API, code=5).stderr
    assert text_of(idioms) == before


@pytest.mark.parametrize(
    ("engine", "via", "codes"),
    [
        ("deepl", "api", {("JA", "EN-US"), ("KO", "EN-US")}),
        ("google", "api", {("ja", "en"), ("ko", "en")}),
        ("deepl", "web", {("ja", "en-US"), ("ko", "en-US")}),
    ],
)
def test_japanese_and_korean(dataset, fill, collect, stored, engine, via, codes):
    answers = {"一石二鳥": ["two birds"], "그림의 떡": ["pie in the sky"]}
    fill(fill(dataset, ["一石二鳥"], "ja"), ["그림의 떡"], "ko")
    with practice_site(answers) as site:
        collect(dataset, site, engine, "--via", via)
    assert stored(dataset, language="ko") == {"그림의 떡": ["pie in the sky"]}
    assert stored(dataset) == answers
    assert site.languages == codes


def google_error(status, message, reason):
    return status, {"error": {"message": message, "errors": [{"domain": "usageLimits", "reason": reason}]}}


@pytest.mark.parametrize(
    ("engine", "failure"),
    [
        ("google", google_error(403, "User Rate Limit Exceeded", "userRateLimitExceeded")),
        ("deepl", (429, {"message": "Too many requests"})),
        ("deepl", (503, "")),
    ],
)
def test_a_limit_of_the_minute_is_waited_out(idioms, collect, stored, engine, failure):
    with replying(lambda texts, number: failure if number < 3 else translated(texts)) as site:
        collect(idioms, site, engine, *API)
    assert len(stored(idioms)) == 3 and len(site.batches) == 4


@pytest.mark.parametrize(
    ("reason", "code", "advice"),
    [("accessNotConfigured", 3, "not enabled"), ("dailyLimitExceeded", 5, "quota")],
)
def test_googles_403_is_judged_by_its_reason(idioms, collect, reason, code, advice):
    with replying(lambda *_: google_error(403, "Forbidden", reason)) as site:
        assert advice in collect(idioms, site, "google", *API, code=code).stderr
    assert len(site.batches) == 1


def test_a_batch_that_is_too_large_is_halved(idioms, collect, stored):
    with replying(lambda texts, _: (413, "") if "画蛇添足" in texts else translated(texts)) as site:
        assert "画蛇添足: it is too long" in collect(idioms, site, "deepl", *API, code=5).stderr
    assert set(stored(idioms)) == {"一板三眼", "守株待兔"}


@both_engines
def test_half_an_emoji_is_stored_in_doubt_beside_the_rest(idioms, answers, collect, stored, run, engine):
    with practice_site(answers | {"画蛇添足": ["half \ud83d"]}) as site:
        collect(idioms, site, engine, *API)
    assert len(stored(idioms)) == 3 and stored(idioms)["画蛇添足"] == ["half \ufffd"]
    assert [doubt.suggestion for doubt in idioms.read(DOUBTS)] == ["half"]
    run(idioms, "check")


def test_an_api_that_only_echoes_is_not_paid_to_the_end(dataset, fill, collect):
    with replying(lambda texts, _: translated(texts, str)) as site:
        assert "Stopped early" in collect(fill(dataset, MANY), site, "deepl", *API, code=5).stderr
    assert len(site.batches) == 1


@pytest.mark.parametrize(
    ("target", "code"),
    [
        ("en", "en-US"),
        ("en-AU", "en-GB"),
        ("fil", "tl"),
        ("Tagalog", "tl"),
        ("fa-AF", "prs"),
        ("fa-IR", "fa"),
        ("kok", "gom"),
        ("fr-FR", "fr"),
        ("es-MX", "es-419"),
        ("es-ES", "es"),
        ("pt-PT", "pt-PT"),
        ("pt-BR", "pt-BR"),
        ("zh-HK", "zh-Hant"),
        ("zh-CN", "zh-Hans"),
        ("sr-Latn", "sr"),
    ],
)
def test_deepl_is_asked_for_the_nearest_code_that_it_lists(target, code, tmp_path):
    tag = target_code(target)
    assert DeepLApi(Options("deepl", target=tag)).body([], "zh")["target_lang"] == code.upper()
    assert load_profile("deepl", tmp_path).target_code(tag) == code
