"""No command's --output costs anybody their work without --force."""

from pathlib import Path

import pytest

from tests.reliability.plant import contents

pytestmark = pytest.mark.usefixtures("_in_a_copy_of_the_plant")

REPEATABLE = [
    "diagnose pump.rules cases.csv --output mine.csv",
    "diagnose pump.rules heat=1 --output mine.json",
    "fleet pump.rules cases.csv --output mine.xlsx",
    "report kb.db --output mine.html",
    "train pump.rules cases.csv --no-grow --max-iterations 2 --output mine.rules",
]
EXPORT = "export kb.db --output mine.rules"


def assert_refused(run, words):
    before = contents()
    result = run(*words)
    assert (result.exit_code, "--force" in result.stderr, contents()) == (2, True, before)


@pytest.mark.parametrize("line", [*REPEATABLE, EXPORT, "upgrade kb.db --output mine.rules"])
def test_a_users_file_is_kept(run, line):
    Path(line.split()[-1]).write_text("my work")
    assert_refused(run, line.split())


@pytest.mark.parametrize("line", [*REPEATABLE, EXPORT])
def test_force_replaces_it(run, line):
    output = Path(line.split()[-1])
    output.write_text("my work")
    assert run(*line.split(), "--force").exit_code == 0
    assert output.read_bytes() != b"my work"


@pytest.mark.parametrize("line", REPEATABLE)
def test_a_command_replaces_its_own_output_until_somebody_edits_it(run, line):
    words = line.split()
    Path(words[-1]).touch()
    assert [run(*words).exit_code for _ in range(2)] == [0, 0]
    with Path(words[-1]).open("a") as file:
        file.write("# checked on site\n")
    assert_refused(run, words)


def test_one_command_keeps_anothers_output(run):
    assert run("fleet", "pump.rules", "cases.csv", "--output", "mine.csv").exit_code == 0
    assert_refused(run, REPEATABLE[0].split())


@pytest.mark.parametrize(
    "line",
    [
        "export pump.rules --output kb.db",
        "diagnose . cases.csv --output pump.rules",
        "diagnose pump.rules cases.csv --output cases.csv",
        "upgrade kb.db --cases cases.csv --output cases.csv",
    ],
)
def test_force_never_replaces_a_knowledge_base_or_what_is_read(run, line):
    before = contents()
    result = run(*line.split(), "--force")
    assert ("would overwrite" in result.stderr, contents()) == (True, before)
