"""Statements as sentences. A block's own lines are left to whoever lays out the page."""

import re
from collections.abc import Callable
from typing import Any

from rulewright.codegen.english import calls, lists, things, words
from rulewright.codegen.english.claims import event_name
from rulewright.codegen.english.phrase import PRODUCT, Phrase, filled
from rulewright.codegen.english.voice import Voice
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

_ENDINGS = {
    "loop": "stop repeating, and go on with what follows",
    "step": "skip the rest of this step",
    "rule": "skip the rest of this procedure",
    "phase": "the phase ends at once",
    "game": "the game ends at once",
}


def say(voice: Voice, node: tree.Statement) -> str:
    """A statement, or the opening of a block, with no capital and no full stop."""
    return FORMS[type(node).__bases__[-1]](voice, node)


def _their(actor: str, text: str) -> str:
    return text.replace(f"{actor}'s ", "their ")


def _do(voice: Voice, node: tree.Do) -> str:
    routine = voice.meaning(node)
    if not isinstance(routine, tree.Routine):
        return "do nothing"
    given = [voice.thing(argument) for argument in node.arguments]
    if routine.role == "event" and "{" not in (routine.label or ""):
        others = [value.text for value in given[1:] if value.text != given[0].text]
        ability = words.possessive(given[0].text, f"{event_name(routine)} ability")
        return f"use {ability}{f' for {series(others)}' if others else ''}, if it has one"
    return calls.instruction(voice, routine, given)


def _let(voice: Voice, node: tree.Let) -> str:
    type_ = voice.type_of(node.name)
    name = voice.local(node.name.name, type_)
    if type_ == YES_NO:
        name = Phrase(words.quoted(spoken(node.name.name)))
    if isinstance(node.value, tree.Do):
        return f"{_do(voice, node.value)}, and call the result {name.text}"
    if type_ == YES_NO:
        return _truth(voice, calls.as_claim(spoken(node.name.name)), {}, node.value, now=False)
    if isinstance(node.value, tree.ListOf) and not node.value.items:
        return name.verb("is empty to begin with")
    value = voice.thing(node.value)
    if value.text == name.text:
        return f"note {value.text}"
    if value.text == "nothing":
        return f"there is no {name.bare or name.text} to begin with"
    if value.text.startswith(f"{name.text} "):
        return f"{words.quoted(name.text)} means {value.text}"
    if value.text.startswith("the roll of ") and isinstance(node.value, tree.Call):
        return f"roll {value.text.removeprefix('the roll of ')}, and call the result {name.text}"
    return name.verb(f"is {value.items if type_.many else value.text}")


def _truth(
    voice: Voice, template: str, values: dict[str, Phrase], value: tree.Expression, now: bool = True
) -> str:
    settled = voice.figures.fixed(value)
    clause = filled(words.denied(template) if settled == 0 else template, values)
    if settled is None:
        clause = f"{clause} if {voice.claim(value)}, and otherwise not"
    return f"from now on, {clause}" if now else clause


def _set(voice: Voice, node: tree.Set) -> str:
    type_, written = voice.type_of(node.target), node.target
    target = things.form(voice, written)
    if isinstance(node.value, tree.Do):
        return f"{_do(voice, node.value)}, and the result becomes {target.text}"
    if type_ == YES_NO:
        meaning = voice.meaning(written)
        label = things.label_of(meaning) if meaning else spoken(getattr(written, "name", ""))
        if isinstance(written, tree.Field):
            template = f"{{holder}} {calls.as_predicate(label)}"
            return _truth(voice, template, {"holder": voice.thing(written.subject)}, node.value)
        return _truth(voice, calls.as_claim(label), {}, node.value)
    value = voice.thing(node.value)
    amount = value.items if voice.type_of(node.value).many else value.text
    comma = "," if value.loose > PRODUCT else ""
    if node.operator == "+":
        return f"add {amount}{comma} to {target.text}"
    if node.operator == "-":
        return f"{'remove' if type_.many else 'subtract'} {amount}{comma} from {target.text}"
    if value.text == "nothing":
        return f"clear {target.text}"
    if isinstance(written, tree.Field) and written.name.name == "owner":
        return f"{voice.text(written.subject)} now belongs to {value.text}"
    if isinstance(node.value, tree.Ranked) and node.value.subject == written:
        if node.value.best_only:
            return f"{target.text} {'are' if target.plural else 'is'} narrowed to {value.text}"
        return f"put {value.text.replace(', in order,', ' in order,', 1)}"
    if getattr(voice.meaning(written), "role", "") == "zone":
        return f"rearrange {target.text} into this order: {amount}"
    return target.verb(f"becomes {amount}")


def _pieces(voice: Voice, node: tree.Expression) -> str:
    phrase, type_ = voice.thing(node), voice.type_of(node)
    if type_.base == "name" and phrase.one and phrase.text == words.indefinite(phrase.one):
        return f"every {phrase.one}"
    return phrase.items if type_.many else phrase.text


def _move(voice: Voice, node: tree.Move) -> str:
    pieces, zone = _pieces(voice, node.pieces), voice.thing(node.zone)
    place = zone.place or zone.text
    if node.position and voice.figures.fixed(node.position) == 1:
        place = f"the {'front' if zone.plural else 'bottom'} of {zone.text}"
    elif node.position:
        place += f", at the place given by {voice.text(node.position)} (counting from the bottom)"
    verb = "return" if zone.text == "the box" else "move"
    if verb == "move" and isinstance(node.zone, tree.Field):
        owner = voice.text(node.zone.subject)
        place = _their(owner, place) if f"{owner}'s " in pieces else place
    return f"{verb} {pieces} to {place}{', face down' * node.face_down}"


