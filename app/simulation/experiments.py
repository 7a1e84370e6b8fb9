"""`simulate`, `compare` and `sweep`."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Unpack

from rulewright.dsl.pipeline import as_rules_text
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation.analysis import comparisons
from rulewright.simulation.options import Options
from rulewright.simulation.public_results import Comparison, Simulation, Sweep
from rulewright.simulation.running import run
from rulewright.simulation.tally import Tally

MOST_VALUES = 50


def simulate(rules: Rules, games: int | None = None, **options: Unpack[Options]) -> Simulation:
    """Play many games between bots, and sum them up: 1,000, unless `seconds` are given. `Options`
    lists the keywords.

    Raises `ValueError` for arguments that make no sense, and `SimulationError` if a bot, a worker
    or the cluster fails. A game with a fault in it is counted, not raised.
    """
    return run({"rules": rules}, games, lambda simulations, _: simulations[0], **options)


def compare(
    base: Rules, variant: Rules, games: int | None = None, **options: Unpack[Options]
) -> Comparison:
    """Play each seed under both rules, and say what differs. Otherwise as `simulate`."""
    arms = {"base": base, "variant": variant}
    return run(arms, games, lambda *played: comparisons(*played)[0], **options)


def sweep(
    rules: Rules,
    setting: str,
    values: Iterable[object],
    games: int | None = None,
    *,
    base: Rules | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """Compare `rules`, at each value of a setting, with `base`: by default `rules` as they are."""
    texts = list(dict.fromkeys(map(as_rules_text, islice(values, MOST_VALUES + 1))))
    if not 0 < len(texts) <= MOST_VALUES:
        raise ValueError(f"A sweep takes from 1 to {MOST_VALUES} values.")
    arms = {"base": base or rules}
    library, game, variants, settings = compiled_game(rules).ingredients()
    for text in texts:
        arms[f"{setting} = {text}"] = Rules(library, game, variants, settings | {setting: text})

    def report(simulations: Sequence[Simulation], tallies: Sequence[Tally]) -> Sweep:
        compared = dict(zip(texts, comparisons(simulations, tallies), strict=True))
        return Sweep(simulations[0].trial, simulations[0], setting, compared)

    return run(arms, games, report, **options)
