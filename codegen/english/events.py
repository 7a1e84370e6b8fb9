"""A rule or step as something that happens, or does not: "a ship is sunk"."""

import re

from rulewright.codegen.english import callees, cast, labels, names, nouns
from rulewright.codegen.english.cast import LIMITS, Target
from rulewright.codegen.english.flow import callee
from rulewright.codegen.english.options import option_title
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Figure,
    Phrase,
    Whose,
    Words,
    clause,
    mentions,
    noun,
    order,
    words,
)
from rulewright.codegen.english.punctuation import capitalised, in_mid_sentence, quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    is_use,
    key_of,
    listed,
    locals_in,
    operands,
    sides,
    speaks_of,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.inflection import indefinite, spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_PLACING = {"play": "at", "lay": "at", "build": "at", "place": "on", "drop": "on", "move": "to"}


def happening(
    voice: Voice, routine: typed.Routine, tests: list[typed.Expression]
) -> tuple[Voice, Clause | None]:
    """That a rule runs: `you plunder a foe`, `a ship is sunk`. Its values are introduced there."""
    if routine.role == "ability":
        row, _, name = routine.name.partition(".")
        ability = f"{callees.event_name(voice.program.routines[name])} ability"
        used = noun(ability, owner=names.row_noun(voice, row))
        return voice, clause(voice.actor or words("a player"), "use", used)
    values = {local.name: names.local(voice, local) for local in routine.inputs}
    trial = _event(voice, routine, values) if routine.role != "phase" else None
    amounts: dict[str, Phrase] = {}
    for local in routine.inputs if trial else ():
        if local.code.type == NUMBER:
            amounts |= _how_much(voice, routine, local, tests)
        elif values[local.name] is not YOU and mentions(trial, values[local.name]):
            entity = cast.introduced(voice, local, tests, callees.called(routine, local))
            is_owner_named = "owner" in (routine.label or "")
            voice, values[local.name] = (
                (voice, entity) if is_owner_named else cast.as_yours(voice, local, entity, tests)
            )
            voice = voice.knowing(local.code, values[local.name])
    return voice, trial and _event(voice, routine, values, amounts)


def _how_much(
    voice: Voice, routine: typed.Routine, local: Local, tests: list[typed.Expression]
) -> dict[str, Phrase]:
    """`at least 8` for "gain {amount} doubloons", if one of `tests` says so. It is taken away."""
    said = (routine.label or "").partition(",")[0]
    is_amount = callees.is_an_amount(local, said)
    is_numbering = said.removesuffix(f" {{{local.name}}}").rpartition(" ")[2] in nouns.PERIODS
    for test in tests:
        left, right = sides(test, *LIMITS) or (None, None)
        bound = voice.figures.fixed(right) if is_use(left, local.code) else None
        limit = LIMITS.get(getattr(test, "operator", ""))
        if bound and (
            (is_amount and bound > 1) or (is_numbering and sides(test, "is") and said.endswith("}"))
        ):
            tests.remove(test)
            return {local.name: Figure(f"{limit} {bound}" if is_amount else str(bound))}
    return {}


def _event(
    voice: Voice,
    routine: typed.Routine,
    values: dict[str, Phrase],
    amounts: dict[str, Phrase] | None = None,
) -> Clause | None:
    """Numbers are left out, but for those `amounts`: `you gain doubloons`."""
    numbers = (local.name for local in routine.inputs if local.code.type.is_plain)
    values = values | dict.fromkeys(numbers, labels.SOME) | (amounts or {})
    deed = callees.deed(voice, routine, values, brief=True)
    if deed.modal == "may" and deed.subject:
        return clause(deed.subject, "get", "the chance to", deed.verb, *deed.rest)
    if deed.verb in ("carry", "") or deed.modal:
        return None
    return deed.but(order=False) if deed.subject else _passive(deed)


