import json
import random

import pytest

pytestmark = [pytest.mark.extras, pytest.mark.usefixtures("one_thread")]
torch = pytest.importorskip("torch", reason='needs the "models" extra')

from idiomkit.errors import InputError, MissingError  # noqa: E402
from idiomkit.models.classifiers.trees import TreeParser, leaves  # noqa: E402
from idiomkit.models.classifiers.vectors import read_glove  # noqa: E402
from idiomkit.models.evaluation import held_out  # noqa: E402
from idiomkit.models.learning.runs import WEIGHTS, Run, load_network, read_card  # noqa: E402
from idiomkit.models.settings import TrainingSettings  # noqa: E402
from idiomkit.models.workbench import Workbench  # noqa: E402

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
GOOD, POOR = "be as wise as a fox", "fox river"


def options(**settings):
    return [part for name, value in settings.items() for part in ("--set", f"{name}={value}")]


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("lstm", {"base": SMALL, "epochs": 2}),
        ("tree-lstm", {"base": SMALL, "epochs": 2}),
        ("bert", {"base": SMALL, "epochs": 1, "frozen_layers": 3, "learning_rate": 3e-4}),
        ("ranker", {"epochs": 1, "batch_size": 4}),
    ],
)
def test_each_classifier_learns_saves_and_reloads(toy, run, kind, settings):
    run(toy, "models", "train", kind, *options(**settings))
    result = json.loads(run(toy, "models", "evaluate", kind, "--json").stdout)
    assert min(result[name] for name in ("overall", "gold", "human", "machine", "balanced")) > 85
    assert result["baselines"]["never_gold"]["balanced"] == 50
    assert result["trained_on"] in result["signature"]
    best, worst = json.loads(run(toy, "models", "rank", "成语一字", POOR, GOOD, "--json").stdout)
    assert (best["text"], best["score"] > worst["score"]) == (GOOD, True)
    saved = Run(kind).folder(toy.models)
    assert {path.suffix for path in saved.iterdir()} == {".json", ".safetensors"}

    network = load_network(toy.models, Run(kind))
    texts = [GOOD, POOR, "a fox that lives near the sea", "中文 " * 200]
    shuffled = random.Random(0).sample(texts, len(texts))
    [plain], [other] = network.scores([texts]), network.scores([[text.upper() for text in shuffled]])
    assert dict(zip(texts, plain, strict=True)) == dict(zip(shuffled, other, strict=True))
    [alone] = network.scores([[GOOD]])
    assert (alone[0] == pytest.approx(plain[0], abs=1e-3)) == (kind != "ranker")


def test_the_rewriter_learns_saves_and_reloads(toy, run, tmp_path):
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    shape = T5Config(d_model=32, d_ff=64, d_kv=16, num_heads=2, num_layers=1, decoder_start_token_id=0)
    tiny = T5ForConditionalGeneration(shape)
    tiny.lm_head.weight = torch.nn.Parameter(torch.randn_like(tiny.shared.weight))  # untied, as in Flan-T5
    tiny.save_pretrained(tmp_path / "tiny")
    AutoTokenizer.from_pretrained("google/flan-t5-small").save_pretrained(tmp_path / "tiny")
    brief = options(base=tmp_path / "tiny", epochs=5, batch_size=8, learning_rate=0.02, dropout=0)
    run(toy, "models", "train", "rewriter", *brief)
    result = json.loads(run(toy, "models", "evaluate", "rewriter", "--json").stdout)
    assert result["beats_copying"] and result["bleu"] > result["baselines"]["copy"]["bleu"]
    assert "beats copying" in run(toy, "models", "evaluate", "rewriter").stdout
    assert run(toy, "models", "rewrite", POOR).stdout.startswith("be as")
    assert run(toy, "models", "rewrite", POOR, "--idiom", "成语一字", "--network").stdout.strip()
    bench = Workbench(toy)
    card, reloaded = read_card(bench.root, Run("rewriter")), load_network(bench.root, Run("rewriter"))
    assert not reloaded.model.lm_head.weight.equal(reloaded.model.shared.weight)
    best = max(figure for _, figure in card.checks)
    assert reloaded.quality(held_out(card, bench.entries, "dev")) == pytest.approx(best, abs=0.05)

    # A card without the settings for the idiom is that of a model that reads the text alone.
    settings = {name: card.settings[name] for name in TrainingSettings.model_fields}
    older = card.model_copy(update={"settings": settings}).model_dump_json()
    (Run("rewriter").folder(bench.root) / "model.json").write_text(older, encoding="utf-8")
    assert bench.rewrite([POOR], "成语一字", network=True) == bench.rewrite([POOR])


