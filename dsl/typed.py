"""The typed tree: the syntax tree once checked, with each name resolved.

Each class extends its namesake in `syntax.tree`. Its parts are typed nodes too, and it adds what
the checker found. `code` is always the same thing in the graph's terms, before settings are folded.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from rulewright.dsl.builtins import BuiltIn
from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.graph import model, nodes
from rulewright.dsl.graph.boards import Tiling
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import Type
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local, Scope
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.tree import Note as Note

GAME = "game"
PHASE = "phase"


class Node(tree.Node):
    def __init__(self, written: tree.Node, **found: Any) -> None:
        vars(self).update(vars(written), **found)

    def learn(self, **found: Any) -> Self:
        """For the checker alone. A declaration can be named before its own turn to be checked."""
        vars(self).update(found)
        return self


class Placed(Node):
    """`scope` has the names in force where it starts. One of just this class has a fault."""

    scope: Scope


class Reference(Node):
    meaning: Meaning


# ---- Expressions


class Value(Placed):
    """`type` is its own. `code` is converted to what its place needs, such as a list of one."""

    type: Type
    code: Expr


class Number(Value, tree.Number):
    pass


class Name(Value, Reference, tree.Name):
    """A use of a name, or the place where a `let`, a loop or a decision makes one."""


class Text(Value, tree.Text):
    parts: tuple[str | Expression, ...]


class ListOf(Value, tree.ListOf):
    items: tuple[Expression, ...]


class Field(Value, Reference, tree.Field):
    subject: Expression
    meaning: Member | BuiltIn


class Index(Value, tree.Index):
    subject: Expression
    position: Expression


class Call(Value, Reference, tree.Call):
    """`item` is the temporary that a built-in binds to `it`."""

    arguments: tuple[Expression, ...]
    meaning: Define | BuiltIn
    item: Expr | None = None


class Unary(Value, tree.Unary):
    operand: Expression


class Binary(Value, tree.Binary):
    left: Expression
    right: Expression


class Has(Value, Reference, tree.Has):
    subject: Expression
    meaning: Routine


class Conditional(Value, tree.Conditional):
    value: Expression
    condition: Expression
    otherwise: Expression


class Where(Value, tree.Where):
    subject: Expression
    condition: Expression
    item: Expr


class Given(Value, tree.Given):
    name: Name
    value: Expression
    result: Expression


class Key(Node, tree.Key):
    value: Expression


class Ranked(Value, tree.Ranked):
    subject: Expression
    keys: tuple[Key, ...]
    item: Expr


class Each(Value, tree.Each):
    value: Expression
    name: Name
    source: Expression


# ---- Statements


class Simple(Placed):
    """It runs its `code` and goes on."""

    code: list[nodes.Node]


class Do(Simple, tree.Do):
    """`do nothing` has no `routine`."""

    arguments: tuple[Expression, ...]
    routine: Routine | None


class Let(Simple, tree.Let):
    name: Name
    value: Expression | Do


class Effect(Simple, tree.Effect):
    saying: Expression | None


class Set(Effect, tree.Set):
    target: Expression
    value: Expression | Do


class Move(Effect, tree.Move):
    pieces: Expression
    zone: Expression
    position: Expression | None


class Shuffle(Effect, tree.Shuffle):
    zone: Expression


class Reveal(Effect, tree.Reveal):
    """A `clue` is an attribute or a test of one piece."""

    shows: Literal["pieces", "state", "clue"] = "pieces"
    pieces: Expression
    audience: Expression | None


class Say(Simple, tree.Say):
    text: Expression
    audience: Expression | None


class TurnChange(Effect, tree.TurnChange):
    player: Expression | None


class Pay(Effect, tree.Pay):
    """If the test of its `refusal` holds, that fault comes in place of its `code`."""

    payer: Expression | None
    goods: Expression
    payee: Expression | None
    refusal: tuple[Expr, nodes.Fail] | None = None


class Offer(Placed, tree.Offer):
    """Its `code` runs, then `body`: the plain statements that it stands for."""

    seller: Expression
    given: Expression
    wanted: Expression
    name: Name
    among: Expression
    asking: Expression | None
    code: list[nodes.Node]
    body: Block


class Staged(Simple, tree.Statement):
    """A `put`, `answer` or `dice show` of an example."""


class Expect(Simple, tree.Expect):
    """Each of `tests`, the parts of `a and b`, is expected by one node of `code`."""

    condition: Expression
    tests: list[Expression]


class Leave(Simple):
    """After its `code`, play goes on behind the running thing whose `exit` is the same."""

    exit: str


class Give(Leave, tree.Give):
    value: Expression


class Cancel(Leave, tree.Cancel):
    pass


class End(Leave, tree.End):
    pass


class Decision(Placed):
    """`rulings` are the `forbid`s and `allow`s laid on it, which see `ruling_scope`.

    `preamble` runs just before it is asked.
    """

    chooser: Expression
    name: Name
    asking: Expression | None
    question: nodes.Question
    rulings: list[Restriction]
    ruling_scope: Scope
    preamble: tuple[nodes.Assign, ...] = ()


class Choose(Decision, tree.Choose):
    chooser: Expression
    name: Name
    asking: Expression | None
    source: Expression
    least: Expression | None
    most: Expression | None
    labelled: Expression | None
    declining: Expression | None
    saying: Expression | None


class Parts(Placed, tree.Parts):
    body: tuple[Choose, ...]


class Hooks(NamedTuple):
    """The triggers on a rule, step or option. Of `instead`, the first that applies runs.

    `exit` is what `cancel` leaves. `resets` blank its names, in case it does not run to its end.
    """

    before: list[Trigger]
    instead: list[Trigger]
    after: list[Trigger]
    exit: str
    resets: list[nodes.Assign]

    @property
    def triggers(self) -> list[Trigger]:
        return [*self.before, *self.instead, *self.after]


class Hookable(Node):
    """`scope_after` is what an `after` trigger sees."""

    path: str
    body: Block
    hooks: Hooks
    scope_after: Scope


class Option(Hookable, tree.Option):
    scope: Scope
    label: Text | None
    when: Expression | None
    body: Block


class Menu(Decision, tree.Menu):
    chooser: Expression
    name: Name
    asking: Expression | None
    body: tuple[Option | Note, ...]

    @property
    def options(self) -> list[Option]:
        return [option for option in self.body if isinstance(option, Option)]


class Step(Placed, Hookable, tree.Step):
    exit: str
    body: Block


class Arm(Node, tree.Arm):
    condition: Expression | None
    body: Block


class If(Placed, tree.If):
    body: tuple[Arm, ...]


class Loop(Placed):
    exit: str


class For(Loop, tree.For):
    name: Name
    source: Expression
    body: Block


class Repeat(Loop, tree.Repeat):
    times: Expression | None
    until: Expression | None
    body: Block


class TakeTurns(Loop, tree.TakeTurns):
    """`order` lists those who take turns, from the one who starts."""

    name: Name
    among: Expression | None
    starter: Expression | None
    counting: Name | None
    skipping: Expression | None
    until: Expression | None
    body: Block
    order: Expr


class AtOnce(Loop, tree.AtOnce):
    """`ask` puts the questions of the body's decisions to those that `seating` finds."""

    name: Name
    source: Expression
    body: Block
    seating: nodes.Assign
    ask: nodes.AskAll


