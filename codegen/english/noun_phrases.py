"""Expressions as noun phrases."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import assert_never

from rulewright.codegen.english import (
    amounts,
    callees,
    effects,
    filters,
    goods,
    labels,
    lists,
    names,
)
from rulewright.codegen.english.built_ins import FIELDS, NAMES, WORDINGS
from rulewright.codegen.english.figures import by_count
from rulewright.codegen.english.phrases import (
    OPEN_ENDED,
    SUM,
    Figure,
    Part,
    Phrase,
    Thing,
    bracketed,
    clause,
    joined,
    noun,
    quantity,
    words,
)
from rulewright.codegen.english.usage import built_in, is_short, key_of, operands
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.builtins import BuiltIn
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree


def thing(voice: Voice, node: typed.Expression) -> Phrase:
    if (
        built_in(next(iter(operands(node, "count")), None)) == "players"
        and voice.figures.counts[1:]
    ):
        return noun("number of players", abstract=True)
    if figure := amounts.known(voice, node) or _from_a_printed_list(voice, node):
        return figure
    if node.span in voice.stand_ins:
        return voice.stand_ins[node.span]
    if node.type == YES_NO:
        truth = voice.figures.fixed(node)
        return (
            words("whether", voice.claim(node))
            if truth is None
            else words("yes" if truth else "no")
        )
    phrase = form(voice, node)
    if isinstance(node, typed.Call | typed.Index) and isinstance(phrase, Thing):
        return voice.person(None, (node.span, *voice.names.values()), phrase)
    return phrase


def form(voice: Voice, node: typed.Expression) -> Phrase:
    match node:
        case typed.Number():
            return Figure(str(node.value), node.value, abstract=True)
        case typed.Name():
            return _name(voice, node)
        case typed.Field():
            return _field(voice, node)
        case typed.Call(meaning=typed.Define() as define):
            return _defined(voice, define, node.arguments)
        case typed.Call():
            return WORDINGS[node.meaning.name](voice, node)
        case typed.Text():
            return words("“", wording(voice, node), "”", abstract=True)
        case typed.ListOf() | typed.Binary() if goods.is_cost(voice, node):
            return goods.cost(voice, node)
        case typed.ListOf():
            return _list(voice, node)
        case typed.Index() if goods.store_of(node.subject):
            return goods.counter(voice, node)
        case typed.Index():
            return lists.indexed(voice, node)
        case typed.Where():
            tests = typed.joined_by(node.condition, "and")
            return filters.narrowed(voice, voice.items(node.subject), node.item, tests)
        case typed.Ranked():
            return lists.ranked(voice, node)
        case typed.Each():
            return lists.mapped(voice, node)
        case typed.Conditional():
            return _conditional(voice, node)
        case typed.Unary():
            return words("minus", bracketed(voice.thing(node.operand)), abstract=True)
        case typed.Binary():
            return _binary(voice, node)
        case typed.Given():
            return given(voice, node, lambda inner, result: inner.thing(result))
        case typed.Has():
            return words("whether", voice.claim(node))
    assert_never(node)


def items(voice: Voice, node: typed.Expression) -> Thing:
    declared = next(typed.uses(node), None)
    if isinstance(declared, tree.Row):
        return names.row_noun(voice, declared.name).several()
    if (
        isinstance(declared, tree.Member | tree.Grid | tree.Layout)
        and node.type.many
        and not _cell(voice, node)
    ):
        holder = voice.thing(node.subject) if isinstance(node, typed.Field) else None
        return names.contents(voice, declared, node.type, holder)
    whole = voice.thing(node)
    if operands(node, "top")[1:] and whole.plural:
        return lists.out_of(voice, whole, node.type)
    return lists.among(voice, whole, node.type)


def given(
    voice: Voice, node: typed.Given, say: Callable[[Voice, typed.Expression], Phrase]
) -> Phrase:
    """The steps of a define. A name that is used once gives way to its value."""
    result: typed.Expression = node
    steps: list[Phrase] = []
    while isinstance(result, typed.Given):
        code, value = result.name.code, result.value
        if code.type == YES_NO:
            meaning = voice.claim(value)
        else:
            meaning = lists.whole(voice, value)
            if voice.usage.readers[key_of(code)][1:] or meaning.loose or not is_short(value):
                name = names.entity(voice, result.name.name, code).but(abstract=True)
                steps.append(words(clause(name, "be", meaning)))
                meaning = name
        voice, result = voice.knowing(code, meaning), result.result
    said = say(voice, result)
    if not steps:
        return said
    where = [part for at, step in enumerate(steps) for part in ("; and" if at else ", where", step)]
    return words(said, *where, loose=OPEN_ENDED, plural=said.plural, abstract=said.abstract)


def _name(voice: Voice, node: typed.Name) -> Phrase:
    meaning, sort = node.meaning, voice.noun(node.type)
    if isinstance(meaning, Local):
        return names.local(voice, meaning)
    if isinstance(meaning, Choice):
        return Thing(meaning.label, meaning.label, "", abstract=True)
    if isinstance(meaning, BuiltIn):
        if meaning.name == "p1":
            seat = int(node.name[1:])
            name = voice.seats[seat - 1] if seat <= len(voice.seats) else f"player {seat}"
            return voice.person(None, name, words(name, person=True))
        return NAMES[meaning.name]
    if values := voice.figures.named(meaning.name):
        return words(by_count(values), plural=node.type.many, abstract=True)
    if isinstance(meaning, typed.Define):
        return _defined(voice, meaning, ())
    if isinstance(meaning, tree.Row):
        return names.row_noun(voice, meaning.name)
    if isinstance(meaning, tree.Choices):
        options = [choice.label for choice in voice.program.choices[meaning.name]]
        return sort.several().but(aside=(f"({series(options, 'or')})",))
    if isinstance(meaning, tree.Subkind):
        return names.sort_noun(voice, meaning).several()
    if isinstance(meaning, tree.Kind):
        return sort.several()
    return voice.person(None, meaning.name, names.member(voice, meaning, node.type, None))


def _defined(voice: Voice, define: typed.Define, arguments: tuple[typed.Expression, ...]) -> Phrase:
    values = callees.values_of(voice, define, arguments)
    if define.value and (inner := callees.inlined(voice, define, values)):
        return inner.thing(define.value)
    voice.terms[define.name] = define
    term = callees.term(voice, define, values)
    is_fixed = term.person and effects.is_fixed(voice.usage, define)
    return voice.person(None, (define.name, *values.values()), term) if is_fixed else term


def _cell(voice: Voice, node: typed.Expression) -> dict[int, str]:
    """What is printed on a piece, if it is known which row the piece is from."""
    if not (isinstance(node, typed.Field) and getattr(node.meaning, "role", "") == "attribute"):
        return {}
    meaning = node.subject.meaning if isinstance(node.subject, typed.Name) else None
    is_bearer = isinstance(meaning, Local) and key_of(meaning.code) == voice.bearer[0]
    row = meaning.name if isinstance(meaning, tree.Row) else voice.bearer[1] * is_bearer
    return voice.figures.cell(row, node.name.name)


def _from_a_printed_list(voice: Voice, node: typed.Expression) -> Phrase | None:
    """The length or an entry of a list of numbers that is printed on a known piece."""
    listed = (
        node.subject if isinstance(node, typed.Index) else next(iter(operands(node, "count")), None)
    )
    cells = set(_cell(voice, listed).values()) if listed and listed.type == NUMBER.listed else set()
    numbers = re.findall(r"-?\d+", cells.pop()) if len(cells) == 1 else []
    if not numbers:
        return None
    if not isinstance(node, typed.Index):
        return Figure(str(len(numbers)), len(numbers), abstract=True)
    if (at := voice.figures.fixed(node.position)) is not None:
        return amounts.figure({0: numbers[at - 1]}) if 0 < at <= len(numbers) else None
    places = series([str(at + 1) for at in range(len(numbers))], "or")
    case = clause(voice.thing(node.position), "be", places)
    return words(series(numbers, "or"), "(according to whether", case, ")", abstract=True)


def _field(voice: Voice, node: typed.Field) -> Phrase:
    if printed := _cell(voice, node):
        if node.type == NUMBER:
            return amounts.figure(printed)
        return words(by_count(printed), plural=node.type.many, abstract=True)
    holder, sort = voice.thing(node.subject), voice.noun(node.type)
    if isinstance(node.meaning, BuiltIn):
        label = FIELDS[node.meaning.name]
        said = noun(label, owner=holder, holder=holder, person=sort.person, abstract=sort.abstract)
        return voice.person(holder, label, said.but(team=sort.team))
    return voice.person(
        holder, node.meaning.name, names.member(voice, node.meaning, node.type, holder)
    )


def wording(voice: Voice, node: typed.Expression) -> Phrase:
    """An author's text, with what stood in braces described rather than worked out."""
    if not isinstance(node, typed.Text):
        return voice.thing(node)
    values, label = {}, ""
    for at, part in enumerate(node.parts):
        if not isinstance(part, str):
            shown = (
                part.subject if isinstance(part, typed.Field) and built_in(part) == "name" else part
            )
            values[f"_{at}"], part = voice.thing(shown), f"{{_{at}}}"
        label += part
    return words(*labels.filled(labels.tokens(label), values))


