"""What a modifier says, when it has no prose."""

from rulewright.codegen.english import amounts, filters, lists
from rulewright.codegen.english.meanings import about, as_rate, in_points, in_sum, scoring, valued
from rulewright.codegen.english.phrases import (
    Clause,
    Count,
    Entity,
    Figure,
    Joined,
    Phrase,
    Subject,
    Thing,
    clause,
    denial,
    having,
    joined,
    mentions,
    noun,
    order,
    per,
    quantity,
    supposing,
    uncounted,
    walk,
    words,
)
from rulewright.codegen.english.speaker import is_strained
from rulewright.codegen.english.usage import is_use, negated, operands, opposite, sides, terms_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.syntax import tree

_LEVELS = verbs.word_set("limit strength price cost range speed rank level size fine fee rate")


def adjustment(voice: Voice, node: typed.Modifier) -> Phrase:
    tests = typed.joined_by(node.when, "and") if node.when else []
    node = _only_when(voice, node, tests)
    if told := _for_one_sort(voice, node, tests):
        return told
    voice, term = about(voice, node.define, node.inputs, tests)
    so_far: Phrase = words("what it would otherwise be", abstract=True)
    if node.define.type == NUMBER:
        so_far = noun("usual amount", abstract=True)
    if node.define.type == YES_NO:
        so_far = clause(noun("usual conditions", abstract=True), "be", "met")
    voice = voice.knowing(node.so_far.code, so_far)
    return _provided(voice, tests, _adjusted(voice, node, term))


def _for_one_sort(
    voice: Voice, node: typed.Modifier, tests: list[typed.Expression]
) -> Phrase | None:
    """`an eight cannot be played`, for `playable and card.rank is not 8`."""
    usual, more = sides(node.value, "and", "or") or (None, None)
    if not (more and is_use(usual, node.so_far.code)):
        return None
    is_barred = bool(sides(node.value, "and"))
    sort = opposite(more) if is_barred else more
    if not sort or any(is_use(part, node.so_far.code) for part in tree.walk(*tests, more)):
        return None
    sorts = typed.joined_by(sort, "and")
    left = [*tests, *sorts]
    voice, term = about(voice, node.define, node.inputs, left)
    if (
        not (isinstance(term, Clause) and term.modal)
        or term.denied
        or all(x in left for x in sorts)
    ):
        return None
    return _provided(
        voice, left, denial(term) if is_barred else term.but(modal=f"{term.modal} always")
    )


def _provided(voice: Voice, tests: list[typed.Expression], effect: Phrase) -> Phrase:
    claims = [voice.claim(test) for test in tests if not voice.figures.truth(test)]
    told = words(supposing(*claims), ",", effect) if claims else effect
    topics = [x for x in walk(effect) if isinstance(x, Entity) and x.first]
    # What is said of anything else can go first, so that "that team" comes next to its own.
    own = [x for x in claims if any(mentions(x, y) for y in topics)]
    if own and (others := [x for x in claims if x not in own]) and is_strained(told):
        return words("if", Joined("and", (*others, joined("and", *own))), ",", effect)
    return told


def depends_on_order(voice: Voice, one: typed.Modifier, other: typed.Modifier) -> bool:
    """Whether both might apply at once, and it might then matter which comes first."""
    if _operation(one) and _operation(one) == _operation(other):
        return False
    for pair in zip(one.inputs, other.inputs, strict=True):
        rows = [
            found
            for node, local in zip((one, other), pair, strict=True)
            for test in (typed.joined_by(node.when, "and") if node.when else ())
            if (found := voice.figures.rows_passing(test, local.code)) is not None
        ]
        if rows and not set.intersection(*rows):
            return False
    return True


def _operation(node: typed.Modifier) -> str:
    """The one operator by which it changes a value, if several such can come in any order."""
    if sum(is_use(part, node.so_far.code) for part in tree.walk(node)) != 1:
        return ""
    parts = {op: typed.joined_by(node.value, op) for op in ("+", "*", "and", "or")}
    parts["+"] += (x for x, sign in terms_of(node.value) if sign > 0 and x.type == NUMBER)
    return next((op for op in parts if any(is_use(x, node.so_far.code) for x in parts[op])), "")


def _only_when(voice: Voice, node: typed.Modifier, tests: list[typed.Expression]) -> typed.Modifier:
    """`speed + 1 if calm else speed` is `speed + 1`, with one more of `tests`."""
    value = node.value
    if isinstance(value, typed.Conditional) and is_use(value.otherwise, node.so_far.code):
        tests += typed.joined_by(value.condition, "and")
        return typed.Modifier(node, value=value.value)
    usual, more = sides(value, "+", "-") or (None, None)
    is_bonus = isinstance(more, typed.Conditional) and voice.figures.fixed(more.otherwise) == 0
    if is_bonus and isinstance(more, typed.Conditional) and is_use(usual, node.so_far.code):
        tests += typed.joined_by(more.condition, "and")
        return typed.Modifier(node, value=typed.Binary(value, right=more.value))
    return node


