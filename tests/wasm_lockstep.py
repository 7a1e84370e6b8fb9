"""Running the interpreter and the fast engine side by side. Any difference is an AssertionError.

play_in_step(compiled_game(rules).built(Executable, players), seed)    # one random game
examples_in_step(rules)                           # every example
"""

import random
from collections import defaultdict

from rulewright.codegen.wasm.hosting.engine import EnginesDisagree, FastEngine
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import DECISIONS, HEADER_WORDS, POSITION, STATUS, Status
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.chance import RandomStream
from rulewright.interpreter.engines.outcomes import FAULT
from rulewright.interpreter.examples import Rehearsal
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable, Machine

STANDINGS = {Status.PLAYING: "playing", Status.FINISHED: "finished"}


def play_in_step(executable, seed, decisions=None, *, counting=False, any_order=False):
    """Play a random game on both engines, and compare the whole state after every decision.

    It stops after `decisions`, if that is given. With `any_order`, the seats of an `at once` answer
    in a random order. Otherwise a game that ends is also compared with the same seed in bulk play.
    Gives "finished", "unfinished", "playing" or "fault".
    """
    engine = FastEngine(executable, counting=counting)
    machine = Machine(executable, executable.opening(seed))
    stream, rng, outcome = RandomStream(seed), random.Random(seed), None
    offers = _both(engine, machine, lambda: engine.start(seed), _run_on, f"seed {seed}, start")
    while offers and machine.memory[DECISIONS] != decisions:
        offer = rng.choice(offers) if any_order else offers[0]
        index = stream.pick(len(offer.names))
        where = f"seed {seed}, decision {machine.memory[DECISIONS] + 1}"
        offers = _answer_both(engine, machine, offer, index, where)
    if offers is not None:
        outcome = _same_outcome(engine, machine, f"seed {seed}")
    if not (offers or any_order):
        in_bulk = as_lists(engine.random_outcomes(range(seed, seed + 1)))
        alone = as_lists(engine.outcomes(range(1), {0: outcome}.get))
        same = in_bulk == alone if outcome else in_bulk[0] == [FAULT]
        assert same, f"seed {seed}: bulk play gave {in_bulk}, not {outcome or 'a fault'}"
    return outcome.status if outcome else "fault"


def examples_in_step(rules):
    """Run each example on both engines, which also both work out every `expect`.

    The fast engine has no scripted dice, so each stretch between two pauses is run on both with the
    seeded ones, from the state that the example has reached. Gives how many were compared.
    """
    batches, compared = defaultdict(list), 0
    for example in compiled_game(rules).program.examples.values():
        settings = tuple(f"{name}={value}" for name, value in example.overrides.items())
        batches[example.players, settings].append(example)
    for batch in batches.values():
        executable = Executable(
            _with_tested_expectations(compiled_game(rules).example_graph(batch))
        )
        engine = FastEngine(executable)
        for example in batch:
            rehearsal = Rehearsal(executable, example)
            rehearsal.machine.__class__ = _shadowed(engine, example.name)
            rehearsal.run()
            compared += rehearsal.machine.compared
    return compared


def as_lists(columns):
    """All the words but the seat that answered last, which only serves to count turns."""
    kept = [at for at in range(columns.layout.size) if at != columns.layout.last_to_answer]
    return [list(columns.column(at)) for at in kept]


def assert_same_state(engine, machine, where):
    fast, reference = engine.image().tolist(), machine.words()
    if fast != reference:
        wrong = [at for at, word in enumerate(reference) if fast[at] != word]
        words = (
            f"{_name_of(engine.graph, at)} is {fast[at]}, not {reference[at]}" for at in wrong[:8]
        )
        raise AssertionError(f"{where}: in the fast engine, {'; '.join(words)}")


def _run_on(machine):
    machine.run(machine.memory[POSITION])


def _answer_both(engine, machine, offer, index, where):
    return _both(
        engine,
        machine,
        lambda: engine.answer(index, offer.seat),
        lambda machine: machine.answer(offer, index),
        f"{where}, `{offer.compiled.question.path}` with {offer.names[index]}",
    )


