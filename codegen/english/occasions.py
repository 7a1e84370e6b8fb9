"""When something happens, said by what is going on in the game: "when you would pay the fee"."""

import re
from typing import NamedTuple

from rulewright.codegen.english import callees, cast, events, nouns
from rulewright.codegen.english.cast import Target
from rulewright.codegen.english.options import taking
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Parts,
    Phrase,
    Words,
    clause,
    words,
)
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

IN_AN_ACTION = "when you take an action"
_EVERYDAY = verbs.word_set("choose draw take discard pay gain lose put give")  # done at many times
_PHASES = {"setup": "set-up", "set-up": "set-up", "deal": "the deal", "showdown": "the showdown"}


class Occasion(NamedTuple):
    """`event` is what `opening` says happens, if that can be put as a clause."""

    voice: Voice
    opening: Phrase
    event: Clause | None = None


def _title(voice: Voice, routine: typed.Routine) -> str:
    title = callees.title_of(voice, routine)
    if routine.role != "phase":
        return quoted(title)
    return _PHASES.get(title.lower()) or f"the {events.set_off(title)} phase"


def _activity(voice: Voice, phase: typed.Routine) -> str:
    """`bidding` or `play`, for a phase whose title needs no "the ... phase" around it."""
    title = callees.title_of(voice, phase).lower()
    is_doing = phase.role == "phase" and re.fullmatch(r"play|(?!ending)[a-z]{3,}ing", title)
    return title * bool(is_doing)


def during(
    voice: Voice, routine: typed.Routine, tests: list[typed.Expression] | None = None
) -> Occasion:
    if routine.name == "turn":
        return Occasion(voice, words("on your turn" if voice.actor is YOU else "in each turn"))
    voice, event = events.happening(voice, routine, tests if tests is not None else [])
    if not event:
        return Occasion(voice, words("during", _activity(voice, routine) or _title(voice, routine)))
    period = text_of(event.subject or "").removeprefix("a ").removeprefix("each ")
    if period in nouns.PERIODS and event.verb == "end":
        return Occasion(voice, words("at the end of each", period), event)
    if period.partition(" ")[0] in nouns.PERIODS and " " in period and event.rest == ("played",):
        return Occasion(voice, words("in", period), event)
    if period in nouns.PERIODS and event.rest == ("played",):
        return Occasion(voice, words("in" * (period != "day"), "each", period), event)
    return Occasion(voice, words("when", event), event)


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
    if voice.feat:
        return _after_a_feat(voice, voice.feat, target, tests)
    if isinstance(target, typed.Routine):
        return _around_routine(voice, timing, target, tests)
    if isinstance(target, typed.Option):
        return _around_option(voice, timing, target, tests)
    if is_near:
        near = {"before": "just before this", "after": "right after this"}.get(timing, "")
        return Occasion(voice, words(near))
    routine = cast.routine_of(voice, voice.usage.holder_of(target.path))
    voice, context, event = during(voice, routine, tests)
    deed = events.step_deed(voice, target)
    if deed is None:
        when = (",", timing, events.step_name(voice, target)) if timing != "instead of" else ()
        return Occasion(voice, words(context, *when))
    is_needless = deed.subject is not YOU and not routine.inputs and _is_plain(context, event)
    opening: Parts = () if is_needless or _places_itself(voice, deed, routine) else (context, ",")
    if timing != "instead of" and deed.subject is YOU and _is_done_many_times(target):
        edge = "start" if timing == "before" else "finish"
        deed = clause(YOU, edge, verbs.gerund(deed.verb), *deed.rest)
        return Occasion(voice, words(*opening, timing, deed))
    if timing == "after" and deed.subject is YOU and events.is_sure(target):
        voice, deed = events.with_its_choices(voice, target, deed, tests)
    if event and event.subject and deed.subject and _is_same_sort(event.subject, deed.subject):
        opening, deed = (), deed.but(subject=event.subject)  # "just before a board is cleared"
    if timing == "instead of":
        deed = deed.but(modal="would")
        return Occasion(voice, words(*opening, "when", deed), deed)
    if timing == "before" and deed.subject is YOU and events.can_be_declined(target):
        return Occasion(
            voice, words(*opening, "just before your chance to", deed.but(subject=None))
        )
    if timing == "before":
        return Occasion(voice, words(*opening, "just before", deed))
    if deed.subject is YOU and not events.is_sure(target):
        return Occasion(voice, words(*opening, "after your chance to", deed.but(subject=None)))
    done = deed if events.is_sure(target) else events.step_name(voice, target)
    return Occasion(voice, words(*opening, "after", done))


def _is_plain(context: Phrase, event: Clause | None) -> bool:
    """Whether it says no more than "when a prize is auctioned", which a step of that implies."""
    return isinstance(context, Words) and context.parts[-1] is event


