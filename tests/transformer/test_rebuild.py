from click.testing import CliRunner

import mbpes
from mbpes.engine.training.changes import Change
from mbpes.hooks.downloads import FOLDER_VARIABLE
from mbpes.plugins.transformer.rebuild import rebuild


def test_the_shipped_base_is_the_expert_one_trained_and_credited(expert):
    trained, start = mbpes.load("transformer"), expert.companion("screened")
    assert [each.data for each in trained.base.trained_on] == [
        "transformer-pooled",
        "transformer-tc10",
    ]
    assert "Duval and dePablo" in trained.text.partition("DOMAIN")[0]
    for part in ("inputs", "lets", "diagnoses", "advice", "tests"):
        assert getattr(trained.base, part) == getattr(start.base, part), "Rebuild it."
    assert all(trained.base.rules[k] == rule for k, rule in start.base.rules.items() if rule.fixed)


def test_a_reason_says_where_training_moved_the_limit_that_it_quotes(expert):
    start, trained = expert.base.rules, mbpes.load("transformer").base.rules
    changes = [Change(label, "", start[label], trained.get(label)) for label in start]
    moved = [(each.after.because, *move) for each in changes for move in each.moved]
    assert moved and all(
        f"{name} from {was:g} to {now:g}" in text for text, name, was, now in moved
    )


def test_without_the_data_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    result = CliRunner().invoke(rebuild, [str(tmp_path), "--output", str(tmp_path / "t.rules")])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "has no lcoy-570.xlsx" in result.stderr
