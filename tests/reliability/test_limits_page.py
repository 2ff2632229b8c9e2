from pathlib import Path

from mbpes.engine.proof import MOST_PARTS
from mbpes.engine.trials import MOST_CENSORED
from mbpes.grammar import limits as rule_limits
from mbpes.hooks.readers import MOST_FILES
from mbpes.plugins.vacuum_breaker.formats.capture import MOST_VALUES
from mbpes.tables import limits as table_limits

PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")


def test_every_limit_is_stated():
    limits = {"censored": MOST_CENSORED, "files": MOST_FILES, "values": MOST_VALUES}
    limits["parts"] = MOST_PARTS
    for module in (rule_limits, table_limits):
        limits |= {name: each for name, each in vars(module).items() if name.isupper()}
    megabyte = limits.pop("MB")
    for name, limit in limits.items():
        assert (f"| {limit // megabyte} MB" if "BYTES" in name else f"| {limit:,}") in PAGE, name
