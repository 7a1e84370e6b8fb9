"""Decisions by what the player does, and the `forbid`s and `allow`s on them."""

from rulewright.codegen.english import lists, names, occasions
from rulewright.codegen.english.noun_phrases import wording
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Figure,
    Parts,
    Phrase,
    Thing,
    Words,
    clause,
    joined,
    noun,
    quantity,
    words,
)
from rulewright.codegen.english.punctuation import capitalised, in_mid_sentence, quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import is_use, key_of, locals_in, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree


def offer(voice: Voice, node: typed.Choose) -> Phrase:
    """`a card from your hand`, `up to 3 coins`."""
    things = voice.items(node.source)
    if things.after[:1] == ("in",) and isinstance(things.after[1], Phrase):
        things = things.but(after=("from", *things.after[1:]))
    if (
        not (node.least and node.most)
        or voice.figures.fixed(node.least) == voice.figures.fixed(node.most) == 1
    ):
        return things.single()
    least, most = voice.thing(node.least), voice.thing(node.most)
    if node.least == node.most:
        return (
            quantity(most, things)
            if isinstance(most, Figure)
            else words("as many", things.several(""), "as", most, plural=True)
        )
    if isinstance(least, Figure) and isinstance(most, Figure):
        start = "up" if least.value == 0 else least
        return things.several(words(start, "to", most))
    return words(
        things.several("some"), "(at least", least, ", and at most", most, ")", plural=True
    )


def option_title(voice: Voice, option: typed.Option) -> str:
    """Its label, unless that has figures which mean nothing away from a position."""
    parts = option.label.parts if option.label else ()
    filled_in = [part for part in parts if not isinstance(part, str)]
    is_readable = len(filled_in) < 2 and all(
        part.type.base in ("piece", "player", "name") or isinstance(voice.thing(part), Figure)
        for part in filled_in
    )
    label = text_of(wording(voice, option.label)) if option.label and is_readable else ""
    return capitalised(label or spoken(option.name))


def taking(voice: Voice, chooser: Phrase, option: typed.Option) -> Clause:
    """`you buy a round`, or `you choose “Cannon”` if the label is no order."""
    title = option_title(voice, option)
    verb, *rest = in_mid_sentence(title).split(" ")
    is_order = verbs.is_verb(verb) and (rest[:1] != ["or"] or verbs.is_verb(rest[-1]))
    if is_order and (chooser is YOU or "your" not in rest):
        said = wording(voice, option.label) if option.label else None
        if isinstance(said, Words) and capitalised(text_of(said)) == title:
            return Clause(chooser, verb, said.parts[1:])
        return Clause(chooser, verb, tuple(rest))
    return Clause(chooser, "choose", (quoted(title),))


def ruling(voice: Voice, node: typed.Restriction, *, is_near: bool = False) -> Phrase:
    """The conditions come first. If `is_near`, the reader has just read of the decision."""
    decision, opening = node.decision, list[Phrase | str]()
    verb = names.choosing_verb(decision) if isinstance(decision, typed.Choose) else ""
    if (
        isinstance(decision.chooser, typed.Name)
        and decision.chooser.code.op is Op.READ
        and YOU not in voice.names.values()
    ):
        voice = (
            voice.knowing(decision.chooser.code, YOU).but(actor=YOU)
            if isinstance(decision.chooser.meaning, Local)
            else voice
        )
    if not is_near:
        voice, context = _context(voice, decision, verb)
        opening = [context, ","] if context else []
    item = Expr(
        Op.TEMPORARY, decision.name.type.element, node.span, value=decision.question.label_item
    )
    tests = typed.joined_by(node.when, "and") if node.when else []
    tests = [test for test in tests if not voice.figures.truth(test)]
    about = [t for t in tests if any(key_of(x.code) == key_of(item) for x in locals_in(t))]
    if apart := [test for test in tests if not any(test is other for other in about)]:
        opening += ["if", joined("and", *map(voice.claim, apart)), ","]
    chooser = voice.thing(decision.chooser)
    act = _named_option(voice, decision, item, about, chooser) or Clause(
        chooser, verb or "choose", (_barred(voice, decision, item, about),)
    )
    closing: Parts = (
        (", unless", clause(chooser, "have", "no other choice")) if node.if_possible else ()
    )
    if node.role == "allow":
        return words(*opening, act.but(modal="may also"), ", even where that is usually ruled out")
    return words(*opening, act.but(modal="may", denied=True), *closing)


