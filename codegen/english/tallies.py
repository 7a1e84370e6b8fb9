"""Changes to stored numbers: gaining, losing, paying and resetting."""

from rulewright.codegen.english import amounts, effects, moves, names
from rulewright.codegen.english.noun_phrases import form
from rulewright.codegen.english.phrases import (
    PRODUCT,
    YOU,
    Clause,
    Count,
    Figure,
    Part,
    Parts,
    Phrase,
    Subject,
    Thing,
    clause,
    joined,
    mentions,
    noun,
    order,
    per,
    quantity,
    unowned,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import key_of, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.syntax import tree

_EARNINGS = {
    "awards": ("be", "awarded"),
    "earnings": ("earn", ""),
    "winnings": ("win", ""),
}


def _by_the_piece(
    voice: Voice, target: typed.Expression, value: typed.Expression
) -> tuple[Phrase, Parts]:
    """`2 coins`, and any `for each chest`, which goes at the end of the sentence."""
    amount = voice.thing(value)
    if isinstance(amount, Count) and not (amount.things.mass or amount.things.abstract):
        return _in_units(voice, target, amount.rate or Figure("1", 1)), per(amount)
    return _in_units(voice, target, amount), ()


def _in_units(voice: Voice, target: typed.Expression, amount: Phrase) -> Phrase:
    member = next(typed.uses(target), None)
    unit = voice.usage.units.get(member.name) if member else None
    is_stored = isinstance(amount, Count) and amount.things.abstract and not amount.rate
    if unit and isinstance(amount, Figure | Count) and not is_stored:
        return quantity(amount, noun(unit, abstract=True))
    return amount


def changed(
    voice: Voice, node: typed.Set, target: Phrase, value: typed.Expression, limit: Part = ""
) -> Phrase:
    """Of a number. What a player has an amount of is gained and lost."""
    owned = target.things if isinstance(target, Count) and target.things.holder else None
    if node.operator == "=":
        return _new_number(voice, node, owned or target, value)
    if node.operator == "-" and not limit:
        value, limit = _capped(voice, node.target, value)
    last_word = text_of(unowned(owned)).rpartition(" ")[2] if owned else ""
    if owned and not verbs.is_participle(last_word):  # not "ships lost"
        amount = quantity(voice.thing(value), unowned(owned).but(abstract=True))
        return order(owned.holder, "gain" if node.operator == "+" else "lose", amount, limit)
    amount, each = _by_the_piece(voice, node.target, value)
    if owned and isinstance(amount, Thing) and (verb := _done_to_them(node)):
        return order(owned.holder, verb, amount.but(before=("more",)), *each, limit)
    if (
        isinstance(target, Count)
        and isinstance(amount, Figure)
        and not (each or owned or target.things.after)
    ):
        some = quantity(amount, target.things.but(abstract=True))  # "remove 1 slip"
        return order(None, "add" if node.operator == "+" else "remove", some, limit)
    verb, joint = ("add", "to") if node.operator == "+" else ("subtract", "from")
    actor = _keeper(voice, node.target, target)
    verb = "pay" if verb == "subtract" and actor and names.is_a_purse(target) else verb
    if node.operator == "+" and (earned := _earned(target, amount, *each, limit)):
        return earned
    if owned and node.operator == "+":
        target = noun(
            "count", owner=owned.holder, after=("of", unowned(owned).several("")), abstract=True
        )
    if each:
        return order(actor, verb, amount, joint, target, *each, limit)
    if amount.loose > PRODUCT:
        return order(actor, verb, joint, target, amount, limit)
    return order(actor, verb, amount, joint, target, limit)


def _done_to_them(node: typed.Set) -> str:
    """`stake`, if it adds to a state of that name which is labelled "chips staked"."""
    member = next(typed.uses(node.target))
    verb = member.name.rpartition(".")[2]
    return verb * (
        node.operator == "+" and names.label_of(member).endswith(f" {verbs.participle(verb)}")
    )


def _keeper(voice: Voice, written: typed.Expression, total: Phrase) -> Phrase | None:
    """`the dealer adds 1 to their purse`: each player sees to their own numbers."""
    total = total.things if isinstance(total, Count) else total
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
    if (pair := sides(value, "-")) and pair[0] == node.target and _is_half(voice, pair[1], pair[0]):
        return order(None, "halve", target, "(rounding up)")
    for change, end in [(value, None), *amounts.bounds(value)]:
        if (pair := sides(change, "+", "-")) and pair[0] == node.target:
            step = typed.Set(node, operator=getattr(change, "operator", ""))
            limit = _bound(voice, node, end, is_cap=bool(operands(value, "min"))) if end else ""
            return changed(voice, step, form(voice, node.target), pair[1], limit)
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
    actor = _keeper(voice, node.target, target)
    is_tally = isinstance(target, Count) and target.plural and not target.things.after
    target = target.things if isinstance(target, Count) else target
    for function, verb in (("max", "top"), ("min", "cut")):
        if len(pair := operands(value, function)) == 2 and pair.count(node.target) == 1:
            way = "up to" if verb == "top" else "down to"
            return order(actor, verb, target, way, voice.thing(pair[pair[0] == node.target]))
    if voice.figures.fixed(value) == 0:
        return order(actor, "reset", target, "to 0")
    if names.names_a_note(node.target):
        return clause(voice.thing(value), "become", target)
    start = voice.figures.fixed(getattr(next(typed.uses(node.target), None), "initial", None))
    is_reset = start is not None and start == voice.figures.fixed(value)
    target = words("the number of", target.but(determiner="")) if is_tally else target
    return order(actor, "reset" if is_reset else "set", target, "to", voice.thing(value))


def _bound(voice: Voice, node: typed.Set, end: typed.Expression, *, is_cap: bool) -> Phrase:
    """`(up to a maximum of 6)` will not do for a number that may be beyond 6 already."""
    bound, at = voice.thing(end), voice.figures.fixed(end)
    start = voice.figures.fixed(getattr(next(typed.uses(node.target), None), "initial", None)) or 0
    writers = voice.usage.writers[key_of(node.target.code)]
    is_passed = any(writer.operator == "-+"[is_cap] for writer in writers)
    is_passed |= at is not None and (start > at if is_cap else start < at)
    if at == 0 or not is_passed:
        return words("(up to a maximum of" if is_cap else "(down to a minimum of", bound, ")")
    beyond, way = ("more", "down") if is_cap else ("less", "up")
    return words(f"(if that leaves {beyond} than", bound, f", go {way} to", bound, ")")


def _is_half(voice: Voice, part: typed.Expression, whole: typed.Expression) -> bool:
    pair = sides(part, "/")
    return bool(pair) and pair[0] == whole and voice.figures.fixed(pair[1]) == 2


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
        source, target = in_full(voice, second.target), in_full(voice, first.target)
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
    defines = (
        x for x in tree.walk(first.value) if isinstance(getattr(x, "meaning", None), typed.Define)
    )
    reads_a_side = first.target in tree.walk(first.value) or any(
        effects.disturbs(voice.usage, [first], x) for x in defines
    )
    if operators not in ("-+", "+-") or first.value != second.value:
        return None
    if (reads_a_side and not is_noted) or effects.shifts(voice.usage, first, second.target):
        return None
    value, limit = _capped(voice, taken.target, first.value)
    source, target = form(voice, taken.target), form(voice, given.target)
    payer, payee = moves.holder_of(voice, taken.target), moves.holder_of(voice, given.target)
    units = [_unit_of(voice, side.target) for side in (taken, given)]
    is_exchange = payer is payee or all(units)
    if is_exchange and units[0] != units[1]:
        return None
    due, each = _by_the_piece(voice, taken.target, value)
    amount: Parts = (due, "from", in_full(voice, taken.target))
    if isinstance(source, Count) and isinstance(voice.thing(value), Figure) and not payer:
        amount = (voice.thing(value), "of", source.things)
    if any(part == taken.target for part in tree.walk(value)):
        amount = amount[:1]
    is_alike = [*typed.uses(taken.target)] == [*typed.uses(given.target)]
    if isinstance(source, Count) and payer:
        paid = voice.thing(value)
        is_plain = isinstance(paid, Figure | Count)
        if is_plain:
            amount, each = (quantity(paid, unowned(source.things)),), ()
        if any(part == taken.target for part in tree.walk(*voice.usage.values_of(value))):
            amount, each = (paid,), ()
            if payee is YOU and is_alike and mentions(paid, payer):
                return order(YOU, "take", paid, limit)
        if payee is YOU and is_alike and is_plain:
            return order(YOU, "take", *amount, "from", payer, limit)
    target = payee if payer and payee and is_alike else target
    verb = "pay" if payer and payer is not payee else "move"
    if isinstance(target, Count):
        verb, target = verb if payee else "move", target.things
    return order(
        payer or moves.actor_of(voice, given.target), verb, *amount, "to", target, *each, limit
    )


def _capped(
    voice: Voice, source: typed.Expression, value: typed.Expression
) -> tuple[typed.Expression, Part]:
    """`min(5, source)` as the amount that is due, and what is taken if there is less."""
    pair = operands(value, "min")
    if len(pair) != 2 or pair.count(source) != 1:
        return value, ""
    holder = moves.holder_of(voice, source)
    if voice.figures.fixed(due := pair[pair[0] == source]) == 1:
        return due, words("(if", *((Subject(holder), "can") if holder else ("possible",)), ")")
    rest = words("that", clause(holder, "have")) if holder else "there is"
    return due, words("(or all", rest, ", if that is less)")


def _unit_of(voice: Voice, node: typed.Expression) -> str:
    """What it is an amount of, if the rules say."""
    phrase = form(voice, node)
    if isinstance(phrase, Count):
        return phrase.things.many.split(" ")[-1]
    return next((voice.usage.units.get(member.name, "") for member in typed.uses(node)), "")


def in_full(voice: Voice, node: typed.Expression) -> Phrase:
    phrase = form(voice, node)
    return phrase.things if isinstance(phrase, Count) else phrase
