"""When something happens, said by what is going on in the game: "when you would pay the fee"."""

from typing import NamedTuple

from rulewright.codegen.english import callees, labels, lists, names, nouns
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Entity,
    Phrase,
    Thing,
    Whose,
    Words,
    clause,
    mentions,
    noun,
    order,
    words,
)
from rulewright.codegen.english.punctuation import in_mid_sentence, quoted
from rulewright.codegen.english.usage import key_of, locals_in
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.scopes import Local

Target = typed.Step | typed.Routine


class Occasion(NamedTuple):
    """`event` is what `opening` says happens, if that can be put as a clause."""

    voice: Voice
    opening: Phrase
    event: Clause | None = None


def routine_of(voice: Voice, holder: typed.Routine | typed.Trigger) -> typed.Routine:
    """The rule whose names it sees."""
    while isinstance(holder, typed.Trigger):
        holder = voice.usage.holder_of(holder.target.name)
    return holder


def voice_in(voice: Voice, holder: typed.Routine | typed.Trigger) -> Voice:
    """For the body of a rule, or of a trigger on it."""
    routine = routine_of(voice, holder)
    voice = voice.but(names={}, unknown={}, actor=None, replaced=None).addressing(routine.inputs)
    if routine.role == "ability":
        voice = voice.but(bearer=(routine.inputs[0].code.name, routine.name.partition(".")[0]))
    if routine.output and isinstance(holder, typed.Trigger):
        values = {local.name: names.local(voice, local) for local in routine.inputs}
        voice = voice.knowing(routine.output, callees.outcome(voice, routine, values))
    if isinstance(holder, typed.Trigger):
        voice = voice.but(
            replaced=holder.laid_on if holder.timing == "instead of" else None,
            needs=frozenset(key_of(local.code) for local in locals_in(holder)),
        )
        for local in routine.inputs:
            if (name := callees.called(routine, local)) != local.name:
                voice = voice.knowing(local.code, names.entity(voice, name, local.code))
    return voice.but(looks_back=isinstance(holder, typed.Trigger) and holder.timing == "after")


def introduced(voice: Voice, local: Local, tests: list[typed.Expression], name: str = "") -> Entity:
    """It is first `a ship`, or `a galleon` if one of `tests` says so, which is taken away."""
    entity = names.entity(voice, name or local.name, local.code, new=True)
    for test in list(tests) if not local.code.type.many else ():
        first = entity.first
        shorter = isinstance(first, Thing) and lists.in_fewer_words(voice, first, local.code, test)
        if shorter:
            later = entity.later
            if isinstance(later, Thing) and shorter.one != later.one:
                later = later.but(determiner="that")
            entity = entity.but(first=shorter, later=later)
            tests.remove(test)
    return entity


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
    for local in routine.inputs if trial else ():
        if values[local.name] is not YOU and mentions(trial, values[local.name]):
            values[local.name] = introduced(voice, local, tests, callees.called(routine, local))
            voice = voice.knowing(local.code, values[local.name])
    return voice, trial and _event(voice, routine, values)


def _event(voice: Voice, routine: typed.Routine, values: dict[str, Phrase]) -> Clause | None:
    """Amounts are left out: `you gain doubloons`."""
    numbers = (local.name for local in routine.inputs if local.code.type.is_plain)
    deed = callees.deed(voice, routine, values | dict.fromkeys(numbers, labels.SOME), brief=True)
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
    elif isinstance(first, str) and not rest and verbs.is_noun(first):
        first = noun(first, abstract=True).single()  # "play trick 3"
    elif isinstance(first, str) and rest and rest[0] in verbs.PREPOSITIONS and first.isalpha():
        is_noun = first not in verbs.PREPOSITIONS | verbs.PARTICLES
        first = noun(first, determiner="", abstract=True) if is_noun else first  # "credit gold to"
    if isinstance(first, str):
        return None
    if deed.verb in ("end", "start", "begin"):
        return clause(first, deed.verb, *rest)
    return clause(first, "be", verbs.participle(deed.verb), *rest)


def step_deed(voice: Voice, step: typed.Step) -> Clause | None:
    """`you play a ship`, if the step's label is such an order and the step always obeys it."""
    verb, *rest = in_mid_sentence(names.step_title(voice, step)).split(" ")
    if voice.actor is YOU and verbs.is_verb(verb) and rest[:1] and rest[0] in verbs.DETERMINERS:
        return clause(YOU, verb, *rest)
    return None


def _title(voice: Voice, routine: typed.Routine) -> str:
    title = quoted(callees.title_of(voice, routine))
    if routine.role != "phase":
        return title
    return "set-up" if routine.name == "setup" else f"the {title} phase"


def during(voice: Voice, routine: typed.Routine) -> Occasion:
    if routine.name == "turn":
        return Occasion(voice, words("on your turn" if voice.actor is YOU else "in each turn"))
    voice, event = happening(voice, routine, [])
    title = _title(voice, routine)
    return Occasion(voice, words("when", event) if event else words("during", title), event)


def around(
    voice: Voice,
    timing: str,
    target: Target,
    tests: list[typed.Expression],
    *,
    is_near: bool = False,
) -> Occasion:
    """Before, after or instead of a rule or step. If `is_near`, the reader has just read it.

    Any of `tests` that it can tell in passing, as in "when a galleon is sunk", it takes away.
    """
    if isinstance(target, typed.Routine):
        return _around_routine(voice, timing, target, tests)
    if is_near:
        opening = {"before": "just before this", "after": "right after this"}.get(timing, "")
        return Occasion(voice, words(opening))
    voice, context, _ = during(voice, routine_of(voice, voice.usage.holder_of(target.path)))
    title, deed = (
        words("the step", quoted(names.step_title(voice, target))),
        step_deed(voice, target),
    )
    is_sure = not any(isinstance(node, typed.If | typed.Leave) for node in target.body)
    if timing == "instead of":
        return Occasion(voice, context)
    return Occasion(
        voice,
        words(context, ",", timing, deed if deed and (is_sure or timing == "before") else title),
    )


def before_it_happens(voice: Voice, target: Target, tests: list[typed.Expression]) -> Occasion:
    """The moment at which a rule or step can still be stopped."""
    inner, opening, event = around(voice, "before", target, tests)
    if event and isinstance(target, typed.Routine):
        is_answer = target.name in voice.program.declared["reaction"]
        opening = words("when", event if is_answer else event.but(modal="would"))
    return Occasion(inner, opening, event)


def _around_routine(
    voice: Voice, timing: str, routine: typed.Routine, tests: list[typed.Expression]
) -> Occasion:
    title = _title(voice, routine)
    if routine.name == "turn" and timing != "instead of":
        whose = "your turn" if voice.actor is YOU else "each turn"
        return Occasion(
            voice, words("at the", "start" if timing == "before" else "end", "of", whose)
        )
    voice, event = happening(voice, routine, tests)
    if event is None:
        return Occasion(voice, words("in place of" if timing == "instead of" else timing, title))
    if timing == "instead of":
        event = event.but(modal="would")
    opening = {"before": "just before", "after": "after", "instead of": "when"}[timing]
    return Occasion(voice, words(opening, event), event)


def skipping(voice: Voice, target: Target) -> Clause:
    """That a rule or step does not happen."""
    if isinstance(target, typed.Step):
        return order(None, "skip", "the step", quoted(names.step_title(voice, target)))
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
