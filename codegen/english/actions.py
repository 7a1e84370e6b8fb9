"""Single instructions as orders: gaining, paying, showing, ending."""

import re

from rulewright.codegen.english import amounts, callees, goods, lists, moves, names, rewrites
from rulewright.codegen.english.noun_phrases import form, wording
from rulewright.codegen.english.occasions import skipping
from rulewright.codegen.english.phrases import (
    PRODUCT,
    YOU,
    Clause,
    Count,
    Figure,
    Part,
    Parts,
    Phrase,
    Thing,
    clause,
    denial,
    joined,
    mentions,
    noun,
    order,
    per,
    quantity,
    unowned,
    words,
)
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import built_in, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.dsl.syntax import tree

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
_EARNINGS = {
    "awards": ("be", "awarded"),
    "earnings": ("earn", ""),
    "winnings": ("win", ""),
}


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
            return _end(voice, node)
    trigger = voice.usage.holders_by_exit[node.exit]
    return skipping(voice, trigger)


def do(voice: Voice, node: typed.Do) -> Clause:
    if node.routine is None:
        return order(None, "do", "nothing")
    values = dict(callees.values_of(voice, node.routine, node.arguments))
    for local, given in zip(node.routine.inputs, node.arguments, strict=True):
        is_counted = re.search(rf"\{{{local.name}\}} [a-z]{{4}}", node.routine.label or "")
        if (
            is_counted
            and node.routine is voice.replaced
            and (amount := amounts.relative(voice, given, local))
        ):
            values[local.name] = amount
    deed = callees.deed(voice, node.routine, values)
    if deed.verb == "draw" and isinstance(drawn := next(iter(deed.rest), None), Thing):
        deed = deed.but(rest=(drawn.single(), *deed.rest[1:])) if drawn.determiner == "1" else deed
    is_usual = rewrites.is_usual(node, voice.replaced)
    return deed.but(rest=(*deed.rest, "as usual")) if is_usual else deed


def _amount(voice: Voice, target: typed.Expression, value: typed.Expression) -> Phrase:
    return _in_units(voice, target, voice.thing(value))


def _in_units(voice: Voice, target: typed.Expression, amount: Phrase) -> Phrase:
    member = next(typed.uses(target), None)
    unit = voice.usage.units.get(member.name) if member else None
    is_stored = isinstance(amount, Count) and amount.things.abstract and not amount.rate
    if unit and isinstance(amount, Figure | Count) and not is_stored:
        return quantity(amount, noun(unit, abstract=True))
    return amount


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
            return words("from now on,", holds, "if", voice.claim(value), ", and otherwise not")
        return _turned(holds, bool(settled))
    target = form(voice, written)
    if written.type == NUMBER:
        return _change(voice, node, target, value)
    if node.operator != "=":
        verb, joint = ("add", "to") if node.operator == "+" else ("remove", "from")
        return order(None, verb, lists.whole(voice, value), joint, target)
    if written.type == PLAYER and built_in(value) != "nothing" and not built_in(written):
        return _appoint(voice, target, voice.thing(value))
    if built_in(value) == "nothing" or (isinstance(value, typed.ListOf) and not value.items):
        return order(None, "clear", target)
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
    if _is_a_note(written) and not written.type.many:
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


def _is_a_note(written: typed.Expression) -> bool:
    """Whether it is a state such as `the last market`, which names whatever it is given."""
    return any(names.is_a_note(member) for member in typed.uses(written))


def _turned(holds: Phrase, is_raised: bool) -> Phrase:
    """`the board is now settled`, `you count as having passed`."""
    if isinstance(holds, Clause) and not (holds.modal or holds.denied):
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


def _change(
    voice: Voice, node: typed.Set, target: Phrase, value: typed.Expression, limit: Part = ""
) -> Phrase:
    """Of a number. What a player has an amount of is gained and lost."""
    owned = target.things if isinstance(target, Count) and target.things.holder else None
    if node.operator == "=":
        return _new_number(voice, node, owned or target, value)
    if node.operator == "-" and not limit:
        value, limit = _capped(voice, node.target, value)
    if owned and not verbs.is_participle(text_of(owned).rpartition(" ")[2]):  # not "ships lost"
        amount = quantity(voice.thing(value), unowned(owned).but(abstract=True))
        return order(owned.holder, "gain" if node.operator == "+" else "lose", amount, limit)
    amount = _amount(voice, node.target, value)
    if (
        isinstance(target, Count)
        and isinstance(amount, Figure)
        and not (owned or target.things.after)
    ):
        some = quantity(amount, target.things.but(abstract=True))  # "remove 1 slip"
        return order(None, "add" if node.operator == "+" else "remove", some, limit)
    verb, joint = ("add", "to") if node.operator == "+" else ("subtract", "from")
    actor, tally = _keeper(voice, node.target, target), voice.thing(value)
    each: Parts = ()
    if isinstance(tally, Count) and not (tally.things.mass or tally.things.abstract):
        amount, each = _in_units(voice, node.target, tally.rate or Figure("1", 1)), per(tally)
    if node.operator == "+" and (earned := _earned(target, amount, *each, limit)):
        return earned
    if each:
        return order(actor, verb, amount, joint, target, *each, limit)
    if amount.loose > PRODUCT:
        return order(actor, verb, joint, target, amount, limit)
    return order(actor, verb, amount, joint, target, limit)


