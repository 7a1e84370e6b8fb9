"""`balance`: a study of one ruleset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from rulewright.bots.engines import FAST
from rulewright.bots.networks import LAST
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation.analysis import estimate
from rulewright.simulation.balancing import shape, trials
from rulewright.simulation.balancing.results import BalanceData, Rung, Shape, Unit
from rulewright.simulation.balancing.worths import Appraiser
from rulewright.simulation.figures import Figure
from rulewright.simulation.options import Options
from rulewright.simulation.public_results import Report, Simulation
from rulewright.simulation.results import Estimate
from rulewright.simulation.running import run
from rulewright.simulation.tally import Tally

if TYPE_CHECKING:
    from rulewright.simulation.reports.page import Page

USUAL_SECONDS = 60
LADDER = ("random", *(f"trained:{stage + 1}" for stage in range(LAST)), "trained")
_EDGE_THAT_MATTERS = 0.01
_NEARLY_ALWAYS = 0.98


@dataclass(frozen=True)
class Balance(Report, BalanceData):
    """A study of one ruleset. `games` is what `simulate` would give for the games watched."""

    games: Simulation

    @property
    def simulations(self) -> tuple[Simulation, ...]:
        return (self.games,)

    def _page(self) -> "Page":
        from rulewright.simulation.balancing.report import page_of

        return page_of(self)

    def as_data(self) -> dict[str, Any]:
        from rulewright.simulation.balancing.report import as_data

        return as_data(self)


def balance(rules: Rules, games: int | None = None, **options: Unpack[Options]) -> Balance:
    """Find who is favoured, what each piece and option is worth, and the shape of a game.

    With neither `games` nor `seconds` it takes a minute. `bots` is `trained` by default, and can be
    `trained:1`, `trained:2` or `random`. Otherwise as `simulate`.
    """
    options = {"bots": "trained", **options}
    level = level_of(options)
    if games is None and options.get("seconds") is None:
        options["seconds"] = USUAL_SECONDS

    def report(simulations: Sequence[Simulation], tallies: Sequence[Tally]) -> Balance:
        played, tally = simulations[0], tallies[0]
        graph, unit = compiled_game(rules).graph(played.trial.players), unit_of(played)
        appraiser = Appraiser(graph, tally, unit)
        judge = appraiser if graph.together else Appraiser(graph, tally, "wins")
        results = (
            (LADDER[own], LADDER[others], judge.effect(trials.LADDER, number))
            for number, (own, others) in enumerate(trials.rungs(level, graph.together))
        )
        return Balance(
            trial=played.trial,
            games=played,
            unit=unit,
            favoured=() if graph.together else tuple(played.favoured_seats(_EDGE_THAT_MATTERS)),
            pieces=tuple(appraiser.pieces()),
            options=tuple(appraiser.options()),
            ladder=tuple(Rung(bot, rival, result) for bot, rival, result in results if result),
            shape=_shape(played, tally),
            has_luck=any(node.is_luck for node in graph.nodes),
        )

    return run({"rules": rules}, games, report, (), **options)


def level_of(options: Options) -> int:
    """The place on the ladder of the one bot that plays a study, inside the fast engine."""
    bots = options.get("bots", "")
    named = {f"trained:{LAST + 1}": "trained"}
    listed = {named.get(str(b), b) for b in ([bots] if isinstance(bots, str) else bots)}
    if len(listed) != 1 or not listed <= set(LADDER) or options.get("engine", FAST) != FAST:
        raise ValueError(
            f"Worth is found in the fast engine, with one bot in every seat: {', '.join(LADDER)}."
        )
    return LADDER.index(listed.pop())


def unit_of(played: Simulation) -> Unit:
    rates = played.win_rates
    is_settled = all(rate >= _NEARLY_ALWAYS or rate <= 1 - _NEARLY_ALWAYS for rate in rates)
    is_tied = "ties" in played.figures and played.figures["ties"].mean >= _NEARLY_ALWAYS
    scores = played.histograms.get("score", ())
    return "points" if (is_settled or is_tied) and len(scores) > 2 else "wins"


def _shape(played: Simulation, tally: Tally) -> Shape:
    def found(key: Any, label: str, scale: int = 1, *, share: bool = True) -> Estimate | None:
        moments = tally.trials.get(key)
        return estimate(Figure(label, "length", label, scale, share), moments) if moments else None

    decisions = tally.moments["decisions"].total if played.finished else 0
    tenths = {n: found((shape.LEADER_WINS, n), f"{n}0%") for n in shape.TENTHS}
    return Shape(
        no_choice=tally.counts[trials.FORCED_ANSWERS] / max(decisions, 1),
        lead_changes=found(shape.CHANGES, "Changes of lead", share=False),
        comebacks=found(shape.COMEBACK, "Won from behind at half-way"),
        decided=found(shape.DECIDED, "Played before the winner leads for good", shape.WHOLE_GAME),
        leader_wins={tenth: wins for tenth, wins in tenths.items() if wins},
    )
