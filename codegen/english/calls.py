"""Defines, rules and built-ins, by the author's phrase if there is one and else by their names."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rulewright.codegen.english import lists, words
from rulewright.codegen.english.phrase import (
    OPEN_ENDED,
    PRODUCT,
    Phrase,
    filled,
    has_plural_form,
    inflected,
    several,
)
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO, Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

if TYPE_CHECKING:
    from rulewright.codegen.english.voice import Voice

Arguments = Sequence[tree.Expression]
_LONGEST_INLINED = 10
_DIRECTIONS = {
    **{(-1, 0): "above", (1, 0): "below", (0, -1): "to the left of", (0, 1): "to the right of"},
    **{(-1, -1): "up and left from", (-1, 1): "up and right from"},
    **{(1, -1): "down and left from", (1, 1): "down and right from"},
}


def call(voice: "Voice", node: tree.Call) -> Phrase:
    define = voice.meaning(node)
    if isinstance(define, tree.Define):
        return defined(voice, define, [voice.thing(argument) for argument in node.arguments])
    return BUILT_INS[node.function.name.lower()](voice, node.arguments)


def values_for(
    voice: "Voice", callee: tree.Define | tree.Routine, given: Sequence[Phrase] | None = None
) -> dict[str, Phrase]:
    """What each `{name}` in a phrase stands for. With nothing `given`, its own parameters."""
    if given is None:
        given = [voice.local(p.name, voice.written_type(p.type)) for p in callee.parameters]
    return {p.name: value for p, value in zip(callee.parameters, given, strict=False)}


def defined(
    voice: "Voice", define: tree.Define, given: Sequence[Phrase] | None, inline: bool = True
) -> Phrase:
    values, type_ = values_for(voice, define, given), voice.program.functions[define.name].body.type
    if inline and define.value and _reads_better_inlined(voice, define):
        return replace(voice, names=values).thing(define.value)
    voice.mentioned[define.name] = None
    template = template_of(voice, define)
    is_tally = isinstance(define.value, tree.Call) and define.value.function.name == "count"
    if has_plural_form(template):
        one, many = (inflected(template, plural=plural) for plural in (False, True))
    elif words.is_plural(template) and (type_.many or is_tally):
        one, many = words.singular(template), template
    else:
        is_whole = template.startswith("{") or template[:1].isupper() or not define.label
        text = filled(template if is_whole else words.definite(template), values)
        return Phrase(text, words.is_plural(template))
    if not (type_.many or type_ == NUMBER):
        return Phrase(filled(words.definite(one), values))
    return _countable(one, many, values, is_list=type_.many)


def _countable(one: str, many: str, values: dict[str, Phrase], *, is_list: bool) -> Phrase:
    owner, owned, _ = many.partition("'s ")
    holder = filled(owner, values) if owned and " " not in owner else ""
    text = filled(words.definite(many), values)
    forms = [form.partition("'s ")[2] if holder else form for form in (one, many)]
    forms = [words.belonging(form, holder if is_list else "") for form in forms]
    one, many = (filled(form.removeprefix("the "), values) for form in forms)
    return Phrase(text, True, one, many, holder)


def _reads_better_inlined(voice: "Voice", define: tree.Define) -> bool:
    """A short filter that has no words of its own, and a name like `cards_at`."""
    modified = any(m.target.name == define.name for m in voice.program.each(tree.Modifier))
    if define.label or define.notes or modified or not isinstance(define.value, tree.Where):
        return False
    short = sum(1 for _ in tree.walk(define.value)) <= _LONGEST_INLINED
    return short and spoken(define.name).split(" ")[-1] in words.PREPOSITIONS


def template_of(voice: "Voice", define: tree.Define) -> str:
    """The author's phrase, or one made from the names of the define and its parameters."""
    if define.label and ("{" in define.label or not define.parameters):
        return voice.figures.prose(define.label)
    name = words.in_mid_sentence(define.label or spoken(define.name))
    waiting = list(define.parameters)
    if voice.program.functions[define.name].body.type == YES_NO:
        if not waiting:
            return as_claim(name)
        return f"{{{waiting[0].name}}} {as_predicate(name)}{_objects(voice, name, waiting[1:])}"
    last = name.split(" ")[-1]
    if words.is_adjective(last):
        type_ = voice.program.functions[define.name].body.type
        name = f"{name} {voice.noun(type_)[type_.many]}"
    owner = next((p for p in waiting if voice.written_type(p.type) == PLAYER), None)
    if owner is None and len(waiting) == 1 and voice.written_type(waiting[0].type).base == "piece":
        owner = waiting[0]
    if owner and last not in words.PREPOSITIONS:
        rest = [parameter for parameter in waiting if parameter is not owner]
        return f"{{{owner.name}}}'s {name}{_objects(voice, name, rest, 'for')}"
    return words.definite(name) + _objects(voice, name, waiting, "for")