def _reveal(voice: Voice, node: tree.Reveal) -> str:
    pieces = _pieces(voice, node.pieces)
    return (
        f"show {pieces} to {voice.text(node.audience)} only"
        if node.audience
        else f"reveal {pieces}"
    )


def _announce(voice: Voice, node: tree.Say) -> str:
    text = words.quoted(words.capitalised(things.wording(voice, node.text)))
    return (
        f"tell only {voice.text(node.audience)}: {text}" if node.audience else f"announce: {text}"
    )


def _choose(voice: Voice, node: tree.Choose) -> str:
    chooser, type_ = voice.text(node.chooser), voice.type_of(node.name)
    name = voice.local(node.name.name, type_)
    source = lists.refined(voice, node.source, *([] if node.most else [node.name.name]))
    what = words.indefinite(source.one)
    is_whole = source.plural and source.holder and not isinstance(node.source, tree.Where)
    if is_whole or source.one.endswith(f" among {source.text}"):
        is_joined = isinstance(node.source, tree.Binary) and node.source.operator == "+"
        what = f"one {'from among' if is_joined else 'of'} {source.text}"
    if node.least and node.most:
        least, most = voice.text(node.least), voice.text(node.most)
        amount = (
            least if least == most else f"up to {most}" if least == "0" else f"{least} to {most}"
        )
        what = what if amount == "1" else f"{amount} {source.many}"
        if not most[:1].isdigit():
            amount = amount if least in ("0", most) else f"from {amount}"
            what = f"some {source.many} (in number, {amount})"
    what = re.sub(r"^(\S+(?: to \S+)? \S+) in ", r"\1 from ", what)
    what = re.sub(r" \(clockwise from [^()]*\)", "", what)  # the order is nothing to a choice
    named = _is_called(source, name)
    role = "" if named else f"{',' if ' ' in source.one else ''} as {name.text}"
    able = ", if there is one" if node.if_able else ""
    return f"{chooser} {_chooses(node)} {_their(chooser, what)}{role}{able}"


def _is_called(source: Phrase, name: Phrase) -> bool:
    """Whether the name for an item adds nothing to what the list calls it."""
    return words.singular(name.bare) in (words.head_of(source.one), source.one)


def _chooses(node: tree.Choose | tree.Menu) -> str:
    return "may choose" if node.may else "chooses"


def _menu(voice: Voice, node: tree.Menu) -> str:
    return f"{voice.text(node.chooser)} {_chooses(node)} one of these"


def _give(voice: Voice, node: tree.Give) -> str:
    return f"the result is {voice.text(node.value)}, and this procedure ends"


def _end(voice: Voice, node: tree.End) -> str:
    what = node.what.name
    if what in _ENDINGS:
        return _ENDINGS[what]
    routine = next(r for r in voice.program.each(tree.Routine) if r.name == what)
    plain = what == "turn" or (not routine.label and "_" not in what)
    return (
        f"{f'the {what}' if plain else words.quoted(calls.title_of(voice, routine))} ends at once"
    )


def _for(voice: Voice, node: tree.For | tree.AtOnce) -> str:
    source = lists.refined(voice, node.source, node.name.name)
    name = voice.local(node.name.name, voice.type_of(node.name))
    each = f"each {source.one}"
    if source.one.endswith(f" among {source.text}"):
        each = f"each of {source.text}"
    called = "" if _is_called(source, name) else f" (call it {name.text})"
    if voice.type_of(node.name).base == "player":
        called = called.replace("call it", "call them")
    if isinstance(node, tree.AtOnce):
        return f"{each}{called} chooses at the same time, in secret; the rest follows in seat order"
    return f"for {each}{called}"


def _repeat(voice: Voice, node: tree.Repeat) -> str:
    if node.times:
        times = voice.thing(node.times)
        if times.one:
            return f"once for each {words.belonging(times.held[0], times.holder)}"
        if times.text[:1].isdigit() and not times.loose:
            return {"1": "once", "2": "twice"}.get(times.text, f"{times.text} times over")
        return f"as many times as {times.text}"
    if isinstance(node.until, tree.Unary) and node.until.operator == "not":
        return f"for as long as {voice.claim(node.until.operand)}"
    return (
        f"again and again until {voice.claim(node.until)}"
        if node.until
        else "do this again and again"
    )


def _take_turns(voice: Voice, node: tree.TakeTurns) -> str:
    type_ = voice.type_of(node.name)
    name = voice.local(node.name.name, type_)
    text = f"{voice.listed(node.among).items} take turns in order" if node.among else ""
    text = text or "the players take turns clockwise"
    if name.bare != voice.noun(type_)[0]:
        text += f" as {name.text}"
    if node.starter:
        text += f", starting with {voice.text(node.starter)}"
    if node.until:
        text += f", until {voice.claim(node.until)}"
    if node.counting:
        text += f". Each time around is one {spoken(node.counting.name)}, counted from 1"
    if node.skipping:
        inner, mark = voice.marking(node.name.name)
        which = lists.relative(inner, node.skipping, mark, type_, False)
        text += f". Skip any {voice.noun(type_)[0]} {which}, and stop once all are skipped"
    return f"{text}. On each turn"


FORMS: dict[type, Callable[[Voice, Any], str]] = {
    tree.Do: _do,
    tree.Let: _let,
    tree.Set: _set,
    tree.Move: _move,
    tree.Shuffle: lambda voice, node: f"shuffle {voice.text(node.zone)}",
    tree.Reveal: _reveal,
    tree.Say: _announce,
    tree.Choose: _choose,
    tree.Menu: _menu,
    tree.Give: _give,
    tree.Cancel: lambda _voice, _node: "skip it altogether",
    tree.End: _end,
    tree.For: _for,
    tree.AtOnce: _for,
    tree.Repeat: _repeat,
    tree.TakeTurns: _take_turns,
}
