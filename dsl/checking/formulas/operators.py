"""Typing the operators."""

from dataclasses import replace

from rulewright.dsl import typed
from rulewright.dsl.checking import goods
from rulewright.dsl.checking.context import Context
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.conversions import as_list, as_piece, common_type, convert, mismatch, rows_named
from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.graph.expressions import Expr, Op, arithmetic, constant, negation, test
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT, YES_NO, Type
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree

_ON_LIKE_SIDES = {
    "and": (YES_NO, Op.AND, YES_NO),
    "or": (YES_NO, Op.OR, YES_NO),
    "/": (NUMBER, Op.DIVIDE, NUMBER),
    "to": (NUMBER, Op.RANGE, NUMBER.listed),
} | dict.fromkeys(("<", ">", "<=", ">="), (NUMBER, Op.LESS, YES_NO))
_SWAPPED, _NEGATED = (">", "<="), ("<=", ">=")  # to make each ordering of `<`


def unary(operands: Operands, node: tree.Unary, names: Names) -> typed.Unary:
    if node.operator == "not":
        operand = operands.needing(YES_NO, node.operand, names)
        code = negation(operand.code)
    elif node.operator == "-":
        operand = operands.needing(NUMBER, node.operand, names)
        code = arithmetic(Op.SUBTRACT, constant(0, node.span), operand.code)
    else:
        operand = operands.value(node.operand, names)
        code = test(Op.KNOWS, as_piece(operands.context, operand.code), constant(0, node.span))
        code = code if node.operator == "is face up" else negation(code)
    return typed.Unary(node, operand=operand, code=code.with_span(node.span))


def binary(operands: Operands, node: tree.Binary, names: Names, hint: Type | None) -> typed.Binary:
    operator, context = node.operator, operands.context
    _catch_slips(operands, node, names)
    if operator == "can pay":
        return goods.can_pay(operands, node, names)
    if operator == "*":
        left, right = (
            operands.needing(NUMBER, node.left, names),
            operands.value(node.right, names, hint),
        )
        if right.type.base == "choice":
            code = goods.repeated(context, left.code, right.code)
        else:
            right.learn(code=convert(context, right.code, NUMBER))
            code = arithmetic(Op.MULTIPLY, left.code, right.code)
    elif operator in _ON_LIKE_SIDES:
        wanted, op, gives = _ON_LIKE_SIDES[operator]
        left, right = (operands.needing(wanted, side, names) for side in (node.left, node.right))
        code = Expr(
            op, gives, node.span, (left.code, right.code)[:: -1 if operator in _SWAPPED else 1]
        )
        code = negation(code) if operator in _NEGATED else code
    elif operator == "knows":
        left, right = operands.needing(PLAYER, node.left, names), operands.value(node.right, names)
        code = test(Op.KNOWS, as_piece(context, right.code), left.code)
    elif operator.startswith("is"):
        left = operands.value(node.left, names)
        box = operands.box(node.right, names) if operator.endswith("in") else None
        right = box or operands.value(node.right, names, left.type)
        if box:
            code = test(Op.IN_BOX, as_piece(context, left.code))
        elif (
            isinstance(sort := getattr(right, "meaning", None), tree.Subkind) and not left.type.many
        ):
            rows = rows_named(sort.rows, sort.root, right.span)
            code = test(Op.CONTAINS, rows, convert(context, left.code, rows.type.element))
        else:
            code = _comparison(context, node, left.code, right.code)
        code = negation(code) if "not" in operator else code
    else:
        left = operands.value(node.left, names, hint)
        right = operands.value(node.right, names, left.type)
        code = combine(context, operator, left.code, right.code)
    return typed.Binary(node, left=left, right=right, code=code.with_span(node.span))


def combine(context: Context, sign: str, left: Expr, right: Expr) -> Expr:
    """`or else`, and `+` or `-` of numbers or of lists."""
    if sign == "or else":
        type_ = replace(common_type(left, right), optional=common_type(right).optional)
        sides = (convert(context, left, type_.maybe), convert(context, right, type_))
        return Expr(Op.OR_ELSE, type_, left.span, sides)
    of_pieces = left.type.base in ("piece", "name")
    if not (left.type.many or of_pieces) and (left.type == NUMBER or not right.type.many):
        numbers = (convert(context, side, NUMBER) for side in (left, right))
        return arithmetic(Op.ADD if sign == "+" else Op.SUBTRACT, *numbers)
    type_ = common_type(left, right).listed
    lists = tuple(convert(context, side, type_) for side in (left, right))
    return Expr(Op.LIST if sign == "+" else Op.WITHOUT, type_, left.span, lists)


def _catch_slips(operands: Operands, node: tree.Binary, names: Names) -> None:
    """`6 to 1`, and `round is 3 or 6`, as one would say them."""
    left, right = node.left, node.right
    if isinstance(left, tree.Number) and isinstance(right, tree.Number):
        if node.operator == "to" and left.value > right.value >= 0:
            down = f"To count down, write `reverse({right.span.text} to {left.span.text})`."
            message = "This list is empty: `to` only counts up."
            operands.context.warn("empty-range", message, node.span, down)
    elif (
        node.operator in ("and", "or")
        and isinstance(left, tree.Binary)
        and left.operator in ("is", "is not")
        and isinstance(right, tree.Number | tree.Name)
        and operands.value(right, names).type != YES_NO
    ):
        values = f"[{left.right.span.text}, {right.span.text}]"
        hint = f"For either value, write `{left.left.span.text} {left.operator} in {values}`."
        message = f"`{node.operator}` joins two tests, and `{right.span.text}` is not one."
        raise fault("wrong-type", message, right.span, hint)


def _comparison(context: Context, node: tree.Binary, left: Expr, right: Expr) -> Expr:
    within = node.operator.endswith("in")
    if TEXT in (left.type, right.type):
        hint = "Text is only for showing. Write names without quotes."
        raise fault("text-compared", "Text cannot be compared.", node.span, hint)
    if within:
        if left.type.many:
            raise mismatch(left, "one value", left.type.element)
        right = as_list(context, right)
    elif left.type.many != right.type.many:
        items, one = (left, right) if left.type.many else (right, left)
        if one.type.base != "nothing":
            raise mismatch(items, str(one.type), one.type)
        hint = f"Write `empty({items.span.text})`."
        raise fault("list-is-nothing", "A list is never `nothing`, only empty.", node.span, hint)
    _refuse_piece_as_attribute(context, left, right)
    type_ = common_type(left, right)
    if "name" in (left.type.base, right.type.base) and type_.base == "piece":
        type_ = replace(type_, base="name")
    if within:
        item = convert(context, left, type_.element.maybe)
        return test(Op.CONTAINS, convert(context, right, type_), item)
    return test(Op.EQUAL, *(convert(context, side, type_.maybe) for side in (left, right)))


def _refuse_piece_as_attribute(context: Context, piece: Expr, value: Expr) -> None:
    """`card is cannon`, for `card.sort is cannon`."""
    if piece.type.base != "piece" or value.type.base not in ("choice", "number"):
        return
    for name, member in (context.program.printed | context.program.variables).items():
        if name.startswith(f"{piece.type.of}.") and member.type == value.type.element:
            hint = f"Say what to compare, such as `{piece.span.text}.{name.split('.')[1]}`."
            error = mismatch(value, str(piece.type)).diagnostics[0]
            raise RulesError([replace(error, hint=hint)])
