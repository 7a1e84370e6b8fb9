"""All that one seat has witnessed. Nothing else of the real game reaches a sample."""

from array import array

from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.chronicle import Choice, Chronicle, in_order_for
from rulewright.interpreter.worlds.course import Course
from rulewright.interpreter.worlds.retracing import Image, Replay, Retracer
from rulewright.interpreter.worlds.script import END, TOLD, VALUE, Events
from rulewright.interpreter.worlds.sight import FACE, ROW_SHIFT, Fact


class Evidence:
    """`told` has for each step what the seat was told of its choices, and the digest at its end."""

    def __init__(self, chronicle: Chronicle, seat: int, retracer: Retracer) -> None:
        self.chronicle, self.seat, self.retracer = chronicle, seat, retracer
        self.table = chronicle.executable.table
        self.told: list[Events] = []
        self._truth = self.new_course()
        self._closed: list[Choice] = []
        self._rounds = self._used = 0

    def new_course(self) -> Course:
        return Course(self.retracer, self.chronicle.origin, self.seat, self.told)

    def catch_up(self) -> bool:
        """Take in what the chronicle has gained. It is false if the retracer met a fault there."""
        rounds, truth = self.chronicle.rounds, self._truth
        for closed in rounds[self._rounds : -1]:
            self._closed += in_order_for(self.seat, closed)
        self._rounds = len(rounds) - 1
        done = max(self._used - len(self._closed), 0)
        choices = self._closed[self._used :] + in_order_for(self.seat, rounds[-1])[done:]
        events = array("i", (word for choice in choices for word in (*choice, 1, 1)))
        replayed = self.retracer.retrace(Replay(truth.position, self.seat, len(self.told), events))
        steps = script.split(replayed.events)[: replayed.steps]
        truth.adopt(len(self.told), steps)
        for step in steps:
            self._used += len(script.choices(step))
            witnessed = (at for at in script.starts(step) if step[at] in (END, TOLD))
            self.told.append(
                array("i", (w for at in witnessed for w in (step[at], step[at + VALUE], 1, 1)))
            )
        return replayed.image is not None

    def facts(self, step: int) -> list[Fact]:
        """What the seat saw in a step, and at its end. They point at no piece."""
        facts = self.seen_in(self._truth.steps[step], self._truth.before(step + 1))
        return [(topic, place, value, NOTHING) for topic, place, value, _ in facts]

    def seen_in(self, step: Events, image: Image) -> list[Fact]:
        """The same for any world."""
        rows, owners = self.table.rows, self.table.owners
        glimpsed = [
            (FACE, 0, (image[rows + p] + 1 << ROW_SHIFT) + 2 * max(image[owners + p], 0), p)
            for p in script.values_of(step, script.GLIMPSED)
        ]
        return glimpsed + self.retracer.facts(image, self.seat)

    def real_course(self) -> Course:
        """For a last resort, which must be owned up to."""
        return self._truth.copy()
