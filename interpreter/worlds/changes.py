"""Changes to a script that may bring it nearer to what a seat saw."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rulewright.dsl.graph.model import FACE_UP
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.tabletop import read_list
from rulewright.interpreter.worlds import script, sight
from rulewright.interpreter.worlds.evidence import Evidence
from rulewright.interpreter.worlds.flaws import Flaw, Misfit
from rulewright.interpreter.worlds.retracing import Image
from rulewright.interpreter.worlds.script import OPTIONS, SHUFFLED, VALUE, Events


class Change(NamedTuple):
    """The script from step number `first` on."""

    first: int
    steps: list[Events]


def redrawn(
    steps: list[Events], end: int, rng: random.Random, is_unseen: Callable[[int], bool]
) -> Change:
    """Blank a few hidden choices of one step before `end`. A late one is likelier."""
    back = int((end + 1) ** rng.random() - 1) if rng.random() < 0.7 else rng.randrange(end)
    number = end - 1 - back
    while number and not script.hidden(steps[number]):
        number -= 1
    step = steps[number]
    places = script.hidden(step)
    if places and rng.random() < 0.9:
        at = rng.choice(places)
        if step[at] != SHUFFLED:
            others = [each for each in places if step[each] != SHUFFLED]
            places = rng.choice([[at], [at], [at, rng.choice(others)], others])
        else:
            unseen = [each for each in script.shuffle_at(step, at) if is_unseen(step[each + VALUE])]
            count = min(len(unseen), rng.choice([1, 1, 2, 4, len(unseen)]))
            places = [at, *rng.sample(unseen, count)]
    return Change(number, [script.blanked(step, places), *steps[number + 1 :]])


class Remedies:
    """For one flaw, and the position `before` its step.

    What is unseen at `furthest`, the latest position reached, is free to move.
    """

    def __init__(
        self, flaw: Flaw, before: Image, furthest: Image, evidence: Evidence, rng: random.Random
    ) -> None:
        self._flaw, self._before, self._furthest = flaw, before, furthest
        self._table, self._seat, self._random = evidence.table, evidence.seat, rng

    def next(self, failures: int) -> Change:
        """The more that have failed, the less the flaw's own hints are trusted."""
        flaw, rng = self._flaw, self._random
        change = self._all_faces() if failures == 0 else None
        if not change and rng.random() < max(0.5, 1 - failures / 4):
            change = self._hinted()
        blind = (self._late_choice, self._suspect, self._suspect, lambda: None)
        change = change or rng.choice(blind)()
        return change or redrawn(flaw.steps, flaw.at + 1, rng, self._is_free)

    def _is_free(self, piece: int) -> bool:
        return not self._furthest[self._table.seen + piece] >> self._seat & 1

    def _is_loose(self, piece: int) -> bool:
        """Whether it did not lie open before the step, so that it might have been another."""
        if piece == NOTHING or piece in self._shuffled:
            return True
        zone = self._table.zones[self._before[self._table.places + piece]]
        return zone.is_hand or not self._before[self._table.seen + piece] & FACE_UP

    @cached_property
    def _shuffled(self) -> set[int]:
        return set(script.values_of(self._flaw.steps[self._flaw.at], SHUFFLED))

    def _all_faces(self) -> Change | None:
        """Put right every place that this step's own shuffles filled, as with a deal."""
        step, parts = self._flaw.steps[self._flaw.at], dict[int, int]()
        faces = (
            m for m in self._flaw.misfits if m.topic == sight.FACE and m.piece in self._shuffled
        )
        wanted = {misfit.piece: misfit.wanted for misfit in faces}
        starts = (
            at for at in script.starts(step) if step[at] == SHUFFLED and step[at + OPTIONS] == 1
        )
        for start in reversed(list(starts)) if len(wanted) > 1 else ():
            pack = [step[at + VALUE] for at in script.shuffle_at(step, start)]
            spare = [piece for piece in pack if piece in wanted or self._is_free(piece)]
            self._random.shuffle(spare)
            waiting = list(spare)
            for piece in (piece for piece in pack if piece in wanted):
                if found := self._with_face(spare, wanted[piece]):
                    spare.remove(parts.setdefault(piece, found[0]))
                    waiting.remove(piece)
            if parts:
                parts |= dict(zip(waiting, spare, strict=True))
                return Change(self._flaw.at, script.recast([step], start, parts))
        return None

    def _hinted(self) -> Change | None:
        flaw, rng = self._flaw, self._random
        strangers = [misfit for misfit in flaw.strangers if self._is_loose(misfit.piece)]
        misfits = [m for m in flaw.misfits if self._is_loose(m.piece)]
        pool = strangers if strangers and rng.random() < 0.8 else misfits or flaw.strangers
        if not pool:
            return None
        misfit = rng.choice(pool)
        if misfit.topic == sight.VALUE:
            return self._other_value(misfit)
        if misfit.topic == sight.CLUES:
            return self._swap_for(misfit.piece)
        if not misfit.wanted >> sight.ROW_SHIFT or not misfit.value >> sight.ROW_SHIFT:
            return None
        # Now and then any other face will do: this one may be what keeps the right one out.
        return self._swap_for(misfit.piece, misfit.wanted if rng.random() < 0.75 else None)

    def _suspect(self) -> Change | None:
        """Change a piece that the rules may have looked at in this step, or that it showed."""
        flaw, table, before, rng = self._flaw, self._table, self._before, self._random
        step, after = flaw.steps[flaw.at], flaw.image or before
        unseen = [
            p for p in range(len(table.kinds)) if not before[table.seen + p] >> self._seat & 1
        ]
        shown = [p for p in unseen if after[table.seen + p] >> self._seat & 1]
        moved = [p for p in unseen if after[table.places + p] != before[table.places + p]]
        seats = set(map(script.answerer, step[:: script.SIZE]))
        zones = [table.zones[at] for at in sorted({before[table.places + p] for p in unseen})]
        zones = [z for z in zones if z.seat in seats] * 3 + zones
        held = read_list(before.tolist(), rng.choice(zones).address) if zones else []
        late = (
            flaw.steps[n][at : at + 2]
            for n, at in script.late_choices(flaw.steps[: flaw.at + 1], 4)
        )
        picked = [value for sort, value in late if script.is_piece(sort) and value != NOTHING]
        groups = (script.values_of(step, script.OFFERED), shown, moved, picked, held, held[-1:])
        pieces = rng.choice([group for group in groups if group] or [[]])
        if pieces is shown and len(shown) > 1 and rng.random() < 0.5:
            piece, other = rng.sample(shown, 2)
            return self._swap(piece, [other])
        return self._swap_for(rng.choice(pieces)) if pieces else None

    def _with_face(self, pieces: Iterable[int], face: int) -> list[int]:
        """An owner may have come later, so it counts only if some have it."""
        table, m = self._table, self._furthest
        row, owner = divmod(face >> 1, 1 << sight.ROW_SHIFT - 1)
        alike = [piece for piece in pieces if m[table.rows + piece] == row - 1]
        return [piece for piece in alike if max(m[table.owners + piece], 0) == owner] or alike

    def _swap_for(self, piece: int, face: int | None = None) -> Change | None:
        """Swap with a piece that has that face: if possible, one on which nothing yet rests."""
        table, m, rng = self._table, self._furthest, self._random
        others, astray = [other for other in table.kinds[piece].pieces if other != piece], set()
        if face is not None:
            others = self._with_face(others, face)
            astray = {misfit.piece for misfit in self._flaw.misfits if self._is_loose(misfit.piece)}
        free = [p for p in others if p in astray or self._is_free(p)]
        down = [p for p in others if not m[table.seen + p] & FACE_UP]
        pool = next((each for each in (free, down) if each and rng.random() < 0.95), others)
        if face is not None and pool and rng.random() < 0.15:
            return self._swap_for(rng.choice(pool))  # it may first have to get out of where it is
        return self._swap(piece, rng.sample(pool, len(pool)))

    def _swap(self, piece: int, others: Sequence[int]) -> Change | None:
        """From a choice of the piece that could have fallen to another: mostly, a late shuffle."""
        flaw, found = self._flaw, None
        for number, at in script.choices_of(piece, flaw.steps[: flaw.at + 1]):
            step, partners = flaw.steps[number], others
            if is_shuffle := step[at] == SHUFFLED:
                shuffle = script.shuffle_at(step, at)
                together = set(step[shuffle.start + VALUE : shuffle.stop : shuffle.step])
                at, partners = shuffle.start, self._partners(piece, others, together, number)
            if partners:
                found = number, at, partners[0]
                if self._random.random() < (0.9 if is_shuffle else 0.25):
                    break
        if not found:
            return None
        number, at, other = found
        return Change(number, script.recast(flaw.steps[number:], at, {piece: other, other: piece}))

    def _partners(
        self, piece: int, others: Sequence[int], pack: set[int], number: int
    ) -> list[int]:
        """Of that step's shuffle, and mostly of no later one.

        If none is, to take any that is may open a way: it can be what the seat saw played since.
        """
        later = (
            step for step in self._flaw.steps[number + 1 : self._flaw.at + 1] if SHUFFLED in step
        )
        still = pack.difference([piece], *(script.values_of(step, SHUFFLED) for step in later))
        chance = self._random.random()
        partners = [other for other in others if other in still and chance < 0.7]
        if not partners and chance < 0.5:
            free = sorted(filter(self._is_free, still))
            partners = self._random.sample(free, min(len(free), 1))
        return partners or [other for other in others if other in pack]

    def _other_value(self, misfit: Misfit) -> Change | None:
        """A hidden roll or answer may have gone straight into the state that is wrong."""
        steps = self._flaw.steps
        for number, at in script.late_choices(steps[: self._flaw.at + 1], 200):
            step = steps[number]
            is_source = not script.is_piece(step[at]) and step[at + VALUE] == misfit.value
            if is_source and self._random.random() < 0.4:
                step = step[:]
                step[at + VALUE] = misfit.wanted
                return Change(number, [step, *steps[number + 1 :]])
        return None

    def _late_choice(self) -> Change | None:
        """Blank one of the last few hidden answers or rolls."""
        steps, rng = self._flaw.steps, self._random
        most = rng.choice([2, 3, 8])
        if late := list(script.late_choices(steps[: self._flaw.at + 1], most)):
            number, at = rng.choice(late)
            return Change(number, [script.blanked(steps[number], [at]), *steps[number + 1 :]])
        return None
