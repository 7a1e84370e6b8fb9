"""A script that agrees with a seat's evidence, and the positions along it."""

from collections.abc import Sequence

from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.retracing import Image, Replay, Replayed, Retracer
from rulewright.interpreter.worlds.script import Events

_KEPT_POSITIONS = 48


class Course:
    """Each of `steps` agrees with its own of `told`, which is shared, and may be longer.

    `positions` has some that come before a step.
    """

    def __init__(self, retracer: Retracer, origin: Image, seat: int, told: list[Events]) -> None:
        self.retracer, self.seat, self.told = retracer, seat, told
        self.steps: list[Events] = []
        self.tries_owed = 0  # see `repair.py`
        self.positions = {0: origin}

    def copy(self) -> "Course":
        twin = Course(self.retracer, self.positions[0], self.seat, self.told)
        twin.become(self)
        return twin

    def become(self, other: "Course") -> None:
        self.steps, self.positions = list(other.steps), dict(other.positions)
        self.tries_owed = other.tries_owed

    @property
    def position(self) -> Image:
        return self.before(len(self.steps))

    def before(self, step: int) -> Image:
        if step not in self.positions:
            nearest = max(known for known in self.positions if known < step)
            image = self.replay(nearest, self.steps[nearest:step], step).image
            assert image
            self._keep(step, image)
        return self.positions[step]

    def replay(
        self, first: int, steps: Sequence[Events], end: int, seed: int = 0, strict: bool = False
    ) -> Replayed:
        """Try other steps from number `first` on, and stop before `end`."""
        events, told = script.joined(steps), script.joined(self.told[first:end])
        image = self.before(first)
        return self.retracer.retrace(Replay(image, self.seat, first, events, told, seed, strict))

    def adopt(self, first: int, steps: Sequence[Events], position: Image | None = None) -> None:
        self.steps[first:] = steps
        self.positions = {at: image for at, image in self.positions.items() if at <= first}
        if position:
            self._keep(len(self.steps), position)

    def _keep(self, step: int, image: Image) -> None:
        """When there are too many, the one goes that has another nearest before it."""
        if len(self.positions) >= _KEPT_POSITIONS:
            known = sorted(self.positions)
            del self.positions[
                min(zip(known[1:], known, strict=False), key=lambda p: p[0] - p[1])[0]
            ]
        self.positions[step] = image
