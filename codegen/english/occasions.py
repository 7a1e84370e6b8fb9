"""When something happens, said by what is going on in the game: "when you would pay the fee"."""

import re
from itertools import product
from typing import NamedTuple

from rulewright.codegen.english import callees, labels, lists, names, nouns
from rulewright.codegen.english.flow import callee
from rulewright.codegen.english.options import option_title, taking
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Entity,
    Figure,
    Parts,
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
from rulewright.codegen.english.punctuation import capitalised, in_mid_sentence, quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    Key,
    built_in,
    is_use,
    key_of,
    listed,
    locals_in,
    logic_of,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import NUMBER, PLAYER
from rulewright.dsl.inflection import indefinite
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_LIMITS = {">=": "at least", ">": "more than", "<=": "at most", "is": "exactly"}
_EVERYDAY = verbs.word_set("choose draw take discard pay gain lose put give")  # done at many times
_PHASES = {"setup": "set-up", "set-up": "set-up", "deal": "the deal"}
Target = typed.Step | typed.Option | typed.Routine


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
    if isinstance(holder, typed.Trigger) and voice.actor is None and _has_a_doer(voice, routine):
        voice = voice.addressing(routine.inputs[:1])
    if routine.role == "ability":
        voice = voice.but(bearer=(routine.inputs[0].code.name, routine.name.partition(".")[0]))
    if routine.output and isinstance(holder, typed.Trigger):
        values = {local.name: names.local(voice, local) for local in routine.inputs}
        voice = voice.knowing(routine.output, callees.outcome(voice, routine, values))
    if isinstance(holder, typed.Trigger):
        voice = voice.but(
            replaced=holder.laid_on if holder.timing == "instead of" else None,
            needs=frozenset(key_of(local.code) for local in locals_in(holder)),
            owned=owned_in(holder),
        )
        for local in routine.inputs:
            if (name := callees.called(routine, local)) != local.name:
                voice = voice.knowing(local.code, names.entity(voice, name, local.code))
        if holder.timing == "after":
            voice = voice.but(people={**voice.people, **_appointed(holder.laid_on)})
    return voice.but(looks_back=isinstance(holder, typed.Trigger) and holder.timing == "after")


def _has_a_doer(voice: Voice, routine: typed.Routine) -> bool:
    """Whether its first value is the player who does it, as in "{winner} loots {loser}"."""
    first = next(iter(routine.inputs), None)
    if not (first and first.code.type == PLAYER) or voice.usage.may_be_nothing(routine, first):
        return False
    return bool(
        re.match(rf"\{{{first.name}\}} \w+s |give .* to \{{{first.name}\}}$", routine.label or "")
    )


def _appointed(target: Target) -> dict[tuple[Phrase | None, str], Phrase]:
    """`the player who takes the trick`, for a role that it fills and then logs in those words."""
    lines = [
        line
        for part in target.body
        for line in (part.body if isinstance(part, typed.Step) else [part])
    ]
    found: dict[tuple[Phrase | None, str], Phrase] = {}
    filled: list[typed.Expression] = []
    for line in lines:
        filled += [line.target] if isinstance(line, typed.Set) else []
        match getattr(getattr(line, "saying", None), "parts", ()):
            case (typed.Name(meaning=typed.Member() as role) as who, str(deed)) | (
                "",
                typed.Name(meaning=typed.Member() as role) as who,
                str(deed),
            ) if who in filled and who.type == PLAYER and len(deed.split()) > 1:
                deed = deed.strip(" .")
                player = noun("player", person=True)
                first = player.but(after=("who", deed))
                found[None, role.name] = Entity(player.single("that"), first, person=True)
    return found


