"""Wandering among the scripts that agree with the evidence, by Metropolis's rule.

In the long run each comes up as often as it would with other seats that play at random.
"""

import math
import random
from collections import defaultdict

from rulewright.interpreter.tabletop import Tabletop
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.changes import Change, redrawn
from rulewright.interpreter.worlds.course import Course
from rulewright.interpreter.worlds.script import OPTIONS, SHUFFLED, SIZE, TOLD, VALUE, WAS, Events


class Mixer:
    """For a whole course, until the evidence grows. `effort` counts the steps that it tries."""

    def __init__(self, course: Course, table: Tabletop, rng: random.Random) -> None:
        self._course, self._table, self._random = course, table, rng
        self._packs: list[tuple[int, int, list[int]]] | None = None
        self.effort = 0

    def doubts(self) -> int:
        """About how many hidden choices there are to get right."""
        choices = (step[at] for step in self._course.steps[-40:] for at in script.hidden(step))
        shuffled = sum(len(pieces) for *_, pieces in self._unseen_packs())
        return shuffled + sum(sort != SHUFFLED for sort in choices)

    def shake(self) -> None:
        """Try to deal each pack's unseen pieces wholly afresh."""
        for number in range(len(self._unseen_packs())):
            for pack in self._unseen_packs()[number : number + 1]:
                self._try(self._recast(*pack))

    def stir(self) -> bool:
        """Try one change. Gives whether it stands."""
        course, rng, packs = self._course, self._random, self._unseen_packs()
        if packs and rng.random() < 0.7:
            first, at, pieces = rng.choices(packs, [len(pack[2]) for pack in packs])[0]
            size = rng.choice([2, 3, 4, 6, 10, len(pieces)])
            return self._try(self._recast(first, at, rng.sample(pieces, min(size, len(pieces)))))
        changed = self._try(redrawn(course.steps, len(course.steps), rng, self._is_unseen))
        self._packs = None if changed else self._packs
        return changed

    def _is_unseen(self, piece: int) -> bool:
        return not self._course.position[self._table.seen + piece] >> self._course.seat & 1

    def _unseen_packs(self) -> list[tuple[int, int, list[int]]]:
        """Unseen pieces with one back and the same last shuffle, and the step and start of that."""
        if self._packs is None:
            table, m, packs = self._table, self._course.position, defaultdict(list)
            left = set(filter(self._is_unseen, range(len(table.kinds))))
            for number, step in reversed(list(enumerate(self._course.steps))):
                for at in reversed(script.starts(step)) if left and SHUFFLED in step else ():
                    if step[at] == SHUFFLED and (piece := step[at + VALUE]) in left:
                        left.remove(piece)
                        start = at - (step[at + OPTIONS] - 1) * SIZE
                        packs[number, start, m[table.owners + piece]].append(piece)
            self._packs = [(*key[:2], sorted(each)) for key, each in packs.items() if each[1:]]
        return self._packs

    def _recast(self, first: int, at: int, pieces: list[int]) -> Change:
        parts = dict(zip(pieces, self._random.sample(pieces, len(pieces)), strict=True))
        return Change(first, script.recast(self._course.steps[first:], at, parts))

    def _try(self, change: Change) -> bool:
        course, end = self._course, len(self._course.steps)
        old = script.joined(course.steps[change.first :])
        if script.joined(change.steps) == old:
            return False
        replayed = course.replay(*change, end, self._random.getrandbits(31), strict=True)
        self.effort += replayed.steps + 1
        if change.first + replayed.steps < end:
            return False
        if self._random.random() >= math.exp(min(_log_odds(replayed.events, old), 0)):
            return False
        course.adopt(change.first, script.split(replayed.events), replayed.image)
        return True


def _log_odds(new: Events, old: Events) -> float:
    """How much likelier the new script is. A choice that was drawn afresh has paid its way."""
    kept = zip(new[WAS::SIZE], new[OPTIONS::SIZE], strict=True)
    before = zip(old[::SIZE], old[WAS::SIZE], old[OPTIONS::SIZE], strict=True)
    gained = sum(math.log(was / options) for was, options in kept if was != options)
    return gained - sum(
        math.log(alike / options) for sort, alike, options in before if sort == TOLD
    )