def _list(voice: Voice, node: typed.ListOf) -> Phrase:
    parts: list[Phrase] = []
    for _, run in groupby(node.items, key=lambda item: item.span if item.code.rolls else item):
        alike = list(run)
        item = alike[0]
        count, phrase = (
            len(alike),
            lists.whole(voice, item) if item.type.many else voice.thing(item),
        )
        is_counted = count > 1 and isinstance(next(typed.uses(item), None), tree.Row)
        if is_counted and isinstance(phrase, Thing):
            parts.append(quantity(Figure(str(count), count), phrase))
        else:
            parts += [words(phrase) for _ in range(count)] if count > 1 else [phrase]
    return joined("and", *parts, plural=True) if parts else words("nothing")


def _conditional(voice: Voice, node: typed.Conditional) -> Phrase:
    settled = voice.figures.truth(node.condition)
    if settled is not None:
        return voice.thing(node.value if settled else node.otherwise)
    value, otherwise = voice.thing(node.value), voice.thing(node.otherwise)
    joint = "; otherwise" if otherwise.loose == OPEN_ENDED else ", and otherwise"
    parts = (bracketed(value, SUM), "if", voice.claim(node.condition), joint, otherwise)
    return words(*parts, loose=OPEN_ENDED, abstract=value.abstract, plural=value.plural)


def _binary(voice: Voice, node: typed.Binary) -> Phrase:
    if node.operator in ("or else", "to"):
        left, right = voice.thing(node.left), voice.thing(node.right)
        if node.operator == "or else":
            left, right = lists.whole(voice, node.left), lists.whole(voice, node.right)
            return words(left, "(or failing that,", right, ")", plural=left.plural)
        span: tuple[Part, ...] = ("from", bracketed(left, SUM), "to", bracketed(right, SUM))
        return voice.noun(node.type).several().but(after=span)
    return lists.combined(voice, node) if node.type.many else amounts.arithmetic(voice, node)
