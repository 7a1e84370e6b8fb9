"""Running examples."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rulewright.dsl.diagnostics import Diagnostic, RulesError, fault, series, suggestion
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import POSITION, STATUS, Status
from rulewright.dsl.graph.types import NOTHING, SPOT, Type
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.source import Span
from rulewright.dsl.typed import Example
from rulewright.interpreter.chance import ChanceRequest
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import LogEntry, Narrator
from rulewright.interpreter.options import Offer
from rulewright.interpreter.words.naming import Naming, unseen_name

_SEED = 0


@dataclass(frozen=True)
class ExampleResult:
    """`variant` wrote the example, and `broken_by` is the variant without which it passes."""

    name: str
    title: str
    variant: str | None
    problems: tuple[Diagnostic, ...]
    log: tuple[LogEntry, ...] = ()
    reached: frozenset[tuple[str, str]] = frozenset()
    broken_by: str | None = None

    @property
    def passed(self) -> bool:
        return not self.problems


def run_examples(rules: Rules, only: Iterable[str] | None = None) -> list[ExampleResult]:
    """Run the examples, or those named, in the order written."""
    game = compiled_game(rules)
    results = rehearsed(game, None if only is None else set(only))
    unexplained = {name for name, result in results.items() if not result.passed}
    units = game.ruleset.units
    for top in range(len(units) - 1, 0, -1):
        if not unexplained:
            break
        with suppress(RulesError):
            base, *lower = (unit.header.span.source.name for unit in units[:top])
            below = CompiledGame(game.archive.sealed(), base, lower)
            for name, result in rehearsed(below, unexplained).items():
                if result.passed and result.variant == results[name].variant:
                    results[name] = replace(results[name], broken_by=units[top].name)
                    unexplained.remove(name)
    return list(results.values())


def rehearsed(game: CompiledGame, only: set[str] | None) -> dict[str, ExampleResult]:
    """By name, with no search for the variant that broke any."""
    examples = [e for name, e in game.program.examples.items() if only is None or name in only]
    results = {e.name: _result(e, e.problems) for e in examples}
    # Examples that agree in players and settings share one lowering.
    batches: defaultdict[str, list[Example]] = defaultdict(list)
    for example in (example for example in examples if not example.problems):
        batches[f"{example.players} {example.overrides}"].append(example)
    for batch in batches.values():
        try:
            executable = Executable(game.example_graph(batch))
        except RulesError as error:
            results.update({e.name: _result(e, error.diagnostics) for e in batch})
        else:
            results.update({e.name: Rehearsal(executable, e).run() for e in batch})
    return results


def _result(example: Example, problems: Iterable[Diagnostic]) -> ExampleResult:
    return ExampleResult(
        example.name, example.label or example.name, example.span.variant, tuple(problems)
    )


class _Reply(NamedTuple):
    """An option as an example gave it: as a `word`, and as a value if the word has one."""

    word: str
    type: Type
    value: int
    refused: bool
    span: Span

    def names_a_row_of(self, element: Type) -> bool:
        return element.base == "piece" and self.type == Type("name", element.of)


class _Recorder(Narrator):
    def __init__(self) -> None:
        super().__init__(None, ())
        self.reached: set[tuple[str, str]] = set()

    def entered(self, machine: Machine, node: nodes.Mark) -> None:
        self.reached.add((node.role, node.path))
        super().entered(machine, node)


class Rehearsal:
    """One run of one example. It is also the source of the rolls that `dice show` queues."""

    def __init__(self, executable: Executable, example: Example) -> None:
        self.example = example
        self.recorder = _Recorder()
        opening = executable.opening(_SEED, executable.graph.examples[example.name])
        self.machine = Machine(executable, opening, self, self.recorder)
        self.naming = Naming(executable.table, self.machine.memory, None)
        self.replies: defaultdict[int, deque[_Reply]] = defaultdict(deque)
        self.rolls: deque[tuple[int, Span]] = deque()
        self.placed: set[int] = set()
        self.acted: set[Span] = set()
        self.problems: list[Diagnostic] = []

    def run(self) -> ExampleResult:
        try:
            self._play()
            self._refuse_leftovers()
            self._refuse_unreached()
        except RulesError as error:
            self.problems += error.diagnostics
        log, reached = tuple(self.recorder.entries), frozenset(self.recorder.reached)
        return replace(_result(self.example, self.problems), log=log, reached=reached)

    def outcome(self, request: ChanceRequest) -> int | None:
        if request.action != "roll" or not self.rolls:
            return None
        roll, span = self.rolls.popleft()
        if not 1 <= roll <= request.sides:
            raise fault("bad-roll", f"A die with {request.sides} sides cannot show {roll}.", span)
        return roll

    def _play(self) -> None:
        machine, m = self.machine, self.machine.memory
        machine.run(m[POSITION])
        while not m[STATUS]:
            if isinstance(stage := machine.node, nodes.Stage):
                self._act(stage)
                machine.run(stage.next)
            else:
                offer = machine.offers()[0]
                machine.answer(offer, self._reply_to(offer))
        if m[STATUS] != Status.FINISHED:
            span = self.example.span
            raise fault("unfinished", "This example reached the limit on decisions.", span)

    def _act(self, stage: nodes.Stage) -> None:
        self.acted.add(stage.span)
        if stage.action == "expect":
            return self._expect(stage)
        if stage.action.startswith("put"):
            return self._put(stage)
        values = [self.machine.value(operand) for operand in stage.operands]
        if stage.action == "dice":
            return self.rolls.extend((roll, stage.span) for roll in values)
        for word, operand, value in zip(stage.words, stage.operands[1:], values[1:], strict=True):
            # To refuse no values at all is kept, to be reported as a check that cannot fail.
            empty = [NOTHING] if stage.action == "refuse" else []
            for item in (value or empty) if operand.type.many else [value]:
                reply = _Reply(
                    word, operand.type.element, item, stage.action == "refuse", stage.span
                )
                self.replies[values[0]].append(reply)
        return None

    def _put(self, stage: nodes.Stage) -> None:
        """Fetch each piece: one that is the given player's, else the zone owner's, else any."""
        machine, table, m = self.machine, self.machine.table, self.machine.memory
        place, whose, *rows = stage.operands
        zone = table.zones[machine.executable.evaluator.address(place)(m)]
        owner = machine.value(whose)
        if owner == NOTHING and whose.span != stage.span:
            raise fault("no-such-seat", "That player is not in this example.", stage.span)
        wanted = table.zone_owner(m, zone) if owner == NOTHING else owner
        for row in rows:
            kind = table.graph.kinds[row.type.of]
            free = [
                p for p in kind.pieces if m[table.rows + p] == row.value and p not in self.placed
            ]
            owned = [piece for piece in free if m[table.owners + piece] == wanted]
            unowned = [piece for piece in free if m[table.owners + piece] == NOTHING]
            candidates = owned or unowned or (free if owner == NOTHING else [])
            if not candidates:
                message = f"There is no `{table.graph.rows[row.value].name}` left to put here."
                raise fault("none-left", message, stage.span)
            piece = candidates[0]
            self.placed.add(piece)
            m[table.seen + piece] = 0
            m[table.owners + piece] = m[table.owners + piece] if owner == NOTHING else owner
            shown = 0 if stage.action == "put face down" else table.audience(m, zone)
            table.move(m, piece, zone.address, shown, True)

    def _expect(self, stage: nodes.Stage) -> None:
        condition, *sides = stage.operands
        if self.machine.value(condition):
            return
        shown = dict(zip(stage.words, map(self._shown, sides), strict=True))
        facts = [f"`{text}` is {value}" for text, value in shown.items() if text != value]
        message = f"This is not so: {series(facts)}." if facts else "This is not so."
        self.problems.append(Diagnostic("expectation", message, stage.span))

    def _shown(self, expr: Expr) -> str:
        def name(value: Any) -> str:
            return "nothing" if value == NOTHING else self.naming.option(expr.type.element, value)

        value = self.machine.value(expr)
        return f"[{', '.join(map(name, value))}]" if expr.type.many else name(value)

    def _reply_to(self, offer: Offer) -> int:
        """The next queued answer. A decision with one option is taken whether it has one or not."""
        queue, question = self.replies[offer.seat], offer.compiled.question
        asks = [(f"`{question.path}` asks here", question.span)]
        while queue and (reply := queue[0]).refused:
            if self._match(offer, reply) is not None:
                message = f"p{offer.seat} can choose `{reply.word}`."
                raise fault("not-refused", message, reply.span, "", asks)
            if not self._could_offer(offer, reply):
                meant = suggestion(reply.word, self._words(offer.compiled.element))
                if len(offer.names) == 1 and not (meant and reply.value == NOTHING):
                    return 0
                message = f"`{reply.word}` could never be an option of `{question.path}`."
                hint = meant or f"The options are {series(offer.names)}."
                raise fault("vacuous-example", message, reply.span, hint, asks)
            queue.popleft()
        index = self._match(offer, queue[0]) if queue else None
        if index is not None:
            queue.popleft()
            return index
        if len(offer.names) == 1:
            return 0
        hint = f"The options are {series(offer.names)}."
        if queue:
            message = f"p{offer.seat} cannot answer `{question.path}` with `{queue[0].word}`."
            raise fault("illegal-answer", message, queue[0].span, hint, asks)
        message = f"This example has no answer from p{offer.seat} for `{question.path}`."
        raise fault("no-answer", message, self.example.span, hint, asks)

    def _could_offer(self, offer: Offer, reply: _Reply) -> bool:
        """A refusal of something that this decision could never offer would always pass."""
        element, question = offer.compiled.element, offer.compiled.question
        fits = reply.names_a_row_of(element) or reply.type == element
        words = [*self._words(element), "done" if question.most else "nothing"]
        is_spot = element == SPOT and bool(re.match(r"centre|[nesw]\d", reply.word))
        numbered = any(re.fullmatch(rf"{word}(_\d+)+", reply.word) for word in words)
        return (fits and reply.value != NOTHING) or is_spot or reply.word in words or numbered

    def _words(self, element: Type) -> list[str]:
        """The names of the options of a type that are not always values in the rules."""
        table = self.machine.table
        if element.base == "choice":
            return [choice.name for choice in table.graph.choices[element.of]]
        if element.base != "piece":
            return []
        rows = [row.name for row in table.graph.rows if row.kind == element.of]
        return [*table.graph.place_names(element.of), *rows, unseen_name(element.of)]

    def _match(self, offer: Offer, reply: _Reply) -> int | None:
        if reply.word in offer.names:
            return offer.names.index(reply.word)
        element, m, rows = offer.compiled.element, self.machine.memory, self.machine.table.rows
        by_row = reply.names_a_row_of(element)
        for index, group in enumerate(offer.groups):
            if group == [NOTHING] or reply.value == NOTHING:
                continue
            if reply.value in ([m[rows + p] for p in group] if by_row else group) and (
                by_row or reply.type == element
            ):
                return index
        return None

    def _refuse_leftovers(self) -> None:
        for seat, queue in self.replies.items():
            if queue:
                message = f"p{seat} was never asked for this."
                raise fault("unused-answer", message, queue[0].span)
        if self.rolls:
            raise fault("unused-roll", "One of these dice was never rolled.", self.rolls[0][1])

    def _refuse_unreached(self) -> None:
        stages = (n for n in self.machine.table.graph.nodes if isinstance(n, nodes.Stage))
        spans = [
            stage.span
            for stage in stages
            if stage.routine == self.example.routine.name and stage.action in ("expect", "refuse")
        ]
        if missed := [span for span in spans if span not in self.acted]:
            hint = "`end game` ends an example. To test it, put it in a rule and `do` that."
            message = "This expectation is never reached, so it cannot fail."
            raise fault("vacuous-example", message, missed[-1], hint)