def _objects(voice: "Voice", name: str, rest: Sequence[tree.Parameter], joint: str = "") -> str:
    """The parameters that follow a name, with the words that join them to it."""
    if not rest:
        return ""
    listed, last = series([f"{{{parameter.name}}}" for parameter in rest]), name.split(" ")[-1]
    if last in words.PREPOSITIONS or (not joint and words.is_plural(last)):
        return f" {listed}"
    zones = voice.program.ruleset.declared["zone"]
    is_place = len(rest) == 1 and any(
        zone.startswith(f"{voice.written_type(rest[0].type).of}.") for zone in zones
    )
    if not joint and name.split(" ")[0] in words.MODALS and not is_place:
        return f" {listed}"
    return f" {'at' if is_place else joint or 'for'} {listed}"


def as_predicate(label: str) -> str:
    """The name of a yes/no as what is said of its holder: `is settled`, `can play`."""
    first = label.split(" ")[0]
    if first in words.AUXILIARIES or words.is_plural(first):
        return label
    return f"has {label}" if first in ("tried", "acted", "passed", "won") else f"is {label}"


def as_claim(label: str) -> str:
    """The name of a yes/no that has no holder, as a clause: `hearts are broken`."""
    *subject, last = label.split(" ")
    if words.has_verb(label) and label.split(" ")[0] not in words.AUXILIARIES:
        return label
    is_noun = words.PREPOSITIONS.isdisjoint(subject[:1])
    if (
        is_noun
        and subject
        and (words.is_adjective(last) or last == "over")
        and not words.has_verb(label)
    ):
        noun = " ".join(subject)
        return (
            f"{noun} are {last}" if words.is_plural(noun) else f"{words.definite(noun)} is {last}"
        )
    return f"{words.quoted(label)} is true"


def instruction(voice: "Voice", routine: tree.Routine, given: Sequence[Phrase]) -> str:
    """What `do` says: `sink the ship`, or `carry out “Reckoning” for the board`."""
    values = values_for(voice, routine, given)
    if routine.label and ("{" in routine.label or (routine.label[0].islower() and not given)):
        text = filled(inflected(voice.figures.prose(routine.label), plural=True), values)
        return f"use {text}" if routine.role == "event" and text.startswith("the ") else text
    about = series([value.text for value in values.values()])
    return f"carry out {words.quoted(title_of(voice, routine))}{f' for {about}' if about else ''}"


def title_of(voice: "Voice", declaration: tree.Declaration | tree.Step) -> str:
    """A heading. In a phrase, a value stands as `a ship`. A figure cannot, so the name serves."""
    name = spoken(declaration.name.rpartition(".")[2])
    label = declaration.label or ("set-up" if name == "setup" else name)
    if declaration.name == "turn" and ("{" in label or label == "take a turn"):
        return "A turn"
    parameters = getattr(declaration, "parameters", ())
    types = {parameter.name: voice.written_type(parameter.type) for parameter in parameters}
    if "{" in label and isinstance(declaration, tree.Routine):
        label = _as_command(label.partition(", ")[0], types)
    values = {}
    for parameter, type_ in types.items():
        if type_.base in ("number", "yes/no") and f"{{{parameter}}}" in label:
            return words.capitalised(name)
        local = voice.local(parameter, type_)
        vague = local.bare if local.plural else words.indefinite(local.bare)
        values[parameter] = Phrase(vague if local.bare else local.text, bare=local.bare)
    return words.capitalised(filled(inflected(voice.figures.prose(label), plural=True), values))


