"""`rulewright simulate` and `rulewright compare`."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from rulewright.bots.engines import FAST
from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Json, Players, Set, With
from rulewright.cli.seats import Bots, Engine, Seed
from rulewright.errors import UsageError
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.library import is_bundled_source

Games = Annotated[
    int | None,
    typer.Option("--games", metavar="N", help="How many games to play. By default, 1,000."),
]
For = Annotated[
    str | None, typer.Option("--for", metavar="TIME", help="Play for a time, such as 60s or 5m.")
]
Rotate = Annotated[
    bool, typer.Option("--rotate", help="Move the bots on a seat each game, and count their wins.")
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="Worker processes. By default, one for each core."),
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
]
Sweep = Annotated[
    str | None,
    typer.Option(
        "--sweep", metavar="NAME=0..8", help="Try a range or a list of a setting's values."
    ),
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Also write a report (.html), its figures (.json) or every game (.csv). Repeatable.",
    ),
]


def simulate(
    context: typer.Context,
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    games: Games = None,
    time: For = None,
    bots: Bots = "random",
    rotate: Rotate = False,
    seed: Seed = None,
    sweep: Sweep = None,
    engine: Engine = FAST,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
    outputs: Outputs = None,
) -> None:
    """Let bots play many games, and sum up how they went."""
    rules = load_rules(game, variants, settings, players)
    _run(None, rules, context.params)


def compare(
    context: typer.Context,
    game: GameName,
    variants: With = None,
    settings: Set = None,
    players: Players = None,
    games: Games = None,
    time: For = None,
    bots: Bots = "random",
    rotate: Rotate = False,
    seed: Seed = None,
    sweep: Sweep = None,
    base_variants: Annotated[
        list[str] | None,
        typer.Option("--base-with", metavar="VARIANT", help="A house rule for both sides."),
    ] = None,
    base_settings: Annotated[
        list[str] | None,
        typer.Option("--base-set", metavar="NAME=VALUE", help="A setting for both sides."),
    ] = None,
    engine: Engine = FAST,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
    outputs: Outputs = None,
) -> None:
    """Find what --with, --set or --sweep changes, by playing the same deals with and without."""
    shared = (base_variants or [], base_settings or [])
    rules = load_rules(game, shared[0] + (variants or []), shared[1] + (settings or []), players)
    beneath = [game] if variants or settings or sweep is not None else _beneath(game)
    base = load_rules(beneath[0], [*beneath[1:], *shared[0]], shared[1], players, warn=False)
    _run(base, rules, context.params)


def _run(base: Rules | None, rules: Rules, asked: Mapping[str, Any]) -> None:
    from rulewright import simulation
    from rulewright.cli.simulation_runner import Experiment, run_and_report, swept

    play: Experiment = partial(simulation.simulate, rules)
    if asked["sweep"] is not None:
        play = partial(simulation.sweep, rules, *swept(asked["sweep"]), base=base)
    elif base:
        play = partial(simulation.compare, base, rules)
    run_and_report(play, asked)


def _beneath(variant: str) -> Sequence[str]:
    """The game and variants that a variant is laid over, each as a user would type it."""
    units = compiled_game(load_rules(variant, warn=False)).ruleset.units[:-1]
    if not units:
        raise UsageError(
            "Say what to compare: `--with VARIANT`, `--set name=value` or `--sweep name=0..8`."
        )
    files = [unit.header.span.source.name for unit in units]
    return [
        unit.name if is_bundled_source(file) else file
        for unit, file in zip(units, files, strict=True)
    ]