# ---- Declarations. Those with nothing to check, such as a kind, stay as written.


class Setting(Node, tree.Setting):
    value: Expression


class Member(Node, tree.Member):
    """With `each`, only its `counters` are stored, and its `variable` is the list of its goods."""

    initial: Expression | None
    variable: model.Variable
    counters: Sequence[model.Variable] = ()


class Part(Node, tree.Part):
    value: Expression


class Modifier(Node, tree.Modifier):
    """`inputs` are its names for the define's parameters, and `so_far` for the define itself."""

    value: Expression
    when: Expression | None
    define: Define
    inputs: list[Local]
    so_far: Local


class Define(Node, tree.Define):
    """`function` has the modifiers applied."""

    value: Expression | None
    parts: tuple[Part, ...]
    inputs: list[Local]
    modifiers: list[Modifier]
    function: model.Function

    @property
    def type(self) -> Type:
        return self.function.body.type


class Row(Node, tree.Row):
    """`values` has its printed attributes, and any states for which it has a cell."""

    noun: model.Noun
    drawn_as: str
    starts_in: str
    copies: Expr
    values: dict[str, Expr]


class Grid(Node, tree.Grid):
    when: Expression | None
    size: tuple[Expression, ...]


class Layout(Node, tree.Layout):
    tiling: Tiling