def test_an_idiom_with_machine_translations_is_rewritten_with_no_training(toy, run, rows):
    machine = [text.lower() for text in rows[1]["google"] + rows[1]["deepl"]]
    rewrite = ["models", "rewrite", "paint", "--idiom", rows[1]["chinese"]]
    assert run(toy, *rewrite).stdout.strip() in machine
    assert "Run `idiomkit models train rewriter`" in run(toy, *rewrite, "--network", code=3).stderr


def test_a_draft_shows_no_dictionary_translation_and_is_kept_unless_beaten():
    from idiomkit.models.candidates import Candidates
    from idiomkit.models.drafts import RewriterInput, drafts

    entry = Candidates("zh:画蛇", "", "gold", ("first", "second"), ("Paint snakes",), "画蛇")
    prompt = drafts(entry)[0].prompt()
    assert prompt.startswith("first. characters: draw") and prompt.endswith("serpent. also: paint snakes")
    peers = ("a crushing defeat", "suffer defeat")
    assert RewriterInput("suffer a crushing defeat", "", peers).best("paint") == "suffer a crushing defeat"
    assert RewriterInput("paint", "", peers).best("suffer a crushing defeat") == "suffer a crushing defeat"


@pytest.mark.parametrize("optimizer", ["adagrad", "adamw"])
def test_a_stopped_training_goes_on_to_the_same_weights(make_dataset, tmp_path, glove, optimizer):
    settings = {"glove": str(glove), "epochs": 3, "check_steps": 4, "optimizer": optimizer, "memory": 8}
    settings |= {"learning_rate": 0.002, "patience": 99}
    whole, stopped = (Workbench(make_dataset(tmp_path / name)) for name in ("whole", "stopped"))
    card = whole.train(Run("lstm"), settings=settings)

    def stop(done, total):
        if done == 18:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stopped.train(Run("lstm"), settings=settings, progress=stop)
    steps = []
    assert stopped.train(Run("lstm"), settings=settings, progress=lambda done, _: steps.append(done)) == card
    assert steps[0] == 17
    assert len({(Run("lstm").folder(bench.root) / WEIGHTS).read_bytes() for bench in (whole, stopped)}) == 1
    assert stopped.train(Run("lstm"), settings=settings, progress=pytest.fail) == card, "nothing left to do"


def test_training_stops_when_dev_no_longer_gains(toy, glove):
    card = Workbench(toy).train(
        Run("lstm"), settings={"glove": str(glove), "patience": 2, "objective": "paper"}
    )
    figures = [figure for _, figure in card.checks]
    assert figures.index(max(figures)) == len(figures) - 3
    assert card.threshold == 0


def test_seeds_sizes_and_the_learning_curve(toy, run, glove, tmp_path):
    brief = ["--glove", glove, *options(epochs=1, memory=8)]
    run(toy, "models", "train", "lstm", "--data", "m", "--size", "all", "--seeds", 2, *brief)
    result = json.loads(run(toy, "models", "evaluate", "lstm", "--seeds", 2, "--json").stdout)
    assert (result["data"], result["size"], result["seeds"]) == ("M", 5, [1, 2])
    each = [Workbench(toy).evaluate([Run("lstm", "M", 5, seed)])["overall"] for seed in (1, 2)]
    assert result["overall"] == pytest.approx(sum(each) / 2)
    assert "--seed 3" in run(toy, "models", "evaluate", "lstm", "--seeds", 3, code=3).stderr
    assert "10" in run(toy, "models", "curve", "-o", tmp_path / "curve.svg").stderr
    assert "lstm, M" in (tmp_path / "curve.svg").read_text(encoding="utf-8")


