"""Drawing the worlds of one seat, as a game goes on."""

import random
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from rulewright.interpreter.worlds import repair
from rulewright.interpreter.worlds.chronicle import Chronicle
from rulewright.interpreter.worlds.course import Course
from rulewright.interpreter.worlds.evidence import Evidence
from rulewright.interpreter.worlds.mixing import Mixer
from rulewright.interpreter.worlds.piles import loose_piles
from rulewright.interpreter.worlds.retracing import Image, ReferenceRetracer, Retracer

_STIRS_FOR_A_DOUBT, _LEAST_STIRS, _MOST_STIRS = 5, 20, 300
_EFFORT_FOR_A_SAMPLE = 12_000  # steps replayed
_STIRS_FOR_A_WORLD, _EFFORT_FOR_A_WORLD = 5, 200


class NoOtherWorld(UserWarning):
    """No history but the real one was found to agree with all that a seat has seen."""


class World(NamedTuple):
    """A position, and the `loose` piles that may be shuffled in it: see `loose_piles`."""

    image: Image
    loose: Sequence[tuple[int, int]] = ()


class Sampler:
    """What it gives depends only on the seat's evidence, and on what it is asked."""

    def __init__(self, chronicle: Chronicle, seat: int, retracer: Retracer) -> None:
        self.chronicle, self.seat = chronicle, seat
        self._evidence = Evidence(chronicle, seat, retracer)
        self._course, self._is_lost = self._evidence.new_course(), False

    def fork(self) -> "Sampler":
        """One that goes its own way from here."""
        self._catch_up()
        twin, self._course = copy(self), self._course.copy()
        return twin

    def follows(self, other: "Sampler") -> bool:
        """Whether the two have the same seat of the same game."""
        return self.chronicle is other.chronicle and self.seat == other.seat

    def sample(self, rng: random.Random) -> tuple[Course, bool]:
        """One world, and whether it owes nothing to the real one. The sampler does not move on."""
        is_fair = self._catch_up()
        course = self._course.copy() if is_fair else self._evidence.real_course()
        mixer = Mixer(course, self._evidence.table, rng)
        mixer.shake()
        for _ in range(min(_LEAST_STIRS + _STIRS_FOR_A_DOUBT * mixer.doubts(), _MOST_STIRS)):
            if mixer.effort < _EFFORT_FOR_A_SAMPLE:
                mixer.stir()
        return course, is_fair

    def worlds(self, count: int, rng: random.Random) -> list[World]:
        """Up to so many, each a short walk on from the last. There are none if none is found."""
        if not self._catch_up():
            return []
        course, worlds = self._course, list[World]()
        mixer, most = Mixer(course, self._evidence.table, rng), 0
        mixer.shake()
        for _ in range(count):
            most += _EFFORT_FOR_A_WORLD
            if mixer.effort < most or not worlds:
                for _ in range(_STIRS_FOR_A_WORLD):
                    mixer.stir()
                worlds.append(World(course.position, loose_piles(course, self._evidence.table)))
        return worlds

    def _catch_up(self) -> bool:
        if not self._evidence.catch_up():
            # The fast engine stops at a fault in a text, where the interpreter goes on.
            reference = ReferenceRetracer(self.chronicle.executable)
            self._evidence = Evidence(self.chronicle, self.seat, reference)
            self._course = self._evidence.new_course()
            self._evidence.catch_up()
        self._is_lost = self._is_lost or not repair.catch_up(self._course, self._evidence)
        return not self._is_lost