def _both(engine, machine, fast_step, reference_step, where):
    """Take one step on each. Gives the open decisions, or None after the same fault in both."""

    def reference():
        reference_step(machine)
        return [] if isinstance(machine.node, nodes.Stage) else machine.offers()

    _, offers = _attempt(fast_step, reference, where)
    if offers is not None:
        assert_same_state(engine, machine, where)
        expected = [(o.seat, o.compiled.question.path, len(o.names)) for o in offers]
        pending = [(p.seat, p.question.path, p.options) for p in engine.pending]
        assert pending == expected, f"{where}: the fast engine asks {pending}, not {expected}"
    return offers


def _attempt(fast, reference, where):
    """The results of both, or None twice if both meet the same fault."""
    results, faults = [None, None], [None, None]
    for side, work in enumerate((fast, reference)):
        try:
            results[side] = work()
        except RulesError as error:
            faults[side] = str(error)
        except EnginesDisagree:
            raise AssertionError(f"{where}: only the fast engine meets a fault") from None
    assert faults[0] == faults[1], f"{where}: fast: {faults[0]}\ninterpreter: {faults[1]}"
    return results


def _same_outcome(engine, machine, where):
    outcome, expected = _attempt(engine.outcome, lambda: _figures(machine), f"{where}, scoring")
    if outcome:
        figures = {name: getattr(outcome, name) for name in expected}
        assert figures == expected, f"{where}: the fast engine reports {figures}, not {expected}"
    return outcome


def _figures(machine):
    graph, status = machine.executable.graph, STANDINGS.get(machine.memory[STATUS], "unfinished")

    def value(name, *seat):
        function = graph.functions[name]
        for parameter, argument in zip(function.parameters, seat, strict=True):
            machine.memory[machine.executable.evaluator.temporary(parameter)] = argument
        return machine.value(function.body)

    def by_seat(name):
        return tuple(value(name, seat) for seat in range(1, graph.players + 1))

    def measured(name):
        return None if status != "finished" or value(name) == NOTHING else value(name)

    return {
        "status": status,
        "decisions": machine.memory[DECISIONS],
        "scores": by_seat("$score"),
        "parts": {part.name: by_seat(part.function) for part in graph.score_parts},
        "winners": tuple(sorted(set(value("$winners")))) if status == "finished" else (),
        "measures": {measure.name: measured(measure.function) for measure in graph.measures},
    }


def _with_tested_expectations(graph):
    """Each `expect` pauses at one node if it holds and at another if not, so the states tell."""
    changed = list(graph.nodes)
    for index, node in enumerate(graph.nodes):
        if isinstance(node, nodes.Stage) and node.action == "expect":
            place = {"span": node.span, "routine": node.routine, "path": node.path}
            ways = {"next": len(changed), "otherwise": len(changed) + 1}
            changed[index] = nodes.Branch(condition=node.operands[0], **place, **ways)
            changed += [node, node]
    return graph.replaced(nodes=tuple(changed))


def _shadowed(engine, name):
    """A kind of machine that first takes each of its steps on copies, in both engines."""

    class Shadowed(Machine):
        __slots__ = ()
        compared = 0
        answering = False

        def run(self, position):
            if not Shadowed.answering:
                at_line = Shadowed.compared > 0
                step = engine.pass_stage if at_line else lambda: engine.start(0, name)
                where = f"example {name}, after line {self.node.span.line}"
                _both(engine, self._copy(at_line), step, lambda copy: copy.run(position), where)
            super().run(position)

        def answer(self, offer, index):
            _answer_both(engine, self._copy(True), offer, index, f"example {name}")
            Shadowed.answering = True
            super().answer(offer, index)
            Shadowed.answering = False

        def _copy(self, into_engine):
            Shadowed.compared += 1
            if into_engine:
                engine.load(self.words())
            return Machine(self.executable, self.words())

    return Shadowed


def _name_of(graph, address):
    if address < HEADER_WORDS or address >= graph.layout.stack:
        return f"word {address}"
    before = [(s.origin, name) for name, s in graph.layout.slots.items() if s.origin <= address]
    origin, name = max(before, default=(0, "header"))
    return f"{name}+{address - origin}"
