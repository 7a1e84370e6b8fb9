"""Replaying a script under one seat's eyes. `codegen/wasm/runtime/retracing.py` does the same."""

from array import array
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import CHANCES, POSITION, STATUS
from rulewright.dsl.graph.quiet_answers import is_witnessed
from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.source import Span
from rulewright.interpreter.chance import RandomStream
from rulewright.interpreter.listener import Before, Listener
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.words.naming import UNSEEN
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.script import END, SIZE, TOLD, VALUE, Events
from rulewright.interpreter.worlds.sight import Fact, Sight, named_piece, spoken_values

Image = Events


class Replay(NamedTuple):
    """From `image`, which is the position before step number `first`, as `seat` sees it.

    With `told`, the seat's evidence for each step to be played, it stops at the first step that
    shows the seat anything else. A choice that `events` lack is drawn afresh, by the `seed` and the
    step's number. So is one that is no longer possible, unless the replay is `strict`.

    Without `told`, `events` are the choices that were really made, and it stops when they run out.
    """

    image: Image
    seat: int
    first: int
    events: Events
    told: Events | None = None
    seed: int = 0
    strict: bool = False


class Replayed(NamedTuple):
    """So many `steps` were whole and right. `events` go on into the next, if there is one.

    `image` is where it stopped, or `None` if that was at a fault.
    """

    events: Events
    steps: int
    image: Image | None


class Retracer(Protocol):
    """All of them give the same events, but for digests: those are a retracer's own."""

    def retrace(self, replay: Replay) -> Replayed: ...

    def facts(self, image: Image, seat: int) -> list[Fact]:
        """What the seat sees of a position. Those that never change may be left out."""


class ReferenceRetracer:
    def __init__(self, executable: Executable) -> None:
        self._executable = executable

    def retrace(self, replay: Replay) -> Replayed:
        machine, steps = _Actor(self._executable, replay), 0
        try:
            while machine.has_more() and machine.step(replay.first + steps):
                steps += 1
            return Replayed(machine.events, steps, machine.image())
        except RulesError:
            return Replayed(machine.events, steps, None)

    def facts(self, image: Image, seat: int) -> list[Fact]:
        return list(Sight(self._executable.table, image.tolist(), seat).facts())


class _Reader:
    def __init__(self, events: Events) -> None:
        self._events, self._at = events, 0

    def __bool__(self) -> bool:
        return self._at < len(self._events)

    def next(self, least: int) -> Sequence[int]:
        """The next event of this step whose sort is at least that, or else a blank."""
        events = self._events
        while self and events[self._at] != END:
            self._at += SIZE
            if events[self._at - SIZE] >= least:
                return events[self._at - SIZE : self._at]
        return (script.BLANK, 0, 0, 0)

    def end_step(self) -> int:
        while self and self._events[self._at] != END:
            self._at += SIZE
        self._at += SIZE
        return self._events[self._at - SIZE + VALUE] if self._at <= len(self._events) else 0


