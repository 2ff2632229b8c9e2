import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from mbpes.cli.main import cli
from tests.support.pump import PUMP

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """No test downloads a data set unless it asks to, or loads the developer's own plugins."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MBPES_DATA", str(tmp_path_factory.mktemp("no-data")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("MBPES_PLUGINS", raising=False)
        yield


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not part of the project."""
    folder = Path(os.environ.get("MBPES_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data is not here; set MBPES_TEST_DATA to its folder")
    return folder


@pytest.fixture
def run():
    """Run the mbpes command in this process. A traceback fails the test."""

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(cli, list(map(str, arguments)), stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def pump(tmp_path):
    """A small rule file."""
    path = tmp_path / "pump.rules"
    path.write_text(PUMP, encoding="utf-8")
    return path
