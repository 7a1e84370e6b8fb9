"""Following secrets through the rules, to know what undo and `forced` may rely on.

This is a slow way to run, so it is only ever used to replay a history.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import CHANCES, POSITION, SHOWN, STATUS
from rulewright.dsl.graph.types import NOTHING, TEXT
from rulewright.dsl.source import Span
from rulewright.interpreter.dice import Purpose, purpose_of
from rulewright.interpreter.history import HistoryEntry, Replayer
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tabletop import WORK
from rulewright.interpreter.words import prompts

Secrets = dict[int, int]
"""By its address, the seats that could work out each local. All can, if it is left out."""


class Tracer(Machine):
    """`told` is set whenever a seat learns something that an undo could not make it forget.

    `rolls` has the purpose of each die, by the number of requests to chance once it was rolled.
    """

    def __init__(self, executable: Executable, words: list[int], secrets: Secrets) -> None:
        super().__init__(executable, words, listener=_Revelations(self))
        self.secrets = dict(secrets)
        self.told = False
        self.readers = 0  # the seats that are shown what the running node does
        self._forks: defaultdict[int, list[tuple[frozenset[str], int]]] = defaultdict(list)
        self._pushed: list[Secrets] = []
        self.rolls: dict[int, Purpose] = {}

    def bookmark(self) -> Callable[[], "Tracer"]:
        """At a pause: what makes a tracer that stands there."""
        image, secrets, pushed = self.image(), dict(self.secrets), list(self._pushed)
        forks = {at: tuple(each) for at, each in self._forks.items()}
        executable, rolls = self.executable, self.rolls

        def resumed() -> Tracer:
            tracer = Tracer(executable, image.tolist(), secrets)
            tracer._forks.update({at: list(each) for at, each in forks.items()})
            tracer._pushed, tracer.rolls = list(pushed), rolls
            return tracer

        return resumed

    def run(self, position: int) -> None:
        m, graph, steps = self.memory, self.executable.graph, self.executable.watched_steps
        footprints = self.executable.control.footprints
        seen = self.table.all_seen
        while position >= 0:
            m[POSITION], node = position, graph.nodes[position]
            for names, audience in self._forks.pop(position, ()):
                for at in (self._address(n) for n in names if graph.variables[n].role == "local"):
                    self.secrets[at] = self.secrets.get(at, audience) & audience
            passed = self._passed(node)
            self.audience, self.readers, m[WORK] = self.table.everyone, self.table.seats, 0
            marks = m[seen] if footprints[position].marks else []
            following = steps[position](self, m)
            read = self.audience
            if marks:
                gained = (new & ~old for old, new in zip(marks, m[seen], strict=True))
                self.told |= any(seats & self.table.seats for seats in gained)
            self._note(position, node, read)
            self.secrets.update({at: read if own is None else own for at, own in passed.items()})
            position = following

    def note_pause(self, offers: list[Offer]) -> None:
        """An open decision tells its chooser its options and labels, and the end tells who won."""
        if self.memory[STATUS]:
            self._tell(self._audience(self.executable.graph.functions["$winners"].body))
        for offer in offers:
            self.face(offer)
            question = offer.compiled.question
            self._tell(self._audience(question.chooser))
            for shown in filter(None, (question.options, question.prompt, question.most)):
                self._tell(self._audience(shown), 1 << offer.seat)
            for group in offer.groups:
                if label := question.declined_label if group[0] == NOTHING else question.label:
                    if question.label:
                        item = self.executable.evaluator.temporary(question.label_item)
                        self.memory[item] = group[0]
                    self._tell(self._audience(label), 1 << offer.seat)

    def _passed(self, node: nodes.Node) -> Mapping[int, int | None]:
        """What a call or a return is about to put in a frame.

        A die must not be rolled twice, so an argument with one gets `None`: as the whole call.
        """
        m, routines, everyone = self.memory, self.executable.graph.routines, self.table.everyone
        if type(node) is nodes.Return:
            was_pushed = m[routines[node.routine].frame + 1]
            return self._pushed.pop() if was_pushed and self._pushed else {}
        if type(node) is not nodes.Call:
            return {}
        callee = routines[node.callee]
        if m[callee.frame]:
            frame = range(callee.frame, callee.frame + callee.frame_size)
            self._pushed.append({at: self.secrets.get(at, everyone) for at in frame})
        return {
            self._address(write.name): None if write.value.rolls else self._audience(write.value)
            for write in node.footprint().writes
        }

    def _note(self, position: int, node: nodes.Node, audience: int) -> None:
        """`audience` has the seats that know all that the node has just read."""
        variables = self.executable.graph.variables
        footprint = self.executable.control.footprints[position]
        unseen = [write for write in footprint.writes if variables[write.name].role != "state"]
        shown = (write.value for write in footprint.writes if write.name.startswith(SHOWN))
        self.told |= any(audience.args for audience in shown)  # an empty list only hides it again
        if type(node) is nodes.AskAll:
            self._seal(node)
        elif unseen:
            self.secrets.update({self._address(w.name): audience for w in unseen if not w.holder})
        elif not footprint.silent:
            self._tell(audience, self.readers)
        if node.saying:
            self._tell(self._audience(node.saying), self.readers)
        forking = footprint.jumps and self.table.seats & ~audience
        if forking and (fork := self.executable.control.fork(position)):
            self._forks[fork.join].append((fork.decided, audience))

    def _seal(self, node: nodes.AskAll) -> None:
        """A sealed answer is its own seat's secret. The marks already guard a piece."""
        for question in node.questions:
            answer = self.executable.graph.variables[question.target.name]
            for seat in (
                self.table.slots[answer.name].holders if answer.type.base != "piece" else ()
            ):
                self.secrets[self.table.address(answer, seat)] = 1 << seat

    def _audience(self, expr: Expr) -> int:
        """Text past its limit is not worked out, and is taken to tell a secret."""
        is_text = expr.type == TEXT
        if is_text and self.text_written > limits.TEXT:
            return 0
        try:
            value, audience = self.watched_value(expr)
        except RulesError:
            value, audience = range(limits.TEXT_PARTS), self.audience
        if is_text:
            self.text_written += len(value) + self.memory[WORK]
        return audience

    def _tell(self, audience: int, readers: int | None = None) -> None:
        seats = self.table.seats
        self.told |= bool(seats & ~audience & (seats if readers is None else readers))

    def _address(self, name: str) -> int:
        return self.table.slots[name].origin


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Traced:
    """An entry of a history: whether public facts `forced` its answer, and whether it `told` a
    seat something, by chance or otherwise."""

    forced: bool
    told: bool
    before: "Traced | None"


