"""Finding a script that agrees with the evidence, one step at a time.

Where a step shows the seat something else, an earlier choice is changed and replayed. Mostly that
is a swap: a piece that should have had another face changes parts with one that has it. A change
stands unless it makes things worse. When none helps, a worse one is followed up for a while, since
it may take two or three to get round a corner.
"""

import random
from functools import cache

from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.changes import Change, Remedies
from rulewright.interpreter.worlds.course import Course
from rulewright.interpreter.worlds.evidence import Evidence
from rulewright.interpreter.worlds.flaws import Flaw, tally

TRIES = 8_000  # the most that can be owed at once
_FORGIVEN = 4  # tries that each step takes off what is owed, so that time grows only with the game
_PATIENCE = 25  # tries with no gain before a detour is made
_DETOUR = 12  # tries for a detour, and one more for each ten that have been in vain


def catch_up(course: Course, evidence: Evidence) -> bool:
    """Lengthen a course to the whole of the evidence, if that can be done within `TRIES`.

    The result does not depend on how often this was called on the way.
    """
    while (first := len(course.steps)) < (end := len(evidence.told)):
        events, right, image = course.replay(first, [], end)
        is_whole = first + right == end
        course.tries_owed = max(course.tries_owed - _FORGIVEN * right, 0)
        course.adopt(first, script.split(events)[:right], image if is_whole else None)
        if not (is_whole or _Repair(course, evidence).succeeds()):
            return False
    return True


class _Repair:
    """Of the step after a course's last."""

    def __init__(self, course: Course, evidence: Evidence) -> None:
        self._goal, self._evidence = course, evidence
        self._end = len(course.steps) + 1
        self._random = random.Random(self._end)
        self._real_facts = cache(lambda step: tally(evidence.facts(step)))
        self._tries, self._furthest = 0, course.position

    def succeeds(self) -> bool:
        course = self._goal.copy()
        flaw = self._tried(course, Change(self._end - 1, []))
        self._furthest = flaw.image or self._furthest
        left = TRIES - self._goal.tries_owed
        flaw, course = self._improved(flaw, course, self._end, left, may_detour=True)
        if flaw.at == self._end:
            course.adopt(len(course.steps), flaw.steps[len(course.steps) :], flaw.image)
            course.tries_owed += self._tries
            self._goal.become(course)
        return flaw.at == self._end

    def _improved(
        self, flaw: Flaw, course: Course, goal: int, tries: int, *, may_detour: bool = False
    ) -> tuple[Flaw, Course]:
        """Until step number `goal` is reached. The course has the steps before the flaw."""
        last, failures, evidence = self._tries + tries, 0, self._evidence
        while flaw.at < goal and self._tries < last:
            before = course.before(flaw.at)
            remedies = Remedies(flaw, before, self._furthest, evidence, self._random)
            change = remedies.next(failures)
            trial, own = self._tried(course, change), course
            if trial.at >= flaw.at or (may_detour and failures > _PATIENCE):
                own = course.copy()
                own.adopt(change.first, trial.steps[change.first : trial.at])
            if trial.at < flaw.at and own is not course and self._random.random() < 0.3:
                trial, own = self._improved(trial, own, flaw.at, _DETOUR + failures // 10)
            gain = trial.at - flaw.at or _nearer(trial, flaw)
            failures = 0 if gain > 0 else failures + 1
            is_stuck = failures > 4 * _PATIENCE and trial.at == flaw.at and trial.image
            if gain >= 0 or (is_stuck and self._random.random() < 0.05):
                flaw, course = trial, own
                self._furthest = (may_detour and flaw.image) or self._furthest
        return flaw, course

    def _tried(self, course: Course, change: Change) -> Flaw:
        self._tries += 1
        events, right, image = course.replay(*change, self._end, self._random.getrandbits(31))
        played = script.split(events)
        if len(played) == right and change.first + right < self._end:
            played.append(script.joined([]))
        steps = [*course.steps[: change.first], *played, *change.steps[len(played) :]]
        return Flaw(self._evidence, self._real_facts, steps, change.first + right, image)


def _nearer(trial: Flaw, flaw: Flaw) -> int:
    return (trial.distance < flaw.distance) - (trial.distance > flaw.distance)
