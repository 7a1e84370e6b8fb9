"""What a trigger or an added option says, when it has no prose."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rulewright.codegen.english import (
    cast,
    decisions,
    events,
    frequency,
    guards,
    inlining,
    occasions,
    offers,
    reactions,
    rewrites,
    rulings,
)
from rulewright.codegen.english.options import option_title, taking
from rulewright.codegen.english.passages import Passages
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Entity,
    Joined,
    Phrase,
    Thing,
    doer,
    joined,
    supposing,
    timed,
    walk,
    words,
)
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.sentences import Item, Told, chained, compact, under
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_TIMINGS = {"before": "just before", "after": "after", "instead of": "when"}


def trigger(
    passages: Passages, voice: Voice, node: typed.Trigger, *, is_near: bool = False
) -> list[Item]:
    voice = cast.voice_in(voice, node)
    if node.reaction:
        return reactions.window(passages, voice, node)
    tests = typed.joined_by(node.when, "and") if node.when else []
    block: Sequence[typed.Statement] = node.body
    if node.timing != "instead of":
        tests, block = guards.merged(passages.flow, voice, tests, block)
    target = node.laid_on
    if isinstance(target, typed.Step) and [*map(type, block)] == [typed.Cancel] and not is_near:
        # Saying that a step is skipped also says when.
        voice, opening, _ = occasions.during(voice, cast.routine_of(voice, node), tests)
        event = None
    elif node.timing == "before" and not is_near and _cancels(block):
        voice, opening, event = occasions.before_it_happens(voice, target, tests)
    else:
        voice, opening, event = occasions.around(voice, node.timing, target, tests, is_near=is_near)
    voice, tests, once = frequency.once_only(voice, tests, block)
    voice = inlining.singled_out(voice, tests, block)
    skips = rewrites.with_skips(block, node.laid_on) if node.timing == "instead of" else None
    if skips:
        tests, block = guards.unguarded(voice, tests, skips), skips
    rolled = [test for test in tests if test.code.rolls]
    at = tests.index(rolled[0]) if rolled else len(tests)
    claims = [voice.claim(test) for test in tests[:at] if not voice.figures.truth(test)]
    told = passages.provided(voice, tests[at:], block) if rolled else passages.tell(voice, block)
    limit, once = ([frequency.of_luck(once)], None) if once and rolled else ([], once)
    if node.timing != "instead of" and not once and _leads_to_its_target(voice, node):
        limit.append(Told(words("that cannot set this rule off again"), (), [], "aside", True))
    if node.timing == "instead of" and not skips:
        told = _instead(voice, node, told, event)
    if node.timing != "instead of":
        told = _repeated(opening, told)
    told = chained(told, is_conditional=bool(claims or once))
    is_race = once and once.is_a_race and voice.actor is YOU and node.timing == "after"
    if once and not once.is_optional and event and not is_race:
        return under(
            frequency.first_time(
                once, words(event, "while", joined("and", *claims)) if claims else event
            ),
            (),
            told,
        )
    if is_race and event and event.subject is YOU and not claims:
        told = under(words("if you are the first player to do so"), (), told)
    elif once and not once.is_optional and claims and text_of(opening).startswith("at the "):
        first = frequency.first_time(once, joined("and", *claims))
        return under(words(first, opening), (), told)
    elif once and not once.is_optional:
        told = under(
            frequency.first_time(once, joined("and", *claims) if claims else None), (), told
        )
    else:
        time, claims = timed(claims) if not is_near else (None, claims)
        is_plain = event and text_of(opening) == text_of(words(_TIMINGS[node.timing], event))
        if event and is_plain and node.timing == "instead of" and _are_states(claims):
            is_bare = event.subject is YOU and not any(
                isinstance(part, Entity) for part in walk(event.rest)
            )
            if (
                is_bare
                and not (once or time or rolled)
                and not guards.worth_telling(passages.flow, voice, block)
            ):
                immune = event.but(modal="", denied=True)
                return under(words("while", joined("and", *claims)), (), [Told(immune, ())])
            word = "when" if getattr(told[0], "link", "") in ("case", "list") else "if"
            opening, claims = words(word, event, "while", joined("and", *claims)), []
        elif event and is_plain and node.timing == "after" and _is_timeless(voice, tests, block):
            opening = words("whenever", event)
        opening = occasions.dated(time, opening)
        told = under(supposing(*claims), (), told, is_sole=True) if claims else told
    if not (is_near and node.timing == "instead of" and isinstance(node.laid_on, typed.Step)):
        told = under(opening, (), told, is_condition=False)
    return [*(frequency.rationed(once, told) if once and once.is_optional else told), *limit]


def _leads_to_its_target(voice: Voice, node: typed.Trigger) -> bool:
    """No trigger fires inside itself, which a reader could not guess."""
    calls = (call for call in tree.walk(node) if isinstance(call, typed.Do))
    called = {call.routine.name for call in calls if call.routine}
    return cast.routine_of(voice, node).name in voice.program.reachable(called)


def _cancels(block: Sequence[tree.Node]) -> bool:
    return any(isinstance(node, typed.Cancel) for node in tree.walk(*block))


def _repeated(opening: Phrase, told: list[Item]) -> list[Item]:
    """`after you dig, dig again`, or `after you draw a card, draw another card`."""
    when = re.sub("(your|you get the) chance to", "you", text_of(opening))
    match told:
        case [Told(phrase=Clause(order=True) as act) as first, *rest] if doer(act) is None:
            if when.endswith(f"after you {text_of(act)}"):
                return [replace(first, phrase=act.but(rest=(*act.rest, "again"))), *rest]
            once = re.sub(r" (twice|\d+ times)$", "", text_of(act))
            if when.endswith(f"after you {once}"):
                return [replace(first, phrase=act.but(rest=(*act.rest, "more"))), *rest]
            if when.endswith(f"before you {text_of(act)}"):
                return [replace(first, phrase=act.but(rest=(*act.rest, "an extra time"))), *rest]
            one, *more = act.rest or ("",)
            is_alike = when.endswith(f"after you {act.verb} {text_of(one)}")
            if is_alike and isinstance(one, Thing) and one.determiner == "a":
                return [replace(first, phrase=act.but(rest=(one.single("another"), *more))), *rest]
    return told


def _are_states(claims: list[Phrase]) -> bool:
    """Whether there are a few, and "while" can be said of them."""
    plain = (isinstance(c, Clause) and c.verb in ("be", "have") and not c.past for c in claims)
    return 0 < len(claims) <= 2 and all(plain)


def _is_timeless(voice: Voice, tests: list[typed.Expression], block: Sequence[tree.Node]) -> bool:
    """Whether it only gives fixed amounts, so that it does not matter just when it does."""
    gains = (
        isinstance(line, typed.Set)
        and line.operator == "+"
        and not isinstance(line.value, typed.Do)
        and voice.figures.fixed(line.value)
        and len(list(typed.uses(*tree.walk(line.target)))) == 1
        for line in block
    )
    return not tests and all(gains)


def _instead(
    voice: Voice, node: typed.Trigger, told: list[Item], event: Clause | None
) -> list[Item]:
    """It says what is skipped, unless the opening has: "when you would ..."."""
    skipped, told = events.skipping(voice, node.laid_on), compact(told, is_tight=True)
    if any(rewrites.is_usual(inner, node.laid_on) for inner in tree.walk(node)):
        return [Told(words("do this instead"), (), told, "list")]
    if not told:
        is_brief = event and event.subject is YOU and event.rest[:1] == ("the",)
        return [
            Told(
                event.but(modal="", denied=True, rest=("it",)) if event and is_brief else skipped,
                (),
            )
        ]
    is_one_thought = all(isinstance(item, Told) and item.follows for item in told[1:])
    only = told[0] if is_one_thought and isinstance(told[0], Told) else None
    if only and only.link == "act" and event and not only.below:
        first, *more = only.phrase.parts if isinstance(only.phrase, Joined) else (only.phrase,)
        if more and isinstance(first, Clause) and doer(first):
            acts = joined("and", first.but(rest=(*first.rest, "instead")), *more)
            return [replace(only, phrase=acts), *told[1:]]
        parts = ("instead", only.phrase) if more else (only.phrase, "instead")
        return [replace(only, phrase=words(*parts)), *told[1:]]
    return [Told(skipped, ()), *under(words("instead"), (), told, is_condition=False, follows=True)]


def occasion_of(
    voice: Voice, menu: typed.Menu, option: typed.Option
) -> tuple[Voice, Phrase, list[typed.Expression]]:
    """When an option can be taken, as told apart from its menu, and what else it needs."""
    holder = voice.usage.holder_of(option.path)
    routine = cast.routine_of(voice, holder)
    tests = typed.joined_by(option.when, "and") if option.when else []
    if (
        isinstance(menu.chooser, typed.Name)
        and isinstance(menu.chooser.meaning, Local)
        and not voice.actor
    ):
        voice = voice.knowing(menu.chooser.code, YOU).but(actor=YOU)
    voice = voice.but(owned=cast.owned_in(menu.chooser))
    voice, context, _ = occasions.during(voice, routine, tests)
    home = voice.usage.home_of[menu.span]
    loops = (n for n in tree.walk(home) if isinstance(n, typed.Repeat))
    is_repeated = any(n is menu for loop in loops for n in tree.walk(loop))
    is_plain = routine.name == "turn" and home is routine
    is_the_action = is_plain or (home is routine and text_of(context) == occasions.IN_AN_ACTION)
    is_main = is_the_action and menu.name.name in ("action", "move")
    if is_main and menu.options[3:] and not is_repeated:
        return voice, words("as your", menu.name.name), tests
    if others := decisions.alternatives(voice, menu, option):
        return voice, others if is_plain else words(context, ",", others), tests
    if isinstance(home, typed.Step) and routine.name == "turn":
        context = words(context, ", in", events.step_name(voice, home))
    return (
        voice,
        context if is_repeated else words(context, ", instead of the usual choices"),
        tests,
    )


def added_option(
    passages: Passages, voice: Voice, menu: typed.Menu, option: typed.Option
) -> list[Item]:
    voice, opening, tests = occasion_of(voice, menu, option)
    voice, tests, once = frequency.once_only(voice, tests, option.body)
    tests = [
        t
        for t in tests
        if not (voice.figures.truth(t) or guards.is_price(voice, t, menu, option.body))
    ]
    act = taking(voice, voice.thing(menu.chooser), option).but(modal="may")
    following = passages.taken_up(voice, menu, option.body)
    if not act.rest and following:  # "you may share" would lack an object
        act = act.but(verb="choose", rest=(quoted(option_title(voice, option)),))
    told = offers.bargain(act, following, menu) or offers.offered(act, (), following)
    told = (
        under(
            supposing(*map(rulings.as_it_stands(voice, menu).claim, tests)),
            (),
            told,
            is_condition=False,
        )
        if tests
        else told
    )
    return frequency.rationed(once, under(opening, (), told, is_condition=False))
