"""What is counted in each game, and how it is worked out from an engine's outcomes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rulewright.dsl.graph.model import Graph
from rulewright.interpreter.coverage import parts_of
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.outcomes import OutcomeColumns, share_of_win

Group = Literal["wins", "result", "score", "part", "length", "measure", "use"]
Columns = dict[str, Sequence[int]]

DRAWS = "Draws"
_COUNTED_PARTS = ("trigger", "option", "ability", "rule", "step")


@dataclass(frozen=True)
class Figure:
    """A number that each game gives. It is held as a whole number, `scale` times its value.

    A `share` lies between 0 and 1. A `use` has the `variant` that wrote that part of the rules.
    A seat's wins name its `team`. An `idle` figure is data, but would tell a reader nothing: a
    partner's wins, or the margin of those who play together.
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


def figures_of(rules: Rules, players: int) -> list[Figure]:
    game, seats = compiled_game(rules), range(1, players + 1)
    graph = game.graph(players)
    parts = {(p.role, p.path): p.variant for p in parts_of(game) if p.role in _COUNTED_PARTS}
    together = graph.together
    tied = DRAWS if len(set(graph.sides[1:])) == 2 else "Shared victories and draws"
    return [
        *(_wins(graph, seat) for seat in seats),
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
    idle, whole = graph.together or seat != seats[0], _whole_win(graph.players)
    return Figure(f"wins.{seat}", "wins", label, whole, True, seat, team=team, idle=idle)


def columns_of(
    figures: Sequence[Figure], outcomes: OutcomeColumns, sides: Sequence[int]
) -> Columns:
    """Each figure's value in each game. Only those of finished games mean anything."""
    players, masks = len(outcomes.scores), outcomes.winners
    tables, whole = list(zip(*outcomes.scores, strict=True)), _whole_win(players)
    # Where one side has won alone, a member of it.
    sole = {m: m.bit_length() - 1 for m in set(masks) if m and not m & ~sides[m.bit_length() - 1]}
    columns: Columns = {
        "won": [int(bool(mask)) for mask in masks],
        "ties": [int(bool(mask) and mask not in sole) for mask in masks],
        "no_winner": [int(not mask) for mask in masks],
        "margin": [_margin(sole.get(m, 0), sides, t) for m, t in zip(masks, tables, strict=True)],
        "spread": [max(scores) - min(scores) for scores in tables],
        "score": list(map(sum, tables)),
        "decisions": outcomes.decisions,
    }
    for seat in range(1, players + 1):
        shares = {mask: round(whole * share_of_win(mask, seat, sides)) for mask in set(masks)}
        columns[f"wins.{seat}"] = list(map(shares.__getitem__, masks))
        columns[f"score.{seat}"] = outcomes.scores[seat - 1]
        columns[f"turns.{seat}"] = outcomes.turns[seat - 1]
    for name, by_seat in outcomes.parts.items():
        columns[f"part.{name}"] = list(map(sum, zip(*by_seat, strict=True)))
    columns |= {f"measure.{name}": values for name, values in outcomes.measures.items()}
    columns |= {f"{role}.{path}": counts for (role, path), counts in outcomes.marks.items()}
    # A part that can never run, such as a trigger whose setting is off, is not in the graph.
    never = [0] * len(masks)
    return {figure.key: columns.get(figure.key, never) for figure in figures}


def _whole_win(players: int) -> int:
    """A number that any set of winners can share equally."""
    return math.lcm(*range(1, players + 1))


def _margin(winner: int, sides: Sequence[int], scores: tuple[int, ...]) -> int:
    """How far a sole winner is from the nearest other side, whether high or low scores win."""
    side, best = sides[winner], scores[winner - 1]
    gaps = [abs(score - best) for seat, score in enumerate(scores, 1) if not side >> seat & 1]
    return min(gaps) if winner and gaps else 0