def _passive(deed: Clause) -> Clause | None:
    first, *rest = parts = [part for part in deed.rest if part not in ("", "some")] or [""]
    if isinstance(first, Whose) and first.owner is YOU:
        return deed.but(subject=YOU, order=False)
    if isinstance(first, Whose) or first in ("a", "an", "the"):
        ends = verbs.PREPOSITIONS - {"of"}
        size = next((at for at, word in enumerate(parts) if word in ends), len(parts))
        plain = " ".join(word for word in parts[:size] if isinstance(word, str))
        is_plural = " and " in plain or nouns.is_plural(plain)
        first, rest = words(*parts[:size], plural=is_plural, abstract=True), parts[size:]
    elif first in nouns.PERIODS and len(rest) == 1 and isinstance(rest[0], Figure):
        first, rest = words(first, rest[0], abstract=True), []
    elif isinstance(first, str) and not rest and verbs.is_noun(first):
        first = noun(first, abstract=True).single()  # "play trick 3"
    elif isinstance(first, str) and rest and rest[0] in verbs.PREPOSITIONS and first.isalpha():
        is_noun = first not in verbs.PREPOSITIONS | verbs.PARTICLES
        first = noun(first, determiner="", abstract=True) if is_noun else first  # "credit gold to"
    if isinstance(first, str):
        return None
    if deed.verb in ("end", "start", "begin"):
        if (
            isinstance(first, Words)
            and first.parts[0] == "the"
            and first.parts[-1] in nouns.PERIODS
        ):
            first = first.but(parts=("each", *first.parts[1:]))
        return clause(first, deed.verb, *rest)
    return clause(first, "be", verbs.participle(deed.verb), *rest)


def step_deed(voice: Voice, step: typed.Step) -> Clause | None:
    """`you play a ship`, or `the cards are shown`, if the step's title is such an order."""
    verb, *rest = in_mid_sentence(names.step_title(voice, step)).split(" ")
    if not (verbs.is_verb(verb) and verb.islower()) or not (rest or is_sure(step)):
        return None
    if voice.actor is YOU:
        return clause(YOU, verb, *rest) if verb not in ("start", "begin", "end") else None
    return _passive(order(None, verb, *rest)) if rest[1:] else None


def is_sure(step: typed.Step) -> bool:
    """Whether the first thing that it does is done whatever the position."""
    return not (isinstance(_first_act(step), typed.If) or can_be_declined(step))


def can_be_declined(host: typed.Step | typed.Routine) -> bool:
    """Whether it starts with a `may`, or with a rule that does."""
    first = _first_act(host)
    if first and (called := callee(first)):
        first = _first_act(called)
    return bool(getattr(first, "may", False))


def _first_act(host: typed.Step | typed.Routine) -> tree.Node | None:
    acts = (n for n in host.body if not isinstance(n, tree.Note | typed.Say))
    return next((n for n in acts if callee(n) or not isinstance(n, typed.Let)), None)


def may_be_of_none(voice: Voice, routine: typed.Routine) -> bool:
    """Whether "draw {n} cards" may run with 0, and the trigger does not look at that number."""
    for at, local in enumerate(routine.inputs):
        is_amount = callees.is_an_amount(local, routine.label)
        if local.code.type == NUMBER and is_amount and not voice.needs[key_of(local.code)]:
            given = (call.arguments[at] for call in voice.usage.calls[routine.name])
            return not all(voice.figures.fixed(amount) for amount in given)
    return False


def step_name(voice: Voice, step: typed.Step) -> Phrase:
    if names.step_title(voice, step) == "Deal":
        return words("the deal", abstract=True)
    return words("the", set_off(names.step_title(voice, step)), "step", abstract=True)


def set_off(title: str) -> str:
    """One word with a capital is plainly a name."""
    title = capitalised(title.removeprefix("The "))
    return quoted(title) if " " in title else title


def with_its_choices(
    voice: Voice, act: typed.Step | typed.Option, deed: Clause, tests: list[typed.Expression]
) -> tuple[Voice, Clause]:
    """`you play a musket at a board`, with as much of that as the trigger speaks of."""
    voice, deed = _with_its_object(voice, act, deed, tests)
    made = (line for line in act.body if isinstance(line, typed.Choose))
    for choice in (
        x for x in made if key_of(x.name.code) in voice.needs.keys() - voice.names.keys()
    ):
        joint, local = placing(choice, deed), choice.name.meaning
        if joint and isinstance(local, Local) and not (choice.may or choice.if_able or choice.most):
            if number := _numbers(voice, choice.name.code, tests) if joint == "in" else "":
                return voice, deed.but(rest=(*deed.rest, joint, spoken(local.name), number))
            if joint != "in" and not _has_rival(voice, choice):
                sort = voice.noun(local.code.type)
                place = cast.introduced(voice, local, tests, sort.one).but(
                    later=sort.single("that")
                )
                return voice.knowing(local.code, place), deed.but(rest=(*deed.rest, joint, place))
    return voice, deed


