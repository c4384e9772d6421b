import json
import os
from importlib.resources import files

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.storage.folder import Dataset


def test_the_demo_stores_what_the_site_answers_and_repeats_with_no_change(run, text_of, tmp_path):
    def demo():
        return run(tmp_path, "demo", tmp_path / "demo").stdout

    assert "idiomkit import petci" in demo()
    dataset = Dataset(tmp_path / "demo")
    catalogue = load_catalogue(dataset)
    assert catalogue.engines == ["practice-multi", "practice-single"]
    assert catalogue.idioms["zh:一石二鸟"].entries[0].translations[0] == "kill two birds with one stone"
    with (files("idiomkit.demo") / "answers.jsonl").open(encoding="utf-8") as lines:
        answers = {each["idiom"]: [each["multi"], each["single"]] for each in map(json.loads, lines)}
    assert {row.idiom.form: [*map(list, row.machine.values())] for row in catalogue.rows()} == answers
    report = (dataset.folder / "report.html").read_text(encoding="utf-8")
    assert "practice-multi" in report and "Google" not in report and "DeepL" not in report
    assert run(dataset, "check").stdout == ""

    before = text_of(dataset)
    demo()
    assert text_of(dataset) == before


def test_the_demo_keeps_out_of_a_real_dataset(dataset, run, text_of):
    run(dataset, "add", "画蛇添足")
    before = text_of(dataset)
    assert "Name a new folder" in run(dataset, "demo", dataset.folder, code=3).stderr
    assert text_of(dataset) == before


def test_a_missing_program_is_named_with_its_install_command(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert "install tesseract" in run(tmp_path, "demo", tmp_path / "demo", code=4).stderr
    assert not (tmp_path / "demo").exists()
