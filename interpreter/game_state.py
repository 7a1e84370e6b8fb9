"""A position with the history that led to it. `Game` is the public face of this."""

import random
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock

from rulewright.dsl.graph.model import POSITION
from rulewright.interpreter import prompts
from rulewright.interpreter.chance import ChanceSource, seed_generator
from rulewright.interpreter.history import HistoryEntry, Replayer, since
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import LogEntry, Narrator
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tracing import Secrets, Tracer
from rulewright.interpreter.worlds.chronicle import Chronicle
from rulewright.interpreter.worlds.retracing import Retracer
from rulewright.interpreter.worlds.sampling import NoOtherWorld, Sampler
from rulewright.interpreter.worlds.script import Events
from rulewright.interpreter.worlds.sight import has_secrets

_TRACING = Lock()  # copies of a game share a tracer, and may be used on different threads


class CannotUndo(ValueError):
    """There is nothing to take back, or something has been revealed or rolled since."""


@dataclass(frozen=True)
class Start:
    """Where a history begins. A sample has no `seed`, and brings what came before it."""

    executable: Executable
    words: list[int]
    names: tuple[str, ...]
    seed: int | None
    logs: Mapping[int | None, tuple[LogEntry, ...]] = field(default_factory=dict)
    secrets: Callable[[], Secrets] = dict
    past: Sequence[Events] | None = None

    def begin(self, chance: ChanceSource | None) -> "GameState":
        """Set up, and run to the first decision."""
        machine = Machine(self.executable, self.words, chance)
        machine.run(machine.memory[POSITION])
        return GameState(self, machine, HistoryEntry(None, 0, "", "", machine.collect_outcomes()))

    def tracing(self) -> tuple[Replayer, Tracer]:
        replayer = Replayer(self.executable, self.words)
        replayer.machine = tracer = Tracer(self.executable, self.words, self.secrets())
        return replayer, tracer

    def secrets_at(self, entry: HistoryEntry) -> Secrets:
        replayer, tracer = self.tracing()
        replayer.catch_up(entry)
        return tracer.secrets


class GameState:
    """`machine` stands where `latest` left it, and waits for an answer to any of `offers`."""

    def __init__(
        self,
        start: Start,
        machine: Machine,
        latest: HistoryEntry,
        tracing: tuple[Replayer, Tracer] | None = None,
    ) -> None:
        self.start = start
        self.machine = machine
        self.latest = latest
        self.offers = machine.offers()
        self._tracing = tracing
        self._narrations: dict[int | None, tuple[Replayer, Narrator]] = {}
        self._chronicle: Chronicle | None = None
        self._samplers: dict[tuple[int, type], Sampler] = {}

    @property
    def history(self) -> list[HistoryEntry]:
        return since(None, self.latest) or []

    def answer(self, offer: Offer, index: int) -> None:
        """On any error the state is unchanged."""
        machine, before = self.machine, self.latest
        try:
            machine.answer(offer, index)
            outcomes = machine.collect_outcomes() if machine.outcomes else ()
            self.offers = machine.offers()
            self.latest = HistoryEntry(
                before, offer.seat, offer.compiled.name, offer.names[index], outcomes
            )
        except BaseException:
            self.return_to(before)
            raise

    def undo(self, seat: int | None) -> None:
        (replayer, tracer), target, blocked = self.start.tracing(), None, False
        for entry in self.history:
            if entry.seat and seat in (None, entry.seat):
                offer = next(offer for offer in tracer.offers() if offer.seat == entry.seat)
                if not prompts.is_forced(tracer, offer):
                    target, blocked, tracer.told = entry.previous, False, False
            replayer.catch_up(entry)
            tracer.note_pause()
            blocked |= tracer.told or bool(entry.outcomes)
        if target is None:
            raise CannotUndo("There is no answer to take back.")
        if blocked:
            raise CannotUndo("That cannot be taken back: something was revealed or rolled since.")
        self.return_to(target)

    def return_to(self, entry: HistoryEntry) -> None:
        machine = self._replayed(entry)
        machine.source = self.machine.source
        self.machine, self.latest, self.offers = machine, entry, machine.offers()

    def log(self, seat: int | None) -> list[LogEntry]:
        start, narration = self.start, self._narrations.get(seat)
        if not (narration and narration[0].catch_up(self.latest)):
            narrator = Narrator(seat, start.names)
            narration = (Replayer(start.executable, start.words, narrator), narrator)
            narration[0].catch_up(self.latest)
            self._narrations[seat] = narration
        return [*start.logs.get(seat, start.logs.get(0, ())), *narration[1].entries]

    def copy(self) -> "GameState":
        machine = Machine(self.start.executable, self.machine.words(), self.machine.source)
        return GameState(self.start, machine, self.latest, self._tracing)

    def sampler(self, seat: int, retracer: Retracer) -> Sampler:
        """It is kept while play goes forward, so that it need only take in what is new."""
        start, key = self.start, (seat, type(retracer))
        if not (self._chronicle and self._chronicle.catch_up(self.latest)):
            self._chronicle, self._samplers = (
                Chronicle(start.executable, start.words, start.past),
                {},
            )
            self._chronicle.catch_up(self.latest)
        if key not in self._samplers:
            self._samplers[key] = Sampler(self._chronicle, seat, retracer)
        return self._samplers[key]

    def sample(self, seat: int, rng: random.Random, retracer: Retracer) -> "GameState":
        executable, words, past = self.start.executable, self.machine.words(), None
        if has_secrets(executable.graph):
            course, is_fair = self.sampler(seat, retracer).sample(rng)
            words, past = course.position.tolist(), course.steps
            if not is_fair:
                message = f"No other history was found that shows seat {seat} the same game."
                warnings.warn(f"{message} This sample starts from the real one.", NoOtherWorld, 3)
        seed_generator(words, rng.getrandbits(64))
        logs: dict[int | None, tuple[LogEntry, ...]] = {s: tuple(self.log(s)) for s in (0, seat)}
        secrets = cache(partial(self.start.secrets_at, self.latest))
        start = Start(executable, words, self.start.names, None, logs, secrets, past)
        return GameState(start, Machine(executable, words), HistoryEntry(None, 0, "", "", ()))

    def machine_at(self, entry: HistoryEntry) -> Machine:
        return self.machine if entry is self.latest else self._replayed(entry)

    def is_forced(self, entry: HistoryEntry, offer: Offer) -> bool:
        """Whether public facts left one option in an offer that was made after `entry`."""
        # Tracing is slow, and can only take away from what the position itself shows.
        if not prompts.is_forced(self.machine_at(entry), offer):
            return False
        with _TRACING:
            # The tracer starts again if it has gone past the entry, or another way.
            if not (self._tracing and self._tracing[0].catch_up(entry)):
                self._tracing = self.start.tracing()
                self._tracing[0].catch_up(entry)
            return prompts.is_forced(self._tracing[1], offer)

    def _replayed(self, entry: HistoryEntry) -> Machine:
        replayer = Replayer(self.start.executable, self.start.words)
        replayer.catch_up(entry)
        return replayer.machine
