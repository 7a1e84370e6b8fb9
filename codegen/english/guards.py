"""What a sentence can leave unsaid: idle lines, and tests that what they guard implies."""

from collections.abc import Iterator, Sequence

from rulewright.codegen.english import actions, bookkeeping, effects, moves, rewrites, tallies
from rulewright.codegen.english.flow import Flow, callee
from rulewright.codegen.english.phrases import (
    Count,
    Figure,
    quantity,
    unowned,
    words,
)
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    drawn_from,
    is_use,
    key_of,
    negated,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.builtins import FUNCTIONS
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.syntax import tree

Statements = Sequence[typed.Statement]
Tests = list[typed.Expression]


def worth_telling(flow: Flow, voice: Voice, block: Statements) -> list[typed.Statement]:
    """Without notes, lines for the log, names that only those use, and what cannot happen."""
    kept = []
    for node in block:
        is_idle = (
            isinstance(node, tree.Note)
            or node.span in voice.implied
            or (isinstance(node, typed.Say) and not (node.audience or _tells_a_secret(node)))
            or (isinstance(node, typed.Do) and not node.routine)
            or (
                isinstance(node, typed.If)
                and not any(worth_telling(flow, voice, arm.body) for _, arm in flow.arms(node))
            )
        )
        if isinstance(node, typed.Let) and not isinstance(node.value, typed.Do):
            is_idle = not (voice.usage.readers[key_of(node.name.code)] or node.value.code.rolls)
        kept += [] if is_idle else [node]
    return rewrites.without_names(voice, kept)


def _tells_a_secret(say: typed.Say) -> bool:
    """Whether its braces hold a secret state, or something of a piece in a secret zone."""
    for part in tree.walk(say.text):
        member = part.meaning if isinstance(part, typed.Reference) else None
        if isinstance(member, typed.Member) and member.variable.is_secret_state:
            return True
        if isinstance(part, typed.Field) and getattr(member, "role", "") == "attribute":
            sources = (
                m for m in typed.uses(*tree.walk(part.subject)) if isinstance(m, typed.Member)
            )
            if any(source.variable.is_secret for source in sources):
                return True
    return False


def merged(flow: Flow, voice: Voice, tests: Tests, block: Statements) -> tuple[Tests, Statements]:
    """Takes in the test of an `if` that is the whole block, and drops guards against emptiness."""
    block = worth_telling(flow, voice, block)
    while len(block) == 1 and isinstance(only := block[0], typed.If) and len(flow.arms(only)) == 1:
        test, arm = flow.arms(only)[0]
        if any(isinstance(node, tree.Note) for node in arm.body):
            break
        tests = tests + (typed.joined_by(test, "and") if test else [])
        block = worth_telling(flow, voice, arm.body)
    if tests and (capped := _as_far_as_it_goes(voice, tests[-1], block)):
        tests, block = tests[:-1], capped
    return unguarded(voice, tests, block), block


def _as_far_as_it_goes(
    voice: Voice, test: typed.Expression, block: Statements
) -> Statements | None:
    """A loss or payment of 1 that is made only `if purse > 0`, as one of `min(1, purse)`."""
    purse = _not_zero(test)
    changes = [line for line in block if isinstance(line, typed.Set)]
    if not purse or len(changes) < len(block):
        return None
    changes.sort(key=lambda line: line.operator)  # the gain must come before the purse is emptied
    if [line.operator for line in changes] not in (["-"], ["+", "-"]):
        return None
    one = changes[-1].value
    if changes[-1].target != purse or isinstance(one, typed.Do) or voice.figures.fixed(one) != 1:
        return None
    call = tree.Call(test.span, tree.Name(test.span, "min"), (one, purse))
    least = typed.Call(call, meaning=FUNCTIONS["min"], type=NUMBER, code=purse.code)
    capped = [typed.Set(line, value=least) for line in changes if line.value == one]
    is_told = len(changes) == 1 or (
        capped[1:] and tallies.transfer(voice, capped[0], capped[1], is_noted=False)
    )
    return capped if is_told else None


def _not_zero(test: typed.Expression) -> typed.Expression | None:
    """The number that it wants to be at least 1."""
    number, least = sides(test, ">", ">=") or (None, None)
    return number if getattr(least, "value", None) == (0 if sides(test, ">") else 1) else None


