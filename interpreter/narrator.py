"""The log: each event as a sentence, holding only what one seat may know."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, Self, TypeVar

from rulewright.dsl import verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import FACE_UP, Variable
from rulewright.dsl.graph.types import NOTHING, NUMBER, YES_NO
from rulewright.dsl.source import Span
from rulewright.interpreter.history import HistoryEntry, Replayer
from rulewright.interpreter.listener import Before, Listener
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tabletop import Zone, read_list
from rulewright.interpreter.words.naming import UNSEEN
from rulewright.interpreter.words.prompts import (
    option_label,
    role_of,
    shown_text,
    topic,
    wording_for,
)
from rulewright.interpreter.words.wording import Wording, capitalised

Event = Literal["phase", "choice", "move", "change", "reveal", "order", "roll", "say"]


@dataclass(frozen=True)
class LogEntry:
    """`rule` is the step, trigger or rule that caused it, and `variant` whose line that was.

    `player` made a choice. A `minor` entry is one that the next entries make plain anyway.
    """

    text: str
    event: Event
    rule: str
    file: str
    line: int
    variant: str | None = None
    player: int | None = None
    minor: bool = field(default=False, repr=False)

    def __str__(self) -> str:
        return self.text


class Narrator(Listener[Machine]):
    """`seat` is `None` for the host, who sees everything, and 0 for what all seats know."""

    def __init__(self, seat: int | None, names: tuple[str, ...]) -> None:
        self.seat = seat
        self.names = names
        self.entries: list[LogEntry] = []
        self._secret_rolls: tuple[tuple[Span, int, int], ...] = ()

    def bookmark(self) -> Callable[[], Self]:
        """Between answers: what makes a narrator that has told what this one has by now."""
        return partial(copy(self)._resumed, len(self.entries))  # noqa: SLF001

    def _resumed(self, length: int) -> Self:
        narrator = copy(self)
        narrator.entries = self.entries[:length]
        return narrator

    def paused(self, machine: Machine) -> None:
        """A `Narration` has brought the machine to a decision, or to the end."""

    def entered(self, machine: Machine, node: nodes.Mark) -> None:
        if node.role == "phase":
            self._add(machine, "phase", f"The {node.label} phase begins.")

    def answering(self, machine: Machine, offer: Offer, index: int) -> None:
        compiled, question, value = offer.compiled, offer.compiled.question, offer.groups[index][0]
        own = self.seat in (None, offer.seat)
        if (compiled.sealed and not own) or not question.announced:
            return
        wording = self._wording(machine)
        who, minor = wording.player(offer.seat), False
        wording.pointing = not own
        if question.secret and not own:
            if compiled.most and compiled.picks(machine.memory):
                return
            text = f"{who} chooses {topic(machine, offer)} in secret."
        elif value == NOTHING:
            minor = bool(compiled.most) or question.declining != "always"
            none = topic(machine, offer, denied=True)
            text = f"{who} is done choosing." if compiled.most else f"{who} chooses {none}."
        elif question.label and (
            label := option_label(machine, offer, index, wording, shared=not own)
        ):
            text = f"{who} chooses: {label}"
        else:
            table, chosen = machine.table, wording.words(compiled.element, value)
            if compiled.of_pieces and not own and table.is_secret_pick(machine.memory, value):
                chosen = f"one {table.kinds[value].label}"
            role = role_of(offer)
            text = f"{who} chooses {chosen}" + f" as the {role}" * bool(role)
            minor = compiled.of_pieces and not compiled.sealed
        self._add(machine, "choice", text, question.span, player=offer.seat, minor=minor)

    def assigned(self, machine: Machine, node: nodes.Assign, holder: int, old: Any) -> None:
        table, m = machine.table, machine.memory
        variable = table.graph.variables[node.target.name]
        new = table.read(m, variable, holder)
        is_seen = table.sees_state(m, variable, holder, self.seat)
        rolls, self._secret_rolls = self._secret_rolls, ()
        for span, sides, result in rolls:
            self._tell_roll(machine, span, sides, result if is_seen else None)
        if not is_seen:
            return
        if not self._worded(machine, node, "change") and new != old and not variable.quiet:
            self._add(
                machine, "change", _change(self._wording(machine), variable, holder, old, new)
            )

    def moved(self, machine: Machine, node: nodes.Move, pieces: list[Before], zone: int) -> None:
        wording, zones = self._wording(machine), machine.table.zones
        wording.also_known = frozenset(was.piece for was in pieces if was.seen & FACE_UP)
        if self._worded(machine, node, "move", wording):
            return
        for source in sorted({was.zone for was in pieces}):
            moved = [was.piece for was in pieces if was.zone == source]
            ends = (zones[source], zones[zone])
            if all(self._cannot_count(machine, end) for end in ends):
                moved = [piece for piece in moved if wording.face(piece) != UNSEEN]
            if moved and not all(end.variable.quiet for end in ends):
                text = _movement(wording, moved, zones[source], zones[zone])
                self._add(machine, "move", f"{text}, face down." if node.face_down else f"{text}.")

    def revealed(
        self, machine: Machine, node: nodes.Reveal, pieces: list[Before], audience: int
    ) -> None:
        if self._worded(machine, node, "reveal"):
            return
        wording = self._wording(machine)
        turned = [was for was in pieces if not was.seen & FACE_UP]
        seats = [
            wording.player(s) for s in range(1, wording.graph.players + 1) if audience >> s & 1
        ]
        for zone in sorted({was.zone for was in turned}) if seats else ():
            shown = [was.piece for was in turned if was.zone == zone]
            what = f"{wording.phrases(shown)} {_in(wording, machine.table.zones[zone])}"
            if audience & FACE_UP:
                text = f"{what} {'is' if len(shown) == 1 else 'are'} turned face up."
            else:
                text = f"{series(seats)} {'sees' if len(seats) == 1 else 'see'} {what}."
            self._add(machine, "reveal", text)

    def clued(
        self, machine: Machine, node: nodes.Clue, piece: int, rows: list[int], audience: int
    ) -> None:
        if self._worded(machine, node, "reveal"):
            return
        wording, table = self._wording(machine), machine.table
        seats = [wording.player(s) for s in range(1, table.graph.players + 1) if audience >> s & 1]
        what = f"{wording.phrase(piece)} {_in(wording, table.zone_of(machine.memory, piece))}"
        who = f"{series(seats)} {'learns' if len(seats) == 1 else 'learn'}"
        text = f"{who} something about {what}"
        if table.includes(audience, self.seat) or wording.face(piece) != UNSEEN:
            clues = wording.clues(table.kinds[piece].name, rows)
            told = [f"the {attribute.label} is {words}" for attribute, _, words in clues]
            text += f": {series(told)}" if told else ""
        if seats:
            self._add(machine, "reveal", text)

    def reordered(
        self, machine: Machine, node: nodes.Shuffle | nodes.Reorder, zone: int, old: list[int]
    ) -> None:
        wording, place = self._wording(machine), machine.table.zones[zone]
        few = len(old) < 2 and not self._cannot_count(machine, place)
        if self._worded(machine, node, "order") or place.variable.quiet or few:
            return
        name, order = wording.zone(place), read_list(machine.memory, zone)
        verb = _agreeing(place.variable, "is", "are")
        if isinstance(node, nodes.Shuffle):
            self._add(machine, "order", f"{name} {verb} shuffled.")
        elif not all(machine.memory[machine.table.seen + piece] & FACE_UP for piece in order):
            self._add(machine, "order", f"{name} {verb} put in order.")
        elif order != old:
            listed = series([wording.phrase(piece) for piece in order])
            self._add(machine, "order", f"The order {_in(wording, place)} is now {listed}.")

    def said(self, machine: Machine, node: nodes.Say, audience: int) -> None:
        if machine.table.includes(audience, self.seat):
            self._worded(machine, node, "say")

    def rolled(self, machine: Machine, span: Span, sides: int, result: int) -> None:
        """A roll that goes straight into a state is as secret as that state."""
        node, variables = machine.node, machine.table.graph.variables
        if type(node) is nodes.Assign and variables[node.target.name].is_secret_state:
            self._secret_rolls += ((span, sides, result),)
        else:
            self._tell_roll(machine, span, sides, result)

    def _cannot_count(self, machine: Machine, zone: Zone) -> bool:
        audience = machine.table.audience(machine.memory, zone)
        return zone.variable.uncounted and not machine.table.includes(audience, self.seat)

    def _tell_roll(self, machine: Machine, span: Span, sides: int, result: int | None) -> None:
        outcome = "is rolled in secret" if result is None else f"shows {result}"
        die = "A die" if sides == 6 else f"A die with {sides} sides"
        self._add(machine, "roll", f"{die} {outcome}.", span, minor=bool(machine.node.saying))

    def _wording(self, machine: Machine) -> Wording:
        wording = wording_for(machine, self.seat, self.names).at_rest()
        wording.pointing = True
        return wording

    def _worded(
        self, machine: Machine, node: nodes.Node, event: Event, wording: Wording | None = None
    ) -> bool:
        """Use the author's own sentence for a node, if it has one."""
        saying: Expr | None = node.saying
        if saying and (text := shown_text(machine, saying, wording or self._wording(machine))):
            self._add(machine, event, text)
        return saying is not None

    def _add(
        self, machine: Machine, event: Event, text: str, span: Span | None = None, **more: Any
    ) -> None:
        node = machine.node
        span = span or node.span
        sentence = capitalised(text if text.rstrip('"').endswith((".", "!", "?")) else f"{text}.")
        place = (node.path, span.source.name, span.line, span.variant)
        self.entries.append(LogEntry(sentence, event, *place, **more))