def _qualified(voice: Voice, term: Phrase, operator: str, test: typed.Expression) -> Phrase:
    """A yes/no with one more way to hold, after `or`, or one more way to fail, after `and`."""
    plain = term if isinstance(term, Clause) and term.verb and not term.denied else None
    if operator == "or":
        if plain and (plain.modal or plain.verb == "be"):
            also = (
                {"modal": f"{plain.modal} also"} if plain.modal else {"rest": ("also", *plain.rest)}
            )
            return words(plain.but(**also), "if", voice.claim(test))
        return words(term, "also if", voice.claim(test))
    if not plain:
        return words(term, "only if, on top of the usual conditions,", voice.claim(test))
    if negated(test) or sides(test, "is not", "is not in", "<", "<=", ">", ">="):
        return words(denial(plain), "if", voice.claim(test, denied=True))
    return words(denial(plain), "unless", voice.claim(test))


def _adjusted(voice: Voice, node: typed.Modifier, term: Phrase) -> Phrase:
    value, type_ = node.value, node.define.type
    operator = value.operator if isinstance(value, typed.Binary) else ""
    pair = sides(value, "+", "-", "*", "/", "and", "or")
    pair = (
        pair[::-1] if pair and operator not in "-/" and is_use(pair[1], node.so_far.code) else pair
    )
    more = pair[1] if pair and is_use(pair[0], node.so_far.code) else None
    if pair and not more and operator in ("and", "or"):
        more = _without_first(value, operator, node.so_far.code)
    if type_ == YES_NO:
        settled = voice.figures.fixed(value)
        if settled is not None:
            if settled and isinstance(term, Clause) and term.modal and not term.denied:
                return term.but(modal=f"{term.modal} always")
            return term if settled else denial(term)
        if more:
            return _qualified(voice, term, operator, more)
        return words(term, "if, and only if,", voice.claim(value))
    if type_.many:
        return _adjusted_list(voice, node, term, operator, more)
    (start, _), *terms = terms_of(value)
    if (
        terms[1:]
        and is_use(start, node.so_far.code)
        and not any(
            isinstance(x, typed.Conditional) or is_use(x, node.so_far.code)
            for x in tree.walk(*(x for x, _ in terms))
        )
    ):
        steps = (
            typed.Binary(value, left=start, operator="+-"[sign < 0], right=x) for x, sign in terms
        )
        return in_sum(_adjusted(voice, typed.Modifier(node, value=step), term) for step in steps)
    if more and operator in "+-" and node.define.name == "score":
        return scoring(voice, term, more, is_loss=operator == "-")
    if more and operator in "+-":
        verb, joint = ("add", "to") if operator == "+" else ("subtract", "from")
        amount = as_rate(voice, more)
        term = _bonus_to(term)
        if isinstance(amount, Figure):
            further = amount.but(text=f"{amount.text} {'more' if operator == '+' else 'fewer'}")
            if told := _worth(term, further) or _entitled(term, further):
                return told
            if _is_a_level(term) and (amount.value or 0) > 0:
                return clause(term, "be", amount, "higher" if operator == "+" else "lower")
            return order(None, verb, amount, joint, term)
        if isinstance(amount, Count) and amount.rate:
            return order(None, verb, amount.rate, joint, term, *per(amount))
        return clause(term, "go", "up by" if operator == "+" else "down by", amount)
    if more and voice.figures.fixed(more) == 2 and node.define.name == "score":
        is_doubled = operator == "*"
        return order(
            None, "double" if is_doubled else "halve", term, "(rounding down)" * (not is_doubled)
        )
    if more and voice.figures.fixed(more) == 2 and operator == "*":
        piece, double = valued(term), Figure("twice as many")
        return (
            _is_worth(piece, "double")
            if piece
            else _entitled(term, double) or clause(term, "be", "doubled")
        )
    if more and voice.figures.fixed(more) == 2:
        return clause(term, "be", "halved (rounded down)")
    for change, end in amounts.bounds(value):
        if is_use(next(iter(sides(change, "+", "-", "*", "/")), None), node.so_far.code):
            beyond = "more than" if operands(value, "min") else "less than"
            whole = "your whole score" if node.define.name == "score" else "the result"
            limit = words("(but", whole, "is never", beyond, voice.thing(end), ")")
            return words(_adjusted(voice, typed.Modifier(node, value=change), term), limit)
    for function, reach in (("min", "at most"), ("max", "at least")):
        others = [side for side in operands(value, function) if not is_use(side, node.so_far.code)]
        if len(others) == 1 and len(operands(value, function)) == 2:
            return clause(term, "be", reach, voice.thing(others[0]))
    amount = voice.thing(value)
    if told := _worth(term, amount):
        return told
    if getattr(amount, "value", None) == 0 and (bought := _priced(term)):
        return clause(bought, "cost", "nothing")
    if isinstance(amount, Figure) and (told := _entitled(term, amount)):
        return words(told, "instead")
    usual = voice.figures.fixed(node.define.value) if type_ == NUMBER else None
    is_only = usual is not None and not node.define.modifiers[1:]
    return clause(term, "be", amount, f"instead of {usual}" * is_only)


