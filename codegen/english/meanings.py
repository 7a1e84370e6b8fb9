"""What a define, a part of the score, a modifier or a trigger says, when it has no prose."""

from collections.abc import Sequence
from dataclasses import replace

from rulewright.codegen.english import (
    callees,
    decisions,
    idioms,
    lists,
    names,
    occasions,
    reactions,
    rewrites,
)
from rulewright.codegen.english.options import option_title, taking
from rulewright.codegen.english.passages import Passages
from rulewright.codegen.english.phrases import (
    PRODUCT,
    YOU,
    Bare,
    Clause,
    Count,
    Figure,
    Joined,
    Phrase,
    Subject,
    Thing,
    clause,
    denial,
    doer,
    having,
    joined,
    noun,
    order,
    per,
    quantity,
    supposing,
    timed,
    words,
)
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.sentences import Item, Told, compact, under
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import is_use, key_of, negated, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.expressions import Expr, negation
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_SHORT_AMOUNT = 6  # words
_LIMITS = (("min", "at most", "(up to a maximum of"), ("max", "at least", "(down to a minimum of"))


def trigger(
    passages: Passages, voice: Voice, node: typed.Trigger, *, is_near: bool = False
) -> list[Item]:
    voice = occasions.voice_in(voice, node)
    if node.reaction:
        return reactions.window(passages, voice, node)
    tests = typed.joined_by(node.when, "and") if node.when else []
    block: Sequence[typed.Statement] = node.body
    if node.timing != "instead of":
        tests, block = idioms.merged(passages.flow, voice, tests, block)
    voice, opening, event = occasions.around(
        voice, node.timing, node.laid_on, tests, is_near=is_near
    )
    voice, tests, once = idioms.once_only(voice, tests, block)
    voice = idioms.singled_out(voice, tests, block)
    skips = rewrites.with_skips(block, node.laid_on) if node.timing == "instead of" else None
    if skips:
        tests, block = idioms.unguarded(voice, tests, skips), skips
    rolled = [test for test in tests if test.code.rolls]
    at = tests.index(rolled[0]) if rolled else len(tests)
    claims = [voice.claim(test) for test in tests[:at] if not voice.figures.truth(test)]
    told = passages.provided(voice, tests[at:], block) if rolled else passages.tell(voice, block)
    if node.timing == "instead of" and not skips:
        told = _instead(voice, node, told, event)
    is_race = once and once.is_a_race and voice.actor is YOU and node.timing == "after"
    if once and not once.is_optional and event and not is_race:
        return under(
            idioms.first_time(
                once, words(event, "while", joined("and", *claims)) if claims else event
            ),
            (),
            told,
        )
    if is_race and event and event.subject is YOU and not claims:
        told = under(words("if you are the first player to do so"), (), told)
    elif once and not once.is_optional:
        told = under(idioms.first_time(once, joined("and", *claims) if claims else None), (), told)
    else:
        time, claims = timed(claims) if not is_near else (None, claims)
        opening = words(time, ",", opening) if time else opening
        told = under(supposing(*claims), (), told) if claims else told
    if not (is_near and node.timing == "instead of" and isinstance(node.laid_on, typed.Step)):
        told = under(opening, (), told, is_condition=False)
    return under(once.opening, (), told, is_condition=False) if once and once.is_optional else told


def _instead(
    voice: Voice, node: typed.Trigger, told: list[Item], event: Clause | None
) -> list[Item]:
    """It says what is skipped, unless the opening has: "when you would ..."."""
    skipped, told = occasions.skipping(voice, node.laid_on), compact(told, is_tight=True)
    if any(rewrites.is_usual(inner, node.laid_on) for inner in tree.walk(node)):
        return [Told(words("do this instead"), (), told, "list")]
    if not told:
        is_brief = event and event.subject is YOU and event.rest[:1] == ("the",)
        return [
            Told(
                event.but(modal="", denied=True, rest=("it",)) if event and is_brief else skipped,
                (),
            )
        ]
    only = told[0] if len(told) == 1 and isinstance(told[0], Told) else None
    if only and only.link == "act" and event and not only.below:
        first, *more = only.phrase.parts if isinstance(only.phrase, Joined) else (only.phrase,)
        if more and isinstance(first, Clause) and doer(first):
            acts = joined("and", first.but(rest=(*first.rest, "instead")), *more)
            return [replace(only, phrase=acts)]
        return [replace(only, phrase=words(only.phrase, "instead"))]
    return [Told(skipped, ()), *under(words("instead"), (), told, is_condition=False, follows=True)]


