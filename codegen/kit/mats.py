"""A mat for each player: a bay for each of their piles, and a track for each of their figures."""

from collections.abc import Iterator

from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.kit.pieces import seats_of
from rulewright.codegen.kit.specs import Spec, Specs
from rulewright.codegen.looks import colours
from rulewright.codegen.looks.model import Sign
from rulewright.codegen.printing.book import Book
from rulewright.dsl import typed
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.syntax import tree

_WIDTH, _HALF, _TALLEST = 266.0, 94.0, 188.0  # to fit either paper
_HEADING, _TRACK, _GAP, _COUNTERS = 14.0, 13.0, 3.0, 36.0
_BAYS_IN_A_ROW, _MOST_TRACKS, _MOST_CELLS = 5, 6, 12
_COUNTS = [*map(str, range(10)), *map(str, range(10, 101, 10))]


class Mats:
    """`tracks` has the cells of each state that is kept with markers. A hand has no bay."""

    def __init__(self, book: Book) -> None:
        self._book, self._looks, self._program = book, book.looks, book.writer.program
        self.bays: dict[Variable, float] = {}
        self.tracks: dict[Variable, list[str]] = {}
        members = (m for m in self._program.each(typed.Member) if m.variable.holder == "Player")
        for variable in (v for member in members for v in member.counters or [member.variable]):
            if variable.quiet or self._looks.trait(variable.name, "shape") == "none":
                continue
            if variable.role == "zone" and variable.short_name != "hand":
                rows = self._looks.kind(variable.type.of).rows
                heights = (self._looks.face(row).height + 8 for row in rows[:1])
                self.bays[variable] = max(_COUNTERS, *heights, 0)
            elif variable.role == "state" and self._looks.copies(variable.name):
                self.bays[variable] = _COUNTERS
            elif (cells := self._cells(variable)) and len(self.tracks) < _MOST_TRACKS:
                self.tracks[variable] = cells

    def _cells(self, state: Variable) -> list[str]:
        if state.role != "state" or state.is_secret or self._looks.trait(state.name, "bring"):
            return []
        if state.type.base == "choice" and not state.type.many:
            labels = [capitalised(choice.label) for choice in self._program.choices[state.type.of]]
            return labels if len(labels) <= _MOST_CELLS else []
        return {NUMBER: _COUNTS, YES_NO: ["No", "Yes"]}.get(state.type, [])

    def specs(self, specs: Specs, low_ink: bool) -> Iterator[Spec]:
        if not (self.bays or self.tracks) or self._looks.trait("Player", "shape") == "none":
            return
        rows = -(-len(self.bays) // _BAYS_IN_A_ROW)
        fixed = _HEADING + len(self.tracks) * (_TRACK + _GAP) + (rows + 1) * _GAP
        # Cards may hang over the lower edge, if that lets two mats share a page.
        height = _HALF if rows == 1 and _HALF - fixed >= _COUNTERS else _TALLEST
        bay = min(max(self.bays.values(), default=0), (height - fixed) / max(rows, 1))
        steps = " · ".join(f"{n}. {step}" for n, step in enumerate(self._steps_of_a_turn(), 1))
        shared = {
            "draw": "mat",
            "shape": "card",
            "w": _WIDTH,
            "h": round(fixed + rows * bay, 1),
            "steps": specs.runs([steps]),
            "columns": -(-len(self.bays) // max(rows, 1)),
            "bay": bay,
            "bays": [self._titled(specs, variable) for variable in self.bays],
            "tracks": [
                {"title": self._titled(specs, variable), "cells": [specs.runs([c]) for c in cells]}
                for variable, cells in self.tracks.items()
            ],
        }
        for seat in seats_of(self._book):
            ground = colours.LIGHT if low_ink else colours.tint_of(seat.colour, 0.92)
            own = {"owner": specs.chip(seat), "accent": colours.on_white(seat.colour)}
            yield shared | own | {"ground": ground, "label": [f"{seat.word}'s mat"]}

    def _titled(self, specs: Specs, variable: Variable) -> object:
        good = variable.name.partition("[")[2].removesuffix("]")
        sign = self._looks.sign(*filter(None, (good, variable.name)))
        icon: list[str | Sign] = [sign, " "] if sign.icon else []
        aside = ", face down" * (variable.role == "zone" and variable.is_secret)
        return specs.runs([*icon, capitalised(variable.label) + aside])

    def _steps_of_a_turn(self) -> list[str]:
        writer = self._book.writer
        turn = writer.flow.routines.get("turn")
        steps = writer.flow.inside(turn) if turn else []
        return [writer.title(step) for step in steps if isinstance(step, tree.Step)]