def _keeper(voice: Voice, written: typed.Expression, total: Phrase) -> Phrase | None:
    """`the dealer adds 1 to their purse`: each player sees to their own numbers."""
    owner = total.owner if isinstance(total, Thing) and moves.holder_of(voice, written) else None
    return owner or moves.actor_of(voice, written)


def _earned(total: Phrase, amount: Phrase, *rest: Part) -> Clause | None:
    """`you win 2 coins`, where they are added to a total that is named after that verb."""
    if not (isinstance(total, Thing) and total.owner and total.owner.person):
        return None
    verb = _EARNINGS.get(total.many if total.plural else total.one)
    if not verb or total.before or total.after or not isinstance(amount, Thing):
        return None
    return clause(total.owner, *verb, amount, *rest)


def _new_number(voice: Voice, node: typed.Set, target: Phrase, value: typed.Expression) -> Phrase:
    changes: list[tuple[typed.Expression, Part]] = [(value, "")]
    for function, bound in (("min", "(up to a maximum of"), ("max", "(down to a minimum of")):
        if len(pair := operands(value, function)) == 2:
            changes += [(a, words(bound, voice.thing(b), ")")) for a, b in (pair, pair[::-1])]
    if (pair := sides(value, "-")) and pair[0] == node.target and _is_half(voice, pair[1], pair[0]):
        return order(None, "halve", target, "(rounding up)")
    for change, limit in changes:
        if (pair := sides(change, "+", "-")) and pair[0] == node.target:
            step = typed.Set(node, operator=getattr(change, "operator", ""))
            return _change(voice, step, form(voice, node.target), pair[1], limit)
    if _is_half(voice, value, node.target):
        return order(None, "halve", target, "(rounding down)")
    if (pair := sides(value, "*")) and node.target in pair and 2 in map(voice.figures.fixed, pair):
        return order(None, "double", target)
    if (
        isinstance(target, Thing)
        and isinstance(form(voice, node.target), Count)
        and voice.figures.fixed(value) == 0
    ):
        return order(target.holder, "lose", "all", target)
    actor = moves.actor_of(voice, node.target)
    target = target.things if isinstance(target, Count) else target
    for function, verb in (("max", "top"), ("min", "cut")):
        if len(pair := operands(value, function)) == 2 and pair.count(node.target) == 1:
            way = "up to" if verb == "top" else "down to"
            return order(actor, verb, target, way, voice.thing(pair[pair[0] == node.target]))
    if voice.figures.fixed(value) == 0:
        return order(actor, "reset", target, "to 0")
    if _is_a_note(node.target):
        return clause(voice.thing(value), "become", target)
    start = voice.figures.fixed(getattr(next(typed.uses(node.target), None), "initial", None))
    is_reset = start is not None and start == voice.figures.fixed(value)
    return order(actor, "reset" if is_reset else "set", target, "to", voice.thing(value))


def _is_half(voice: Voice, part: typed.Expression, whole: typed.Expression) -> bool:
    pair = sides(part, "/")
    return bool(pair) and pair[0] == whole and voice.figures.fixed(pair[1]) == 2


def swap(voice: Voice, one: typed.Expression, other: typed.Expression) -> Clause:
    """`swap hands with the chosen player`."""
    places = [_whole(voice, side) for side in (one, other)]
    holders = [moves.holder_of(voice, side) for side in (one, other)]
    if YOU in holders and all(holders) and [*typed.uses(one)] == [*typed.uses(other)]:
        shared, partner = places[0], holders[holders[0] is YOU]
        if isinstance(shared, Thing) and partner:
            what = shared.but(owner=None, abstract=True).several("")
            return order(YOU, "swap", what, "with", partner)
    return order(None, "swap", places[0], "with", places[1])