def introduced(voice: Voice, local: Local, tests: list[typed.Expression], name: str = "") -> Entity:
    """It is first `a ship`, or `a galleon` if one of `tests` says so, which is taken away."""
    entity = names.entity(voice, name or local.name, local.code, new=True)
    if local.code.type == PLAYER and voice.actor is YOU:
        player = voice.noun(PLAYER)
        entity = entity.but(first=player.single("another"), later=player.single("that"))
    for test in tests if local.code.type.many and isinstance(entity.first, Thing) else ():
        left, right = sides(test, *_LIMITS) or (None, None)
        bound = voice.figures.fixed(right) or 0
        if bound > 1 and any(is_use(x, local.code) for x in operands(left, "count")):
            tests.remove(test)
            amount = f"{_LIMITS[getattr(test, 'operator', '')]} {bound}"
            return entity.but(first=entity.first and entity.first.but(determiner=amount))
    for test in list(tests) if not local.code.type.many else ():
        first, (left, right) = entity.first, sides(test, "is") or (None, None)
        is_noted = right and any(isinstance(used, typed.Member) for used in typed.uses(right))
        if is_noted and isinstance(right, typed.Name) and is_use(left, local.code):
            tests.remove(test)
            return entity.but(first=voice.thing(right), later=voice.thing(right))
        shorter = isinstance(first, Thing) and lists.in_fewer_words(voice, first, local.code, test)
        if shorter:
            later = entity.later
            if isinstance(later, Thing) and shorter.one != later.one:
                later = later.but(determiner="that")
            entity = entity.but(first=shorter, later=later)
            tests.remove(test)
    return entity


def as_yours(
    voice: Voice, local: Local, entity: Entity, tests: list[typed.Expression]
) -> tuple[Voice, Entity]:
    """`one of your ships`, where the rule speaks of its owner and nobody else is "you".

    That says that it has an owner, so any of `tests` that asks for one is taken away.
    """
    first = entity.first
    if key_of(local.code) not in voice.owned or YOU in (
        *voice.names.values(),
        *voice.people.values(),
    ):
        return voice, entity
    if not isinstance(first, Thing) or first.determiner != "a" or first.owner:
        return voice, entity
    tests[:] = [test for test in tests if not is_use(_asked_of(test, "is not"), local.code)]
    entity = entity.but(first=first.but(owner=YOU))
    return voice.but(people={**voice.people, (entity, "owner"): YOU}), entity


def owned_in(*nodes: tree.Node) -> frozenset[Key]:
    """The names of the pieces whose owners are spoken of, unless the rule allows for none."""
    whens = (node.when for node in nodes if isinstance(node, typed.Trigger) and node.when)
    required = {t.span for w in whens for t in typed.joined_by(w, "and") if sides(t, "is not")}
    logic = [node for node in logic_of(*nodes) if isinstance(node, typed.Expression)]
    doubted = [_asked_of(node, "is", "is not") for node in logic if node.span not in required]
    return _keys(list(map(_owned, logic))) - _keys(doubted)


def _keys(pieces: list[typed.Expression | None]) -> frozenset[Key]:
    named = (piece for piece in pieces if isinstance(piece, typed.Name))
    return frozenset(key_of(local.code) for local in locals_in(*named))


def _owned(node: typed.Expression) -> typed.Expression | None:
    """The piece that it is the owner of."""
    if isinstance(node, typed.Call) and isinstance(node.meaning, typed.Define):
        return node.arguments[0] if callees.owner_meant(node.meaning) else None
    return node.subject if isinstance(node, typed.Field) and built_in(node) == "owner" else None


def _asked_of(test: typed.Expression, *operators: str) -> typed.Expression | None:
    """The piece whose owner it compares with `nothing`."""
    pair = sides(test, *operators)
    return _owned(pair[0]) if pair and built_in(pair[1]) == "nothing" else None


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
            entity = introduced(voice, local, tests, callees.called(routine, local))
            is_owner_named = "owner" in (routine.label or "")
            voice, values[local.name] = (
                (voice, entity) if is_owner_named else as_yours(voice, local, entity, tests)
            )
            voice = voice.knowing(local.code, values[local.name])
    return voice, trial and _event(voice, routine, values, amounts)


