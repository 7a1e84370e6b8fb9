"""Further games that a comparison between trained bots needs, since each side has its own bots."""

from rulewright.interpreter.engines.interface import Poll
from rulewright.interpreter.engines.outcomes import FINISHED, OutcomeColumns, share_of_win
from rulewright.simulation.figures import whole_win
from rulewright.simulation.playing import Arena
from rulewright.simulation.statistics import Moments, Paired


def by_old_habits(base: Arena, variant: Arena, seeds: range, poll: Poll) -> OutcomeColumns:
    """The variant played by the base's bots, whose games differ only where the rules do."""
    variant.guided.set_networks(base.weights)
    try:
        return variant.play(seeds, poll)
    finally:
        variant.guided.set_networks(variant.weights)


def skill(base: Arena, variant: Arena, seeds: range, poll: Poll) -> Paired:
    """The wins of one trained side against random ones. The more luck, the fewer."""
    both = []
    for seed in seeds:
        poll()
        old, new = _lone_win(base, seed), _lone_win(variant, seed)
        both += [] if old is None or new is None else [(old, new)]
    return Paired(sum(old for old, _ in both), Moments.of(new - old for old, new in both))


def _lone_win(arena: Arena, seed: int) -> int | None:
    engine, graph = arena.guided, arena.guided.graph
    seat = arena.open_seats[seed % len(arena.open_seats)]
    best, side = len(arena.stages), graph.sides[seat]
    engine.guide([best * (side >> n & 1) for n in range(1, graph.players + 1)])
    record = engine.play(seed)
    if record is None or record[engine.record.STATUS] != FINISHED:
        return None
    share = share_of_win(record[engine.record.WINNERS], seat, graph.sides)
    return round(whole_win(graph.players) * share)