class Tracing(Replayer):
    """A tracer on its way through a history. `last` is what it found of the latest entry."""

    machine: Tracer

    def __init__(
        self, tracer: Tracer, latest: HistoryEntry | None = None, last: Traced | None = None
    ) -> None:
        self.machine, self.latest, self.last = tracer, latest, last
        self._offers = tracer.offers() if latest else []

    def catch_up(self, entry: HistoryEntry) -> bool:
        """`entry` must be the next one."""
        tracer = self.machine
        forced = any(o.seat == entry.seat and prompts.is_forced(tracer, o) for o in self._offers)
        tracer.told = False
        super().catch_up(entry)
        self._offers = tracer.offers()
        tracer.note_pause(self._offers)
        self.last = Traced(forced, tracer.told or bool(entry.outcomes), self.last)
        return True

    def bookmark(self) -> Callable[[], "Tracing"]:
        tracer, latest, last = self.machine.bookmark(), self.latest, self.last
        return lambda: Tracing(tracer(), latest, last)


class _Revelations(Listener[Machine]):
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer

    def assigned(self, machine: Machine, node: nodes.Assign, holder: int, old: Any) -> None:
        variable = machine.table.graph.variables[node.target.name]
        self.tracer.readers = machine.table.state_audience(machine.memory, variable, holder)

    def said(self, machine: Machine, node: nodes.Say, audience: int) -> None:
        self.tracer.readers = audience

    def clued(
        self, machine: Machine, node: nodes.Clue, piece: int, rows: list[int], audience: int
    ) -> None:
        self.tracer.readers = audience

    def unsealed(self, machine: Machine, node: nodes.AskAll) -> None:
        self.tracer.told = True

    def rolled(self, machine: Machine, span: Span, sides: int, result: int) -> None:
        self.tracer.rolls[machine.memory[CHANCES]] = purpose_of(machine, span)