def _how_much(
    voice: Voice, routine: typed.Routine, local: Local, tests: list[typed.Expression]
) -> dict[str, Phrase]:
    """`at least 8` for "gain {amount} doubloons", if one of `tests` says so. It is taken away."""
    said = (routine.label or "").partition(",")[0]
    is_amount = re.search(rf"\{{{local.name}\}} [a-z]{{4}}", said)
    is_numbering = said.removesuffix(f" {{{local.name}}}").rpartition(" ")[2] in nouns.PERIODS
    for test in tests:
        left, right = sides(test, *_LIMITS) or (None, None)
        bound = voice.figures.fixed(right) if is_use(left, local.code) else None
        limit = _LIMITS.get(getattr(test, "operator", ""))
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
    if not (verbs.is_verb(verb) and verb.islower()) or not (rest or _is_sure(step)):
        return None
    if voice.actor is YOU:
        return clause(YOU, verb, *rest) if verb not in ("start", "begin", "end") else None
    return _passive(order(None, verb, *rest)) if rest[1:] else None


def _is_sure(step: typed.Step) -> bool:
    """Whether the first thing that it does is done whatever the position."""
    acts = (
        n
        for n in step.body
        if not isinstance(n, tree.Note | typed.Say) and (callee(n) or not isinstance(n, typed.Let))
    )
    first = next(acts, None)
    return not (isinstance(first, typed.If) or getattr(first, "may", False))


def step_name(voice: Voice, step: typed.Step) -> Phrase:
    return words("the", _set_off(names.step_title(voice, step)), "step", abstract=True)


def _set_off(title: str) -> str:
    """One word with a capital is plainly a name."""
    title = capitalised(title.removeprefix("The "))
    return quoted(title) if " " in title else title


def _title(voice: Voice, routine: typed.Routine) -> str:
    title = callees.title_of(voice, routine)
    if routine.role != "phase":
        return quoted(title)
    return _PHASES.get(title.lower()) or f"the {_set_off(title)} phase"


def _activity(voice: Voice, phase: typed.Routine) -> str:
    """`bidding` or `play`, for a phase whose title needs no "the ... phase" around it."""
    title = callees.title_of(voice, phase).lower()
    return title * bool(re.fullmatch(r"play|(?!ending)[a-z]{3,}ing", title))


def during(
    voice: Voice, routine: typed.Routine, tests: list[typed.Expression] | None = None
) -> Occasion:
    if routine.name == "turn":
        return Occasion(voice, words("on your turn" if voice.actor is YOU else "in each turn"))
    voice, event = happening(voice, routine, tests if tests is not None else [])
    if not event:
        return Occasion(voice, words("during", _title(voice, routine)))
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
    if isinstance(target, typed.Routine):
        return _around_routine(voice, timing, target, tests)
    if isinstance(target, typed.Option):
        return _around_option(voice, timing, target, tests)
    if is_near:
        near = {"before": "just before this", "after": "right after this"}.get(timing, "")
        return Occasion(voice, words(near))
    routine = routine_of(voice, voice.usage.holder_of(target.path))
    voice, context, event = during(voice, routine, tests)
    deed = step_deed(voice, target)
    if deed is None:
        when = (",", timing, step_name(voice, target)) if timing != "instead of" else ()
        return Occasion(voice, words(context, *when))
    opening: Parts = () if _places_itself(voice, deed, routine) else (context, ",")
    if timing != "instead of" and deed.subject is YOU and _is_done_many_times(target):
        edge = "start" if timing == "before" else "finish"
        deed = clause(YOU, edge, verbs.gerund(deed.verb), *deed.rest)
        return Occasion(voice, words(context, ",", timing, deed))
    if timing == "after" and deed.subject is YOU and _is_sure(target):
        voice, deed = _with_its_choice(voice, target, deed, tests)
    if event and event.subject and deed.subject and _is_same_sort(event.subject, deed.subject):
        opening, deed = (), deed.but(subject=event.subject)  # "just before a board is cleared"
    if timing == "instead of":
        deed = deed.but(modal="would")
        return Occasion(voice, words(*opening, "when", deed), deed)
    if timing == "before":
        return Occasion(voice, words(*opening, "just before", deed))
    if deed.subject is YOU and not _is_sure(target):
        return Occasion(voice, words(*opening, "after your chance to", deed.but(subject=None)))
    return Occasion(voice, words(*opening, "after", deed, "(or not)" * (not _is_sure(target))))


