"""The typed tree has all that its classes promise, and every form reaches every stage."""

import types
import typing

import pytest
from support import load, rules_from

from rulewright.dsl import builtins, typed
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree
from rulewright.interpreter.game import compiled_game

GAMES = ("brethren", "libertalia", "treasure_island", "plunder", "sealed_deck", "hearts")


def fits(value, wanted):
    origin, arguments = typing.get_origin(wanted), typing.get_args(wanted)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, option) for option in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin is list or (origin is tuple and arguments[-1] is ...):
        return isinstance(value, origin) and all(fits(item, arguments[0]) for item in value)
    return isinstance(value, origin or wanted)


@pytest.mark.parametrize("game", GAMES)
def test_every_node_has_what_its_class_promises(game):
    program = compiled_game(load(game)).program
    nodes = [n for n in tree.walk(*program.each(tree.Declaration)) if isinstance(n, typed.Node)]
    promises = {sort: typing.get_type_hints(sort) for sort in set(map(type, nodes))}
    assert len(promises) > 20
    for node in nodes:
        for name, wanted in promises[type(node)].items():
            assert name == "fields" or fits(getattr(node, name), wanted), f"{node.span}: {name}"


@pytest.mark.parametrize(
    ("base", "union"), [(tree.Expression, typed.Expression), (tree.Statement, typed.Statement)]
)
def test_every_form_of_syntax_has_a_typed_form(base, union):
    def is_form(sort):
        return isinstance(sort, type) and issubclass(sort, base) and sort not in (base, tree.Effect)

    staged, parts = {tree.Put, tree.Answer, tree.Dice}, {tree.Arm, tree.Option, tree.Braces}
    for form in {*filter(is_form, vars(tree).values())} - staged - parts:
        assert any(issubclass(sort, form) for sort in typing.get_args(union)), form


def test_a_name_leads_to_where_it_was_made_and_has_its_scope():
    rules = rules_from(
        "pig",
        """
        language 1
        variant v "V" of pig
        trigger t after turn:
          let first = 1
          for other in players where it is not player:
            let first = other.seat
            say "{first}"
          say "{first}"
        """,
    )
    trigger = compiled_game(rules).program.declared["trigger"]["t"]
    inner, outer = (n.text.parts[0] for n in tree.walk(trigger) if isinstance(n, typed.Say))
    assert isinstance(inner.meaning, Local)
    assert (inner.meaning.span.line, outer.meaning.span.line) == (6, 4)
    assert {"player", "first", "other"} <= inner.scope.locals().keys()
    assert "other" not in outer.scope.locals()
    assert "first" not in trigger.body[0].scope.locals()


@pytest.mark.parametrize("table", [builtins.FUNCTIONS, builtins.NAMES, builtins.FIELDS])
def test_each_built_in_has_one_line_of_help(table):
    assert all(10 < len(entry.help) < 80 and "\n" not in entry.help for entry in table.values())