def _context(
    voice: Voice, decision: typed.Choose | typed.Menu, verb: str
) -> tuple[Voice, Phrase | None]:
    """When the choice is made, unless the verb for it says enough."""
    home = voice.usage.home_of[decision.span]
    routine = occasions.routine_of(voice, voice.usage.holder_of(decision.question.path))
    if isinstance(home, typed.Step) and (deed := occasions.step_deed(voice, home)):
        return voice, words("when", deed) if deed.verb != verb else None
    inner, context, event = occasions.during(voice, routine)
    if verb:
        return (
            (inner, context)
            if event and event.subject is YOU and event.verb != verb
            else (voice, None)
        )
    if (
        isinstance(home, typed.Routine)
        or sum(isinstance(n, typed.Decision) for n in tree.walk(routine)) == 1
    ):
        return inner, context
    title = (
        names.step_title(voice, home)
        if isinstance(home, typed.Step)
        else capitalised(names.label_of(home))
    )
    return voice, words("on your turn," * (routine.name == "turn"), "in the step", quoted(title))


def _named_option(
    voice: Voice, menu: typed.Decision, item: Expr, tests: list[typed.Expression], chooser: Phrase
) -> Clause | None:
    if len(tests) != 1 or not isinstance(menu, typed.Menu):
        return None
    meanings = [getattr(value, "meaning", None) for value in _listed(tests[0], item)]
    named = [meaning.name for meaning in meanings if isinstance(meaning, Choice)]
    if not named or len(named) != len(meanings):
        return None
    first, *others = (taking(voice, chooser, o) for o in menu.options if o.name in named)
    more = (part for act in others for part in (", or", act.but(subject=None)))
    return first.but(rest=(*first.rest, *more))


def _listed(test: typed.Expression, item: Expr) -> list[typed.Expression]:
    """The values that a test names, as in `it is 1 or it is 7` and `it is in [1, 7]`."""
    found: list[typed.Expression] = []
    for part in typed.joined_by(test, "or"):
        left, right = sides(part, "is", "is in") or (None, None)
        if not (right and is_use(left, item)):
            return []
        found += right.items if isinstance(right, typed.ListOf) else [right]
    return found


def _barred(
    voice: Voice, decision: typed.Choose | typed.Menu, item: Expr, tests: list[typed.Expression]
) -> Phrase:
    pair = sides(tests[0], "is") if len(tests) == 1 else ()
    if (
        pair
        and is_use(pair[0], item)
        and not any(key_of(x.code) == key_of(item) for x in locals_in(pair[1]))
    ):
        value = voice.thing(pair[1])
        is_row = isinstance(next(typed.uses(pair[1]), None), tree.Row)
        if item.type.base == "number":
            name = spoken(decision.name.name)
            return words(name * (isinstance(value, Figure) and verbs.is_noun(name)), value)
        if isinstance(choice := getattr(pair[1], "meaning", None), Choice):
            return words(quoted(choice.label))
        if is_row or not isinstance(value, Thing) or item.type.base != "choice":
            return value
    options = _listed(tests[0], item) if len(tests) == 1 else []
    if options and not any(option.type.many or any(locals_in(option)) for option in options):
        name = spoken(decision.name.name)
        is_numbered = item.type == NUMBER and verbs.is_noun(name)
        return words(name * is_numbered, joined("or", *map(voice.thing, options)))
    sort = voice.noun(item.type)
    if isinstance(decision, typed.Menu):
        sort = noun("option", abstract=True)
    elif item.type == NUMBER and verbs.is_noun(spoken(decision.name.name)):
        sort = noun(spoken(decision.name.name), abstract=True)
    return lists.narrowed(voice, sort.single("a" if tests else "any"), item, tests)
