import json

import pytest

from tests.support.pump import PUMP
from tests.support.random_bases import random_base


@pytest.fixture
def kb(run, pump):
    path = pump.with_name("plant.db")
    assert run("init", path).exit_code == 0
    assert run("load", path, pump).exit_code == 0
    return path


def diagnosis(run, source):
    done = run("diagnose", source, "temperature=70", "vibration=2", "--format", "json")
    return json.loads(done.stdout)[0]["diagnosis"]


@pytest.mark.parametrize("seed", range(5))
def test_text_comes_out_of_a_knowledge_base_as_it_went_in(run, kb, pump, seed):
    text = ("# 注释 \x1b\n" + random_base(seed).text).replace("\n", "\r\n" if seed % 2 else "\n")
    pump.write_bytes(text.encode())
    run("load", kb, pump)
    assert run("export", kb).stdout_bytes == text.encode()


def test_load_replaces_the_rules_and_rollback_is_a_new_revision(run, kb, pump):
    pump.write_text(PUMP.replace("> 80", "> 50"), encoding="utf-8")
    run("load", kb, pump, "--note", "stricter")
    assert (diagnosis(run, kb), diagnosis(run, f"{kb}@1")) == ("dry", "fine")
    assert run("rollback", kb).exit_code == 0
    assert diagnosis(run, kb) == "fine"
    history = json.loads(run("history", kb, "--format", "json").stdout)
    assert [(each["revision"], each["origin"], each["state"]) for each in history] == [
        (3, "rollback", "current"),
        (2, "load", "past"),
        (1, "load", "past"),
    ]
    assert "stricter" in run("history", kb).stdout


@pytest.mark.parametrize("mistake", ["IF hott THEN dry", "IF NOT hot THEN fine (0.99) " * 9])
def test_rules_with_a_mistake_change_nothing(run, kb, pump, mistake):
    before = kb.read_bytes()
    pump.write_text(PUMP + mistake, encoding="utf-8")
    done = run("load", kb, pump)
    assert (done.exit_code, "pump.rules:" in done.stderr) == (1, True)
    assert kb.read_bytes() == before


def test_no_command_but_init_makes_a_knowledge_base_and_init_replaces_none(run, kb, pump):
    absent = kb.with_name("typo.db")
    for command, *more in (["load", pump], ["history"], ["export"], ["event"]):
        assert run(command, absent, *more).exit_code == 2
    assert not absent.exists()
    assert run("init", kb).exit_code == 1
    assert run("export", kb).stdout == PUMP


def test_there_is_nothing_to_accept_until_something_is_proposed(run, kb):
    assert "No proposal is waiting" in run("accept", kb).stderr


def test_a_copy_of_a_folders_rules_remembers_its_domain(run, pump):
    folder, path = pump.with_name("pumps"), pump.with_name("plant.db")
    folder.mkdir()
    pump.rename(folder / pump.name)
    run("init", path, "--domain", "pumps", "--plugins", folder)
    assert run("export", path).stdout == PUMP + "DOMAIN pumps\n"