_Narrator = TypeVar("_Narrator", bound=Narrator)


class Narration(Replayer, Generic[_Narrator]):
    """A narrator on its way through a history."""

    def __init__(self, executable: Executable, origin: list[int], narrator: _Narrator) -> None:
        super().__init__(executable, origin, narrator)
        self.narrator = narrator

    def catch_up(self, entry: HistoryEntry) -> bool:
        """`entry` must be the next one."""
        super().catch_up(entry)
        self.narrator.paused(self.machine)
        return True

    def bookmark(self) -> Callable[[], "Narration[_Narrator]"]:
        executable, image, latest = self.machine.executable, self.machine.image(), self.latest
        narrator = self.narrator.bookmark()

        def resumed() -> Narration[_Narrator]:
            narration = Narration(executable, image.tolist(), narrator())
            narration.latest = latest
            return narration

        return resumed


def _agreeing(variable: Variable, singular: str, plural: str) -> str:
    is_plural = variable.label.endswith(("s", "dice")) and not variable.label.endswith("ss")
    return plural if is_plural else singular


def _in(wording: Wording, zone: Zone) -> str:
    return f"{'in' if zone.piece in (NOTHING, *wording.table.teams) else 'at'} {wording.zone(zone)}"


def _movement(wording: Wording, pieces: list[int], source: Zone, target: Zone) -> str:
    actor = target.seat if target.seat != NOTHING else source.seat
    owners = {wording.m[wording.table.owners + piece] for piece in pieces}
    what = wording.phrases(pieces, owned=owners != {actor})
    start, end = (
        f"their {zone.variable.label}" if zone.seat == actor != NOTHING else wording.zone(zone)
        for zone in (source, target)
    )
    if source == target:
        verb = "moves" if len(pieces) == 1 else "move"
        return f"{wording.phrases(pieces)} {verb} within {wording.zone(target)}"
    if actor == NOTHING:
        return f"{what} {'goes' if len(pieces) == 1 else 'go'} from {start} to {end}"
    verb = "takes" if target.seat == actor != source.seat else "moves"
    return f"{wording.player(actor)} {verb} {what} from {start} to {end}"


