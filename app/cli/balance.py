"""`rulewright balance` and `rulewright tune`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Json, Players, Set, With
from rulewright.cli.seats import Bots, Seed
from rulewright.cli.simulate import Cluster, For, Jobs, Outputs
from rulewright.errors import UsageError


def balance(
    context: typer.Context,
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    time: Annotated[
        str | None,
        typer.Option("--for", metavar="TIME", help="How long to take. By default, 60s."),
    ] = None,
    games: Annotated[
        int | None, typer.Option("--games", metavar="N", help="Study this many games instead.")
    ] = None,
    bots: Annotated[
        str, typer.Option("--bots", metavar="BOT", help="trained, trained:1, trained:2 or random.")
    ] = "trained",
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
    outputs: Outputs = None,
) -> None:
    """Find who is favoured, what is too strong or never worth it, and whether it is luck."""
    from rulewright import simulation
    from rulewright.cli.simulation_runner import run_and_report
    from rulewright.simulation.balancing.experiment import USUAL_SECONDS

    rules = load_rules(game, variants, settings, players)
    usual = {"time": f"{USUAL_SECONDS}s"} if time is None and games is None else {}
    run_and_report(partial(simulation.balance, rules), context.params | usual)


def tune(
    context: typer.Context,
    game: GameName,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            "--vary",
            metavar="NAME=RANGE",
            help="A setting or a table's cell, and its values: booty=0..8 or silk.cost=2,3,5. "
            "Repeatable.",
        ),
    ] = None,
    aims: Annotated[
        list[str] | None,
        typer.Option(
            "--aim",
            metavar="AIM",
            help="level, length=40, won=60%, worth.ROW=5%, or any figure of `simulate`, such as "
            "margin=3..6. Repeatable.",
        ),
    ] = None,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    time: For = None,
    games: Annotated[
        int | None,
        typer.Option("--games", metavar="N", help="Games for each candidate. By default, 2,000."),
    ] = None,
    bots: Bots = "trained:2",
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Write the variant (.rules), a report (.html) or its figures (.json). Repeatable.",
        ),
    ] = None,
) -> None:
    """Find the numbers that best meet an aim, and write them as a house rule."""
    from rulewright import simulation
    from rulewright.cli.report_files import VARIANT_ENDINGS, variant_name
    from rulewright.cli.simulation_runner import run_and_report, swept
    from rulewright.simulation.tuning.knobs import MOST_VALUES

    if not (vary and aims):
        raise UsageError("Say what to vary and what to aim for: `--vary name=0..8 --aim level`.")
    rules = load_rules(game, variants, settings, players)
    knobs = dict(swept(text, "--vary", MOST_VALUES) for text in vary)
    play = partial(simulation.tune, rules, knobs, aims, name=variant_name(outputs or ()))
    run_and_report(play, context.params, VARIANT_ENDINGS)
