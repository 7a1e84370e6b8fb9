"""What one seat has watched happen: its log, the position at each line, and what stays marked."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import CHANCES, FACE_UP, STATUS, Picture
from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.interpreter.listener import Before
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.narrator import Event, LogEntry, Narrator
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tabletop import Memory
from rulewright.interpreter.words.prompts import option_label, wording_for
from rulewright.interpreter.words.wording import capitalised
from rulewright.play.outcome import Scoreboard, scoreboard

_MOMENTS_KEPT = 80
_DICE_KEPT = 8
_ANSWERS_THAT_DICE_LIE = 3


class Die(NamedTuple):
    """`number` finds its purpose in `Tracer.rolls`."""

    sides: int
    result: int
    number: int


class Choice(NamedTuple):
    """An answer whose rule is still running. `node` asked it, and `piece` may be `NOTHING`."""

    seat: int
    node: nodes.Node
    piece: int
    words: str


class Trick(NamedTuple):
    """The rows that lay in a zone, each with who played it. `taker` may be `NOTHING`."""

    zone: int
    plays: tuple[tuple[int, int], ...]
    taker: int


@dataclass(frozen=True)
class Recent:
    """`touched` are the pieces of the last move, which was `mover`'s. `played` has who put each
    face-up piece where it lies. The `dice` were rolled `dice_age` answers ago."""

    touched: frozenset[int] = frozenset()
    mover: int = 0
    played: Mapping[int, int] = field(default_factory=dict)
    dice: tuple[Die, ...] = ()
    dice_age: int = 0
    choices: tuple[Choice, ...] = ()
    trick: Trick | None = None


class Moment(NamedTuple):
    """The position once a line was told. If it `lingers`, something is about to be swept away."""

    memory: Memory
    recent: Recent
    lingers: bool = False


class Commentator(Narrator):
    """Its `entries` leave out the minor ones. `moments` and `scoreboards` go by their numbers.

    `ends` has how many entries there were after each answer. The scores are told after each of the
    routines in `scored`, and before `between_rounds`.
    """

    def __init__(
        self, seat: int | None, names: tuple[str, ...], scored: Container[str], between_rounds: str
    ) -> None:
        super().__init__(seat, names)
        self.recent = Recent()
        self.moments: dict[int, Moment] = {}
        self.scoreboards: dict[int, Scoreboard] = {}
        self.ends: list[int] = []
        self._answers = self._answerer = 0
        self._is_sealing = False
        self._scored, self._between_rounds = scored, between_rounds
        self._scoring: tuple[nodes.Mark, ...] = ()
        self._rolls: tuple[Die, ...] = ()
        self._memory: Memory = []

    def _resumed(self, length: int) -> Self:
        resumed = super()._resumed(length)
        resumed.ends, resumed.moments = self.ends[: self._answers], {}
        return resumed

    # ---- What the machine does

    def paused(self, machine: Machine) -> None:
        self._close_rounds(machine)
        self._note(choices=() if machine.memory[STATUS] else self._still_open(machine))
        self._keep(machine)
        self._answers += 1
        self.ends.append(len(self.entries))

    def entered(self, machine: Machine, node: nodes.Mark) -> None:
        is_routine = node.role in ("phase", "rule", "event", "ability")
        self._close_rounds(machine, again=node.routine if is_routine else "")
        if node.role == "phase" or (is_routine and node.routine == "turn"):
            self._note(mover=0)
        if is_routine:
            self._note(
                choices=tuple(c for c in self.recent.choices if c.node.routine != node.routine)
            )
            self._scoring += (node,) * (node.routine in self._scored)
            if node.routine == self._between_rounds:
                self._tell_scores(machine, node, node.routine.removeprefix("next_"))
        super().entered(machine, node)

    def answering(self, machine: Machine, offer: Offer, index: int) -> None:
        super().answering(machine, offer, index)
        compiled, value, table = offer.compiled, offer.groups[index][0], machine.table
        piece = value if compiled.of_pieces else NOTHING
        is_public = piece != NOTHING and not (compiled.sealed or compiled.question.secret)
        is_public = is_public and bool(machine.memory[table.seen + piece] & FACE_UP)
        if self.seat == offer.seat or is_public:
            wording = wording_for(machine, self.seat, self.names)
            if value == NOTHING:
                words = "" if compiled.most else "nothing"
            elif compiled.question.label and not compiled.of_pieces:
                words = option_label(machine, offer, index, wording)
            else:
                words = wording.words(compiled.element, value, bare=True)
            choice = Choice(offer.seat, machine.node, piece, capitalised(words))
            self._note(choices=(*self.recent.choices, choice))
        self._is_sealing = compiled.sealed
        if not compiled.sealed:
            self._answered(offer.seat)

    def unsealed(self, machine: Machine, node: nodes.AskAll) -> None:
        self._is_sealing = False
        self._answered(-1 - self._answers)  # a move of its own, which is no one seat's

    def assigned(self, machine: Machine, node: nodes.Assign, holder: int, old: Any) -> None:
        self._close_rounds(machine)
        super().assigned(machine, node, holder, old)
        table, m = machine.table, machine.memory
        variable = table.graph.variables[node.target.name]
        is_seen = table.sees_state(m, variable, holder, self.seat)
        is_drawn = not variable.quiet or variable.name in _placing(table.graph.pictures)
        is_shown = variable.holder in table.graph.kinds and is_seen and is_drawn
        if is_shown and table.read(m, variable, holder) != old:
            self._touch(machine, [holder])
        self._keep(machine)

    def moved(self, machine: Machine, node: nodes.Move, pieces: list[Before], zone: int) -> None:
        self._close_rounds(machine)
        table, m, played = machine.table, machine.memory, dict(self.recent.played)
        self._notice_trick(machine, pieces, zone)
        for piece, source, _ in pieces:
            played.pop(piece, None)
            is_laid = table.zones[zone].seat == NOTHING != table.zones[source].seat
            if is_laid and m[table.seen + piece] & FACE_UP:
                played[piece] = table.zones[source].seat
        self._note(played=played)
        self._touch(machine, (was.piece for was in pieces))
        super().moved(machine, node, pieces, zone)
        self._keep(machine)

    def revealed(
        self, machine: Machine, node: nodes.Reveal, pieces: list[Before], audience: int
    ) -> None:
        self._close_rounds(machine)
        super().revealed(machine, node, pieces, audience)
        self._keep(machine)

    def rolled(self, machine: Machine, span: Span, sides: int, result: int) -> None:
        self._rolls += (Die(sides, result, machine.memory[CHANCES]),)
        super().rolled(machine, span, sides, result)

    def _tell_roll(self, machine: Machine, span: Span, sides: int, result: int | None) -> None:
        die, self._rolls = self._rolls[0], self._rolls[1:]
        if result is not None:
            earlier = () if self.recent.dice_age else self.recent.dice
            self._note(dice=(*earlier, die)[-_DICE_KEPT:], dice_age=0)
        super()._tell_roll(machine, span, sides, result)

    def _add(
        self, machine: Machine, event: Event, text: str, span: Span | None = None, **more: Any
    ) -> None:
        if not more.get("minor"):
            self._close_rounds(machine)
            super()._add(machine, event, text, span, **more)
            self._keep(machine, told=True)

    # ---- What stays marked

    def _note(self, **changes: Any) -> None:
        self.recent = replace(self.recent, **changes)

    def _keep(self, machine: Machine, *, told: bool = False) -> None:
        """What is done quietly belongs to the line before it."""
        self._memory, number = machine.memory[:-1], len(self.entries) - 1
        if told or (number in self.moments and not self.moments[number].lingers):
            self.moments[number] = Moment(self._memory, self.recent)
            self.moments.pop(number - _MOMENTS_KEPT, None)

    def _answered(self, seat: int) -> None:
        age = self.recent.dice_age + 1
        self._answerer = seat
        self._note(dice_age=age, dice=self.recent.dice * (age <= _ANSWERS_THAT_DICE_LIE))

    def _touch(self, machine: Machine, pieces: Iterable[int]) -> None:
        """Setting up is no move."""
        shown = {piece for piece in pieces if machine.memory[machine.table.seen + piece] & FACE_UP}
        if shown and self._answerer:
            earlier = self.recent.touched if self.recent.mover == self._answerer else ()
            self._note(touched=frozenset({*earlier, *shown}), mover=self._answerer)

    def _still_open(self, machine: Machine) -> tuple[Choice, ...]:
        """A question that comes round again starts afresh, unless it takes several picks."""
        node, kept = machine.node, list[Choice]()
        running = {node.routine, *(call.routine for call in machine.calls())}
        is_going_on = isinstance(node, nodes.AskAll) and self._is_sealing
        if isinstance(node, nodes.Ask) and node.question.most:
            is_going_on = bool(machine.value(node.question.target))
        for choice in self.recent.choices:
            if choice.node is node and not is_going_on:
                break
            if choice.node.routine in running:
                kept.append(choice)
        return tuple(kept)

    def _notice_trick(self, machine: Machine, pieces: list[Before], target: int) -> None:
        """A trick is a piece from each of several players, all swept off a shared zone at once."""
        table, m = machine.table, machine.memory
        seats = [self.recent.played.get(was.piece) for was in pieces]
        source = table.zones[pieces[0].zone]
        is_swept = all(was.zone == source.address for was in pieces) and not m[source.address]
        if is_swept and source.piece == NOTHING and is_trick(seats):
            rows = (m[table.rows + was.piece] for was in pieces)
            plays = tuple(zip(rows, filter(None, seats), strict=True))
            self._note(trick=Trick(source.address, plays, table.zones[target].seat))
            if moment := self.moments.get(len(self.entries) - 1):
                self.moments[len(self.entries) - 1] = moment._replace(lingers=True)

    # ---- Scores between rounds

    def _close_rounds(self, machine: Machine, again: str = "") -> None:
        """Nothing tells of a rule's end, so it is noticed at the next thing that happens."""
        routines, m = machine.table.graph.routines, machine.memory
        for mark in self._scoring[::-1]:
            if mark.routine == again or not m[routines[mark.routine].frame]:
                self._scoring = tuple(other for other in self._scoring if other is not mark)
                if not m[STATUS]:
                    ended = Machine(machine.executable, self._memory[: len(machine.words())])
                    self._tell_scores(ended if self._memory else machine, mark, mark.routine)

    def _tell_scores(self, machine: Machine, mark: nodes.Mark, name: str) -> None:
        earlier = [board for board in self.scoreboards.values() if board.routine == mark.routine]
        title = f"Scores after {spoken(name)} {len(earlier) + 1}"
        board = scoreboard(
            machine, self.seat, title, mark.routine, earlier[-1] if earlier else None
        )
        scores = ("?" if score is None else score for score in board.scores)
        text = ", ".join(f"{name} {score}" for name, score in zip(self.names, scores, strict=True))
        number, span = len(self.entries), mark.span
        self.scoreboards = {**self.scoreboards, number: board}
        self.entries.append(LogEntry(f"{title}: {text}.", "say", "", span.source.name, span.line))
        self._keep(machine, told=True)


def _placing(pictures: Iterable[Picture]) -> set[str]:
    """The states that say where a piece is drawn."""
    formulas = (part for picture in pictures for layer in picture.layers for part in layer.at)
    return {formula.name for formula in formulas}


def is_trick(seats: list[int | None]) -> bool:
    return len(seats) > 1 and all(seats) and len(set(seats)) == len(seats)
