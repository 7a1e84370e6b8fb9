"""Single instructions as orders: calling a rule, setting a state, showing, ending."""

from rulewright.codegen.english import (
    amounts,
    callees,
    goods,
    lists,
    moves,
    names,
    rewrites,
    tallies,
)
from rulewright.codegen.english.events import skipping
from rulewright.codegen.english.noun_phrases import form, wording
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Count,
    Parts,
    Phrase,
    Thing,
    clause,
    denial,
    noun,
    order,
    words,
)
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.usage import built_in
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO

Action = (
    typed.Do
    | typed.Set
    | typed.Move
    | typed.Shuffle
    | typed.Reveal
    | typed.Say
    | typed.Leave
    | typed.Pay
    | typed.TurnChange
)


def action(voice: Voice, node: Action) -> Phrase:
    match node:
        case typed.Do():
            return do(voice, node)
        case typed.Set():
            return _set(voice, node)
        case typed.Move():
            return moves.move(voice, node)
        case typed.Shuffle():
            return order(None, "shuffle", voice.thing(node.zone))
        case typed.Reveal():
            return _reveal(voice, node)
        case typed.Pay():
            return goods.payment(voice, node)
        case typed.TurnChange():
            return _turn_change(voice, node)
        case typed.Say():
            text = words("“", wording(voice, node.text), "”")
            if node.audience:
                return order(None, "tell", "only", voice.thing(node.audience), ":", text)
            return order(None, "announce", ":", text)
        case typed.Give():
            return _give(voice, node)
        case typed.End():
            return voice.stand_ins.get(node.span) or _end(voice, node)
    trigger = voice.usage.holders_by_exit[node.exit]
    return skipping(voice, trigger)


def do(voice: Voice, node: typed.Do) -> Clause:
    if node.routine is None:
        return order(None, "do", "nothing")
    values = dict(callees.values_of(voice, node.routine, node.arguments))
    for local, given in zip(node.routine.inputs, node.arguments, strict=True):
        if (
            callees.is_an_amount(local, node.routine.label)
            and node.routine is voice.replaced
            and (amount := amounts.relative(voice, given, local))
        ):
            values[local.name] = amount
    deed = callees.deed(voice, node.routine, values)
    if deed.verb == "draw" and isinstance(drawn := next(iter(deed.rest), None), Thing):
        deed = deed.but(rest=(drawn.single(), *deed.rest[1:])) if drawn.determiner == "1" else deed
    is_usual = rewrites.is_usual(node, voice.replaced)
    return deed.but(rest=(*deed.rest, "as usual")) if is_usual else deed


def _set(voice: Voice, node: typed.Set) -> Phrase:
    written, value = node.target, node.value
    if isinstance(value, typed.Do):
        target = (
            words(quoted(written.span.text.replace("_", " ")))
            if written.type == YES_NO
            else form(voice, written)
        )
        return words(do(voice, value), ", and the result becomes", target)
    if written.type == YES_NO:
        settled, holds = voice.figures.fixed(value), voice.claim(written)
        if settled is None:
            return words(_turned(holds, True), "if", voice.claim(value), ", and otherwise not")
        return _turned(holds, bool(settled))
    target = form(voice, written)
    if written.type == NUMBER:
        return tallies.changed(voice, node, target, value)
    if node.operator != "=":
        verb, joint = ("add", "to") if node.operator == "+" else ("remove", "from")
        return order(None, verb, lists.whole(voice, value), joint, target)
    if written.type == PLAYER and built_in(value) != "nothing" and not built_in(written):
        return _appoint(voice, target, voice.thing(value))
    if built_in(value) == "nothing" or (isinstance(value, typed.ListOf) and not value.items):
        is_a_marker = isinstance(target, Thing) and target.one in names.MARKERS
        return order(None, "take", target, "away") if is_a_marker else order(None, "clear", target)
    if isinstance(written, typed.Field) and built_in(written) == "owner":
        return clause(voice.thing(written.subject), "pass", "to", voice.thing(value))
    if (
        isinstance(value, typed.Ranked)
        and not built_in(written)
        and value.subject == written
        and not value.best_only
    ):
        return order(None, "put", lists.ranked(voice, value))
    if _is_restored(written, value):
        return order(None, "restore", *(("all",) * written.type.many), target)
    if who := names.placed(target):
        return order(who, "move", "to", voice.thing(value))
    is_chosen = written.type.base == "choice" and isinstance(value, typed.Field | typed.Name)
    is_chosen &= not isinstance(getattr(value, "meaning", None), Choice)
    if (is_chosen or names.names_a_note(written)) and not written.type.many:
        return clause(voice.thing(value), "become", target)
    if built_in(written) == "turn_order":
        return order(None, "take", "turns from now on in this order:", lists.whole(voice, value))
    if lists.is_zone(written):
        return order(None, "rearrange", target, "into this order:", lists.whole(voice, value))
    return clause(target, "become", lists.whole(voice, value))


def _is_restored(written: typed.Expression, value: typed.Expression) -> bool:
    """Whether a piece's state is given the attribute that it started as."""
    if not (isinstance(written, typed.Field) and isinstance(value, typed.Field)):
        return False
    initial = getattr(written.meaning, "initial", None)
    is_own = isinstance(initial, typed.Field) and isinstance(initial.subject, typed.Name)
    is_same = is_own and getattr(initial, "meaning", None) is value.meaning
    return is_same and written.subject == value.subject


