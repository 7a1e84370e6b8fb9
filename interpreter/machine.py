"""Running a graph over one state image, from decision to decision."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulesError, fault, series
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.control import Control
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import CHANCES, DECISIONS, FACE_UP, POSITION, STATUS, Graph, Status
from rulewright.dsl.graph.types import NOTHING
from rulewright.dsl.source import Span
from rulewright.interpreter import chance
from rulewright.interpreter.chance import ChanceRequest, ChanceSource, Outcome
from rulewright.interpreter.evaluation import boards, lists, scalars
from rulewright.interpreter.evaluation.evaluator import Evaluator
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.options import CompiledQuestion, Offer
from rulewright.interpreter.steps import PAUSE, Step, Steps
from rulewright.interpreter.tabletop import WORK, Memory, Tabletop

BUILDERS = scalars.BUILDERS | lists.BUILDERS | boards.BUILDERS
_STEPS_TO_NAME_A_LOOP = 2_000
_FUEL = range(limits.STEPS_BETWEEN_DECISIONS)
# Narration takes steps of its own, and must get through whatever the game got through.
_NARRATED_FUEL = range(3 * limits.STEPS_BETWEEN_DECISIONS)


class Executable:
    """A graph with its closures. It holds no game, so any number of machines share one."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.decision_limit = graph.decision_limit
        self.table = Tabletop(graph)
        self.evaluator = evaluator = Evaluator(self.table, BUILDERS)
        self.closure = cache(evaluator.closure)
        self._builder = Steps(evaluator, narrated=False)
        self.store = cache(self._builder.store)
        self.open: dict[int, CompiledQuestion] = {}
        self.sealed: dict[int, list[CompiledQuestion]] = {}
        for index, node in enumerate(graph.nodes):
            if type(node) is nodes.Ask:
                self.open[index] = CompiledQuestion(evaluator, node.question, node)
            elif type(node) is nodes.AskAll:
                self.sealed[index] = [CompiledQuestion(evaluator, q, node) for q in node.questions]

    @cached_property
    def steps(self) -> list[Step]:
        return self._builder.all()

    @cached_property
    def narrated_steps(self) -> list[Step]:
        return Steps(self.evaluator, narrated=True).all()

    @cached_property
    def watched_steps(self) -> list[Step]:
        return Steps(self._watching, narrated=True).all()

    @cached_property
    def watched_closure(self) -> Any:
        return cache(self._watching.closure)

    @cached_property
    def control(self) -> Control:
        return Control(self.graph.nodes)

    @cached_property
    def _watching(self) -> Evaluator:
        return Evaluator(self.table, BUILDERS, watching=True)

    def opening(self, seed: int, entry: int | None = None) -> list[int]:
        """The state before anything has run."""
        layout = self.graph.layout
        words = [*layout.opening, *[0] * (layout.size - layout.stack)]
        words[POSITION] = self.graph.entry if entry is None else entry
        chance.seed_generator(words, seed)
        return words


