"""Checking each `picture`: what its layers draw, and where."""

from rulewright.dsl.builtins import boards
from rulewright.dsl.checking.formulas.operands import Operands, without_dice
from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.types import NUMBER, PLAYER, TEXT
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Names
from rulewright.dsl.syntax import tree


def check_pictures(operands: Operands) -> None:
    context = operands.context
    for picture in context.ruleset.each(tree.Picture):
        with context.reporting():
            size = tuple(operands.needing(NUMBER, side, Names()).code for side in picture.size)
            layers = tuple(_layer(operands, layer) for layer in picture.layers)
            label = picture.label or spoken(picture.name)
            checked = model.Picture(name=picture.name, label=label, size=size, layers=layers)
            context.program.pictures.append(checked)


def _layer(operands: Operands, layer: tree.Layer) -> model.Layer:
    context, span = operands.context, layer.span
    things = operands.listed(layer.things, Names()).code
    item = context.temporary(things.type.element, span)
    names = Names().inside(item, "it")

    def number(node: tree.Expression) -> Expr:
        return operands.needing(NUMBER, node, names).code

    it, on = tree.Name(span, "it"), None
    at = layer.at or [tree.Field(span, it, tree.Name(span, axis)) for axis in ("column", "row")]
    if layer.on:
        on, at = boards.as_place(context, operands.value(layer.on, names).code), ()
    elif not layer.at and boards.has_places(context, item.type):
        on, at = item, ()
    checked = model.Layer(
        things=things,
        item=item.value,
        on=on,
        at=tuple(map(number, at)),
        toward=tuple(map(number, layer.toward)),
        radius=layer.radius and number(layer.radius),
        text=Expr(Op.TEXT, TEXT, span, (operands.value(layer.text, names).code,)),
        player=layer.player and operands.needing(PLAYER, layer.player, names).code,
    )
    return checked.rewritten(without_dice)
