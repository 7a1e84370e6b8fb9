"""The few forms of control that every statement is rewritten to, before it is laid as nodes."""

from typing import NamedTuple, TypeAlias

from rulewright.dsl import typed
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.expressions import Expr, blank
from rulewright.dsl.graph.types import TEXT
from rulewright.dsl.source import Span

Body: TypeAlias = "list[Instruction]"


class If(NamedTuple):
    condition: Expr
    then: Body
    otherwise: Body


class Until(NamedTuple):
    """The test comes before each pass."""

    span: Span
    done: Expr
    body: Body


class Dispatch(NamedTuple):
    """Runs the case for the row that `row` names, if there is one."""

    row: Expr
    cases: dict[str, Body]
    otherwise: Body


class Scope(NamedTuple):
    """A `Leave` of the same name, in the body or in anything it calls, goes on after it."""

    name: str
    body: Body


class Leave(NamedTuple):
    span: Span
    scope: str


class Finally(NamedTuple):
    """`cleanup` runs after `body` however that is left, except by `end game`."""

    span: Span
    body: Body
    cleanup: Body


Instruction: TypeAlias = (
    nodes.Node | typed.Statement | If | Until | Dispatch | Scope | Leave | Finally
)


def quietly(target: Expr, value: Expr) -> nodes.Assign:
    """A change that the log leaves out."""
    return nodes.assign(target, value).replaced(saying=blank(TEXT, value.span))
