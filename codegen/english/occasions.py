"""When something happens, said by what is going on in the game: "when you would pay the fee"."""

from typing import NamedTuple

from rulewright.codegen.english import callees, labels, names
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Phrase,
    clause,
    mentions,
    noun,
    order,
    words,
)
from rulewright.codegen.english.punctuation import in_mid_sentence, quoted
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
    voice = voice.but(names={}, unknown={}, actor=None).addressing(routine.inputs)
    if routine.role == "ability":
        voice = voice.but(bearer=(routine.inputs[0].code.name, routine.name.partition(".")[0]))
    if routine.output and isinstance(holder, typed.Trigger):
        values = {local.name: names.local(voice, local) for local in routine.inputs}
        voice = voice.knowing(routine.output, callees.outcome(voice, routine, values))
    return voice.but(looks_back=isinstance(holder, typed.Trigger) and holder.timing == "after")


def happening(voice: Voice, routine: typed.Routine) -> tuple[Voice, Clause | None]:
    """That a rule runs: `you plunder a foe`, `a ship is sunk`. Its values are introduced there."""
    if routine.role == "phase":
        return voice, None
    values: dict[str, Phrase] = {}
    for local in routine.inputs:
        is_you = names.local(voice, local) is YOU
        values[local.name] = (
            YOU if is_you else names.entity(voice, local.name, local.code, new=True)
        )
    if routine.role == "ability":
        row, _, name = routine.name.partition(".")
        ability = f"{callees.event_name(voice.program.routines[name])} ability"
        return voice, clause(
            voice.actor or words("a player"), "use", noun(ability, owner=names.row_noun(voice, row))
        )
    event = callees.deed(voice, routine, _amounts_left_out(routine.inputs, values), brief=True)
    if event.verb == "carry" or event.modal:
        return voice, None
    if event.subject is None and (event := _passive(event)) is None:  # type: ignore[assignment]
        return voice, None
    for local in routine.inputs:
        if mentions(event, values[local.name]):
            voice = voice.knowing(local.code, values[local.name])
    return voice, event.but(order=False)


def _amounts_left_out(inputs: list[Local], values: dict[str, Phrase]) -> dict[str, Phrase]:
    """`you gain doubloons` reads better than `you gain an amount doubloons`."""
    numbers = (local.name for local in inputs if local.code.type.is_plain)
    return values | dict.fromkeys(numbers, labels.SOME)


def _passive(event: Clause) -> Clause | None:
    first, *rest = event.rest or ("",)
    if isinstance(first, str):
        plain = [word for word in event.rest if isinstance(word, str)]
        if first not in ("a", "an", "the") or len(plain) < len(event.rest):
            return None
        size = next((at for at, word in enumerate(plain) if word in verbs.PREPOSITIONS), len(plain))
        first, rest = (
            words(*plain[:size], plural="and" in plain[:size], abstract=True),
            [*plain[size:]],
        )
    elif not mentions(first, first) or type(first).__name__ == "Whose":
        return None
    return clause(first, "be", verbs.participle(event.verb), *rest)


def step_deed(voice: Voice, step: typed.Step) -> Clause | None:
    """`you play a ship`, if the step's label is such an order and the step always obeys it."""
    verb, *rest = in_mid_sentence(names.step_title(voice, step)).split(" ")
    if voice.actor is YOU and verbs.is_verb(verb) and rest[:1] and rest[0] in verbs.DETERMINERS:
        return clause(YOU, verb, *rest)
    return None


def during(voice: Voice, routine: typed.Routine) -> Occasion:
    if routine.name == "turn":
        return Occasion(voice, words("on your turn" if voice.actor is YOU else "in each turn"))
    voice, event = happening(voice, routine)
    title = quoted(callees.title_of(voice, routine))
    return Occasion(voice, words("when", event) if event else words("during", title))


def around(voice: Voice, timing: str, target: Target, *, is_near: bool = False) -> Occasion:
    """Before, after or instead of a rule or step. If `is_near`, the reader has just read it."""
    if isinstance(target, typed.Routine):
        return _around_routine(voice, timing, target)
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


def _around_routine(voice: Voice, timing: str, routine: typed.Routine) -> Occasion:
    title = quoted(callees.title_of(voice, routine))
    if routine.name == "turn" and timing != "instead of":
        whose = "each of your turns" if voice.actor is YOU else "each turn"
        return Occasion(
            voice, words("at the", "start" if timing == "before" else "end", "of", whose)
        )
    voice, event = happening(voice, routine)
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
    values = {local.name: names.local(voice, local) for local in target.inputs}
    deed = callees.deed(voice, target, _amounts_left_out(target.inputs, values), brief=True)
    if target.name == "turn" and voice.actor is YOU:
        return order(YOU, "skip", "that turn")
    if deed.verb == "carry" or deed.modal or target.role != "rule":
        return order(None, "skip", quoted(callees.title_of(voice, target)))
    return (deed if deed.subject else _passive(deed) or deed).but(denied=True, order=False)
