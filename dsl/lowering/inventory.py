"""Counting out the pieces for one player count."""

from collections import Counter
from typing import NamedTuple

from rulewright.dsl import limits, typed
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph import boards, model
from rulewright.dsl.graph.boards import Board
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.lowering.boards import BoardMaker, relations
from rulewright.dsl.lowering.simplify import Simplifier, constant_items
from rulewright.dsl.lowering.teams import members_of_teams
from rulewright.dsl.program import Program
from rulewright.dsl.syntax import tree


class Piece(NamedTuple):
    row: typed.Row
    owner: int
    zone: str


def cell_value(value: Expr) -> model.Cell:
    items = constant_items(value)
    if items is not None:
        return tuple(items)
    return value.name if value.op is Op.WORDS else value.value


class Inventory:
    """Pieces are numbered kind by kind: a kind's boards in reading order, then its tables."""

    def __init__(self, program: Program, simplify: Simplifier) -> None:
        self.program = program
        self.simplify = simplify
        self.pieces: list[Piece] = []
        self.kinds: dict[str, model.Kind] = {}
        self.boards: dict[str, Board] = {}
        self.relations: dict[str, boards.Relation] = {}
        units = program.ruleset.units
        self.together = simplify.players == 1 or any(unit.header.together for unit in units)
        seats = range(1, simplify.players + 1)
        self.sides = [0, *((2 << seats[-1]) - 2 if self.together else 1 << s for s in seats)]
        self._maker, self._teams = BoardMaker(simplify), members_of_teams(simplify)
        for name, noun in program.kinds.items():
            first = len(self.pieces)
            if name == model.TEAM and self._teams:
                self._add_teams()
            else:
                self._add_kind(name)
            count = len(self.pieces) - first
            self.kinds[name] = model.Kind(**vars(noun), first=first, count=count)
        self.relations |= relations(self.boards)
        simplify.learn_kinds(self.kinds)

    def rows(self) -> tuple[model.Row, ...]:
        copies = Counter(piece.row.name for piece in self.pieces)
        return tuple(
            model.Row(**vars(row.noun), kind=row.kind.name, copies=copies[name])
            for name, row in self.program.rows.items()
        )

    def printed(self) -> dict[str, dict[int, model.Cell]]:
        return {
            attribute: {
                number: cell_value(self.simplify.known(row.values[attribute], "A cell"))
                for number, row in enumerate(self.program.rows.values())
                if attribute in row.values
            }
            for attribute in self.program.printed
        }

    def _add_kind(self, kind: str) -> None:
        rows = self.program.rows_of(kind)
        for name, grid in self._maker.chosen.items():
            if grid.kind.name == kind:
                first, places = len(self.pieces), self._maker.places(name)
                self._add([Piece(place.row, NOTHING, name) for place in places], grid)
                self.boards[name] = self._maker.board(name, first)
        for row in rows:
            copies = self.simplify.number(row.copies, "The number of copies", limits.PIECES)
            each = row.each_player
            for owner in range(1, self.simplify.players + 1) if each else [NOTHING]:
                self._add([Piece(row, owner, row.starts_in)] * copies, row)

    def _add_teams(self) -> None:
        """A team with no player at this count is left out."""
        members, places = dict[int, tuple[int, ...]](), dict[int, typed.Row]()
        for name, seats in self._teams.items():
            if seats:
                members[len(self.pieces)], places[len(self.pieces)] = seats, self.program.rows[name]
                self.pieces.append(Piece(self.program.rows[name], seats[0], model.TEAMS))
            for seat in seats:
                self.sides[seat] = sum(1 << member for member in seats)
        self.relations[boards.MEMBERS] = members
        self.relations[boards.TEAM_OF] = {s: (team,) for team in members for s in members[team]}
        self.boards[model.TEAMS] = Board(
            name=model.TEAMS,
            places={piece: row.name for piece, row in places.items()},
            labels={piece: row.noun.label for piece, row in places.items()},
            neighbours={},
            outlines={},
            bends={},
        )

    def _add(self, pieces: list[Piece], source: tree.Node) -> None:
        self.pieces += pieces
        if len(self.pieces) > limits.PIECES:
            message = f"With these the game has over {limits.PIECES:,} pieces."
            raise fault("too-many-pieces", message, source.span)