def _worth(term: Phrase, amount: Phrase) -> Phrase | None:
    piece = valued(term)
    return piece and _is_worth(piece, in_points(term, amount))


def _is_worth(piece: Phrase, amount: Phrase | str) -> Clause:
    """`the king and ace of spades are each worth 7`, for a piece that is one or the other."""
    first = piece.first if isinstance(piece, Entity) else None
    if isinstance(first, Thing) and first.determiner == "the" and " or " in first.one:
        every = first.but(many=first.one.replace(" or ", " and "), plural=True)
        return clause(piece.but(first=every), "be", "each worth", amount)
    return clause(piece, "be", "worth", amount)


def _priced(term: Phrase) -> Phrase | None:
    """What it is the cost or price of."""
    if not (isinstance(term, Thing) and term.one in ("cost", "price")) or term.before:
        return None
    if term.owner:
        return None if term.after or term.owner.person else term.owner
    is_deed = term.after[:1] == ("of",) and str(term.after[1]).endswith("ing")
    return words(*term.after[1:], abstract=True) if is_deed else None


def _is_a_level(term: Phrase) -> bool:
    return isinstance(term, Thing) and not term.plural and term.one in _LEVELS


def _bonus_to(term: Phrase) -> Phrase:
    """What is added to `the bonus to its rolls` is added to `its rolls`."""
    is_bonus = isinstance(term, Thing) and term.one == "bonus" and term.after[:1] == ("to",)
    return words(*getattr(term, "after", ())[1:]) if is_bonus else term


def _entitled(term: Phrase, amount: Figure) -> Phrase | None:
    """`it earns 4` from "what it earns", or `you may have 2 ships` from "the most ships that"."""
    if isinstance(term, Count):
        term = term.things
    match getattr(term, "parts", None) or getattr(term, "after", ()):
        case ("what", Subject(verb=verb) as who, *rest) if verb:
            amount = amount.but(text="nothing" if amount.text == "0" else uncounted(amount.text))
            at = int(bool(rest) and isinstance(rest[0], Phrase))  # "it pays you 1 more"
            return clause(who.phrase, verb, *rest[:at], amount, *rest[at:])
        case ("that", Subject() as who, "may" | "can" as modal, str(verb)) if isinstance(
            term, Thing
        ):
            unit = noun(term.many if term.plural else term.one, mass=not term.plural)
            unit = unit.but(before=tuple(word for word in term.before if word != "most"))
            limit = "up to" * amount.text.isdigit()
            return Clause(who.phrase, verb, (limit, quantity(amount, unit)), modal)
    return None


def _without_first(chain: typed.Expression, operator: str, first: Expr) -> typed.Expression | None:
    """`b and c` from `a and b and c`, if `a` is that name."""
    left, right = sides(chain, operator) or (None, None)
    if not left or is_use(left, first):
        return right
    rest = _without_first(left, operator, first)
    return typed.Binary(chain, left=rest) if rest else None


def _adjusted_list(
    voice: Voice, node: typed.Modifier, term: Phrase, operator: str, more: typed.Expression | None
) -> Phrase:
    value, usual = node.value, node.define.value
    if isinstance(value, typed.ListOf) and not value.items:
        return having(lists.among(voice, term, node.define.type).but(determiner="no", holder=None))
    if isinstance(value, typed.Where) and is_use(value.subject, node.so_far.code):
        if unwanted := opposite(value.condition):
            sort = voice.noun(value.type).several("")
            return clause(
                term, "include", filters.narrowed(voice, sort, value.item, [unwanted])
            ).but(denied=True)
        kept = filters.narrowed(
            voice,
            voice.noun(value.type).several(""),
            value.item,
            typed.joined_by(value.condition, "and"),
        )
        return clause(term, "be", "limited to", kept)
    if more is None:
        return clause(term, "be", lists.whole(voice, value), "instead")
    things, closing = lists.whole(voice, more), ""
    if (
        operator == "+"
        and isinstance(more, typed.Where)
        and isinstance(usual, typed.Where)
        and more.subject == usual.subject
    ):
        old, new = (typed.joined_by(side.condition, "and") for side in (usual, more))
        if (
            len([test for test in old if test not in new])
            == len([test for test in new if test not in old])
            == 1
            and old[1:]
        ):
            things = filters.narrowed(
                voice, voice.noun(more.type).several(), more.item, [t for t in new if t not in old]
            )
            closing = ", if it meets the other usual conditions"
    # "the squares that you may take"
    after = term.after if isinstance(term, Thing) else ()
    if (
        len(after) == 4
        and after[0] == "that"
        and after[2] in ("may", "can")
        and isinstance(things, Thing)
        and isinstance(after[1], Subject)
    ):
        assert isinstance(after[3], str)
        act = Clause(after[1].phrase, after[3], (things.single(), closing), f"{after[2]} also")
        return act if operator == "+" else act.but(modal=after[2], denied=True)
    if closing and isinstance(things, Thing):
        things = things.single("any")
    return clause(
        term,
        "include" if operator == "+" else "exclude",
        things,
        "as well" * (operator == "+"),
        closing,
    )