def _has_rival(voice: Voice, choice: typed.Choose) -> bool:
    """Whether the trigger speaks of another thing that "that board" could be taken for."""
    makers = (voice.usage.makers.get(key) for key in voice.needs)
    return any(x and x is not choice and x.name.type == choice.name.type for x in makers)


def placing(choice: typed.Decision, deed: Clause) -> str:
    """The preposition for a choice of where that deed puts something, if it is one."""
    asking = getattr(choice.asking, "parts", ("",))[0]
    if not (isinstance(asking, str) and deed.rest and deed.verb in _PLACING):
        return ""
    if choice.name.type == NUMBER:
        return "in" * (choice.name.name in ("column", "row"))
    return _PLACING[deed.verb] * asking.startswith("Where ")


def _with_its_object(
    voice: Voice, act: typed.Step | typed.Option, deed: Clause, tests: list[typed.Expression]
) -> tuple[Voice, Clause]:
    """`you play a musket`, if `tests` say so of the card chosen in "Play a card"."""
    if deed.verb == "roll" and not deed.rest and (face := _face_rolled(voice, act, tests)):
        return voice, deed.but(rest=(face,))
    makers = (voice.usage.makers.get(key_of(local.code)) for local in locals_in(act))
    start = int(bool(deed.rest) and deed.rest[0] in verbs.PARTICLES)
    end = deed.rest.index("for") if "for" in deed.rest else len(deed.rest)
    sort = re.sub("^(the|an?) ", "", text_of(words(*deed.rest[start:end])))
    choices = {
        choice.span: choice
        for choice in makers
        if isinstance(choice, typed.Choose) and voice.noun(choice.name.type).one == sort
    }
    for choice in choices.values() if len(choices) == 1 else ():
        local, home = choice.name.meaning, voice.usage.home_of[choice.span]
        is_made = any(line is choice for line in (*act.body, *home.body))
        is_object = (
            names.choosing_verb(choice).partition(" ")[0] in ("", deed.verb)
            and not choice.name.type.many
        )
        if (
            is_made
            and is_object
            and isinstance(local, Local)
            and not (choice.may or choice.if_able)
        ):
            entity = cast.introduced(voice, local, tests, sort)
            return voice.knowing(local.code, entity), deed.but(
                rest=(*deed.rest[:start], entity, *deed.rest[end:])
            )
    return voice, deed


def _face_rolled(
    voice: Voice, act: typed.Step | typed.Option, tests: list[typed.Expression]
) -> str:
    """`a 6`, if one of `tests`, which is taken away, says so of the only die that it rolls."""
    rolls = [node for node in tree.walk(act) if operands(node, "roll")]
    lets = (line for line in act.body if isinstance(line, typed.Let) and rolls == [line.value])
    faces = next((_numbers(voice, let.name.code, tests) for let in lets), "")
    return faces and indefinite(faces)


def _numbers(voice: Voice, name: Expr, tests: list[typed.Expression]) -> str:
    """`1 or 7`, if the only one of `tests` about that name says so. It is taken away."""
    about = [test for test in tests if speaks_of(test, name)]
    values = [voice.figures.fixed(x) for x in listed(about[0], name)] if len(about) == 1 else []
    is_read_later = sum(is_use(x, name) for x in tree.walk(*about)) < voice.needs[key_of(name)]
    if not values or None in values or is_read_later or voice.usage.writers[key_of(name)]:
        return ""
    tests.remove(about[0])
    return series([str(value) for value in values], "or")


def skipping(voice: Voice, target: Target) -> Clause:
    """That a rule, step or option does not happen."""
    if isinstance(target, typed.Option):
        return order(None, "skip", "what", quoted(option_title(voice, target)), "usually does")
    if isinstance(target, typed.Step):
        deed = step_deed(voice, target)
        return deed.but(denied=True) if deed else order(None, "skip", step_name(voice, target))
    if target.name in voice.program.declared["reaction"]:
        return clause(words("the earlier answer"), "be", "cancelled")
    if target.name == "turn" and voice.actor is YOU:
        return order(YOU, "skip", "that turn")
    values = {local.name: names.local(voice, local) for local in target.inputs}
    event = _event(voice, target, values) if target.role == "rule" else None
    if event and isinstance(some := event.subject, Words) and some.parts[0] in ("a", "an"):
        return event.but(subject=some.but(parts=("no", *some.parts[1:])))
    return (
        event.but(denied=True)
        if event
        else order(None, "skip", quoted(callees.title_of(voice, target)))
    )