def transfer(
    voice: Voice, first: typed.Statement, second: typed.Statement, *, is_noted: bool
) -> Phrase | None:
    """Two changes that together move an amount: paying, or taking a whole pot.

    An amount that `is_noted` was worked out before either change.
    """
    if not (isinstance(first, typed.Set) and isinstance(second, typed.Set)):
        return None
    if first.target.type != NUMBER or isinstance(first.value, typed.Do) or first.value.code.rolls:
        return None
    operators = first.operator + second.operator
    if (
        operators == "+="
        and first.value == second.target
        and not isinstance(second.value, typed.Do)
    ):
        if voice.figures.fixed(second.value) != 0:
            return None
        source, target = _whole(voice, second.target), _whole(voice, first.target)
        taker = moves.holder_of(voice, first.target)
        everything = (
            source.but(before=("whole",))
            if isinstance(source, Thing) and not (source.plural or source.owner)
            else words("all of", source)
        )
        if taker and isinstance(target, Thing) and target.owner:
            target = target.but(owner=taker)
        adding = order(taker, "add", "them" if source.plural else "it", "to", target)
        return joined("and", order(taker, "take", everything), adding)
    taken, given = (first, second) if operators == "-+" else (second, first)
    reads_a_side = any(part in (taken.target, given.target) for part in tree.walk(first.value))
    if operators not in ("-+", "+-") or first.value != second.value:
        return None
    if reads_a_side and not is_noted:
        return None
    value, limit = _capped(voice, taken.target, first.value)
    source, target = form(voice, taken.target), form(voice, given.target)
    payer, payee = moves.holder_of(voice, taken.target), moves.holder_of(voice, given.target)
    units = [_unit_of(voice, side.target) for side in (taken, given)]
    is_exchange = payer is payee or all(units)
    if is_exchange and units[0] != units[1]:
        return None
    amount: Parts = (_amount(voice, taken.target, value), "from", _whole(voice, taken.target))
    if any(part == taken.target for part in tree.walk(value)):
        amount = amount[:1]
    is_alike = [*typed.uses(taken.target)] == [*typed.uses(given.target)]
    if isinstance(source, Count) and payer:
        paid = voice.thing(value)
        is_plain = isinstance(paid, Figure | Count)
        amount = (quantity(paid, unowned(source.things)),) if is_plain else amount
        if any(part == taken.target for part in tree.walk(*voice.usage.values_of(value))):
            amount = (paid,)
            if payee is YOU and is_alike and mentions(paid, payer):
                return order(YOU, "take", paid, limit)
        if payee is YOU and is_alike and is_plain:
            return order(YOU, "take", *amount, "from", payer, limit)
        target = payee if payee and is_alike else target
    target = target.things if isinstance(target, Count) else target
    verb = "pay" if payer and payer is not payee else "move"
    return order(payer or payee, verb, *amount, "to", target, limit)


def _capped(
    voice: Voice, source: typed.Expression, value: typed.Expression
) -> tuple[typed.Expression, Part]:
    """`min(5, source)` as the amount that is due, and what is taken if there is less."""
    pair = operands(value, "min")
    if len(pair) != 2 or pair.count(source) != 1:
        return value, ""
    holder = moves.holder_of(voice, source) if isinstance(form(voice, source), Count) else None
    if voice.figures.fixed(due := pair[pair[0] == source]) == 1:
        return due, words("(if", clause(holder, "have", "any") if holder else "there is any", ")")
    rest = words("that", clause(holder, "have")) if holder else "there is"
    return due, words("(or all", rest, ", if that is less)")


def _unit_of(voice: Voice, node: typed.Expression) -> str:
    """What it is an amount of, if the rules say."""
    phrase = form(voice, node)
    if isinstance(phrase, Count):
        return phrase.things.many.split(" ")[-1]
    return next((voice.usage.units.get(member.name, "") for member in typed.uses(node)), "")


def _whole(voice: Voice, node: typed.Expression) -> Phrase:
    phrase = form(voice, node)
    return phrase.things if isinstance(phrase, Count) else phrase


def _turn_change(voice: Voice, node: typed.TurnChange) -> Clause:
    if node.player is None:
        return order(None, "reverse", "the direction of play")
    player = voice.thing(node.player)
    if node.change == "misses a turn":
        return clause(player, "miss", noun("next turn", owner=player, abstract=True))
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
        if routine.body[-1] is node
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
        if routine.name == "turn" and voice.actor is YOU:
            return order(YOU, "end", "your turn")
        if routine.name == "turn":
            subject = noun("turn", abstract=True)
        elif not routine.label and "_" not in routine.name and routine.role == "rule":
            subject = noun(routine.name, abstract=True)
    return clause(subject, "end", "at once")