def _is_paid(voice: Voice, payer: typed.Expression, line: tree.Node, block: Statements) -> bool:
    """Whether it is part of a price, which nobody would pay to get nothing."""
    if isinstance(line, typed.Pay):
        return line.payer == payer
    if not isinstance(line, typed.Set) or isinstance(line.value, typed.Do):
        return False
    is_own = getattr(line.target, "subject", None) == payer
    is_due = (voice.figures.fixed(line.value) or 0) > 0
    return is_due and line.operator == ("-" if is_own else "+") and (is_own or line is not block[0])


def _taken_from(node: tree.Node) -> typed.Expression | None:
    """The list from which it picks or moves just one."""
    if isinstance(node, typed.Choose):
        return None if node.most or node.may else node.source
    pile, *count = operands(getattr(node, "pieces", None), "top") or (None,)
    return None if count else pile


def _is_guard(voice: Voice, test: typed.Expression, block: Statements) -> bool:
    """Whether the block would do nothing anyway when the test fails."""
    if _is_affording(voice, test, block):
        return True
    match block:
        case [typed.Choose() as choice, typed.Move(pieces=moved)] if _needed(test):
            return _needed(test) == _taken_from(choice) and is_use(moved, choice.name.code)
    return bool(block) and all(_is_idle_without(voice, test, line) for line in block)


def _is_idle_without(voice: Voice, test: typed.Expression, line: typed.Statement) -> bool:
    """Whether it adds or empties an amount that is tested, or needs an item of a tested list."""
    amount, least = sides(test, ">") or (None, None)
    if amount and isinstance(line, typed.Set) and voice.figures.fixed(least) == 0:
        is_emptied = (line.operator, line.target, line.value) == ("=", amount, least)
        if is_emptied or (line.operator, line.value) == ("+", amount):
            return not effects.may_be_negative(voice.usage, amount)
    listed = _needed(test)
    worked_on = line.source if isinstance(line, typed.For) else getattr(line, "pieces", None)
    needed: list[tree.Node | None] = [line.value if isinstance(line, typed.Let) else worked_on]
    if isinstance(line, typed.Do):
        needed += tree.walk(*line.arguments)
    elif isinstance(line, typed.Set | typed.Move):
        needed += tree.walk(line.target if isinstance(line, typed.Set) else line.zone)
    needed += [x for n in needed if isinstance(n, typed.Name) for x in voice.usage.values_of(n)]
    ends = ("top", "first", "last")
    picked = [side for node in needed for end in ends for side in operands(node, end)[:1]]
    picked += map(drawn_from, picked[:])
    return listed is not None and listed.type.base != "yes/no" and listed in (worked_on, *picked)


def _is_affording(voice: Voice, test: typed.Expression, block: Statements) -> bool:
    """Whether it only asks for what an offer, which is the whole block, would take."""
    if paragraphs(tree.walk(*block)):
        return False
    match block:
        case [typed.Choose(may=True) as choice, typed.If(body=(arm,))]:
            if not bookkeeping.tests_choice(arm.condition, choice, "is not"):
                return False
            return _needed(test) == choice.source or is_price(voice, test, choice, arm.body)
        case [typed.Menu(rulings=[]) as menu]:
            acting = [option for option in menu.options if any(map(_is_an_act, option.body))]
            if len(acting) != 1 or not (menu.may or menu.options[1:]):
                return False
            if dip := rewrites.lucky_dip(acting[0].body):
                return operands(dip[0], "top") == (_needed(test),)
            return is_price(voice, test, menu, acting[0].body)
    return False


def _is_an_act(node: tree.Node) -> bool:
    return bool(callee(node)) or not isinstance(node, typed.Do | typed.Say)


def unguarded(voice: Voice, tests: Tests, block: Statements) -> Tests:
    return [t for t in tests if not (voice.figures.truth(t) or _is_guard(voice, t, block))]


def _needed(test: typed.Expression) -> typed.Expression | None:
    """The list that it wants something in."""
    lists_ = operands(test, "any") or operands(negated(test), "empty")
    return next(iter(lists_ or operands(_not_zero(test), "count")), None)