def _as_command(phrase: str, types: Mapping[str, Type]) -> str:
    """Without its actor or amount: `{player} gains {amount} coins` becomes `gain coins`."""
    if bidden := re.fullmatch(r"(?:let|have) \{\w+\} (.+)", phrase):
        phrase = bidden[1]
    elif (told := re.fullmatch(r"\{(\w+)\} (may )?(.+)", phrase)) and types.get(told[1]) == PLAYER:
        verb = told[3].split(" ")[0]
        if told[2]:
            phrase = told[3]
        elif words.is_plural(verb) and verb not in words.AUXILIARIES:
            phrase = " or ".join(map(words.plural_verb, told[3].split(" or ")))
    counted = re.fullmatch(r"(\w+)(?: up to)? \{(\w+)\} (\S+)(.*)", phrase)
    if counted and types.get(counted[2]) == NUMBER and counted[3] not in words.PREPOSITIONS:
        return f"{counted[1]} {counted[3]}{counted[4]}"
    return phrase


# ---- Built-ins. Those that give a yes/no are in `claims`.


def _count(voice: "Voice", given: Arguments) -> Phrase:
    source = voice.listed(given[0])
    return Phrase(f"the number of {source.many}", False, source.one, source.many, source.holder)


def _top(voice: "Voice", given: Arguments) -> Phrase:
    if len(given) == 1 or voice.figures.fixed(given[1]) == 1:
        return lists.picked(voice, given[0], "top")
    source, many = voice.listed(given[0]), voice.noun(voice.type_of(given[0]))[1]
    if voice.figures.fixed(given[1]) is not None:
        end = "top" if lists.is_pile(voice, given[0], source) else "last"
        return Phrase(f"the {end} {voice.text(given[1])} {many} of {source.text}", plural=True)
    amount = voice.text(given[1])
    if amount[:1].isdigit():
        return Phrase(f"{amount} {many} from the top of {source.text}", plural=True)
    return Phrase(f"as many {many} from the top of {source.text} as {amount}", plural=True)


def _fold(adjective: str, of_two: str) -> Callable[["Voice", Arguments], Phrase]:
    def fold(voice: "Voice", given: Arguments) -> Phrase:
        phrases = [voice.thing(argument) for argument in given]
        listed = series(
            [f"({p.text})" if p.loose > PRODUCT and given[1:] else p.text for p in phrases]
        )
        if len(given) == 1 and isinstance(each := given[0], tree.Each):
            inner, mark = voice.marking(each.name.name)
            value = inner.thing(each.value)
            if (
                value.text.startswith(f"{mark}'s ")
                and not value.loose
                and mark not in value.text[1:]
            ):
                source = lists.refined(voice, each.source, each.name.name)
                joint = "of" if adjective == "total" else "among"
                what = value.text[4:]
                return Phrase(f"the {adjective} {what} {joint} {source.items}")
        text = f"the {of_two if len(given) == 2 else adjective} of {listed}"
        return Phrase(text, loose=OPEN_ENDED if phrases[0].loose > PRODUCT or given[1:] else 0)

    return fold


def _absolute(voice: "Voice", given: Arguments) -> Phrase:
    if isinstance(gap := given[0], tree.Binary) and gap.operator == "-":
        sides = f"{_tight(voice, gap.left)} and {_tight(voice, gap.right)}"
        return Phrase(f"the difference between {sides}", loose=OPEN_ENDED)
    return Phrase(f"{_tight(voice, given[0])} (ignoring any minus sign)")


