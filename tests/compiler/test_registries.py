"""Each operation and node is declared once, truly, and both engines have code for it."""

import re
from pathlib import Path
from typing import get_args

import pytest
from support import load

from rulewright.codegen.wasm.evaluation import expressions, streams
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.operations import Op
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import BUILDERS, Executable, Machine

LANGUAGE = sorted((Path(__file__).parent.parent / "language").glob("*.rules"))
BASES = {"test": "yes/no", "number": "number", "piece": "piece", "player": "player", "text": "text"}


def fits(word, type_):
    word = word.rstrip("*?").removesuffix("(it)")
    if word in BASES:
        return not type_.many and type_.base in (BASES[word], "nothing")
    return word == "any" or type_.many == (word == "list")


@pytest.mark.parametrize(
    "tables", [[BUILDERS], [expressions.VALUES, expressions.ITEMS, streams.STREAMS]]
)
def test_each_engine_has_code_for_every_operation(tables):
    assert {op for table in tables for op in table} == {op for op in Op if not op.lowered}


def test_no_two_operations_share_an_entry():
    assert list(Op.__members__) == [op.name for op in Op]


def test_every_node_is_in_the_union_that_mypy_checks_the_engines_against():
    assert set(get_args(nodes.Node)) == set(nodes._Node.__subclasses__())


def test_the_signatures_fit_every_operation_as_it_is_used():
    used, waiting = set(), []
    for path in LANGUAGE:
        game = compiled_game(load(path))
        examples = game.program.examples.values()
        for graph in [game.graph(), *(game.example_graph([each]) for each in examples)]:
            waiting += (expr for node in graph.nodes for expr in node.expressions())
            waiting += (function.body for function in graph.functions.values())
    for expr in (part for whole in waiting for part in whole.walk()):
        operands, result = (re.findall(r"[^, ]+", side) for side in expr.op.signature.split("->"))
        if operands and operands[0].endswith("*"):
            operands *= len(expr.args)
        pairs = zip([*operands, *result], [*expr.args, expr], strict=True)
        assert all(fits(word, part.type) for word, part in pairs), expr
        used.add(expr.op)
    assert used == {op for op in Op if not op.lowered}


@pytest.mark.parametrize("name", ["brethren", "libertalia", "treasure_island"])
def test_no_node_changes_more_than_its_footprint_says(name):
    executable = Executable(compiled_game(load(name)).graph())
    graph, table, kinds = executable.graph, executable.table, set()
    whole = [v for v in graph.variables.values() if v.holder != model.ANY_PIECE]
    whole = [v for v in whole if v.role in ("state", "zone")]

    def values(m):
        held = {
            v.name: [table.read(m, v, holder) for holder in table.slots[v.name].holders]
            for v in whole
        }
        columns = {model.SEEN: table.seen, model.OWNER: table.owners}
        return held | {name: m[at : at + len(table.kinds)] for name, at in columns.items()}

    def checked(step, node):
        footprint, unchecked = node.footprint(), [True]
        allowed = {write.name for write in footprint.writes}
        allowed |= {model.SEEN} if footprint.marks else set()
        if zone := footprint.zone:
            sources = {v.name for v in graph.variables.values() if v.type == zone.type}
            allowed |= sources if footprint.fetches else {zone.name}

        def run(machine, m):
            if not unchecked:
                return step(machine, m)
            before, following = values(m), step(machine, m)
            assert {n for n, value in values(m).items() if value != before[n]} <= allowed, node
            kinds.add(type(node))
            unchecked.clear()
            return following

        return run

    executable.steps = list(map(checked, executable.steps, graph.nodes))
    machine = Machine(executable, executable.opening(1))
    machine.run(graph.entry)
    while (offers := machine.offers()) and machine.memory[model.DECISIONS] < 200:
        machine.answer(offers[0], machine.memory[model.DECISIONS] % len(offers[0].names))
    assert {nodes.Assign, nodes.Move, nodes.Shuffle} <= kinds
