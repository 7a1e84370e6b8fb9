"""Checking a call of a built-in against its entry."""

from rulewright.dsl import typed
from rulewright.dsl.builtins import BuiltIn
from rulewright.dsl.builtins.building import Use
from rulewright.dsl.checking.formulas.operands import Operands
from rulewright.dsl.conversions import as_piece, mismatch
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NUMBER, PLAYER, SPOT, Type
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree


def call(operands: Operands, entry: BuiltIn, node: tree.Call, names: Names) -> typed.Call:
    given, sorts = len(node.arguments), entry.takes.replace("?", "").split()
    if given not in entry.counts:
        message = f"`{node.function.name.lower()}` is given {given} values here."
        raise fault("argument-count", message, node.span, f"Write {entry.how_to_write}.")
    if sorts == ["numbers"]:
        sorts = ["number"] * given if given > 1 else ["list"]
    arguments: list[typed.Expression] = []
    item = None
    for sort, written in zip(sorts, node.arguments, strict=False):
        arguments.append(_operand(operands, entry, sort, written, names, item))
        if item is None and "(it)" in entry.takes:
            first = arguments[0].code.type
            base = "piece" if first.base == "name" else first.base
            item = operands.context.temporary(Type(base, first.of), node.span)
    code = entry.build(Use(node.span, operands.context, item), *(a.code for a in arguments))
    code = code.with_span(node.span)
    return typed.Call(node, meaning=entry, arguments=tuple(arguments), item=item, code=code)


def _operand(
    operands: Operands,
    entry: BuiltIn,
    sort: str,
    node: tree.Expression,
    names: Names,
    item: Expr | None,
) -> typed.Expression:
    if item and sort == "list(it)":
        return operands.needing(item.type.listed, node, names.inside(item, "it"))
    if item and sort == "test(it)" and (test := operands.condition(node, names.inside(item, "it"))):
        return test
    if item and sort == "number(it)":
        return operands.needing(NUMBER, node, names.inside(item, "it"))
    if sort == "spot":
        return operands.needing(SPOT, node, names)
    if sort in ("number", "player"):
        return operands.needing(NUMBER if sort == "number" else PLAYER, node, names)
    context = operands.context
    value = (operands.listed if sort in ("list", "grid") else operands.value)(node, names)
    code = as_piece(context, value.code) if sort == "square" else value.code
    shapes = context.shapes_of(code.type.of)
    if sort == "grid" and (
        code.op is not Op.READ or shapes.get(code.name) not in ("squares", "hexagons")
    ):
        raise mismatch(code, "a grid")
    if sort == "square" and set(shapes.values()) != {"squares"}:
        hint = "On other boards, use `neighbours`, `distance` or `region`." if shapes else ""
        raise mismatch(code, "a square of a grid", hint=hint)
    if sort == "item" and code.type.many:
        hint = f"The item comes first: {entry.how_to_write}."
        raise fault("position-order", f"`{entry.name}` looks for one item.", code.span, hint)
    return value.learn(code=code)
