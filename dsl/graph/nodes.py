"""The kinds of node. The checker makes the effects; lowering adds the rest and links them all."""

from typing import Literal

from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.frozen import Frozen
from rulewright.dsl.source import Span


class Node(Frozen):
    """`routine` owns the frame. `path` is the step, trigger or rule that the author would name.

    `next` is the index of the following node. A place that a node writes to is given as the
    `READ` expression that would read it. `saying` replaces the log's own sentence.
    """

    span: Span
    routine: str = ""
    path: str = ""
    next: int = -1
    saying: Expr | None = None

    @property
    def variant(self) -> str | None:
        return self.span.variant


class Assign(Node):
    """Evaluates the value, then the target's holder. A list over its capacity is a fault."""

    target: Expr
    value: Expr


class Move(Node):
    """`traceable` says that onlookers can tell which pieces moved, as with the top of a pile."""

    pieces: Expr
    zone: Expr
    position: Expr | None
    face_down: bool
    traceable: bool


class Shuffle(Node):
    zone: Expr


class Reorder(Node):
    zone: Expr
    order: Expr
    traceable: bool


class Reveal(Node):
    """With no `audience`, the pieces are turned face up."""

    pieces: Expr
    audience: Expr | None


class Blur(Node):
    """Comes before a change that would show onlookers which piece was secretly picked.

    For each of `pieces` that has pickers and is not face up, marks are taken away as for an
    untraceable move that shows it to `audience`. Those seats then count among its pickers.
    """

    pieces: Expr
    audience: Expr


class Say(Node):
    audience: Expr | None


class Ban(Frozen):
    """A `forbid`, and the options that are left once it and those before it have applied."""

    name: str
    span: Span
    remaining: Expr


class Question(Frozen):
    """One decision. With `most`, it takes one pick at a time into the list `target`.

    `declining` says when `nothing` (or `done`, before `least` picks) is offered. `label` names an
    option, which it finds in the temporary `label_item`. If it is `ordered`, and all the pieces on
    offer are face up, the options keep the order of the list.
    """

    name: str
    path: str
    span: Span
    chooser: Expr
    target: Expr
    options: Expr
    unbanned: Expr
    bans: tuple[Ban, ...]
    declining: Literal["never", "always", "if empty"]
    least: Expr | None = None
    most: Expr | None = None
    prompt: Expr | None = None
    label: Expr | None = None
    label_item: int = 0
    declined_label: Expr | None = None
    announced: bool = True
    ordered: bool = False


class Ask(Node):
    """Pauses until the question is answered."""

    question: Question


class AskAll(Node):
    """Pauses until each of `players` has answered every question, in any order of players.

    `progress` names the variable that counts, for each player, the questions still to answer.
    Each question is evaluated with that player in `player`, and its target is held by them.
    """

    players: Expr
    player: Expr
    progress: str
    questions: tuple[Question, ...]


class Branch(Node):
    """Goes to `next` if the condition holds."""

    condition: Expr
    otherwise: int


class Switch(Node):
    """Goes to the case for the value, or to `next` if there is none."""

    value: Expr
    cases: dict[int, int]


class Call(Node):
    """Evaluates all arguments, saves the callee's frame if it is running, then fills it."""

    callee: str
    arguments: tuple[Expr, ...]


class Return(Node):
    """Copies what the routine gives to its `result`, restores any saved frame, and goes back."""

    value: Expr | None = None
    result: Expr | None = None


class Mark(Node):
    """Does nothing. It shows where a named part of the rules begins."""

    role: Literal["phase", "rule", "event", "ability", "step", "trigger", "option"]
    label: str = ""


class Fail(Node):
    code: str
    message: str
    hint: str = ""
    related: tuple[tuple[str, Span], ...] = ()


class Finish(Node):
    pass


class Stage(Node):
    """A line that only an example can have. The engine pauses, and the example's runner acts.

    `operands` are, for `put`: zone, owner, then a row for each piece; for `answer` and `refuse`:
    player, then a value for each of `words` (`nothing` where the word only names an option); for
    `expect`: the condition, then the sides of its comparison, typed as `words`; for `dice`: the
    rolls.
    """

    action: Literal["put", "put face down", "answer", "refuse", "expect", "dice"]
    operands: tuple[Expr, ...]
    words: tuple[str, ...] = ()