def is_price(
    voice: Voice, test: typed.Expression, offer: typed.Decision, block: Statements
) -> bool:
    """Whether it asks for just what the chooser starts the block by spending or taking."""
    lines = [line for line in block if line.span not in voice.implied and _is_an_act(line)]
    if lines and (pile := _needed(test)):
        if isinstance(lines[0], typed.Choose):
            return pile == _taken_from(lines[0])
        is_bought = all(_is_paid(voice, offer.chooser, line, lines) for line in lines[:-1])
        return is_bought and pile == _taken_from(lines[-1])
    if not lines[1:]:
        return False
    first = lines[0]
    if isinstance(first, typed.Pay):
        return first.payer == offer.chooser and sides(test, "can pay") == (first.payer, first.goods)
    purse, least = sides(test, ">=", ">") or (None, None)
    if (price := voice.figures.fixed(least)) is None or not purse:
        return False
    price += bool(sides(test, ">"))
    held = voice.thing(purse)
    things = held.things if isinstance(held, Count) else held
    if getattr(things, "holder", None) not in (None, voice.thing(offer.chooser)):
        return False
    if _checks(voice, offer, first)[1:]:
        return False  # without this test, nothing would say that the price need not be met
    if isinstance(first, typed.Set) and not isinstance(first.value, typed.Do):
        is_same = text_of(voice.thing(first.target)) == text_of(held) and first.operator == "-"
        return is_same and voice.figures.fixed(first.value) == price
    if not (isinstance(held, Count) and isinstance(first, typed.Do)):
        return False
    spent, due = actions.do(voice, first), quantity(Figure(str(price), price), unowned(held.things))
    is_theirs = spent.verb == "lose" and spent.subject is held.things.holder
    return is_theirs and text_of(words(*spent.rest)) == text_of(due)


def unchecked_price(
    voice: Voice, offer: typed.Decision, block: Statements
) -> typed.Statement | None:
    """What the block starts by spending, if nothing asks whether the chooser has it."""
    lines = [line for line in block if line.span not in voice.implied and _is_an_act(line)]
    match lines:
        case [typed.Set(operator="-", value=due, target=purse), _, *_]:
            if isinstance(due, typed.Do) or not _may_be_too_much(voice, due, lines[0]):
                return None
            holder = moves.holder_of(voice, purse)
        case [typed.Do() as call, _, *_] if (spent := actions.do(voice, call)).verb == "lose":
            holder = spent.subject
        case _:
            return None
    is_theirs = holder in (None, voice.thing(offer.chooser))
    return lines[0] if is_theirs and not _checks(voice, offer, lines[0]) else None


def _may_be_too_much(voice: Voice, due: typed.Expression, line: typed.Statement) -> bool:
    """A price that is worked out from the purse is taken to fit it."""
    if (price := voice.figures.fixed(due)) is not None:
        return price > 0
    return effects.reads(voice.usage, due).isdisjoint(effects.changes(voice.usage, [line]))


def _checks(voice: Voice, offer: typed.Decision, line: typed.Statement) -> Tests:
    """The tests on the way to a line that may ask for enough of what it changes."""
    usage, spent = voice.usage, effects.changes(voice.usage, [line])
    tests = [*(x.when for x in offer.rulings), *_on_the_way([usage.home_of[offer.span]], line)]
    parts = (part for test in tests if test for part in typed.joined_by(test, "and"))
    return [part for part in parts if not effects.reads(usage, _greater(part)).isdisjoint(spent)]


def _greater(test: typed.Expression) -> typed.Expression:
    """The side of a comparison that must be large, or else the whole test."""
    return next(iter(sides(test, ">", ">=") or sides(test, "<", "<=")[::-1]), test)


def _on_the_way(block: Sequence[tree.Node], line: tree.Node) -> Iterator[typed.Expression | None]:
    """The formulas that may decide whether a line is reached."""
    for node in block:
        inside = list(tree.walk(node))
        is_around = any(part.span == line.span for part in inside)
        is_a_gate = is_around or any(isinstance(part, typed.Leave) for part in inside)
        if isinstance(node, typed.If) and is_a_gate:
            yield from (arm.condition for arm in node.body)
        elif isinstance(node, typed.Let) and not isinstance(node.value, typed.Do):
            yield node.value
        elif is_around or isinstance(node, typed.Choose):
            yield from (getattr(node, part, None) for part in ("when", "source"))
        if is_around:
            yield from _on_the_way(getattr(node, "body", ()), line)
            return


def affordable(voice: Voice, node: typed.For | typed.AtOnce) -> typed.Expression:
    """What it goes through, without a test that only asks who could take up its offer."""
    source = node.source
    if not isinstance(source, typed.Where):
        return source
    inner, item = voice.with_item(node.name.code)
    is_guard = _is_affording(inner.knowing(source.item, item), source.condition, node.body)
    return source.subject if is_guard else source
