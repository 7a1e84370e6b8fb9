"""How a form has its operands checked, each as what its place needs."""

from abc import ABC, abstractmethod

from rulewright.dsl import typed
from rulewright.dsl.builtins import BOX
from rulewright.dsl.builtins.building import Use
from rulewright.dsl.checking.context import Context
from rulewright.dsl.conversions import as_list, convert
from rulewright.dsl.diagnostics import fault
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NUMBER, TEXT, YES_NO, Type
from rulewright.dsl.scopes import Local, Names
from rulewright.dsl.syntax import tree


class Operands(ABC):
    def __init__(self, context: Context) -> None:
        self.context = context
        self.program = context.program

    @abstractmethod
    def value(
        self, node: tree.Expression, names: Names, hint: Type | None = None, alias: str = "it"
    ) -> typed.Expression:
        """`hint` settles which choice a bare word means. `alias` is a second name for `it`."""

    def needing(self, wanted: Type, node: tree.Expression, names: Names) -> typed.Expression:
        value = self.value(node, names, wanted)
        return value.learn(code=convert(self.context, value.code, wanted))

    def listed(
        self, node: tree.Expression, names: Names, hint: Type | None = None, alias: str = "it"
    ) -> typed.Expression:
        value = self.value(node, names, hint, alias)
        if value.type.is_plain:
            message = f"`{node.span.text}` is {value.type}, so this is a list of just that one."
            count_up = f"To count up to it, write `1 to {node.span.text}`. " * (
                value.type == NUMBER
            )
            self.context.warn(
                "list-of-one", message, node.span, f"{count_up}To mean it, add `[ ]`."
            )
        return value.learn(code=as_list(self.context, value.code))

    def steady(
        self, wanted: Type, node: tree.Expression | None, names: Names
    ) -> typed.Expression | None:
        """An operand that may be absent, and may be evaluated any number of times."""
        value = node and self.needing(wanted, node, names)
        return value and value.learn(code=without_dice(value.code))

    def condition(self, node: tree.Expression | None, names: Names) -> typed.Expression | None:
        return self.steady(YES_NO, node, names)

    def text(self, node: tree.Expression | None, names: Names) -> typed.Expression | None:
        return self.steady(TEXT, node, names)

    def box(self, node: tree.Expression, names: Names) -> typed.Name | None:
        """The word `box`, unless the rules have given it a meaning of their own."""
        is_word = isinstance(node, tree.Name) and node.name == "box"
        if not is_word or names.get("box") or "box" in self.context.globals:
            return None
        code = BOX.build(Use(node.span, self.context))
        return typed.Name(node, meaning=BOX, code=code, type=code.type, scope=names.scope)

    def binder(self, node: tree.Name, local: Local, names: Names) -> typed.Name:
        """The place where a name is made."""
        made = typed.Name(node, meaning=local, code=local.code, type=local.code.type)
        self.program.places.append(made.learn(scope=names.scope))
        return made


def code_of(node: typed.Expression | None) -> Expr | None:
    return node and node.code


def without_dice(value: Expr) -> Expr:
    if roll := next((part for part in value.walk() if part.op.rolls), None):
        raise fault(
            "roll-in-test",
            "A die cannot be rolled here, because this may be worked out many times.",
            roll.span,
            "Roll on a line of its own, `let result = roll(6)`, and use that name.",
        )
    return value
