"""A position with the history that led to it. `Game` is the public face of this."""

import random
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock

from rulewright.dsl.graph.model import POSITION
from rulewright.interpreter.chance import ChanceSource, seed_generator
from rulewright.interpreter.history import HistoryEntry, Replayer, Trail, since
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import LogEntry, Narration, Narrator
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tracing import Secrets, Tracer, Tracing
from rulewright.interpreter.words import prompts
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

    def tracing(self) -> Trail[Tracing]:
        return Trail(Tracing(Tracer(self.executable, self.words, self.secrets())))

    def secrets_at(self, entry: HistoryEntry) -> Secrets:
        return self.tracing().at(entry).machine.secrets


class GameState:
    """`machine` stands where `latest` left it, and waits for an answer to any of `offers`.

    `notes` are what playtesters said, each after so many lines of the whole log. Undo keeps them.
    """

    def __init__(
        self,
        start: Start,
        machine: Machine,
        latest: HistoryEntry,
        tracing: Trail[Tracing] | None = None,
        notes: tuple[tuple[int, str], ...] = (),
    ) -> None:
        self.start = start
        self.notes = notes
        self.machine = machine
        self.latest = latest
        self.offers = machine.offers()
        self._tracing = tracing
        self._narrations: dict[int | None, Trail[Narration[Narrator]]] = {}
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
        with _TRACING:
            entry, traced, blocked = self.latest, self._traced(self.latest).last, False
            while entry.previous and traced:
                blocked |= traced.told
                if seat in (None, entry.seat) and not traced.forced:
                    break
                entry, traced = entry.previous, traced.before
            if entry.previous is None:
                raise CannotUndo("There is no answer to take back.")
            if blocked:
                message = "That cannot be taken back: something was revealed or rolled since."
                raise CannotUndo(message)
            words = self._traced(entry.previous).machine.words()
        self._stand_at(entry.previous, Machine(self.start.executable, words))

    def return_to(self, entry: HistoryEntry) -> None:
        self._stand_at(entry, self._replayed(entry))

    def tracer(self) -> Tracer:
        """One of the caller's own, at the present. To ask after each answer keeps `undo` quick."""
        with _TRACING:
            return self._traced(self.latest).machine.bookmark()()

    def log(self, seat: int | None) -> list[LogEntry]:
        start = self.start
        if seat not in self._narrations:
            narrator = Narrator(seat, start.names)
            self._narrations[seat] = Trail(Narration(start.executable, start.words, narrator))
        told = self._narrations[seat].at(self.latest).narrator.entries
        return [*start.logs.get(seat, start.logs.get(0, ())), *told]

    def copy(self) -> "GameState":
        machine = Machine(self.start.executable, self.machine.words(), self.machine.source)
        return GameState(self.start, machine, self.latest, self._tracing, self.notes)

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
            return prompts.is_forced(self._traced(entry).machine, offer)

    def _traced(self, entry: HistoryEntry) -> Tracing:
        self._tracing = self._tracing or self.start.tracing()
        return self._tracing.at(entry)

    def _stand_at(self, entry: HistoryEntry, machine: Machine) -> None:
        machine.source = self.machine.source
        self.machine, self.latest, self.offers = machine, entry, machine.offers()

    def _replayed(self, entry: HistoryEntry) -> Machine:
        replayer = Replayer(self.start.executable, self.start.words)
        replayer.catch_up(entry)
        return replayer.machine