def _tight(voice: "Voice", node: tree.Expression) -> str:
    phrase = voice.thing(node)
    return f"({phrase.text})" if phrase.loose else phrase.text


def _roll(voice: "Voice", given: Arguments) -> Phrase:
    sides = _tight(voice, given[0])
    return Phrase("the roll of a die" if sides == "6" else f"the roll of a die with {sides} sides")


def _unique(voice: "Voice", given: Arguments) -> Phrase:
    source = voice.listed(given[0])
    return several(f"different {source.one}", f"different {source.many}")


def _reverse(voice: "Voice", given: Arguments) -> Phrase:
    source, order = voice.listed(given[0]), "(in reverse order)"
    return Phrase(
        f"{source.items} {order}", True, f"{source.one} {order}", f"{source.many} {order}"
    )


def _players_after(voice: "Voice", given: Arguments) -> Phrase:
    order = f"(clockwise from {voice.text(given[0])})"
    return several(f"other player {order}", f"other players {order}")


def _reach(voice: "Voice", given: Arguments) -> Phrase:
    (inner, mark), type_ = voice.marking("it"), voice.type_of(given[1])
    one, many = voice.noun(type_)
    onward = inner.text(given[1]).replace(mark, f"that {one}")
    start = voice.text(given[0])
    how = f"reached by starting with {start} and going on, again and again, from each to {onward}"
    return several(f"{one} {how}", f"{many} {how}")


def _cell(voice: "Voice", given: Arguments) -> Phrase:
    one, (grid, row, column) = voice.noun(voice.type_of(given[0]))[0], map(voice.text, given)
    if row.isdigit() and column.isdigit():
        return Phrase(f"the {one} in row {row}, column {column} of {grid}")
    return Phrase(f"the {one} of {grid} whose row is {row} and whose column is {column}")


def _neighbours(voice: "Voice", given: Arguments) -> Phrase:
    one, many = voice.noun(voice.type_of(given[0]))
    square = voice.text(given[0])
    return several(f"{one} next to {square}", f"{many} next to {square}")


def _line(voice: "Voice", given: Arguments) -> Phrase:
    type_, (square, down, across) = voice.type_of(given[0]), map(voice.text, given[:3])
    one, many = voice.noun(type_)
    way = _DIRECTIONS.get((voice.figures.fixed(given[1]), voice.figures.fixed(given[2])))  # type: ignore[arg-type]
    where = f"in a line {way or 'from'} {square}"
    where += "" if way else f" (each step going down by {down} and right by {across})"
    if len(given) > 3:
        inner, mark = voice.marking("it")
        stop = lists.relative(inner, given[3], mark, type_, False, deny=True)
        where += f", stopping short of the first {stop}"
    return several(f"{one} {where}", f"{many} {where}")


BUILT_INS: dict[str, Callable[["Voice", Arguments], Phrase]] = {
    "count": _count,
    "first": lambda voice, given: lists.picked(voice, given[0], "first"),
    "last": lambda voice, given: lists.picked(voice, given[0], "last"),
    "top": _top,
    "sum": _fold("total", "total"),
    "min": _fold("lowest", "lower"),
    "max": _fold("highest", "higher"),
    "abs": _absolute,
    "sqrt": lambda v, given: Phrase(f"the square root of {_tight(v, given[0])} (rounded down)"),
    "mod": lambda v, given: Phrase(
        f"the remainder of {_tight(v, given[0])} divided by {_tight(v, given[1])}", loose=OPEN_ENDED
    ),
    "roll": _roll,
    "position": lambda v, given: Phrase(
        words.possessive(v.text(given[0]), f"place among {v.listed(given[1]).items}")
    ),
    "unique": _unique,
    "reverse": _reverse,
    "players_after": _players_after,
    "reach": _reach,
    "cell": _cell,
    "neighbours": _neighbours,
    "neighbors": _neighbours,
    "line": _line,
}
