"""What is counted in each game, and where in a game's record it is found."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from rulewright.dsl.endings import Endings
from rulewright.dsl.graph.model import Graph
from rulewright.interpreter.coverage import parts_of
from rulewright.interpreter.engines.outcomes import RecordLayout, share_of_win
from rulewright.interpreter.engines.readings import Reading, Way, sole_winner
from rulewright.interpreter.game import Rules, compiled_game

Group = Literal["wins", "bot", "result", "score", "part", "length", "ending", "measure", "use"]
OfWinners = Callable[[int], int]

DRAWS = "Draws"
WINNERS = Reading(Way.WORD, RecordLayout.WINNERS)
_COUNTED_PARTS = ("trigger", "option", "ability", "rule", "step")


@dataclass(frozen=True)
class Figure:
    """A number that each game gives. It is held as a whole number, `scale` times its value.

    A `share` lies between 0 and 1. A `use` has the `variant` that wrote that part of the rules.
    A seat's wins name its `team`. An `idle` figure is data, but would tell a reader nothing: a
    partner's wins, or the margin of those who play together. An ending `cuts_short` if it is
    that of a game that has merely run out of rounds.
    """

    key: str
    group: Group
    label: str
    scale: int = 1
    share: bool = False
    seat: int | None = None
    variant: str | None = None
    team: str | None = None
    idle: bool = False
    cuts_short: bool = False


def figures_of(rules: Rules, players: int, rotated: Sequence[str] = ()) -> list[Figure]:
    """`rotated` names the bots that move through the seats, once for each seat that they hold."""
    game, seats = compiled_game(rules), range(1, players + 1)
    graph = game.graph(players)
    parts = {(p.role, p.path): p.variant for p in parts_of(game) if p.role in _COUNTED_PARTS}
    together, endings = graph.together, Endings(game.program)
    short, whole = endings.cutting_short(), whole_win(players)
    tied = DRAWS if len(set(graph.sides[1:])) == 2 else "Shared victories and draws"
    return [
        *(_wins(graph, seat) for seat in seats),
        *(
            Figure(f"bot.{bot}", "bot", f"Wins for {bot}", whole * rotated.count(bot), True)
            for bot in dict.fromkeys(() if together else rotated)
        ),
        *[Figure("won", "result", "Games won", share=True)] * together,
        Figure("ties", "result", tied, share=True, idle=together),
        Figure("no_winner", "result", "Games with no winner", share=True, idle=together),
        Figure("margin", "result", "Winning margin", idle=together),
        Figure("spread", "result", "Spread from first to last", idle=together),
        Figure("score", "score", "Average score", players),
        *(Figure(f"score.{s}", "score", f"Seat {s}'s score", seat=s) for s in seats),
        *(Figure(f"part.{p.name}", "part", p.label, players) for p in graph.score_parts),
        Figure("decisions", "length", "Decisions in a game"),
        *(Figure(f"turns.{s}", "length", f"Seat {s}'s turns", seat=s) for s in seats),
        *(
            Figure(f"ending.{e.path}", "ending", e.path, share=True, cuts_short=e.path in short)
            for e in endings
        ),
        *(Figure(f"measure.{m.name}", "measure", m.label) for m in graph.measures),
        *(
            Figure(f"{role}.{path}", "use", f"{role} {path}", variant=parts[role, path])
            for role, path in sorted(parts, key=lambda part: _COUNTED_PARTS.index(part[0]))
        ),
    ]


def _wins(graph: Graph, seat: int) -> Figure:
    teams = (team for team in graph.team_labels.items() if seat in team[0])
    seats, team = next(teams, ((seat,), None))
    label = f"Wins for {team}" if team else f"Seat {seat} wins"
    idle, whole = graph.together or seat != seats[0], whole_win(graph.players)
    return Figure(f"wins.{seat}", "wins", label, whole, True, seat, team=team, idle=idle)


def readings_of(figures: Sequence[Figure], layout: RecordLayout) -> dict[str, Reading]:
    """By key, for all figures but those that `of_winners` gives."""
    found = {
        "margin": Reading(Way.MARGIN),
        "spread": Reading(Way.SPREAD),
        "score": Reading(Way.TOTAL, layout.SCORES),
        "decisions": Reading(Way.WORD, layout.DECISIONS),
    }
    for name, first in (("score", layout.SCORES), ("turns", layout.turns or 0)):
        found |= {f"{name}.{n + 1}": Reading(Way.WORD, first + n) for n in range(layout.players)}
    found |= {f"part.{name}": Reading(Way.TOTAL, at) for name, at in layout.parts.items()}
    found |= {f"measure.{name}": Reading(Way.MEASURE, at) for name, at in layout.measures.items()}
    found |= {f"{role}.{path}": Reading(Way.WORD, at) for (role, path), at in layout.marks.items()}
    # A part that can never run, such as a trigger whose setting is off, is not in the graph.
    counts = (figure for figure in figures if not figure.share or figure.group == "ending")
    return {figure.key: found.get(figure.key, Reading()) for figure in counts}


def of_winners(
    figures: Sequence[Figure], sides: Sequence[int], bots: Sequence[str]
) -> dict[str, OfWinners]:
    """By key, the figures that follow from the mask of winners, with these bots in the seats."""
    seats = range(1, len(sides))

    def wins(held: Sequence[int], winners: int) -> int:
        return sum(round(whole_win(len(seats)) * share_of_win(winners, n, sides)) for n in held)

    found: dict[str, OfWinners] = {
        "won": bool,
        "ties": lambda winners: bool(winners) and not sole_winner(winners, sides),
        "no_winner": lambda winners: not winners,
    }
    found |= {f"wins.{seat}": partial(wins, [seat]) for seat in seats}
    found |= {f"bot.{b}": partial(wins, [n for n in seats if bots[n - 1] == b]) for b in bots}
    return {figure.key: found[figure.key] for figure in figures if figure.key in found}


def whole_win(players: int) -> int:
    """A number that any set of winners can share equally."""
    return math.lcm(*range(1, players + 1))
