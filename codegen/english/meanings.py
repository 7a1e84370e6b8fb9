"""What a define or a part of the score says, when it has no prose."""

from collections.abc import Iterable

from rulewright.codegen.english import (
    amounts,
    callees,
    cast,
    filters,
    lists,
    names,
)
from rulewright.codegen.english.phrases import (
    PRODUCT,
    YOU,
    Bare,
    Count,
    Figure,
    Phrase,
    Subject,
    Thing,
    clause,
    noun,
    order,
    per,
    quantity,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import built_in, key_of, operands, sides, terms_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.scopes import Local

_SHORT_AMOUNT = 6  # words
_WORTHS = ("points", "value", "worth")


def about(
    voice: Voice, define: typed.Define, inputs: list[Local], tests: list[typed.Expression]
) -> tuple[Voice, Phrase]:
    """A define said of anything: `the range of a cannon on a ship`."""
    voice = voice.but(names={}, unknown={}, actor=None).addressing(inputs)
    for local in inputs:
        if local.code.type == NUMBER:
            voice = voice.lettered(local.code)
        elif key_of(local.code) not in voice.names:
            entity = cast.introduced(voice.but(actor=None), local, tests)
            voice = voice.knowing(local.code, entity)
    values = {own.name: names.local(voice, x) for own, x in zip(define.inputs, inputs, strict=True)}
    if define.name == "score" and not define.label:
        return voice, noun("score", owner=values[define.inputs[0].name], abstract=True)
    return voice, callees.term(voice, define, values)


def definition(voice: Voice, define: typed.Define) -> Phrase:
    voice, term = about(voice, define, define.inputs, [])
    value = define.value
    if value is None:
        return clause(term, "be", "the total of these")
    if define.name == "winners" and value.type == YES_NO:
        return words("you all win if", voice.claim(value), "; otherwise you all lose")
    if define.type == YES_NO:
        return _truth(voice, term, value, "if")
    if define.name == "winners" and isinstance(value, typed.Ranked) and value.best_only:
        best, *ties = (lists.superlative(voice, value.item, key) for key in value.keys)
        first = clause(voice.items(value.subject).single("the").followed_by("with", best), "win")
        then = [
            part
            for at, tie in enumerate(ties)
            for part in (", then to" if at else "; a tie goes to", "the one with", tie)
        ]
        return words(first, *then)
    if (
        define.name == "winners"
        and isinstance(value, typed.Where)
        and built_in(value.subject) == "players"
    ):
        return words("you win if", voice.knowing(value.item, YOU).claim(value.condition))
    is_printed = isinstance(value, typed.Field) and value.meaning.name in voice.program.printed
    if is_printed and getattr(said := voice.thing(value), "one", "") == getattr(term, "one", None):
        return clause(
            term,
            "be",
            "the",
            Bare(said.but(owner=None)),
            "printed on",
            voice.thing(getattr(value, "subject", value)),
        )
    if told := _by_sort(voice, define, term):
        return told
    match getattr(term, "parts", ()):
        case ("what", Subject(verb=verb) as who) if verb:  # "what a team earns"
            return clause(who.phrase, verb, lists.whole(voice, value))
    verb = "equal" if text_of(term).endswith((" is", " are")) else "be"
    return clause(term, verb, lists.whole(voice, value))


def _by_sort(voice: Voice, define: typed.Define, term: Phrase) -> Phrase | None:
    """`each heart is worth 1 point, the queen of spades 10, and any other card nothing`."""
    if len(define.inputs) != 1 or not valued(term):
        return None
    code, value = define.inputs[0].code, define.value
    sort, cases, seen = voice.noun(code.type), list[tuple[Thing, Phrase]](), set[str]()
    while isinstance(value, typed.Conditional):
        rows = voice.figures.rows_passing(value.condition, code)
        tests = typed.joined_by(value.condition, "and")
        pieces = filters.narrowed(voice, sort.single(), code, tests)
        if not rows or (rows & seen and pieces.determiner != "a"):
            return None
        if pieces.determiner == "a":
            pieces = pieces.single("each other" if rows & seen else "each")
        cases.append((pieces, voice.thing(value.value)))
        value, seen = value.otherwise, seen | rows
    if not (cases and value):
        return None
    cases.append((sort.single("any other"), voice.thing(value)))
    if not all(isinstance(amount, Figure) for _, amount in cases):
        return None
    (first, amount), *others = cases
    rest = [words(x, "nothing" if getattr(n, "value", None) == 0 else n) for x, n in others]
    listed = [part for case in rest[:-1] for part in (",", case)]
    return words(clause(first, "be", "worth", in_points(term, amount)), *listed, ", and", rest[-1])


def _truth(voice: Voice, term: Phrase, value: typed.Expression, joint: str) -> Phrase:
    settled = voice.figures.fixed(value)
    if settled is None:
        return words(term, joint, voice.claim(value))
    return (
        words("it is always the case that", term)
        if settled
        else words("it is never the case that", term)
    )


def part(voice: Voice, define: typed.Define, node: typed.Part) -> Phrase:
    voice, total = about(voice, define, define.inputs, [])
    if define.name != "score":
        return voice.thing(node.value)
    return scoring(voice, total, node.value)


def scoring(
    voice: Voice, total: Phrase, value: typed.Expression, *, is_loss: bool = False
) -> Phrase:
    if isinstance(value, typed.Conditional) and voice.figures.truth(value.condition) is None:
        arms = ((False, value.value), (True, value.otherwise))
        if any(isinstance(x, typed.Conditional) for _, x in arms):
            return _scoring_by_cases(voice, total, value, is_loss=is_loss)
        (no, arm), *others = [(no, x) for no, x in arms if voice.figures.fixed(x) != 0] or arms
        rest = [
            part
            for _, x in others
            for part in ("; otherwise", scoring(voice, total, x, is_loss=is_loss))
        ]
        claim = voice.claim(value.condition, denied=no)
        return words("if", claim, ",", scoring(voice, total, arm, is_loss=is_loss), *rest)
    for amount_, most in amounts.bounds(value) if operands(value, "min") else ():
        is_a_gain = all(sign > 0 for _, sign in terms_of(amount_))
        if is_a_gain and isinstance(limit := voice.thing(most), Figure):
            return words(
                scoring(voice, total, amount_, is_loss=is_loss),
                ", up to a maximum of",
                _scored(voice, total, limit),
            )
    terms = list(terms_of(value))
    if terms[1:] and all(isinstance(voice.thing(term), Count) for term, _ in terms):
        return in_sum(scoring(voice, total, x, is_loss=is_loss != (sign < 0)) for x, sign in terms)
    if isinstance(value, typed.Unary):
        return scoring(voice, total, value.operand, is_loss=not is_loss)
    if (pair := sides(value, "/")) and isinstance(debt := pair[0], typed.Unary) and not is_loss:
        shares = typed.Binary(value, left=debt.operand)
        if isinstance(counted := voice.thing(shares), Count) and counted.size:
            lost = scoring(voice, total, shares, is_loss=True)  # `/` rounds down, so a loss grows
            return words(lost, ", and as much again if any are left over")
    amount = as_rate(voice, value)
    tally = amount if isinstance(amount, Count) and amount.rate else None
    rate = tally.rate if tally else amount
    if isinstance(rate, Figure) and rate.value is not None and rate.value < 0:
        rate, is_loss = Figure(str(-rate.value), -rate.value), not is_loss
    assert rate
    each = per(tally) if tally else ()
    is_fixed = isinstance(rate, Figure)
    rate = _scored(voice, total, rate) if isinstance(rate, Figure) else rate
    if getattr(total, "one", "") == "score" and _is_high_good(voice):
        points = rate if is_fixed else words("points equal to", rate)
        return order(None, "lose" if is_loss else "score", points, *each)
    verb, joint = ("subtract", "from") if is_loss else ("add", "to")
    if rate.loose > PRODUCT or len(text_of(rate).split()) > _SHORT_AMOUNT:
        return order(None, verb, joint, total, rate, *each)
    return order(None, verb, rate, joint, total, *each)


def _scoring_by_cases(
    voice: Voice, total: Phrase, value: typed.Conditional, *, is_loss: bool
) -> Phrase:
    """The branch with a condition of its own comes last, so that each "otherwise" is plain."""
    is_turned = not isinstance(value.otherwise, typed.Conditional)
    first, last = (value.otherwise, value.value) if is_turned else (value.value, value.otherwise)
    one, other = (scoring(voice, total, arm, is_loss=is_loss) for arm in (first, last))
    if voice.figures.fixed(first) == 0:
        one = order(None, "add", "nothing")
    elif isinstance(first, typed.Conditional):
        one = words("(", one, ")")
    joint = "; otherwise" + "," * isinstance(last, typed.Conditional)
    return words("if", voice.claim(value.condition, denied=is_turned), ",", one, joint, other)


def in_sum(changes: Iterable[Phrase]) -> Phrase:
    first, *rest = changes
    return words(first, *(part for change in rest for part in (", and", change)))


def _is_high_good(voice: Voice) -> bool:
    """Where the lowest score wins, "lose 5 points" could be taken either way."""
    winners = getattr(voice.program.declared["define"].get("winners"), "value", None)
    return not isinstance(winners, typed.Ranked) or winners.keys[0].highest


def _scored(voice: Voice, total: Phrase, amount: Figure) -> Phrase:
    """`3 points`, or `3 doubloons` if a part of the score is a state that counts those."""
    parts = getattr(voice.program.declared["define"].get("score"), "parts", ())
    units = (voice.usage.units.get(used.name) for one in parts for used in typed.uses(one.value))
    unit = "points" if getattr(total, "one", "") == "score" else next(filter(None, units), None)
    return quantity(amount, noun(unit, abstract=True)) if unit else amount


def as_rate(voice: Voice, value: typed.Expression) -> Phrase:
    amount = (amounts.per_set(voice, value) if sides(value, "/") else None) or voice.thing(value)
    is_tally = isinstance(amount, Count) and not amount.rate and not amount.things.mass
    return amount.but(rate=Figure("1", 1)) if is_tally else amount


def valued(term: Phrase) -> Phrase | None:
    """The piece whose points or value it is."""
    if not (isinstance(term, Thing) and term.owner) or term.owner.person:
        return None
    is_worth = (term.many if term.plural else term.one) in _WORTHS
    return term.owner if is_worth and not (term.before or term.after) else None


def in_points(term: Phrase, amount: Phrase) -> Phrase:
    return quantity(amount, noun("points", abstract=True)) if term.plural else amount