def _flag(label: str, holds: bool) -> str:
    """`is now settled`, `has now used the spyglass`, `no longer has the crown`."""
    verb, rest = verbs.predicate(label)
    verb = verb if verb in verbs.MODALS else verbs.third_person(verb)
    is_deed = verb == "has" and verbs.is_participle(rest.partition(" ")[0])
    if is_deed and not holds:
        return f"no longer counts as having {rest}"
    since = "now" if holds else "no longer"
    is_helper = is_deed or verb == "is" or verb in verbs.MODALS
    return (f"{verb} {since} {rest}" if is_helper else f"{since} {verb} {rest}").strip()


def _change(wording: Wording, variable: Variable, holder: int, old: Any, new: Any) -> str:
    name, type_ = wording.variable(variable, holder), variable.type
    if variable.label == "owner" and variable.name.startswith("$"):
        return f"{wording.phrase(holder, owned=False)} now belongs to {wording.player(new)}."
    if type_ == NUMBER:
        verb = _agreeing(variable, *(("rises", "rise") if new > old else ("falls", "fall")))
        return f"{name} {verb} by {abs(new - old)}, to {new}."
    if type_ == YES_NO and variable.holder:
        return f"{wording.holder(variable, holder)} {_flag(variable.label, new)}."
    items = [wording.words(type_.element, item) for item in new] if type_.many else []
    shown = (series(items) or "none") if type_.many else wording.words(type_, new)
    return f"{name} {_agreeing(variable, 'is', 'are')} now {shown}."
