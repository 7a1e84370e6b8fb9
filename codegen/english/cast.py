"""Who "you" is in a rule or trigger, and how its other values are first mentioned."""

import re
from collections import Counter

from rulewright.codegen.english import callees, filters, labels, names
from rulewright.codegen.english.phrases import (
    YOU,
    Entity,
    Thing,
    noun,
)
from rulewright.codegen.english.usage import (
    Key,
    built_in,
    is_use,
    key_of,
    locals_in,
    logic_of,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

LIMITS = {">=": "at least", ">": "more than", "<=": "at most", "is": "exactly"}
_AIMED_AT = verbs.word_set("target victim enemy foe prey prize quarry attacker")
Target = typed.Step | typed.Option | typed.Routine


def routine_of(voice: Voice, holder: typed.Routine | typed.Trigger) -> typed.Routine:
    """The rule whose names it sees."""
    while isinstance(holder, typed.Trigger):
        holder = voice.usage.holder_of(holder.target.name)
    return holder


def voice_in(voice: Voice, holder: typed.Routine | typed.Trigger) -> Voice:
    """For the body of a rule, or of a trigger on it."""
    routine = routine_of(voice, holder)
    voice = voice.but(names={}, unknown={}, actor=None, replaced=None, upcoming=()).addressing(
        routine.inputs
    )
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
            needs=Counter(key_of(local.code) for local in locals_in(holder)),
            owned=owned_in(holder),
            upcoming=holder.laid_on.body * (holder.timing != "after"),
        )
        for local in routine.inputs:
            if (name := callees.called(routine, local)) != local.name:
                voice = voice.knowing(local.code, names.entity(voice, name, local.code))
        if holder.timing == "after":
            voice = _with_roles(voice, holder)
    return voice.but(looks_back=isinstance(holder, typed.Trigger) and holder.timing == "after")


def _has_a_doer(voice: Voice, routine: typed.Routine) -> bool:
    """Whether its first value is the player who does it, as in "{winner} loots {loser}"."""
    first = next(iter(routine.inputs), None)
    if not (first and first.code.type == PLAYER) or voice.usage.may_be_nothing(routine, first):
        return False
    return bool(
        re.match(rf"\{{{first.name}\}} \w+s |give .* to \{{{first.name}\}}$", routine.label or "")
    )


def _with_roles(voice: Voice, trigger: typed.Trigger) -> Voice:
    """Whoever has just done something is "you" if nobody else is, or `the player who` does it."""
    read = {used.name for used in typed.uses(*logic_of(trigger))}
    targets = (line.target for line in logic_of(trigger) if isinstance(line, typed.Set))
    read -= {used.name for used in typed.uses(*targets)}
    for role, deed in _appointed(trigger.laid_on).items():
        player = noun("player", person=True)
        who = Entity(player.single("that"), player.but(after=("who", deed)), person=True)
        if role in read and voice.actor is None and verbs.is_verb(verbs.base_of(deed.split()[0])):
            who, voice = YOU, voice.but(actor=YOU, feat=labels.predicated(YOU, deed.split(), {}))
        voice = voice.but(people={**voice.people, (None, role): who})
    return voice


def _appointed(target: Target) -> dict[str, str]:
    """`takes the trick`, for each role that it fills and then logs in such words."""
    lines = [
        line
        for part in target.body
        for line in (part.body if isinstance(part, typed.Step) else [part])
    ]
    found: dict[str, str] = {}
    filled: list[typed.Expression] = []
    for line in lines:
        filled += [line.target] if isinstance(line, typed.Set) else []
        match getattr(getattr(line, "saying", None), "parts", ()):
            case (typed.Name(meaning=typed.Member() as role) as who, str(deed)) | (
                "",
                typed.Name(meaning=typed.Member() as role) as who,
                str(deed),
            ) if who in filled and who.type == PLAYER and len(deed.split()) > 1:
                found[role.name] = deed.strip(" .")
    return found


def introduced(voice: Voice, local: Local, tests: list[typed.Expression], name: str = "") -> Entity:
    """It is first `a ship`, or `a galleon` if one of `tests` says so, which is taken away."""
    entity = names.entity(voice, name or local.name, local.code, new=True)
    if local.code.type == PLAYER and voice.actor is YOU:
        player = voice.noun(PLAYER)
        entity = entity.but(first=player.single("another"), later=player.single("that"))
    for test in tests if local.code.type.many and isinstance(entity.first, Thing) else ():
        left, right = sides(test, *LIMITS) or (None, None)
        bound = voice.figures.fixed(right) or 0
        if bound > 1 and any(is_use(x, local.code) for x in operands(left, "count")):
            tests.remove(test)
            amount = f"{LIMITS[getattr(test, 'operator', '')]} {bound}"
            return entity.but(first=entity.first and entity.first.but(determiner=amount))
    for test in list(tests) if not local.code.type.many else ():
        first, (left, right) = entity.first, sides(test, "is") or (None, None)
        is_noted = right and any(isinstance(used, typed.Member) for used in typed.uses(right))
        if is_noted and isinstance(right, typed.Name) and is_use(left, local.code):
            tests.remove(test)
            return entity.but(first=voice.thing(right), later=voice.thing(right))
        shorter = isinstance(first, Thing) and filters.in_fewer_words(
            voice, first, local.code, test
        )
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
    if first.one in _AIMED_AT:
        return voice, entity  # "your target" is what you aim at, and no piece of yours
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
