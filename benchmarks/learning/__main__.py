"""python -m benchmarks.learning DATA_FOLDER [EXPERIMENT...]"""

import json
import time
from pathlib import Path

import click
from threadpoolctl import threadpool_limits

from benchmarks.learning import gases, sequences, small_tables, synthetic, xor
from benchmarks.learning.measuring import Plan
from benchmarks.learning.plots import draw_all
from benchmarks.learning.summary import summary

EXPERIMENTS = {
    each.__name__.replace("_", "-"): each
    for each in (
        gases.pooled,
        gases.together,
        gases.transfer,
        gases.few,
        gases.faults_only,
        gases.damage,
        gases.paper,
        small_tables.tables,
        sequences.promoters,
        sequences.splice,
        synthetic.synthetic,
        xor.xor,
    )
}
MEASURING_SEEDS = (201, 202, 203)
"""Nothing is tuned on these. Develop with --quick, or with other seeds."""

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(epilog=f"The experiments are {', '.join(EXPERIMENTS)}; by default, all.")
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(EXPERIMENTS)), metavar="[EXPERIMENT]...")
@click.option("--quick", is_flag=True, help="Seed 0 and fewer repeats.")
@click.option("--seed", "seeds", type=int, multiple=True, help="Use this seed. Repeatable.")
@click.option("--results", type=_FOLDER, help="Save each experiment's figures here as it ends.")
@click.option("--resume", is_flag=True, help="Take what is already in --results as done.")
@click.option("--plots", type=_FOLDER, help="Draw the plots into this folder.")
def main(
    data_folder: Path,
    names: tuple[str, ...],
    quick: bool,
    seeds: tuple[int, ...],
    results: Path | None,
    resume: bool,
    plots: Path | None,
) -> None:
    """Measure learning on public data, and print the figures as Markdown.

    DATA_FOLDER holds dga/pooled.csv, dga/iec_tc10.csv and theories/.
    """
    plan = Plan(data_folder, seeds or ((0,) if quick else MEASURING_SEEDS), quick)
    found = {}
    for name in names or EXPERIMENTS:
        saved = results and results / f"{name}.json"
        text = saved.read_text() if resume and saved and saved.exists() else _run(name, plan)
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(text)
        record = json.loads(text)
        found[name] = record["figures"]
        click.echo(f"## {name}: seeds {record['seeds']}, {record['seconds']:.0f} s of CPU\n")
        click.echo(summary(name, found[name]) + "\n")
    if plots:
        draw_all(found, plots)


def _run(name: str, plan: Plan) -> str:
    began = time.process_time()
    with threadpool_limits(1):
        figures = EXPERIMENTS[name](plan)
    seconds = time.process_time() - began
    return json.dumps({"seeds": plan.seeds, "seconds": seconds, "figures": figures})


main()