class Team(Node, tree.Team):
    """`members` is the list of all that are `listed`."""

    members: Expression


class Routine(Hookable, tree.Routine):
    """`output` holds what it gives while it runs, and `result` is where a caller finds that.

    An ability has the `inputs` of its event. `calls` names the routines that it and its triggers
    can call, and `leaves` the exits outside it that they can take.
    """

    exit: str
    body: Block
    inputs: list[Local]
    output: Expr | None = None
    result: Expr | None = None
    dispatch: dict[str, nodes.Call]  # of an event: the call of each row's ability
    calls: set[str]
    leaves: dict[str, Span]


class Trigger(Node, tree.Trigger):
    """It is a fault for an `instead of` to apply along with any of its `rivals`."""

    when: Expression | None
    body: Block
    laid_on: Step | Option | Routine
    rivals: list[tuple[Trigger, nodes.Fail]]
    reaction: Reaction | None = None  # the one whose window it is


class Reaction(Node, tree.Reaction):
    """It is checked afresh on each target, as a trigger. These are its parts on one of them."""

    responder: Name
    among: Expression | None
    answer: Name
    source: Expression
    into: Expression | None
    asking: Expression | None
    when: Expression | None
    body: Block
    decision: Choose


class Restriction(Node, tree.Restriction):
    """One that `is_idle` can never change the options, and has been warned of."""

    when: Expression | None
    decision: Choose | Menu
    is_idle: bool = False


class Priority(Placed, tree.Priority):
    """It finds what is left in the temporary `options`. One that declines has no `value`."""

    value: Expression | None  # type: ignore[assignment]
    when: Expression | None
    options: Expr


class Priorities(Node, tree.Priorities):
    lines: tuple[Priority, ...]
    decision: Choose | Menu


class Strategy(Node, tree.Strategy):
    """`plans` leaves out decisions that a variant took away.

    One that has `problems` no longer fits the rules as variants have changed them. It cannot play,
    which is no fault in the game unless an automa needs it.
    """

    plans: tuple[Priorities, ...]
    problems: list[Diagnostic]

    @property
    def title(self) -> str:
        return self.label or spoken(self.name).capitalize()


class Automa(Node, tree.Automa):
    seats: Expression
    when: Expression | None


class Rounds(Node, tree.Rounds):
    """`phases` repeat, with the rule `between` after each round but the last.

    `kept` names the variables and kinds that it leaves alone. Each of `banks` is a player's state
    for one part of the score, with that part's running total. `standing` shows the whole score.
    """

    until: Expression
    phases: list[str]
    counter: Expr
    between: Routine
    kept: set[str]
    banks: list[tuple[Expr, Expr]]
    standing: Expr

    def is_banked(self, part: tree.Declaration) -> bool:
        """Whether a part of the score counts in every round, and not just once."""
        return any(bank.span is part.span for bank, _ in self.banks)


class Example(Node, tree.Example):
    """One that has `problems` cannot run, which is no fault in the game's own rules."""

    players: int
    body: Block
    overrides: dict[str, Expr]
    routine: Routine
    problems: list[Diagnostic]


Expression: TypeAlias = (
    Number | Name | Text | ListOf | Field | Index | Call | Unary | Binary | Has | Conditional
    | Where | Ranked | Each | Given
)  # fmt: skip
Statement: TypeAlias = (
    Note | Do | Let | Set | Move | Shuffle | Reveal | Say | Staged | Expect | Give | Cancel | End
    | Choose | Menu | Step | If | For | Repeat | TakeTurns | AtOnce
    | TurnChange | Pay | Offer | Parts
)  # fmt: skip
Block: TypeAlias = tuple[Statement, ...]
Meaning: TypeAlias = Local | tree.Declaration | model.Choice | BuiltIn


def uses(*nodes_: tree.Node) -> Iterator[tree.Declaration]:
    """The declarations that these very nodes name. Walk first, for all that is inside them."""
    for node in nodes_:
        meaning = node.meaning if isinstance(node, Reference) else None
        if isinstance(named := node.routine if isinstance(node, Do) else meaning, tree.Declaration):
            yield named


def joined_by(node: Expression, operator: str) -> list[Expression]:
    """The parts of `a and b and c`."""
    if isinstance(node, Binary) and node.operator == operator:
        return [*joined_by(node.left, operator), *joined_by(node.right, operator)]
    return [node]
