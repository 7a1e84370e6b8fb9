"""Statements put into another form that does the same, and is easier to tell."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

from rulewright.codegen.english import effects, lists
from rulewright.codegen.english.usage import is_use, key_of, logic_of, operands, speaks_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.syntax import tree

Statements = Sequence[typed.Statement]
_Node = TypeVar("_Node", bound=tree.Node)
_MOST_REPEATED = 24  # nodes, in all the places where a value is said


def arm(where: tree.Node, test: typed.Expression | None, *body: typed.Statement) -> typed.Arm:
    return typed.Arm(tree.Arm(where.span, test, body))


def without_names(voice: Voice, block: list[typed.Statement]) -> list[typed.Statement]:
    """With the value of a `let` in the place of its name, where it is short and cannot change."""
    for at, line in reversed(list(enumerate(block))):
        rest = block[at + 1 :]
        if isinstance(line, typed.Let) and _is_needless(voice, line, rest):
            block = [*block[:at], *(_with_value(node, line) for node in rest)]
    return block


def _is_needless(voice: Voice, let: typed.Let, rest: Statements) -> bool:
    code, value, usage = let.name.code, let.value, voice.usage
    if isinstance(value, typed.Do) or value.code.rolls or usage.writers[key_of(code)]:
        return False
    uses = [x for x in logic_of(*rest) if is_use(x, code)]
    if not uses or {x.span for x in uses} != {*usage.readers[key_of(code)]}:
        return False
    # A player or piece that is named twice is better as "that player" the second time.
    if code.type not in (NUMBER, YES_NO) and (uses[1:] or isinstance(value, typed.Conditional)):
        return False
    if code.type != value.type or len(uses) * len(list(tree.walk(value))) > _MOST_REPEATED:
        return False
    return not effects.disturbs(usage, _before_the_last_use(rest, code), value)


def _before_the_last_use(block: Sequence[tree.Node], code: Expr) -> list[tree.Node]:
    """All that may run by then."""
    *_, at = (at for at, line in enumerate(block) if any(is_use(x, code) for x in logic_of(line)))
    last, earlier = block[at], list(block[:at])
    if isinstance(last, typed.If):
        arms = [arm.body for arm in last.body if any(is_use(x, code) for x in logic_of(*arm.body))]
        return earlier + [line for arm in arms for line in _before_the_last_use(arm, code)]
    return earlier if isinstance(last, typed.Simple) else [*earlier, last]


def _with_value(node: _Node, let: typed.Let) -> _Node:
    def put(part: Any) -> Any:
        if type(part) is tuple:
            return tuple(map(put, part))
        if not isinstance(part, typed.Node) or not speaks_of(part, code):
            return part
        if is_use(part, code):
            return let.value
        return type(part)(part, **{name: put(getattr(part, name)) for name in part.fields})

    code = let.name.code
    return cast(_Node, put(node))


def branched(voice: Voice, node: typed.Statement) -> typed.Statement:
    """`add (2 if late else 1) to loot` as an `if` with a plain instruction in each branch."""
    given: Sequence[tree.Node] = (
        (node.value,) if isinstance(node, typed.Set) else getattr(node, "arguments", ())
    )
    choices = [value for value in given if _is_open(voice, value)]
    if len(choices) != 1 or not isinstance(node, typed.Set | typed.Do):
        return node

    def using(value: tree.Node) -> typed.Statement:
        if isinstance(node, typed.Set):
            return typed.Set(node, value=value)
        return typed.Do(node, arguments=tuple(value if x is choices[0] else x for x in given))

    value, arms = choices[0], []
    while isinstance(value, typed.Conditional) and _is_open(voice, value):
        arms.append(arm(value, value.condition, using(value.value)))
        value = value.otherwise
    is_idle = isinstance(node, typed.Set) and (
        value == node.target if node.operator == "=" else getattr(value, "value", None) == 0
    )
    arms += [] if is_idle else [arm(value, None, using(value))]
    return typed.If(tree.If(node.span, tuple(arms)))


def _is_open(voice: Voice, node: tree.Node) -> bool:
    return (
        isinstance(node, typed.Conditional)
        and not node.code.rolls
        and voice.figures.truth(node.condition) is None
    )


def is_usual(node: tree.Node, target: typed.Hookable | None) -> bool:
    """Whether it runs the rule that an `instead of` stands in for, with the same values."""
    if not (isinstance(node, typed.Do) and node.routine and node.routine is target):
        return False
    pairs = zip(node.arguments, node.routine.inputs, strict=True)
    return all(is_use(given, local.code) for given, local in pairs)


def with_skips(block: Statements, target: typed.Hookable) -> Statements | None:
    """An `instead of` that ends in branches, with a `cancel` in each that leaves the rule out.

    It is `None` unless the rule is run in some of those branches, and nowhere else.
    """
    last = block[-1] if block else None
    if not isinstance(last, typed.If | typed.Menu) or getattr(last, "may", False):
        return None
    ways: Sequence[typed.Arm | typed.Option] = (
        last.options if isinstance(last, typed.Menu) else last.body
    )
    calls = sum(is_usual(node, target) for way in ways for node in way.body)
    if not calls or calls != sum(is_usual(node, target) for node in tree.walk(*block)):
        return None
    skip = typed.Cancel(tree.Cancel(last.span), exit=target.hooks.exit)

    def body(way: typed.Arm | typed.Option) -> tuple[typed.Statement, ...]:
        if not any(is_usual(node, target) for node in way.body):
            return (*way.body, skip)
        is_default = isinstance(way, typed.Option) or way.condition is None
        return () if is_default and len(way.body) == 1 else way.body

    changed = [type(way)(way, body=body(way)) for way in ways]
    if isinstance(last, typed.If) and last.body[-1].condition:
        changed.append(arm(last, None, skip))
    return [*block[:-1], type(last)(last, body=tuple(changed))]


def swap(voice: Voice, block: Statements) -> tuple[typed.Expression, typed.Expression, int] | None:
    """Two places that trade what they hold, by way of a name or two, and how many lines do it."""
    for size in (1, 2):
        lets = [node for node in block[:size] if isinstance(node, typed.Let)]
        steps = [ends for node in block[size : size + 2] if (ends := _ends(node))]
        if len(lets) < size or len(steps) < 2:
            continue
        if any(len(voice.usage.readers[key_of(let.name.code)]) != 1 for let in lets):
            continue
        (one, first), (other, second) = (
            (next((let.value for let in lets if is_use(source, let.name.code)), source), place)
            for source, place in steps
        )
        is_noted = [any(is_use(source, let.name.code) for let in lets) for source, _ in steps]
        is_swap = is_noted[1] and sum(is_noted) == size and (one, other) == (second, first)
        if is_swap and not effects.shifts(voice.usage, block[size], second):
            return first, second, size + 2
    return None


def _ends(node: typed.Statement) -> tuple[tree.Node, typed.Expression] | None:
    if isinstance(node, typed.Move) and not (node.position or node.face_down):
        return node.pieces, node.zone
    if isinstance(node, typed.Set) and node.operator == "=":
        return node.value, node.target
    return None


def is_set_aside(voice: Voice, let: typed.Let, rest: Statements) -> bool:
    """Whether it notes what a zone holds, only to move that out once the zone is refilled."""
    match rest:
        case [typed.Move() as refill, typed.Move() as out, *_]:
            is_only_use = len(voice.usage.readers[key_of(let.name.code)]) == 1
            is_apart = not any(let.value == node for node in tree.walk(refill.pieces, out.zone))
            is_moved = refill.zone == let.value and is_use(out.pieces, let.name.code)
            return is_only_use and is_apart and is_moved
    return False


def paid_outright(voice: Voice, block: Statements) -> list[typed.Statement] | None:
    """`let due = min(5, purse)`, then a payment of `due`, as a payment of the value itself."""
    match block:
        case [typed.Let() as let, typed.Set() as one, typed.Set() as other, *rest] if (
            not isinstance(let.value, typed.Do)
            and not let.value.code.rolls
            and len(voice.usage.readers[key_of(let.name.code)]) == 2
            and all(is_use(side.value, let.name.code) for side in (one, other))
        ):
            return [typed.Set(one, value=let.value), typed.Set(other, value=let.value), *rest]
    return None


def shuffled_in(block: Statements) -> typed.Move | None:
    """The move with which a block starts, if the place that it fills is then shuffled."""
    match block:
        case [typed.Move(position=None, face_down=False) as move, typed.Shuffle(zone=zone), *_]:
            is_fixed = isinstance(getattr(zone, "subject", zone), typed.Name)
            return move if zone == move.zone and is_fixed else None
    return None


def lucky_dip(block: Statements) -> tuple[typed.Expression, typed.Move] | None:
    """The piece and its move, if the block starts by shaking a bag and taking one from it."""
    match block:
        case [typed.Shuffle(zone=bag), typed.Move() as move, *_] if lists.is_bag(bag):
            return (move.pieces, move) if operands(move.pieces, "top") == (bag,) else None
    return None