def occasion_of(
    voice: Voice, menu: typed.Menu, option: typed.Option
) -> tuple[Voice, Phrase, list[typed.Expression]]:
    """When an option can be taken, as told apart from its menu, and what else it needs."""
    holder = voice.usage.holder_of(option.path)
    routine = occasions.routine_of(voice, holder)
    tests = typed.joined_by(option.when, "and") if option.when else []
    if (
        isinstance(menu.chooser, typed.Name)
        and isinstance(menu.chooser.meaning, Local)
        and not voice.actor
    ):
        voice = voice.knowing(menu.chooser.code, YOU).but(actor=YOU)
    voice = voice.but(owned=occasions.owned_in(menu.chooser))
    voice, context, _ = occasions.during(voice, routine, tests)
    home = voice.usage.home_of[menu.span]
    if others := decisions.alternatives(voice, menu, option):
        is_plain = routine.name == "turn" and home is routine
        return voice, others if is_plain else words(context, ",", others), tests
    loops = (n for n in tree.walk(home) if isinstance(n, typed.Repeat))
    is_repeated = any(n is menu for loop in loops for n in tree.walk(loop))
    if isinstance(home, typed.Step) and routine.name == "turn":
        context = words(context, ", in", occasions.step_name(voice, home))
    return (
        voice,
        context if is_repeated else words(context, ", instead of the usual choices"),
        tests,
    )


def added_option(
    passages: Passages, voice: Voice, menu: typed.Menu, option: typed.Option
) -> list[Item]:
    voice, opening, tests = occasion_of(voice, menu, option)
    voice, tests, once = idioms.once_only(voice, tests, option.body)
    tests = [
        t
        for t in tests
        if not (voice.figures.truth(t) or idioms.is_price(voice, t, menu, option.body))
    ]
    act = taking(voice, voice.thing(menu.chooser), option).but(modal="may")
    following = passages.tell(voice, option.body)
    if not act.rest and following:  # "you may share" would lack an object
        act = act.but(verb="choose", rest=(quoted(option_title(voice, option)),))
    told = idioms.bargain(act, following, menu) or [
        Told(act, (), following, "list" if following else "offer")
    ]
    told = (
        under(
            supposing(*map(decisions.as_it_stands(voice, menu).claim, tests)),
            (),
            told,
            is_condition=False,
        )
        if tests
        else told
    )
    told = under(opening, (), told, is_condition=False)
    return under(once.opening, (), told, is_condition=False) if once else told


def _about(
    voice: Voice, define: typed.Define, inputs: list[Local], tests: list[typed.Expression]
) -> tuple[Voice, Phrase]:
    """A define said of anything: `the range of a cannon on a ship`."""
    voice = voice.but(names={}, unknown={}, actor=None).addressing(inputs)
    for local in inputs:
        if local.code.type == NUMBER:
            voice = voice.lettered(local.code)
        elif key_of(local.code) not in voice.names:
            entity = occasions.introduced(voice.but(actor=None), local, tests)
            voice = voice.knowing(local.code, entity)
    values = {own.name: names.local(voice, x) for own, x in zip(define.inputs, inputs, strict=True)}
    if define.name == "score" and not define.label:
        return voice, noun("score", owner=values[define.inputs[0].name], abstract=True)
    return voice, callees.term(voice, define, values)


def definition(voice: Voice, define: typed.Define) -> Phrase:
    voice, term = _about(voice, define, define.inputs, [])
    value = define.value
    if value is None:
        return clause(term, "be", "the total of these")
    if define.name == "winners" and value.type == YES_NO:
        return words("you all win if", voice.claim(value), "; otherwise you all lose")
    if define.type == YES_NO:
        return _truth(voice, term, value, "if")
    if define.name == "winners" and isinstance(value, typed.Ranked) and value.best_only:
        return clause(voice.items(value).single("the"), "win")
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
    verb = "equal" if text_of(term).endswith((" is", " are")) else "be"
    return clause(term, verb, lists.whole(voice, value))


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
    voice, total = _about(voice, define, define.inputs, [])
    if define.name != "score":
        return voice.thing(node.value)
    return _scoring(voice, total, node.value)


def _scoring(voice: Voice, total: Phrase, value: typed.Expression) -> Phrase:
    if isinstance(value, typed.Conditional) and voice.figures.truth(value.condition) is None:
        arms = ((False, value.value), (True, value.otherwise))
        (no, arm), *others = [(no, x) for no, x in arms if voice.figures.fixed(x) != 0] or arms
        rest = [part for _, x in others for part in ("; otherwise", _scoring(voice, total, x))]
        claim = voice.claim(value.condition, denied=no)
        return words("if", claim, ",", _scoring(voice, total, arm), *rest)
    pair = operands(value, "min")
    for amount_, most in (pair, pair[::-1]) if len(pair) == 2 else ():
        if isinstance(limit := voice.thing(most), Figure):
            return words(
                _scoring(voice, total, amount_),
                ", up to a maximum of",
                _scored(voice, total, limit),
            )
    is_loss = isinstance(value, typed.Unary)
    amount = _as_rate(voice.thing(value.operand if isinstance(value, typed.Unary) else value))
    tally = amount if isinstance(amount, Count) and amount.rate else None
    rate = tally.rate if tally else amount
    if isinstance(rate, Figure) and rate.value is not None and rate.value < 0:
        rate, is_loss = Figure(str(-rate.value), -rate.value), not is_loss
    assert rate
    each = per(tally) if tally else ()
    if isinstance(rate, Figure):
        rate = _scored(voice, total, rate)
        if getattr(total, "one", "") == "score" and not is_loss:
            return order(None, "score", rate, *each)
    verb, joint = ("subtract", "from") if is_loss else ("add", "to")
    if rate.loose > PRODUCT or len(text_of(rate).split()) > _SHORT_AMOUNT:
        return order(None, verb, joint, total, rate, *each)
    return order(None, verb, rate, joint, total, *each)


