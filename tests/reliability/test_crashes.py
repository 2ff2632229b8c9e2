"""Kills, Ctrl-C, full disks, closed pipes and rival writers, each in a process of its own."""

import os
import shutil
import signal
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Database

from mbpes.cli.main import cli
from tests.reliability.plant import LINES, RULES, contents, samples, words, write_rows
from tests.support.processes import NOBODY, exit_code, start

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and POSIX signals")

TO_FILES = [
    "train pump.rules cases.csv --no-grow --max-iterations 3 --force --output old.rules",
    "fmt pump.rules",
    "report kb.db --force --output old.html",
    "diagnose pump.rules cases.csv --force --output old.csv",
    "diagnose pump.rules cases.csv --force --output old.json",
    "diagnose pump.rules cases.csv --force --output old.xlsx",
]
TO_THE_STORE = [
    "load kb.db old.rules",
    "import kb.db more.csv most.csv --confirmed",
    "train kb.db cases.csv --no-grow --max-iterations 3",
]


@pytest.fixture(autouse=True)
def _files(_in_a_copy_of_the_plant):
    for suffix in ("html", "csv", "json", "xlsx"):
        Path(f"old.{suffix}").write_text("old")
    Path("old.rules").write_text(RULES.replace("0.85", "0.8"), encoding="utf-8")
    header, *rows = samples(36)
    write_rows("more.csv", [header, *rows[24:30]])
    write_rows("most.csv", [[*header, "approved", "restart"], *([*r, "x", "x"] for r in rows[30:])])


def run_apart(arguments, prepare):
    """The exit code and stderr of a command, in a process that calls `prepare` first."""
    reading, writing = os.pipe()

    def work():
        os.dup2(writing, 2)
        sys.stderr = os.fdopen(2, "w", buffering=1, closefd=False)
        sys.stdout = sys.__stdout__ = Path(os.devnull).open("w")  # noqa: SIM115
        sys.unraisablehook = sys.__unraisablehook__
        prepare()
        cli.main(arguments, "mbpes")

    child = start(work)
    os.close(writing)
    with os.fdopen(reading) as stream:
        said = stream.read()
    assert "Traceback" not in said and "Exception ignored" not in said, said
    return exit_code(child), said


def state():
    """The files that a user sees, with the knowledge base as SQLite reads it."""
    with closing(sqlite3.connect("kb.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return {name: held for name, held in contents().items() if not name.startswith(".")}


def signal_before_the_end(number):
    """Send a signal when all has been written, and only the rename or the commit is left."""

    os.fsync = Database.commit = lambda _: os.kill(os.getpid(), number)


@pytest.mark.parametrize("line", [*TO_FILES, *TO_THE_STORE])
def test_a_kill_ctrl_c_or_a_full_disk_leaves_the_old_state(line, run):
    import resource

    before = contents()
    code, said = run_apart(line.split(), lambda: signal_before_the_end(signal.SIGINT))
    assert (code, said.splitlines()[-1], contents()) == (130, "Interrupted.", before)

    code, said = run_apart(
        line.split(), lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert (code, contents()) == (1, before)
    assert "disk is full" in said or "File too large" in said

    code, _ = run_apart(line.split(), lambda: signal_before_the_end(signal.SIGKILL))
    assert code == -signal.SIGKILL
    assert before.items() <= state().items()
    assert run(*line.split()).exit_code == 0
    assert state() != before


def test_an_import_that_is_killed_at_its_last_step_stores_nothing(sql):
    from mbpes.kb.store.diagnoses import Diagnoses

    def prepare():
        Diagnoses.save = lambda *_: os.kill(os.getpid(), signal.SIGKILL)

    before = state()
    assert run_apart(TO_THE_STORE[1].split(), prepare)[0] == -signal.SIGKILL
    assert before.items() <= state().items()


def test_two_writers_and_a_reader_lose_nothing(run, sql):
    def write(asset):
        for year in range(2010, 2014):
            Path(f"{asset}.csv").write_text(f"asset,date,heat,state\n{asset},{year}-01-31,99,dry\n")
            assert run("import", "kb.db", f"{asset}.csv", "--confirmed").exit_code == 0
            assert run("load", "kb.db", "old.rules").exit_code == 0

    writers = [start(lambda: write("A")), start(lambda: write("B"))]
    counts = "SELECT (SELECT count(*) FROM cases), (SELECT count(*) FROM findings), count(*)"
    while any(writer.is_alive() for writer in writers):
        assert run("fleet", "kb.db", "--format", "json").exit_code == 0
        assert len(set(*sql(f"{counts} FROM diagnoses"))) == 1
    assert [exit_code(writer) for writer in writers] == [0, 0]
    assert sql(f"{counts} FROM diagnoses") == [(32, 32, 32)]
    assert sql("SELECT count(*) FROM revisions") == [(9,)]


@pytest.mark.parametrize("line", [*LINES, "demo", "--help", "diagnose --help"])
def test_a_closed_pipe_ends_a_command_quietly(line):
    def close_the_pipe():
        reading, writing = os.pipe()
        os.close(reading)
        sys.stdout = sys.__stdout__ = os.fdopen(writing, "w")

    _, said = run_apart(words(line), close_the_pipe)
    assert "pipe" not in said.lower()


@pytest.mark.parametrize("line", TO_FILES[:4])
def test_a_reader_of_the_notes_that_stops_early_stops_no_work(line):
    def close_the_pipe():
        reading, writing = os.pipe()
        os.close(reading)
        os.dup2(writing, 2)

    before = contents()
    assert run_apart(line.split(), close_the_pipe)[0] == 0
    assert contents() != before


@pytest.mark.parametrize(
    ("line", "mode"),
    [
        ("check pump.rules", 0o000),
        ("diagnose old.rules cases.csv", 0o000),
        ("history kb.db", 0o000),
        ("fmt pump.rules", 0o444),
        ("diagnose pump.rules cases.csv --force --output old.csv", 0o444),
    ],
)
def test_a_protected_file_is_named_and_left(run, line, mode, monkeypatch):
    def as_an_ordinary_user():
        if os.geteuid() == 0:
            os.setuid(NOBODY)

    name = line.split()[-1]
    # Not tmp_path, which only its owner may enter.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(".", folder, dirs_exist_ok=True)
        run(*line.split())  # That user may be unable to import anything.
        monkeypatch.chdir(folder)
        Path().chmod(0o777)
        Path(name).chmod(mode)
        code, said = run_apart(line.split(), as_an_ordinary_user)
    assert code == 1 and name in said.splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "name"), [("diagnose pump.rules pipe", "cases.csv"), ("rules pipe", "pump.rules")]
)
def test_a_named_pipe_is_read_like_a_file(run, line, name):
    os.mkfifo("pipe")
    writer = start(lambda: Path("pipe").write_bytes(Path(name).read_bytes()))
    result = run(*line.split())
    assert (result.exit_code, exit_code(writer)) == (0, 0)
    assert "dry" in result.stdout
