"""Expressions as noun phrases."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rulewright.codegen.english import calls, lists, words
from rulewright.codegen.english.figures import TRUTHS, by_count
from rulewright.codegen.english.phrase import (
    OPEN_ENDED,
    PRODUCT,
    SUM,
    Phrase,
    inflected,
    joined,
    several,
)
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

if TYPE_CHECKING:
    from rulewright.codegen.english.voice import Voice


_FRACTIONS = {2: "half", 3: "a third of", 4: "a quarter of"}


def thing(voice: "Voice", node: tree.Expression) -> Phrase:
    type_, fixed = voice.type_of(node), voice.figures.fixed(node)
    if fixed is not None:
        return Phrase(voice.figures.word(type_, fixed))
    if isinstance(node, tree.Binary) and type_ == NUMBER and (known := voice.figures.known(node)):
        return Phrase(by_count({count: str(value.value) for count, value in known.items()}))
    if type_ == YES_NO and not (isinstance(node, tree.Name) and node.name in voice.names):
        return Phrase(f"whether {voice.claim(node)}")
    return form(voice, node)


def form(voice: "Voice", node: tree.Expression) -> Phrase:
    return _FORMS[type(node).__bases__[-1]](voice, node)


def row_phrase(voice: "Voice", name: str) -> Phrase:
    row = voice.program.rows[name]
    one, many = row.noun.label, row.noun.plural
    if not one[:1].isalpha():
        kind = voice.program.kinds[row.kind.name]
        one, many = (f'"{row.noun.label}" {noun}' for noun in (kind.label, kind.plural))
    copies = next(counted.copies for counted in voice.figures.graph.rows if counted.name == name)
    only = one if one[:1].isupper() else f"the {one}"
    return Phrase(only if copies == 1 else words.indefinite(one), False, one, many, bare=one)


def label_of(declaration: tree.Declaration) -> str:
    return declaration.label or spoken(declaration.name.rpartition(".")[2])


def _number(_voice: "Voice", node: tree.Number) -> Phrase:
    return Phrase(str(node.value))


def _name(voice: "Voice", node: tree.Name) -> Phrase:
    name, type_, meaning = node.name, voice.type_of(node), voice.meaning(node)
    if meaning:
        return _declared(voice, meaning, type_)
    if name in voice.names:
        return voice.names[name]
    if choice := voice.figures.choice(node):
        return Phrase(choice, bare=choice)
    if name in ("players", "Player"):
        return several("player", "players")
    if name == "nothing" or name.lower() in TRUTHS:
        return Phrase(name)
    if name == "box" and type_.base == "nothing":
        return Phrase("the box")
    if re.fullmatch(r"p\d+", name) and type_.base == "player":
        seat = int(name[1:])
        return Phrase(voice.seats[seat - 1] if seat <= len(voice.seats) else f"player {seat}")
    return voice.local(name, type_)


def _declared(voice: "Voice", meaning: tree.Declaration, type_: Type) -> Phrase:
    if values := voice.figures.named(meaning.name):
        return Phrase(by_count(values), plural=type_.many)
    if isinstance(meaning, tree.Define):
        return calls.defined(voice, meaning, ())
    if isinstance(meaning, tree.Row):
        return row_phrase(voice, meaning.name)
    one, many = voice.noun(type_)
    if isinstance(meaning, tree.Choices):
        labels = [choice.label for choice in voice.program.choices[meaning.name]]
        return several(f"{one} ({series(labels, 'or')})", f"{many} ({series(labels)})")
    if isinstance(meaning, tree.Kind):
        return several(one, many)
    return member_phrase(voice, meaning, type_, None)


def member_phrase(
    voice: "Voice", member: tree.Declaration, type_: Type, holder: Phrase | None, at: bool = False
) -> Phrase:
    """A zone, state or attribute. With `at`, its holder is a piece, where other things can be."""
    label = label_of(member)
    text = words.possessive(holder.text, label) if holder else words.definite(label)
    plural = words.is_plural(label)
    if type_ == NUMBER and plural and holder:
        return Phrase(text, True, words.singular(label), label, holder.text)
    if not type_.many:
        return Phrase(text, plural)
    one, many = voice.noun(type_)
    is_zone = isinstance(member, tree.Member) and member.role == "zone"
    if not plural:
        there = f"{'on' if isinstance(member, tree.Grid) else inside(label)} {text}"
        return Phrase(text, False, f"{one} {there}", f"{many} {there}")
    label = label.removeprefix("the ")
    if holder and at and (is_zone or type_.base == "player"):
        found = several(f"{words.singular(label)} at {holder.text}", f"{label} at {holder.text}")
        return replace(found, place=holder.text if is_zone and label == many else "")
    whose = holder.text if holder else ""
    one, many = (words.belonging(form, whose) for form in (words.singular(label), label))
    return Phrase(text, True, one, many, whose)


def inside(place: str) -> str:
    return "on" if place.endswith(("table", "board", "track", "island", "map")) else "in"


def _field(voice: "Voice", node: tree.Field) -> Phrase:
    subject, name, member = voice.thing(node.subject), node.name.name, voice.meaning(node)
    if getattr(member, "role", "") == "attribute" and isinstance(node.subject, tree.Name):
        row = voice.bearer[1] if node.subject.name == voice.bearer[0] else ""
        if isinstance(voice.meaning(node.subject), tree.Row):
            row = node.subject.name
        if printed := voice.figures.cell(row, name):
            return Phrase(by_count(printed), plural=voice.type_of(node).many)
    if member:
        kind = voice.type_of(node.subject).of
        has_zones = any(z.startswith(f"{kind}.") for z in voice.program.ruleset.declared["zone"])
        return member_phrase(voice, member, voice.type_of(node), subject, has_zones)
    said = {"seat": "seat number", "name": "type"}.get(name, name)
    return Phrase(words.possessive(subject.text, said))


def _text(voice: "Voice", node: tree.Text) -> Phrase:
    return Phrase(words.quoted(wording(voice, node)))


def wording(voice: "Voice", node: tree.Expression) -> str:
    """An author's text, with what stood in braces described rather than worked out."""
    if not isinstance(node, tree.Text):
        return voice.text(node)
    text, many = "", True
    for part in node.parts:
        if isinstance(part, str):
            text += inflected(part, plural=many)
        else:
            is_name = isinstance(part, tree.Field) and part.name.name == "name"
            value = voice.thing(part.subject if isinstance(part, tree.Field) and is_name else part)
            text, many = joined(text, value), value.text != "1"
    return text