def _scored(voice: Voice, total: Phrase, amount: Figure) -> Phrase:
    """`3 points`, or `3 doubloons` if a part of the score is a state that counts those."""
    parts = getattr(voice.program.declared["define"].get("score"), "parts", ())
    units = (voice.usage.units.get(used.name) for one in parts for used in typed.uses(one.value))
    unit = "points" if getattr(total, "one", "") == "score" else next(filter(None, units), None)
    return quantity(amount, noun(unit, abstract=True)) if unit else amount


def _as_rate(amount: Phrase) -> Phrase:
    is_tally = isinstance(amount, Count) and not amount.rate and not amount.things.mass
    return amount.but(rate=Figure("1", 1)) if is_tally else amount


def adjustment(voice: Voice, node: typed.Modifier) -> Phrase:
    tests = typed.joined_by(node.when, "and") if node.when else []
    node = _only_when(voice, node, tests)
    voice, term = _about(voice, node.define, node.inputs, tests)
    so_far: Phrase = words("what it would otherwise be", abstract=True)
    if node.define.type == YES_NO:
        so_far = clause(noun("usual conditions", abstract=True), "be", "met")
    voice = voice.knowing(node.so_far.code, so_far)
    effect = _adjusted(voice, node, term)
    if claims := [voice.claim(test) for test in tests if not voice.figures.truth(test)]:
        return words(supposing(*claims), ",", effect)
    return effect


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
            return term if settled else denial(term)
        if more:
            return _qualified(voice, term, operator, more)
        return words(term, "if, and only if,", voice.claim(value))
    if type_.many:
        return _adjusted_list(voice, node, term, operator, more)
    if more and operator in "+-":
        verb, joint = ("add", "to") if operator == "+" else ("subtract", "from")
        amount = _as_rate(voice.thing(more))
        term = _bonus_to(term)
        if isinstance(amount, Figure):
            further = amount.but(text=f"{amount.text} {'more' if operator == '+' else 'fewer'}")
            amount = _scored(voice, term, amount) if node.define.name == "score" else amount
            return _entitled(term, further) or order(None, verb, amount, joint, term)
        if isinstance(amount, Count) and amount.rate:
            return order(None, verb, amount.rate, joint, term, *per(amount))
        return clause(term, "go", "up by" if operator == "+" else "down by", amount)
    if more and voice.figures.fixed(more) == 2:
        return clause(term, "be", "doubled" if operator == "*" else "halved (rounded down)")
    for function, limit, bound in _LIMITS:
        both = operands(value, function)
        for change, end in (both, both[::-1]) if len(both) == 2 else ():
            if is_use(next(iter(sides(change, "+", "-", "*", "/")), None), node.so_far.code):
                changed = _adjusted(voice, typed.Modifier(node, value=change), term)
                return words(changed, bound, voice.thing(end), ")")
        others = [side for side in operands(value, function) if not is_use(side, node.so_far.code)]
        if len(others) == 1 and len(operands(value, function)) == 2:
            return clause(term, "be", limit, voice.thing(others[0]))
    if isinstance(term, Thing) and term.owner and term.many == "points" and not term.after:
        points = quantity(voice.thing(value), noun("points", abstract=True))
        return clause(term.owner, "be", "worth", points)
    amount = voice.thing(value)
    if isinstance(amount, Figure) and (told := _entitled(term, amount)):
        return words(told, "instead")
    return clause(term, "be", amount)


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
            return clause(
                who.phrase, verb, amount.but(text=amount.text.replace("fewer", "less")), *rest
            )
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


def _opposite(test: typed.Expression) -> typed.Expression | None:
    """A test with its `not` taken out, if it has one."""
    if isinstance(test, typed.Binary) and test.operator.startswith("is not"):
        return typed.Binary(
            test, operator=test.operator.replace(" not", ""), code=negation(test.code)
        )
    return negated(test)


def _adjusted_list(
    voice: Voice, node: typed.Modifier, term: Phrase, operator: str, more: typed.Expression | None
) -> Phrase:
    value, usual = node.value, node.define.value
    if isinstance(value, typed.ListOf) and not value.items:
        return having(lists.among(voice, term, node.define.type).but(determiner="no", holder=None))
    if isinstance(value, typed.Where) and is_use(value.subject, node.so_far.code):
        if unwanted := _opposite(value.condition):
            sort = voice.noun(value.type).several("")
            return clause(term, "include", lists.narrowed(voice, sort, value.item, [unwanted])).but(
                denied=True
            )
        kept = lists.narrowed(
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
            things = lists.narrowed(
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