def test_evaluate_keeps_to_the_split_of_the_training(toy, run, glove, tmp_path):
    split = {"train": list(range(60)), "dev": list(range(60, 75)), "test": list(range(75, 100))}
    (tmp_path / "split.json").write_text(json.dumps(split), encoding="utf-8")
    run(
        toy,
        "models",
        "train",
        "lstm",
        "--split",
        tmp_path / "split.json",
        "--glove",
        glove,
        *options(epochs=1),
    )
    run(toy, "add", "画蛇添足", "-t", "gild the lily")
    result = run(toy, "models", "evaluate", "lstm")
    assert "25 gold, 25 human" in result.stdout and 'Always "not gold"' in result.stdout
    assert result.stderr == ""
    run(toy, "add", "成语一字", "-t", "gild the lily")
    assert "have changed" in run(toy, "models", "evaluate", "lstm").stderr

    (Run("lstm").folder(toy.models) / WEIGHTS).write_bytes(b"cut short")
    assert "damaged" in run(toy, "models", "evaluate", "lstm", code=3).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["evaluate", "bert"], 3, "Run `idiomkit models train bert`"),
        (["rank", "画蛇添足", "gild the lily"], 3, "Run `idiomkit models train ranker`"),
        (["rewrite", "snake feet"], 3, "Run `idiomkit models train rewriter`"),
        (["curve", "-o", "curve.png"], 3, "Nothing has been trained"),
        (["train", "ranker"], 3, "Too little data"),
        (["train", "bert", "--set", "epoch=1"], 2, 'no setting "epoch"'),
        (["train", "bert", "--set", "epochs=0"], 2, "epochs"),
        (["train", "bert", "--set", "epochs"], 2, "NAME=VALUE"),
        (["train", "lstm", "--split", "absent.json"], 3, "absent.json"),
    ],
)
def test_clear_messages(make_dataset, tmp_path, run, arguments, code, message):
    assert message in run(make_dataset(tmp_path, 5), "models", *arguments, code=code).stderr


def test_a_folder_that_holds_no_model_is_explained(toy, run, tmp_path):
    assert "Cannot load" in run(toy, "models", "train", "bert", *options(base=tmp_path), code=4).stderr


def test_glove_files(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("4 2\r\nFox 1 1\r\nfox 2 2\r\n. . . 3 3\r\nTai 4 4\r\nFOX 5 5\r\n", encoding="utf-8")
    assert {word: list(row) for word, row in read_glove(path, {"fox"}).items()} == {
        "fox": [2, 2],
        "tai": [4, 4],
    }
    for content in (b"fox 1 1\nhen 1\n", b"PK\x03\x04\xff zipped", b"fox nan 1", b""):
        path.write_bytes(content)
        with pytest.raises(InputError, match="GloVe text file"):
            read_glove(path, {"fox"})


def test_trees_follow_the_parse_and_keep_every_word():
    odd = "well, well. (so?) - it's 10,000 li"
    sentence, scraps = TreeParser("en_core_web_sm").parse(["the cat ate a fish", odd])
    assert sentence == (("the", "cat"), ("ate", ("a", "fish")))
    assert "".join(leaves(scraps)) == odd.replace(" ", "")
    with pytest.raises(MissingError, match="spacy download absent"):
        TreeParser("absent")


def test_the_audit_can_rescore_with_a_language_model(dataset, run):
    from idiomkit.models.fluency import Fluency

    run(dataset, "add", "守株待兔", "-t", "wait for a chance that will never cone again")
    [doubt] = json.loads(run(dataset, "audit", "--rescore", "--json").stdout)
    assert doubt["suggestion"] == "wait for a chance that will never come again"
    remembered = Fluency(dataset.derived, progress=pytest.fail)
    assert remembered([doubt["suggestion"]]) > remembered([doubt["text"]])