def _list(voice: "Voice", node: tree.ListOf) -> Phrase:
    items = [voice.thing(item) for item in node.items]
    if len(items) == 1:
        return items[0] if voice.type_of(node.items[0]).many else Phrase(items[0].text)
    texts = []
    for item, alike in groupby(items):
        count = len(list(alike))
        is_counted = count > 1 and item.bare and item.many
        texts += [f"{count} {item.many}"] if is_counted else [item.text] * count
    return Phrase(series(texts) or "nothing", plural=bool(items))


def _conditional(voice: "Voice", node: tree.Conditional) -> Phrase:
    settled = voice.figures.fixed(node.condition)
    if settled is not None:
        return voice.thing(node.value if settled else node.otherwise)
    value, otherwise = voice.thing(node.value), voice.thing(node.otherwise)
    start = f"{bracketed(value, SUM)} if {voice.claim(node.condition)}"
    if isinstance(node.otherwise, tree.Conditional) and otherwise.loose == OPEN_ENDED:
        return Phrase(f"{start}; otherwise {otherwise.text}", loose=OPEN_ENDED)
    return Phrase(f"{start}, and otherwise {otherwise.text}", loose=OPEN_ENDED)


def bracketed(phrase: Phrase, allowed: int = 0) -> str:
    return f"({phrase.text})" if phrase.loose > allowed else phrase.text


def _unary(voice: "Voice", node: tree.Unary) -> Phrase:
    return Phrase(f"minus {bracketed(voice.thing(node.operand))}")


def _binary(voice: "Voice", node: tree.Binary) -> Phrase:
    operator, left, right = node.operator, voice.thing(node.left), voice.thing(node.right)
    if operator == "or else":
        return replace(left, text=f"{left.text} (or failing that, {right.text})", one="", many="")
    if operator == "to":
        span = f"from {bracketed(left, SUM)} to {bracketed(right, SUM)}"
        return several(f"number {span}", f"numbers {span}")
    if voice.type_of(node).many:
        return lists.combined(voice, node)
    if operator in "+-":
        word = "plus" if operator == "+" else "minus"
        return Phrase(f"{bracketed(left, SUM)} {word} {bracketed(right, PRODUCT)}", loose=SUM)
    if operator == "*":
        if right.text.isdigit():
            left, right = right, left
        if left.text == "1":
            return right
        times = "twice" if left.text == "2" else f"{bracketed(left)} times"
        return Phrase(f"{times} {bracketed(right)}", loose=PRODUCT)
    fraction = _FRACTIONS.get(voice.figures.fixed(node.right) or 0)
    if fraction and not isinstance(node.left, tree.Unary):
        return Phrase(f"{fraction} {bracketed(left)} (rounded down)", loose=PRODUCT)
    quotient = f"{bracketed(left, PRODUCT)} divided by {bracketed(right)} (rounded down)"
    return Phrase(quotient, loose=PRODUCT)


_FORMS: dict[type, Callable[["Voice", Any], Phrase]] = {
    tree.Number: _number,
    tree.Name: _name,
    tree.Text: _text,
    tree.ListOf: _list,
    tree.Field: _field,
    tree.Conditional: _conditional,
    tree.Unary: _unary,
    tree.Binary: _binary,
    tree.Call: calls.call,
    tree.Index: lists.indexed,
    tree.Where: lists.filtered,
    tree.Ranked: lists.ranked,
    tree.Each: lists.mapped,
}
