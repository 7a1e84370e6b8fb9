"""States that only keep count for one rule, which a sentence can do without naming them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.codegen.english import nouns
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.usage import (
    Usage,
    built_in,
    is_use,
    key_of,
    locals_in,
    negated,
    sides,
)
from rulewright.dsl import typed
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree


class Ration(NamedTuple):
    """Something that may happen only so many `times` in each `period`.

    `use` counts one of them, and `refill` starts the count again. It `is_optional` if a choice
    lies between the `test` and the use.
    """

    test: typed.Expression
    use: typed.Set
    is_optional: bool
    times: int
    period: str
    refill: typed.Trigger | None


class Streak(NamedTuple):
    """`body` runs when `test` has held `length` times in a row. `lines` are all that do this."""

    test: typed.Expression
    length: int
    body: list[typed.Statement]
    lines: Sequence[typed.Statement]
    counter: typed.Expression
    is_reset: bool


def is_folded(usage: Usage, member: typed.Member) -> bool:
    """Whether sentences tell what it does without it."""
    if usage.is_latch(member):
        return True
    return bool(member.span.variant) and bool(
        ration_of(usage, member) or _has_streak(usage, member) or remembered(usage, member)
    )


def upkeep(usage: Usage, member: typed.Member) -> tree.Node | None:
    """The trigger that has nothing left to say, once a sentence tells what the state does."""
    if remembered(usage, member):
        return usage.home_of[usage.writers[member.name][0].span]
    return found.refill if (found := ration_of(usage, member)) else None


def remembered(usage: Usage, member: tree.Declaration) -> typed.Choose | None:
    """The decision whose last answer it holds, if only the limits on that decision read it."""
    writers = usage.writers[member.name] if member.span.variant else []
    is_blank = isinstance(member, typed.Member) and _start(member) in (0, "no", "nothing")
    if len(writers) != 1 or not is_blank or _lifetime(usage, member) != "game":
        return None
    line, home = writers[0], usage.home_of[writers[0].span]
    choice = next((usage.makers.get(key_of(x.code)) for x in locals_in(line.value)), None)
    if not (isinstance(home, typed.Trigger) and isinstance(choice, typed.Choose)):
        return None
    steps = [x for step in home.laid_on.body if isinstance(step, typed.Step) for x in step.body]
    whose, limits = getattr(line.target, "subject", None), list(tree.walk(line, *choice.rulings))
    is_kept = (home.timing, home.when, home.body, line.operator) == ("after", None, (line,), "=")
    is_kept &= line.value == choice.name and whose in (None, choice.chooser)
    is_sure = any(x is choice for x in (*home.laid_on.body, *steps))
    is_sure &= not (choice.may or choice.if_able or choice.name.type.many)
    is_private = {node.span for node in limits} >= {*usage.readers[member.name]}
    return choice if is_kept and is_sure and is_private and not paragraphs(limits) else None


def ration_of(usage: Usage, member: typed.Member) -> Ration | None:
    """Only if the logic that has it is sure to be told in generated English."""
    for host in _around(usage, member):
        test = getattr(host, "when", None)
        if isinstance(host, typed.If) and len(host.body) == 1:
            arm = host.body[0]
            host, test = arm, None if isinstance(arm.body[-1], typed.Leave) else arm.condition
        if test and isinstance(host, typed.Trigger | typed.Option | typed.Arm):
            for part in typed.joined_by(test, "and"):
                if (found := _ration(usage, part, host.body)) and _named(found.use) is member:
                    return found
    return None


def ration(usage: Usage, test: typed.Expression, block: Sequence[tree.Node]) -> Ration | None:
    """A count that is tested here, used up in the block, and read nowhere else."""
    found = _ration(usage, test, block)
    member = found and _named(found.use)
    return found if member and is_folded(usage, member) else None


def _around(usage: Usage, member: typed.Member) -> Iterator[tree.Node]:
    """All that lies in the triggers, steps and options that change it, if they have no prose."""
    for writer in usage.writers[member.name]:
        home: tree.Node = usage.home_of[writer.span]
        if not home.span.variant:
            options = (n for n in tree.walk(home) if isinstance(n, typed.Option) and n.span.variant)
            home = next((o for o in options if any(n is writer for n in tree.walk(o))), writer)
        if not paragraphs(inside := list(tree.walk(home))):
            yield from inside


def _named(node: tree.Node) -> typed.Member | None:
    member = next(typed.uses(node.target if isinstance(node, typed.Set) else node), None)
    return member if isinstance(member, typed.Member) and member.role == "state" else None


def _plain(node: tree.Node | None) -> int | str | None:
    return node.value if isinstance(node, typed.Number) else built_in(node) or None


def _start(member: typed.Member) -> int | str | None:
    return (
        _plain(member.initial)
        if member.initial
        else 0
        if member.variable.type.base == "number"
        else "no"
    )


def _ration(usage: Usage, test: typed.Expression, block: Sequence[tree.Node]) -> Ration | None:
    counter, most = sides(test, "<") or (negated(test) or test, None)
    member = _named(counter)
    if not member or len(usage.readers[member.name]) != len(usage.writers[member.name]) + 1:
        return None
    start, writers = _start(member), usage.writers[member.name]
    resets = [w for w in writers if w.operator == "=" and _plain(w.value) == start]
    uses = [w for w in writers if not any(w is reset for reset in resets)]
    if len(uses) != 1 or resets[1:] or uses[0].target != counter:
        return None
    times = _plain(most) if most else 1
    expected = (0, "+", 1) if most else ("no", "=", "yes") if negated(test) else ("yes", "=", "no")
    is_optional = _way_to(usage, uses[0], block)
    if (start, uses[0].operator, _plain(uses[0].value)) != expected or is_optional is None:
        return None
    refill = usage.home_of[resets[0].span] if resets else None
    period = _period(usage, refill, resets[0], uses[0]) if refill else _lifetime(usage, member)
    if not (period and isinstance(times, int) and isinstance(refill, typed.Trigger | None)):
        return None
    return Ration(test, uses[0], is_optional, times, period, refill)


def _lifetime(usage: Usage, member: tree.Declaration) -> str:
    """`game`, or `deal` if it goes back to its first value between such rounds."""
    rounds = usage.program.rounds
    if rounds is None or member.name in rounds.kept:
        return "game"
    return (rounds.label or spoken(rounds.name)).lower()


def _period(usage: Usage, refill: tree.Node, reset: typed.Set, use: typed.Set) -> str:
    """`turn` or `voyage`, if a trigger does nothing but start every count again with each one."""
    if not isinstance(refill, typed.Trigger) or refill.when or refill.timing == "instead of":
        return ""
    routine, (only, *more) = refill.laid_on, refill.body
    if more or not isinstance(routine, typed.Routine) or paragraphs(tree.walk(refill)):
        return ""
    whose = getattr(reset.target, "subject", None)
    if isinstance(only, typed.For):
        is_all = built_in(only.source) == "players" and is_use(whose, only.name.code)
        is_all &= len(only.body) == 1 and only.body[0] is reset
    else:
        is_all = only is reset and whose is None
    if routine.name == "turn":
        # A player's own count lasts a turn only if it is used up in their own turn.
        user, player = getattr(use.target, "subject", None), routine.inputs[0].code
        return "turn" * (
            is_all or (only is reset and is_use(whose, player) and is_use(user, player))
        )
    said = (routine.label or "").split()
    return next((word for word in said if word in nouns.PERIODS), "") * (is_all and len(said) == 3)


def _way_to(usage: Usage, wanted: typed.Set, block: Sequence[tree.Node]) -> bool | None:
    """Whether only a choice lies between the block and that line.

    It is `None` if more does, or if anything can be done without coming to the line.
    """
    for at, node in enumerate(block):
        if node is wanted:
            return False
        ways: Sequence[typed.Option | typed.Arm] = ()
        if isinstance(node, typed.Menu):
            ways = node.options
        elif isinstance(node, typed.If) and at:
            asked = block[at - 1]
            choice = asked.body[0] if isinstance(asked, typed.Parts) else asked
            if isinstance(choice, typed.Choose):
                ways = node.body * tests_choice(node.body[0].condition, choice, "is not")
        for way in ways[:1] if isinstance(node, typed.If) else ways:
            if _way_to(usage, wanted, way.body) is not None:
                free = [*(x for x in ways if x is not way), *(x for x in block if x is not node)]
                return None if _does_something(free, usage.home_of[wanted.span]) else True
    return None


def _does_something(parts: Sequence[tree.Node], home: tree.Node) -> bool:
    """Apart from running the rule that their trigger stands in for."""
    is_instead = isinstance(home, typed.Trigger) and home.timing == "instead of"
    usual = getattr(home, "laid_on", None) if is_instead else None
    return any(
        isinstance(node, typed.Effect | typed.Leave)
        or (isinstance(node, typed.Do) and node.routine and node.routine is not usual)
        for node in tree.walk(*parts)
    )


def tests_choice(test: typed.Expression | None, choice: typed.Choose, operator: str) -> bool:
    pair = sides(test, operator)
    return bool(pair) and is_use(pair[0], choice.name.code) and built_in(pair[1]) == "nothing"


def _has_streak(usage: Usage, member: typed.Member) -> bool:
    hosts = (n for n in _around(usage, member) if isinstance(n, typed.Trigger | typed.Step))
    found = (streak(usage, host.body[at:]) for host in hosts for at in range(len(host.body)))
    return any(one and _named(one.counter) is member for one in found)


def streak(usage: Usage, block: Sequence[typed.Statement]) -> Streak | None:
    """A count that goes up while a test holds and back to 0 when it fails, with its one reward."""
    match block:
        case [typed.Set(operator="=", value=typed.Conditional() as either) as rise, reward, *_]:
            test, size = either.condition, 2
            is_kept = _plain(either.otherwise) == 0 and _is_one_more(either.value, rise.target)
        case [
            typed.If(
                body=(
                    typed.Arm(condition=test, body=(typed.Set() as rise, *inner)),
                    typed.Arm(condition=None, body=(typed.Set() as fall,)),
                )
            ),
            *rest,
        ] if test and len(inner) < 2 and (inner or rest):
            reward, size = (*inner, *rest)[0], 1 if inner else 2
            is_kept = _is_reset(fall, rise.target) and (
                (rise.operator, _plain(rise.value)) == ("+", 1)
                or (rise.operator == "=" and _is_one_more(rise.value, rise.target))
            )
        case _:
            return None
    member = _named(rise)
    if not (is_kept and member and _start(member) == 0 and isinstance(reward, typed.If)):
        return None
    if _lifetime(usage, member) != "game":
        return None
    counter, length = sides(reward.body[0].condition, ">=", "is") or (None, None)
    if reward.body[1:] or counter != rise.target or not isinstance(length, typed.Number):
        return None
    body = [line for line in reward.body[0].body if not _is_reset(line, rise.target)]
    is_reset = len(body) < len(reward.body[0].body)
    inside = sum(
        _named(n) is member for n in tree.walk(*block[:size]) if not isinstance(n, typed.Set)
    )
    is_private = inside == len(usage.readers[member.name]) and not any(
        _named(n) is member for n in tree.walk(test, *body)
    )
    if (
        not is_private
        or length.value < 2
        or not (is_reset or sides(reward.body[0].condition, "is"))
    ):
        return None
    return Streak(test, length.value, body, block[:size], rise.target, is_reset)


def _is_one_more(value: tree.Node, counter: typed.Expression) -> bool:
    pair = sides(value, "+")
    return bool(pair) and pair[0] == counter and _plain(pair[1]) == 1


def _is_reset(line: tree.Node, counter: typed.Expression) -> bool:
    is_set = isinstance(line, typed.Set) and line.operator == "=" and line.target == counter
    return is_set and _plain(getattr(line, "value", None)) == 0