def _places_itself(voice: Voice, deed: Clause, routine: typed.Routine) -> bool:
    """Whether "after you open a route" says when, since nothing else is called that."""
    if (
        deed.subject is not YOU
        or deed.verb in _EVERYDAY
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


def _with_its_choice(
    voice: Voice, act: typed.Step | typed.Option, deed: Clause, tests: list[typed.Expression]
) -> tuple[Voice, Clause]:
    """`you play a musket`, if `tests` say so of the card chosen in "Play a card"."""
    if deed.verb == "roll" and not deed.rest and (face := _face_rolled(voice, act, tests)):
        return voice, deed.but(rest=(face,))
    makers = (voice.usage.makers.get(key_of(local.code)) for local in locals_in(act))
    sort = text_of(words(*deed.rest)).removeprefix("the ").removeprefix("an ").removeprefix("a ")
    choices = {
        choice.span: choice
        for choice in makers
        if isinstance(choice, typed.Choose) and voice.noun(choice.name.type).one == sort
    }
    for choice in choices.values() if len(choices) == 1 else ():
        local, home = choice.name.meaning, voice.usage.home_of[choice.span]
        is_made = any(line is choice for line in (*act.body, *home.body))
        is_object = names.choosing_verb(choice) in ("", deed.verb) and not choice.name.type.many
        if (
            is_made
            and is_object
            and isinstance(local, Local)
            and not (choice.may or choice.if_able)
        ):
            entity = introduced(voice, local, tests, sort)
            return voice.knowing(local.code, entity), deed.but(rest=(entity,))
    return voice, deed


def _face_rolled(
    voice: Voice, act: typed.Step | typed.Option, tests: list[typed.Expression]
) -> str:
    """`a 6`, if one of `tests`, which is taken away, says so of the only die that it rolls."""
    rolls = [node for node in tree.walk(act) if operands(node, "roll")]
    lets = (line for line in act.body if isinstance(line, typed.Let) and rolls == [line.value])
    for let, test in product(lets, tests):
        faces = [voice.figures.fixed(face) for face in listed(test, let.name.code)]
        is_alone = sum(is_use(node, let.name.code) for node in tree.walk(*tests)) <= len(faces)
        if (
            faces
            and None not in faces
            and is_alone
            and not voice.usage.writers[key_of(let.name.code)]
        ):
            tests.remove(test)
            return indefinite(series([str(face) for face in faces], "or"))
    return ""


def _is_same_sort(one: Phrase, other: Phrase) -> bool:
    return not one.person and text_of(other).removeprefix("the ") in text_of(one).split()


def dated(time: Phrase | None, opening: Phrase) -> Phrase:
    """With how far the game has come: `on your turn in round 1, after you draw`."""
    if time is None:
        return opening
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
    voice, context, _ = during(voice, routine := routine_of(voice, holder), tests)
    deed, home = taking(voice, voice.thing(menu.chooser), option), voice.usage.home_of[menu.span]
    if deed.verb == "choose" and isinstance(home, typed.Step):
        context = words(context, ", in", step_name(voice, home))
    when = "just before" if timing == "before" else "after"
    opening = () if _places_itself(voice, deed, routine) else (context, ",")
    if timing == "after":
        voice, deed = _with_its_choice(voice, option, deed, tests)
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
    if routine.role == "phase" and timing != "instead of" and (name := _activity(voice, routine)):
        return Occasion(voice, words(timing, name, "begins" * (timing == "before")))
    voice, event = happening(voice, routine, tests)
    if event is None:
        return Occasion(voice, words("in place of" if timing == "instead of" else timing, title))
    if timing == "instead of":
        event = event.but(modal="would")
    opening = {"before": "just before", "after": "after", "instead of": "when"}[timing]
    period, _, number = text_of(event.subject or "").partition(" ")
    if (
        period in nouns.PERIODS
        and number.isdigit()
        and not event.modal
        and event.rest == ("played",)
    ):
        return Occasion(voice, words(opening, period, number), event)
    return Occasion(voice, words(opening, event), event)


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
