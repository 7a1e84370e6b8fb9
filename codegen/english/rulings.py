"""The `forbid`s and `allow`s on a decision, by what the player may not or may also do."""

from collections import Counter
from itertools import takewhile

from rulewright.codegen.english import cast, events, filters, names, nouns, occasions
from rulewright.codegen.english.options import taking
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Figure,
    Part,
    Phrase,
    Thing,
    clause,
    joined,
    noun,
    supposing,
    timed,
    words,
)
from rulewright.codegen.english.punctuation import capitalised, quoted
from rulewright.codegen.english.speaker import is_strained, text_of
from rulewright.codegen.english.usage import (
    as_one_of,
    built_in,
    is_use,
    key_of,
    listed,
    locals_in,
    negated,
    operands,
    opposite,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree


def ruling(voice: Voice, node: typed.Restriction, *, is_near: bool = False) -> Phrase:
    """The conditions come first. If `is_near`, the reader has just read of the decision."""
    if node.is_idle:
        return words("this rule has no effect")
    decision, opening = node.decision, list[Phrase | str]()
    run = takewhile(lambda line: isinstance(line, typed.Choose), _lines_before(voice, decision))
    if pending := frozenset(line.span for line in run):
        voice = voice.but(pending=pending, unknown={})
    verb = _verb_for(voice, decision) if isinstance(decision, typed.Choose) else ""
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
    item = Expr(
        Op.TEMPORARY, decision.name.type.element, node.span, value=decision.question.label_item
    )
    tests = typed.joined_by(node.when, "and") if node.when else []
    tests = [t for t in tests if not (voice.figures.truth(t) or _asks_for_any(t, item))]
    about = [t for t in tests if any(key_of(x.code) == key_of(item) for x in locals_in(t))]
    apart = [test for test in tests if not any(test is other for other in about)]
    home = voice.usage.home_of[decision.span]
    deed = events.step_deed(voice, home) if isinstance(home, typed.Step) and not is_near else None
    deed = deed if deed and deed.subject is YOU and deed.rest else None
    joint = events.placing(decision, deed) if deed and len(deed.rest) == 2 and about else ""
    if deed and isinstance(home, typed.Step) and not verb:
        needs = Counter(key_of(x.code) for x in locals_in(*apart) if not joint)
        voice, deed = events.with_its_choices(voice.but(needs=needs), home, deed, apart)
    if not is_near:
        voice = voice.but(owned=cast.owned_in(decision.chooser))
        voice, context = _context(voice, decision, verb, deed, apart)
        opening = [context, ","] if context else []
    chooser = voice.thing(decision.chooser)
    act, closing = _named_option(voice, decision, item, about, chooser), list[Part]()
    if act and opening and _goes_without_saying(text_of(opening[0]), act):
        opening = []
    if act is None and deed and joint:
        act, opening = (
            deed.but(rest=(*deed.rest, joint, _with_tests_after(voice, decision, item, about))),
            [],
        )
    if act is None and node.role == "forbid" and (only := _left_open(voice, decision, item, about)):
        modal, rest = ("must", (only,)) if node.if_possible else ("may", ("only", only))
        act = Clause(chooser, verb or "choose", rest, modal)
    if act is None:
        most = _at_most(voice, decision, item, about, apart) if node.role == "forbid" else None
        if most is None and not node.if_possible and node.role == "forbid":
            most, closing = _with_proviso(voice, decision, item, about)
        act = Clause(
            chooser, verb or "choose", (most or _with_tests_after(voice, decision, item, about),)
        )
    time, claims = timed(map(as_it_stands(voice, decision).claim, apart))
    if time:
        opening = [occasions.dated(time, words(opening[0])) if opening else time, ","]
    opening += [supposing(*claims), ","] if claims else []
    if node.role == "allow":
        return words(*opening, act.but(modal="may also"), ", even where that is usually ruled out")
    if act.modal:
        return words(*opening, act, "if possible" * node.if_possible)
    if closing:
        return words(*opening, act.but(modal="may"), *closing)
    if node.if_possible:
        closing = [", unless", clause(chooser, "have", "no other choice")]
        if decision.may:  # declining is not counted as one
            closing = [f", unless there is nothing else to {act.verb}"]
    return words(*opening, act.but(modal="may", denied=True), *closing)


def _goes_without_saying(occasion: str, act: Clause) -> bool:
    is_named_move = act.verb != "choose" and occasion in ("on your turn", occasions.IN_AN_ACTION)
    return is_named_move or occasion == text_of(words("when", act))


def _verb_for(voice: Voice, choice: typed.Choose) -> str:
    """From its prompt, or from an option such as "Open a route" that starts by asking which."""
    if verb := names.choosing_verb(choice):
        return verb
    for option in tree.walk(voice.usage.home_of[choice.span]):
        if isinstance(option, typed.Option):
            acts = [line for line in option.body if not isinstance(line, tree.Note)]
            act = taking(voice, YOU, option) if acts and acts[0] is choice else None
            if act and act.rest[1:] == (voice.noun(choice.name.type).one,):
                return act.verb * (act.rest[0] in ("a", "an") and not choice.name.type.many)
    return ""


def _lines_before(voice: Voice, decision: typed.Decision) -> list[tree.Node]:
    """The nearest comes first."""
    block = voice.usage.home_of[decision.span].body
    at = next((at for at, line in enumerate(block) if line is decision), 0)
    return list(reversed(block[:at]))


def as_it_stands(voice: Voice, decision: typed.Decision) -> Voice:
    """For a test on a decision, in which a name made just before it gives way to its value."""
    before = next(iter(_lines_before(voice, decision)), None)
    if isinstance(before, typed.Let) and isinstance(before.value, typed.Field):
        is_told = key_of(before.name.code) in voice.names
        return voice if is_told else voice.knowing(before.name.code, voice.thing(before.value))
    return voice


def _asks_for_any(test: typed.Expression, item: Expr) -> bool:
    pair = sides(test, "is not")
    return bool(pair) and is_use(pair[0], item) and built_in(pair[1]) == "nothing"


def _at_most(
    voice: Voice,
    decision: typed.Choose | typed.Menu,
    item: Expr,
    about: list[typed.Expression],
    apart: list[typed.Expression],
) -> Phrase | None:
    """`more than one heart`, if one of `apart` counts the like picks so far. It is taken away."""
    sort = voice.noun(item.type)
    barred = filters.narrowed(voice, sort.several(), item, about)
    for test in apart:
        left, right = sides(test, ">=", ">") or (None, None)
        picks = next(iter(operands(test, "any") or operands(left, "count")), None)
        bound = voice.figures.fixed(right) if left else 1
        most = 0 if bound is None else bound + bool(sides(test, ">"))
        if isinstance(picks, typed.Where) and is_use(picks.subject, decision.name.code) and most:
            tests = typed.joined_by(picks.condition, "and")
            if text_of(filters.narrowed(voice, sort.several(), picks.item, tests)) == text_of(
                barred
            ):
                apart.remove(test)
                return (
                    barred.several(f"more than {most}")
                    if most > 1
                    else barred.single("more than one")
                )
    return None


def _left_open(
    voice: Voice, decision: typed.Decision, item: Expr, tests: list[typed.Expression]
) -> Phrase | None:
    """`a heart`, where one thing must be chosen and the only test bars all that are not hearts."""
    if not isinstance(decision, typed.Choose) or decision.may or decision.name.type.many:
        return None
    allowed = opposite(tests[0]) if len(tests) == 1 and not negated(tests[0]) else None
    return allowed and _barred(voice, decision, item, [allowed])


def _with_proviso(
    voice: Voice, decision: typed.Choose | typed.Menu, item: Expr, tests: list[typed.Expression]
) -> tuple[Phrase | None, list[Part]]:
    """`a suit only if you have a card of that suit`, where the last test is a denial."""
    if not (tests and isinstance(decision, typed.Choose) and negated(tests[-1])):
        return None, []
    inner, one = voice.with_item(item, _barred(voice, decision, item, tests[:-1], "a"))
    return one, ["only if", inner.claim(tests[-1], denied=True)]


def _with_tests_after(
    voice: Voice, decision: typed.Choose | typed.Menu, item: Expr, tests: list[typed.Expression]
) -> Phrase:
    """`a suit if you have no cards of that suit`, for tests that no relative clause fits."""
    late = [test for test in tests if is_strained(_barred(voice, decision, item, [test]))]
    if not late:
        return _barred(voice, decision, item, tests)
    early = [test for test in tests if test not in late]
    inner, one = voice.with_item(item, _barred(voice, decision, item, early, "a"))
    return words(one, "if", joined("and", *map(inner.claim, late)))


def _context(
    voice: Voice,
    decision: typed.Choose | typed.Menu,
    verb: str,
    deed: Clause | None,
    tests: list[typed.Expression],
) -> tuple[Voice, Phrase | None]:
    """When the choice is made, unless the verb for it says enough. It may take away `tests`."""
    home = voice.usage.home_of[decision.span]
    routine = cast.routine_of(voice, voice.usage.holder_of(decision.question.path))
    if deed:
        is_said = verb in map(nouns.singular, text_of(deed).split())
        return voice, None if is_said else words("when", deed)
    if verb:
        inner, context, event = occasions.during(voice, routine)
        is_needed = event and event.subject is YOU and event.verb != verb
        return (inner, context) if is_needed else (voice, None)
    is_only = sum(isinstance(n, typed.Decision) for n in tree.walk(routine)) == 1
    if isinstance(home, typed.Routine) or is_only:
        return occasions.during(voice, routine, tests)[:2]
    if isinstance(home, typed.Step):
        voice, context, _ = occasions.during(voice, routine, tests)
        return voice, words(context, ", in", events.step_name(voice, home))
    return voice, words("in", quoted(capitalised(names.label_of(home))))


def _named_option(
    voice: Voice, menu: typed.Decision, item: Expr, tests: list[typed.Expression], chooser: Phrase
) -> Clause | None:
    if len(tests) != 1 or not isinstance(menu, typed.Menu):
        return None
    meanings = [getattr(value, "meaning", None) for value in listed(tests[0], item)]
    named = [meaning.name for meaning in meanings if isinstance(meaning, Choice)]
    if not named or len(named) != len(meanings):
        return None
    first, *others = (taking(voice, chooser, o) for o in menu.options if o.name in named)
    more = (part for act in others for part in (", or", act.but(subject=None)))
    return first.but(rest=(*first.rest, *more))


def _barred(
    voice: Voice,
    decision: typed.Choose | typed.Menu,
    item: Expr,
    tests: list[typed.Expression],
    article: str = "any",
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
        if is_row or not isinstance(value, Thing) or value.owner or item.type.base != "choice":
            return value
    options = listed(tests[0], item) if len(tests) == 1 else []
    if options and not any(option.type.many or any(locals_in(option)) for option in options):
        name = spoken(decision.name.name)
        is_numbered = item.type == NUMBER and verbs.is_noun(name)
        return words(name * is_numbered, joined("or", *map(voice.thing, options)))
    sort = voice.noun(item.type)
    if isinstance(decision, typed.Menu):
        sort = noun("option", abstract=True)
    elif item.type == NUMBER and verbs.is_noun(spoken(decision.name.name)):
        sort = noun(spoken(decision.name.name), abstract=True)
    either = typed.joined_by(as_one_of(tests[0]), "or") if len(tests) == 1 else []
    inner, _ = voice.with_item(item)
    sorts = [
        x for test in either if (x := filters.in_fewer_words(inner, sort.single(), item, test))
    ]
    if sorts[1:] and len(sorts) == len(either):
        return joined("or", *sorts)  # "a heart or the queen of spades"
    return filters.narrowed(voice, sort.single("a" if tests else article), item, tests)
