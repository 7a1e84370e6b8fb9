"""Where in a rule the checker stands."""

from dataclasses import dataclass, field, replace

from rulewright.dsl import typed
from rulewright.dsl.checking.context import Context
from rulewright.dsl.diagnostics import fault, used_twice
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, Op
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import Type
from rulewright.dsl.scopes import Local, Names
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree


@dataclass(frozen=True)
class Frame:
    """`owner` starts the path of steps and decisions here: the rule, or a trigger laid in it.

    `exits` maps `loop`, `step` and `cancel` to the exit that each would take. `inherited` has
    the names of a step that an `instead of` trigger stands in for, and may give values to.
    """

    context: Context
    routine: typed.Routine
    owner: str
    names: Names
    calls: set[str]
    exits: dict[str, str] = field(default_factory=dict)
    inherited: dict[str, Local] = field(default_factory=dict)
    in_example: bool = False

    def nested(self, **exits: str) -> "Frame":
        return replace(self, names=Names(outer=self.names), exits=self.exits | exits, inherited={})

    def slot(self, name: str, type_: Type, span: Span) -> Expr:
        """A new variable in the routine's frame."""
        unique = self.context.unused_name(f"{self.routine.name}:{name}")
        return self.context.declare(Variable(unique, type_, span, "local", "", self.routine.name))

    def kept(self, value: Expr, code: list[nodes.Node]) -> Expr:
        """The value as it is now, stored by a line added to `code`."""
        if value.op is Op.CONST:
            return value
        code.append(nodes.assign(slot := self.slot("kept value", value.type, value.span), value))
        return slot

    def alias(self, words: str, value: Expr, *, settable: bool = False) -> tree.Name:
        """A name that no author can spell, for lines that the checker writes itself."""
        self.names.add(Local(f" {words}", value.span, value, settable))
        return tree.Name(value.span, f" {words}")

    def gives(self, type_: Type, result: Expr | None = None) -> None:
        name, span = self.routine.name, self.routine.span
        result = result or self.context.declare(Variable(f"{name}:", type_, span, "internal"))
        self.routine.learn(output=self.slot("result", type_, span), result=result)

    def reserve(self, name: tree.Name) -> None:
        """Take a name for this block, so that a fault on its line brings no further messages."""
        block = self.names.block
        if name.name in block:
            hint = f"To change it, write `set {name.name} = ...`. Otherwise pick another name."
            block[name.name] = block[name.name]._replace(value=None)
            raise used_twice(name.name, name.span, block[name.name].span, hint)
        self.names.add(Local(name.name, name.span, None))

    def bind(
        self, name: tree.Name, type_: Type, *, settable: bool = False, traceable: bool = False
    ) -> Local:
        if type_.base in ("text", "nothing"):
            hint = f"Say what it will hold: `let {name.name}: list of Card = []`."
            message = f"`{name.name}` cannot be just {type_}."
            raise fault("untyped-name", message, name.span, hint if type_.base != "text" else "")
        shared = self.inherited.get(name.name)
        if shared and shared.value and shared.value.type != type_:
            message = f"In the step, `{name.name}` is {shared.value.type}. Here it is {type_}."
            raise fault("wrong-type", message, name.span, "", [("the step's own", shared.span)])
        value = (shared and shared.value) or self.slot(name.name, type_, name.span)
        self.names.add(local := Local(name.name, name.span, value, settable, traceable, made=True))
        return local

    def is_traceable(self, pieces: Expr) -> bool:
        """Whether onlookers can tell which pieces these are without seeing any face."""
        if pieces.op is Op.LIST:
            return all(map(self.is_traceable, pieces.args))
        if pieces.op.positional:
            return not pieces.rolls and self.is_traceable(pieces.args[0])
        if pieces.op is not Op.READ:
            return False
        locals_ = self.names.visible().values()
        named = any(x.traceable and x.value and x.value.name == pieces.name for x in locals_)
        return named or self.context.program.variables[pieces.name].role == "zone"


def opening_frame(context: Context, routine: typed.Routine) -> Frame:
    routine.learn(path=routine.name, exit=f"rule {routine.name}")
    routine.learn(inputs=[], dispatch={}, calls=set(), leaves={})
    return Frame(context, routine, routine.name, Names(), routine.calls)