class _Actor(Machine):
    """It takes its chance and its answers from a script, and writes down what it did."""

    def __init__(self, executable: Executable, replay: Replay) -> None:
        super().__init__(executable, replay.image.tolist(), listener=_Hearer(self))
        self.replay, self.sight = replay, Sight(self.table, self.memory, replay.seat)
        self.events: Events = array("i")
        self.heard: list[Hashable] = []
        self._script, self._told = _Reader(replay.events), _Reader(replay.told or array("i"))
        self._recording = replay.told is None
        self._failed = self._ran_on = False
        self._stream = RandomStream(0)

    def has_more(self) -> bool:
        """Even a history with no choices has its first step."""
        is_new = not (self.replay.first or self.events)
        return bool(self._script or is_new if self._recording else self._told)

    def step(self, number: int) -> bool:
        self._stream, self._ran_on = RandomStream(self.replay.seed + number), False
        self.heard.clear()
        if number == 0:
            self.run(self.memory[POSITION])
        while not (self._ran_on or self._answer_next()):
            continue
        digest = 0 if self._failed else self._digest()
        if not self._recording:
            self._failed |= self._told.next(TOLD)[0] == TOLD or self._told.end_step() != digest
            self._script.end_step()
        if self._failed:
            self._list_offered()
        else:
            self._write(END, digest, 1 + self._ran_on, 1 + self._ran_on)
        return not self._failed

    def run(self, position: int) -> None:
        self._ran_on = True
        super().run(position)

    def roll(self, sides: int, span: Span) -> int:
        self.memory[CHANCES] += 1
        sort, value, was, _ = self._script.next(script.BLANK)
        is_kept = sort == script.ROLLED and 1 <= value <= sides
        if self._sees_rolls():
            value = self._witnessed(value)
            self._failed |= not 1 <= value <= sides
            value = min(max(value, 1), sides)
            self._write(TOLD, value, sides, 1)
            self._write(script.ROLLED, value, 1, 1)
        else:
            value = value if is_kept else self._fresh(sort == script.ROLLED, sides) + 1
            self._write(script.ROLLED, value, sides, was if is_kept else sides)
        return value

    def glimpse(self, piece: int) -> None:
        if (face := self.sight.face(piece)) != UNSEEN:
            self._write(script.GLIMPSED, piece, 1, 1)
            self.heard.append(face)

    def _chance(self, action: Any, count: int, pieces: list[int]) -> list[int]:
        self.memory[CHANCES] += 1
        if action == "pick":
            return [self._choose(script.TAKEN, [[piece] for piece in pieces], None)]
        for piece in pieces:
            self.glimpse(piece)
        left, order = dict.fromkeys(pieces), list[int]()
        for _ in pieces:
            sort, piece, _, _ = self._script.next(script.BLANK)
            is_kept = sort == script.SHUFFLED and left.pop(piece, NOTHING) is None
            self._failed |= self.replay.strict and sort == script.SHUFFLED and not is_kept
            order.append(piece if is_kept else NOTHING)
        spare, places = list(left), {piece: at for at, piece in enumerate(pieces)}
        for place, piece in enumerate(order, 1):
            if piece == NOTHING:
                at = self._fresh(False, len(spare))
                order[place - 1], spare[at] = spare[at], spare[-1]
                spare.pop()
            self._write(script.SHUFFLED, order[place - 1], place, place)
        return [places[piece] for piece in order]

    def _answer_next(self) -> bool:
        """Gives whether the step ends here, even if the rules have not run on."""
        seat, offers = self.replay.seat, self.offers()
        if not offers:
            self._failed = True
            return True
        offer = min(offers, key=lambda offer: (offer.seat != seat, offer.seat))
        compiled, question = offer.compiled, offer.compiled.question
        tokens: list[int] | None = None
        if offer.seat == seat:
            tokens = list(range(len(offer.groups)))
        elif is_witnessed(self.table.graph, self.memory[POSITION]):
            tokens = [self._token(offer, group[0]) for group in offer.groups]
            self.heard.append(question.name * question.announced)
        option = self._choose(script.answered(offer.seat, compiled.of_pieces), offer.groups, tokens)
        if not self._failed:
            self.answer(offer, option)
        return self._failed or tokens is not None or bool(self.memory[STATUS])

    def _token(self, offer: Offer, value: int) -> int:
        if value == NOTHING or not offer.compiled.of_pieces:
            return value
        is_secret = self.table.is_secret_pick(self.memory, value)
        return 0 if is_secret else hash(repr(self.sight.pointed_at(value))) % 2**30 + 1

    def _choose(self, sort: int, groups: Sequence[Sequence[int]], tokens: list[int] | None) -> int:
        """`tokens` are what the seat witnesses of each option, if anything."""
        found, value, was, _ = self._script.next(script.BLANK)
        fitting = list(range(len(groups)))
        kept = next((n for n in fitting if found == sort and value in groups[n]), None)
        if tokens is not None:
            token = self._witnessed(tokens[kept or 0])
            fitting = [n for n in fitting if tokens[n] == token]
            self._failed |= not fitting
            self._write(TOLD, token, len(groups), max(len(fitting), 1))
        if not fitting:
            return 0
        if kept is None or kept not in fitting:
            kept, was = fitting[self._fresh(found == sort, len(fitting))], len(fitting)
        self._write(sort, groups[kept][0], len(fitting), was)
        return kept

    def _witnessed(self, real: int) -> int:
        if self._recording:
            return real
        sort, value, _, _ = self._told.next(TOLD)
        self._failed |= sort != TOLD
        return value

    def _fresh(self, is_lost: bool, count: int) -> int:
        self._failed |= self._recording or (is_lost and self.replay.strict and count > 1)
        return self._stream.pick(count)

    def _sees_rolls(self) -> bool:
        """A roll that goes straight into a state is as secret as that state."""
        node, table = self.node, self.table
        if type(node) is not nodes.Assign:
            return True
        state, holders = table.graph.variables[node.target.name], node.target.args
        if not state.is_secret_state or node.target.rolls:
            return not state.is_secret_state
        holder = self.executable.closure(holders[0])(self.memory) if holders else 0
        seats = 0 if holder == NOTHING else table.state_audience(self.memory, state, holder)
        return bool(seats >> self.replay.seat & 1)

    def _digest(self) -> int:
        seen: list[Hashable] = [*self.heard, *(fact[:3] for fact in self.sight.facts())]
        for offer in self.offers():
            if offer.seat == self.replay.seat:
                options = (self._option(offer, group[0]) for group in offer.groups)
                seen.append((offer.compiled.question.path, *options))
            elif not offer.compiled.sealed:
                seen.append(("asked", offer.seat))
        if isinstance(node := self.node, nodes.AskAll):
            seen += [("asked", seat) for seat in self.value(node.players)]
        # Python gives -1 and -2 one hash, which their texts do not share.
        return sum(hash(repr(each)) for each in seen) % 2**31

    def _option(self, offer: Offer, value: int) -> Hashable:
        if value == NOTHING or not offer.compiled.of_pieces:
            return int(value)
        return self.sight.pointed_at(value)

    def _list_offered(self) -> None:
        for offer in self.offers():
            if offer.compiled.of_pieces and not offer.compiled.sealed:
                for group in offer.groups:
                    if group[0] != NOTHING:
                        self._write(script.OFFERED, group[0], 1, 1)

    def _write(self, *event: int) -> None:
        self.events.extend(event)


class _Hearer(Listener[Machine]):
    def __init__(self, actor: _Actor) -> None:
        self._actor = actor

    def moved(self, machine: Machine, node: nodes.Move, pieces: list[Before], zone: int) -> None:
        if named_piece(node, machine.table.graph):
            self._actor.glimpse(pieces[0].piece)

    def said(self, machine: Machine, node: nodes.Say, audience: int) -> None:
        if node.saying and audience >> self._actor.replay.seat & 1:
            with suppress(RulesError):
                values = map(machine.value, spoken_values(node.saying, machine.table.graph))
                plain = [list(map(int, v)) if isinstance(v, list) else int(v) for v in values]
                self._actor.heard.append((node.saying.span.text, repr(plain)))