class Machine:
    """After a `RulesError` its state is part-way through a step, and must be thrown away.

    `outcomes` gathers what chance has given, for whoever keeps the record to collect. `audience`,
    `pointing` and `secrets` serve `watched_value`, and only a `Tracer` has any `secrets`.
    """

    def __init__(
        self,
        executable: Executable,
        words: list[int],
        source: ChanceSource | None = None,
        listener: "Listener[Machine] | None" = None,
    ) -> None:
        self.executable = executable
        self.table = executable.table
        self.memory: Memory = [*words, *[0] * executable.graph.temporaries, 0, self]
        self.source = source
        self.listener = listener
        self.outcomes: list[Outcome] = []
        self.text_written = 0  # see `prompts.shown_text`
        self.audience = 0
        self.pointing = True
        self.secrets: dict[int, int] = {}

    @property
    def node(self) -> nodes.Node:
        """The node at which the machine is paused, or, for a listener, the one being run."""
        return self.executable.graph.nodes[self.memory[POSITION]]

    def words(self) -> list[int]:
        return self.memory[: self.executable.graph.layout.size]

    def collect_outcomes(self) -> tuple[Outcome, ...]:
        outcomes, self.outcomes = tuple(self.outcomes), []
        return outcomes

    def image(self) -> "array[int]":
        return array("i", self.words())

    def value(self, expr: Expr) -> Any:
        self.memory[WORK] = 0
        return self.executable.closure(expr)(self.memory)

    def by_seat(self, name: str) -> list[int]:
        """A function of a player, such as the score, for each seat."""
        graph, values = self.executable.graph, []
        function = graph.functions[name]
        parameter = self.executable.evaluator.temporary(function.parameters[0])
        for seat in range(1, graph.players + 1):
            self.memory[parameter] = seat
            values.append(self.value(function.body))
        return values

    def winners(self) -> list[int]:
        return sorted(set(self.value(self.executable.graph.functions["$winners"].body)))

    def watched_value(self, expr: Expr, *, pointing: bool = True) -> tuple[Any, int]:
        """A value, and the seats that have seen everything it was worked out from.

        A rule may be `pointing` at a secret pick. A score or a picture cannot be.
        """
        self.audience, self.pointing, self.memory[WORK] = self.table.everyone, pointing, 0
        return self.executable.watched_closure(expr)(self.memory), self.audience

    def run(self, position: int) -> None:
        """Go on from a node until something pauses the machine."""
        m, executable = self.memory, self.executable
        m[WORK] = 0
        steps = executable.narrated_steps if self.listener else executable.steps
        try:
            for _ in _NARRATED_FUEL if self.listener else _FUEL:
                m[POSITION] = position
                position = steps[position](self, m)
                if position < 0:
                    return
            raise self._endless(position)
        except RulesError as error:
            raise self.traced(error) from None

    def offers(self) -> list[Offer]:
        """The open decisions: one, or in an `at once`, one for each seat still to answer."""
        m = self.memory
        if m[STATUS]:
            return []
        m[WORK] = 0
        try:
            if compiled := self.executable.open.get(m[POSITION]):
                return [compiled.offer(m)]
            return list(self._sealed_offers())
        except RulesError as error:
            raise self.traced(error) from None

    def advised(self, offer: Offer, strategy: str) -> Offer:
        """What a strategy leaves of an open decision. An automa's is already narrowed."""
        if offer.seat in self.executable.graph.automas:
            return offer
        self.face(offer)
        self.memory[WORK] = 0
        try:
            return offer.compiled.advised(self.memory, offer, strategy)
        except RulesError as error:
            raise self.traced(error) from None

    def answer(self, offer: Offer, index: int) -> None:
        m, compiled, seat, group = self.memory, offer.compiled, offer.seat, offer.groups[index]
        if compiled.sealed:
            self._seat(seat)
        if self.listener:
            self.text_written = 0
            self.listener.answering(self, offer, index)
        m[DECISIONS] += 1
        if compiled.sealed:
            self._answer_sealed(offer, group[0])
        else:
            value = self._take(compiled, seat, group) if compiled.of_pieces else group[0]
            if compiled.answer_at:
                m[compiled.answer_at] = value
            if compiled.answer_at or self._record(compiled, value):
                self.run(compiled.next)
        if m[DECISIONS] >= self.executable.decision_limit and not m[STATUS]:
            m[STATUS] = int(Status.OUT_OF_DECISIONS)

    def face(self, offer: Offer) -> None:
        """Make the expressions of a sealed question speak of this offer's seat."""
        if offer.compiled.sealed:
            self._seat(offer.seat)

    def _seat(self, seat: int) -> None:
        self.memory[self.table.slots[self._progress()[0].player.name].origin] = seat

    def _progress(self) -> tuple[nodes.AskAll, int]:
        node = self.node
        assert isinstance(node, nodes.AskAll)
        return node, self.table.slots[node.progress].origin

    def _sealed_offers(self) -> Iterator[Offer]:
        m, (node, progress) = self.memory, self._progress()
        questions = self.executable.sealed[m[POSITION]]
        for seat in self.value(node.players):
            if left := m[progress + seat]:
                self._seat(seat)
                yield questions[-left].offer(m)

    def _record(self, compiled: CompiledQuestion, value: int) -> bool:
        """Store an answer, and say whether the question is now settled."""
        m, question = self.memory, compiled.question
        if compiled.most is None:
            m[compiled.address(m)] = value
            return True
        if value == NOTHING:
            return True
        picks = [*compiled.picks(m), value]
        self.executable.store(question.target.name, question.options)(m, compiled.address(m), picks)
        return bool(len(picks) >= compiled.most(m))

    def _take(self, compiled: CompiledQuestion, seat: int, group: list[int]) -> int:
        """The piece that a seat gets from a group: by chance, if they may differ unseen."""
        m, piece = self.memory, group[0]
        if piece == NOTHING:
            return piece
        marks = m[self.table.seen + piece]
        if marks & FACE_UP and not compiled.secret_states:
            return piece
        if len(group) > 1 and compiled.is_unsure(m, seat, piece):
            piece = group[self._chance("pick", len(group), group)[0]]
        self.table.note_pick(m, piece, seat)
        return piece

    def _answer_sealed(self, offer: Offer, value: int) -> None:
        m, (node, progress) = self.memory, self._progress()
        m[progress + offer.seat] -= self._record(offer.compiled, value)
        seats = self.value(node.players)
        if any(m[progress + seat] for seat in seats):
            return
        # Chance waits until now, so that the order of the answers cannot change the result.
        of_pieces = [each for each in self.executable.sealed[m[POSITION]] if each.of_pieces]
        taken: set[int] = set()
        for seat in seats:
            self._seat(seat)
            for at, compiled in enumerate(of_pieces):
                self._take_sealed(seat, compiled, of_pieces[at + 1 :], taken)
            taken.update(piece for compiled in of_pieces for piece in compiled.picks(m))
        if self.listener:
            self.listener.unsealed(self, node)
        self.run(node.next)

    def _take_sealed(
        self, seat: int, compiled: CompiledQuestion, later: list[CompiledQuestion], taken: set[int]
    ) -> None:
        """Settle which pieces an answer meant. Twins that no earlier seat has taken go first."""
        m, picks = self.memory, compiled.picks(self.memory)
        if not any(piece in taken or compiled.is_unsure(m, seat, piece) for piece in picks):
            for piece in picks:
                self.table.note_pick(m, piece, seat)
            return
        if compiled.most:
            m[compiled.address(m)] = 0
        for at, piece in enumerate(picks):
            group = next((g for g in compiled.offer(m).groups if piece in g), [piece])
            got = self._take(compiled, seat, [p for p in group if p not in taken] or group)
            picks[at + 1 :] = [piece if other == got else other for other in picks[at + 1 :]]
            for question in later:
                first = question.address(m) + bool(question.most)
                for place, other in enumerate(question.picks(m), first):
                    m[place] = piece if other == got else other
            self._record(compiled, got)

    def roll(self, sides: int, span: Span) -> int:
        result = self._chance("roll", sides, [])[0] + 1
        if self.listener:
            self.listener.rolled(self, span, sides, result)
        return result

    def shuffled(self, pieces: list[int]) -> list[int]:
        if len(pieces) < 2:
            return pieces
        return [pieces[at] for at in self._chance("shuffle", len(pieces), pieces)]

    def _chance(self, action: Any, count: int, pieces: list[int]) -> list[int]:
        """The generator draws even when a source decides, so a replay ends in the same state."""
        m, rows = self.memory, self.executable.graph.rows
        numbers = chance.drawn_order(m, count) if action == "shuffle" else chance.draw(m, [count])
        names = chance.told_apart(rows[m[self.table.rows + piece]].name for piece in pieces)
        if self.source:
            request = ChanceRequest(m[CHANCES], action, 0 if pieces else count, names)
            if (outcome := self.source.outcome(request)) is not None:
                numbers = chance.interpret(request, outcome)
        m[CHANCES] += 1
        if action == "shuffle":
            self.outcomes.append([names[at] for at in numbers])
        else:
            self.outcomes.append(names[numbers[0]] if pieces else numbers[0] + 1)
        return numbers

    def calls(self) -> list[nodes.Node]:
        """The calls that led to the current node, innermost first. A circle is shown once."""
        graph, node, chain = self.executable.graph, self.node, list[nodes.Node]()
        while (routine := graph.routines.get(node.routine)) and self.memory[routine.frame]:
            node = graph.nodes[self.memory[routine.frame] - 1]
            if any(node is earlier for earlier in chain):
                break
            chain.append(node)
        return [call for call in chain if not call.routine.startswith("$")]

    def traced(self, error: RulesError) -> RulesError:
        """The fault, with the chain of rules that were running."""
        chain = [(f"from {_named(call)}", call.span) for call in self.calls()]
        first, *others = error.diagnostics
        message = f"{first.message} This happened in {_named(self.node)}."
        message = first.message if self.node.path.startswith(("$", "example ")) else message
        return RulesError(
            [replace(first, message=message, related=(*first.related, *chain)), *others]
        )

    def _endless(self, position: int) -> RulesError:
        self.listener, self.memory[WORK] = None, 0
        graph, visits = self.executable.graph, Counter[int]()
        while position != PAUSE and visits.total() < _STEPS_TO_NAME_A_LOOP:
            visits[position] += 1
            position = self.executable.steps[position](self, self.memory)
        # A loop's test is laid before its body, so of these it has the lowest index.
        loop = [graph.nodes[index] for index in sorted(visits)]
        head = next((node for node in loop if type(node) is nodes.Branch), loop[0])
        paths = dict.fromkeys(node.path for node in loop if not node.path.startswith("$"))
        names = series([f"`{path}`" for path in paths]) or "the phases"
        message = f"{limits.STEPS_BETWEEN_DECISIONS:,} steps ran with no decision, round {names}."
        return fault("endless", message, head.span, "Check that this loop can end.")


def _named(node: nodes.Node) -> str:
    return f"`{node.path}`" + (f" of the variant `{node.variant}`" if node.variant else "")