def _turned(holds: Phrase, is_raised: bool) -> Phrase:
    """`the board is now settled`, `you count as having passed`."""
    if isinstance(holds, Clause) and not (holds.modal or holds.denied):
        is_doing = str(holds.rest[0] if holds.rest else "").endswith("ing")
        if (
            holds.verb == "be"
            and is_raised
            and getattr(holds.subject, "person", False)
            and not is_doing
        ):
            return holds.but(verb="become", order=True)
        if holds.verb == "be":
            return holds.but(rest=("now" if is_raised else "no longer", *holds.rest))
        first = holds.rest[0] if holds.rest else ""
        if holds.verb == "have" and isinstance(first, str) and verbs.is_participle(first):
            since = "as having" if is_raised else "once more as not having"
            return holds.but(verb="count", rest=(since, *holds.rest))
    return words("from now on,", holds if is_raised else denial(holds))


def _appoint(voice: Voice, role: Phrase, player: Phrase) -> Clause:
    """`you become the leader`, `put your stone on it`."""
    if isinstance(role, Thing) and role.owner and role.one in names.MARKERS:
        marker = noun(role.one, owner=player, abstract=True)
        return order(player if player is voice.actor else None, "put", marker, "on", role.owner)
    return clause(player, "become", role.but(abstract=True))


def swap(voice: Voice, one: typed.Expression, other: typed.Expression) -> Clause:
    """`swap hands with the chosen player`."""
    places = [tallies.in_full(voice, side) for side in (one, other)]
    holders = [moves.holder_of(voice, side) for side in (one, other)]
    if YOU in holders and all(holders) and [*typed.uses(one)] == [*typed.uses(other)]:
        shared, partner = places[0], holders[holders[0] is YOU]
        if isinstance(shared, Thing) and partner:
            what = shared.but(owner=None, abstract=True).several("")
            return order(YOU, "swap", what, "with", partner)
    return order(None, "swap", places[0], "with", places[1])


def _turn_change(voice: Voice, node: typed.TurnChange) -> Clause:
    if node.player is None:
        return order(None, "reverse", "the direction of play")
    player = voice.thing(node.player)
    if node.change == "misses a turn":
        turn = "turn" if built_in(node.player) == "next_player" else "next turn"
        return clause(player, "miss", noun(turn, owner=player, abstract=True))
    if node.change == "drops out":
        return clause(player, "take", "no more turns")
    if player is YOU and voice.usage.has_the_turn(node.player):
        return order(YOU, "take", "another turn after this one")
    if player is YOU:
        return clause(YOU, "take", "the next turn")
    return clause(player, "take", "the next turn, and play goes on from there")


def _reveal(voice: Voice, node: typed.Reveal) -> Clause:
    if node.shows != "pieces":
        fact = voice.thing(node.pieces)
        fact = fact.things if isinstance(fact, Count) and fact.things.mass else fact
        if node.audience is None:
            return order(None, "tell", "everyone", fact)
        return order(None, "tell", "only", lists.whole(voice, node.audience), fact)
    pieces = lists.handled(voice, node.pieces)
    if node.audience is None:
        return order(moves.actor_of(voice, node.pieces), "reveal", pieces)
    audience = voice.thing(node.audience)
    holder = moves.holder_of(voice, moves.origin(voice, node.pieces))
    if holder and holder is not audience and audience is YOU:
        return order(holder, "show", YOU, pieces)
    if holder and holder is not audience:
        return order(holder, "show", pieces, "to", audience)
    return order(audience, "look", "in secret at", pieces)


def _give(voice: Voice, node: typed.Give) -> Phrase:
    routine = (
        voice.usage.holders_by_exit.get(node.exit)
        or voice.program.routines[node.exit.removeprefix("rule ")]
    )
    assert isinstance(routine, typed.Routine)
    values = {local.name: names.local(voice, local) for local in routine.inputs}
    result = callees.outcome(voice, routine, values)
    stop: Parts = (
        ()
        if routine.body and routine.body[-1] is node
        else (", and the rest of", quoted(callees.title_of(voice, routine)), "is skipped")
    )
    if node.value.type != YES_NO:
        return words(clause(result, "be", lists.whole(voice, node.value)), *stop)
    settled = voice.figures.fixed(node.value)
    if settled is None:
        return words(result, "if", voice.claim(node.value), *stop)
    return words(result if settled else denial(result), *stop)


def _end(voice: Voice, node: typed.End) -> Clause:
    what = node.what.name
    if what in ("loop", "step"):
        return (
            order(None, "stop", "repeating")
            if what == "loop"
            else order(None, "skip", "the rest of this step")
        )
    subject: Phrase = noun(what, abstract=True)
    if routine := voice.program.routines.get(node.exit.removeprefix("rule ")):
        subject = words(quoted(callees.title_of(voice, routine)), abstract=True)
        yours = (name for name, phrase in voice.names.items() if phrase is YOU)
        if routine.name == "turn" and any(map(voice.usage.takes_the_turn, yours)):
            return order(YOU, "end", "your turn")
        if routine.name == "turn":
            subject = noun("current turn" if voice.actor is YOU else "turn", abstract=True)
        elif not routine.label and "_" not in routine.name and routine.role == "rule":
            subject = noun(routine.name, abstract=True)
    return clause(subject, "end", "at once")
