"""A ruleset once checked: typed expressions and effects, still nested as the author wrote them."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import Type
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import Ruleset

Instruction: TypeAlias = (
    "nodes.Node | If | Each | Repeat | Turns | Together | Dispatch | Scope | Leave | Hooked "
    "| Finally"
)
Body: TypeAlias = "list[Instruction]"

GAME = "game"
PHASE = "phase"


class If(NamedTuple):
    condition: Expr
    then: Body
    otherwise: Body


class Each(NamedTuple):
    item: Expr
    source: Expr
    body: Body


class Repeat(NamedTuple):
    span: Span
    times: Expr | None
    until: Expr | None
    body: Body


class Turns(NamedTuple):
    player: Expr
    order: Expr
    lap: Expr | None
    skipping: Expr | None
    until: Expr | None
    body: Body


class Together(NamedTuple):
    """`at once`: sealed questions, then `body` for each player asked, in seat order."""

    ask: nodes.AskAll
    body: Body


class Dispatch(NamedTuple):
    """Runs the call for the row that `row` names, if there is one."""

    row: Expr
    calls: dict[str, nodes.Call]


class Scope(NamedTuple):
    """A `Leave` of the same name, in the body or in anything it calls, goes on after it."""

    name: str
    body: Body


class Leave(NamedTuple):
    span: Span
    scope: str


class Trigger(NamedTuple):
    name: str
    condition: Expr
    body: Body


class Hooked(NamedTuple):
    """A rule or step with triggers. Of `instead`, the first that applies runs."""

    span: Span
    body: Body
    before: list[Trigger]
    instead: list[Trigger]
    after: list[Trigger]


class Finally(NamedTuple):
    """`cleanup` runs after `body` however that is left, except by `end game`."""

    span: Span
    body: Body
    cleanup: Body


@dataclass
class Routine:
    """`calls` and `leaves` say what the body calls, and which outer scopes it can leave."""

    name: str
    role: str
    span: Span
    parameters: list[Expr] = field(default_factory=list)
    gives: Expr | None = None  # the local that holds it while the routine runs
    result: Expr | None = None  # where a caller finds it
    body: Body = field(default_factory=list)
    calls: set[str] = field(default_factory=set)
    leaves: dict[str, Span] = field(default_factory=dict)


@dataclass
class Example:
    """One that has `problems` cannot run, which is no fault in the game's own rules."""

    declaration: tree.Example
    routine: Routine
    players: int
    settings: dict[str, Expr] = field(default_factory=dict)
    problems: list[Diagnostic] = field(default_factory=list)


class Row(NamedTuple):
    """`values` has its printed attributes, and any states for which it has a cell."""

    declaration: tree.Row
    label: str
    plural: str
    code: str
    zone: str
    copies: Expr
    values: dict[str, Expr]


class Grid(NamedTuple):
    declaration: tree.Grid
    when: Expr
    size: tuple[Expr, ...]


@dataclass
class Program:
    """`types` and `meanings` tell, by the `id` of a syntax node, its type and what it names.

    `scopes` has the names that a house rule can use at each rule, step (by its end) and decision.
    A decision's key is `decision PATH`, and also plain `PATH` unless a step has that name.
    """

    ruleset: Ruleset
    kinds: dict[str, tuple[str, str]] = field(default_factory=dict)  # label and plural
    choices: dict[str, tuple[model.Choice, ...]] = field(default_factory=dict)
    settings: dict[str, Expr] = field(default_factory=dict)
    variables: dict[str, model.Variable] = field(default_factory=dict)
    capacities: dict[str, Expr] = field(default_factory=dict)
    initial: dict[str, tuple[Expr, Expr | None]] = field(default_factory=dict)  # value, and `it`
    printed: dict[str, model.Variable] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)
    grids: list[Grid] = field(default_factory=list)
    functions: dict[str, model.Function] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    examples: dict[str, Example] = field(default_factory=dict)
    pictures: list[model.Picture] = field(default_factory=list)
    score_parts: list[model.Figure] = field(default_factory=list)
    measures: list[model.Figure] = field(default_factory=list)
    decision_limit: Expr | None = None
    requirements: dict[str, Expr] = field(default_factory=dict)  # by their messages
    temporaries: int = 0
    warnings: list[Diagnostic] = field(default_factory=list)
    types: dict[int, Type] = field(default_factory=dict)
    scopes: dict[str, dict[str, Type]] = field(default_factory=dict)
    meanings: dict[int, tree.Declaration] = field(default_factory=dict)


def reachable(program: Program, names: set[str]) -> set[str]:
    """The routines named, and all that they call, however indirectly."""
    found, waiting = set(names), list(names)
    while waiting:
        fresh = program.routines[waiting.pop()].calls - found
        found |= fresh
        waiting += fresh
    return found