def _after_a_feat(
    voice: Voice, feat: Clause, target: Target, tests: list[typed.Expression]
) -> Occasion:
    """`after you take a trick` or `trick 13`, for one who "takes the trick" in "play a trick"."""
    routine = cast.routine_of(voice, voice.usage.holder_of(target.path))
    voice, context, event = during(voice, routine, tests)
    if event and event.subject and _is_same_sort(event.subject, words(*feat.rest)):
        feat = feat.but(rest=(event.subject,))
        return Occasion(voice, words("after", feat), feat)
    return Occasion(voice, words(context, ", after", feat))


def _places_itself(voice: Voice, deed: Clause, routine: typed.Routine) -> bool:
    """Whether "after you open a route" says when, since nothing else is called that."""
    if (
        deed.subject is not YOU
        or (deed.verb in _EVERYDAY and not deed.rest[2:])
        or len(routine.inputs) > 1 + (routine.name == "turn")
    ):
        return False
    said = text_of(deed.but(subject=None)).split()
    alike = (title for title in voice.usage.titles if verbs.base_of(title[0]) == deed.verb)
    return sum(title[-1] == said[-1] or not said[1:] for title in alike) <= 1


def _is_done_many_times(step: typed.Step) -> bool:
    """Whether "after you buy" could be taken for after each purchase."""
    loops = (line for line in step.body if isinstance(line, typed.Repeat))
    return any(isinstance(node, typed.Decision) for node in tree.walk(*loops))


def _is_same_sort(one: Phrase, other: Phrase) -> bool:
    return not one.person and text_of(other).removeprefix("the ") in text_of(one).split()


def dated(time: Phrase | None, opening: Phrase) -> Phrase:
    """With how far the game has come: `on your turn in round 1, after you draw`."""
    if time is None:
        return opening
    if text_of(time).startswith("from "):
        return words(time, ",", opening)
    if re.fullmatch(r"(on|at the \w+ of) your turn", text_of(opening)):
        return words(opening, time)
    first, *rest = opening.parts if isinstance(opening, Words) else ("",)
    if text_of(first) == "on your turn":
        return words(first, time, *rest)
    return words(time, ",", opening)


def before_it_happens(voice: Voice, target: Target, tests: list[typed.Expression]) -> Occasion:
    """The moment at which a rule or step can still be stopped."""
    inner, opening, event = around(voice, "before", target, tests)
    if event and isinstance(target, typed.Routine):
        is_answer = target.name in voice.program.declared["reaction"]
        opening = words("when", event if is_answer else event.but(modal="would"))
    return Occasion(inner, opening, event)


def _around_option(
    voice: Voice, timing: str, option: typed.Option, tests: list[typed.Expression]
) -> Occasion:
    holder = voice.usage.holder_of(option.path)
    menus = (node for node in tree.walk(holder) if isinstance(node, typed.Menu))
    menu = next(menu for menu in menus if option.path.startswith(f"{menu.question.path}."))
    if not voice.actor and isinstance(getattr(menu.chooser, "meaning", None), Local):
        voice = voice.knowing(menu.chooser.code, YOU).but(actor=YOU)
    voice, context, _ = during(voice, routine := cast.routine_of(voice, holder), tests)
    deed, home = taking(voice, voice.thing(menu.chooser), option), voice.usage.home_of[menu.span]
    if deed.verb == "choose" and isinstance(home, typed.Step):
        context = words(context, ", in", events.step_name(voice, home))
    when = "just before" if timing == "before" else "after"
    opening = () if _places_itself(voice, deed, routine) else (context, ",")
    if timing == "after":
        voice, deed = events.with_its_choices(voice, option, deed, tests)
    return Occasion(voice, words(*opening, when, deed), deed)


def _around_routine(
    voice: Voice, timing: str, routine: typed.Routine, tests: list[typed.Expression]
) -> Occasion:
    title = _title(voice, routine)
    if routine.name == "turn" and timing != "instead of":
        whose = "your turn" if voice.actor is YOU else "each turn"
        return Occasion(
            voice, words("at the", "start" if timing == "before" else "end", "of", whose)
        )
    if timing != "instead of" and (name := _activity(voice, routine)):
        return Occasion(voice, words(timing, name, "begins" * (timing == "before")))
    voice, event = events.happening(voice, routine, tests)
    if event is None:
        return Occasion(voice, words("in place of" if timing == "instead of" else timing, title))
    if timing == "instead of":
        event = event.but(modal="would")
    opening = {"before": "just before", "after": "after", "instead of": "when"}[timing]
    is_offered = event.subject is YOU and event.verb != "get" and events.can_be_declined(routine)
    if is_offered and timing != "instead of":
        event = clause(YOU, "get", "the chance to", event.verb, *event.rest)
    elif timing != "instead of" and events.may_be_of_none(voice, routine):
        event = event.but(rest=(*event.rest, "(even if none)"))
    if timing == "after" and event.verb == "end" and event.subject and not event.rest:
        return Occasion(voice, words("after", event.subject), event)  # "after each voyage"
    period = text_of(event.subject or "").removeprefix("a ")
    if period.partition(" ")[0] in nouns.PERIODS and event.rest == ("played",) and not event.modal:
        return Occasion(voice, words(timing, "each" * (" " not in period), period), event)
    return Occasion(voice, words(opening, event), event)
