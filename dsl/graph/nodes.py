"""The kinds of node. The checker makes the effects; lowering adds the rest and links them all."""

from abc import abstractmethod
from typing import Literal, NamedTuple, TypeAlias

from rulewright.dsl.graph.expressions import Expr, Op, every
from rulewright.dsl.graph.frozen import Frozen
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.source import Span


class Write(NamedTuple):
    """The variable `name` is given `value`, or if `picked`, some of its items.

    `holder` is the player or piece that the variable belongs to.
    """

    name: str
    value: Expr
    picked: bool = False
    holder: Expr | None = None

    @classmethod
    def to(cls, target: Expr, value: Expr, picked: bool = False) -> "Write":
        return cls(target.name, value, picked, *target.args)


class Footprint(NamedTuple):
    """All that analyses know of a node. It reads each of its expressions but `replaces`."""

    writes: tuple[Write, ...] = ()
    replaces: Expr | None = None  # a place whose old value is lost without being read
    zone: Expr | None = None  # the zone whose pieces change, or change their order
    fetches: bool = False  # those pieces may come out of any other zone of their kind
    rigs: bool = False  # it may change anything at all, even who owns those pieces

    marks: bool = False  # it changes who has seen some piece
    shows: tuple[Expr, ...] = ()  # onlookers learn which pieces these are
    shown_to: Expr | None = None  # and these seats see their faces
    conceals: bool = False  # it keeps something from a seat, even where all zones are public
    silent: bool = False  # no seat can tell what it did
    shuffles: bool = False

    questions: "tuple[Question, ...]" = ()
    pauses: bool = False
    narrates: bool = False  # it does nothing unless something listens, and counts as no step
    jumps: tuple[int, ...] = ()  # the nodes of its routine that it can go to in place of `next`
    stops: bool = False  # it never goes to `next`


class _Node(Frozen):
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

    @abstractmethod
    def footprint(self) -> Footprint: ...

    @property
    def is_luck(self) -> bool:
        """Whether it shuffles or rolls."""
        return self.footprint().shuffles or any(expr.rolls for expr in self.expressions())

    def successors(self) -> tuple[int, ...]:
        """The nodes of its own routine that can come next."""
        footprint = self.footprint()
        return footprint.jumps if footprint.stops else (self.next, *footprint.jumps)


class Assign(_Node):
    """Evaluates the value, then the target's holder. A list over its capacity is a fault."""

    target: Expr
    value: Expr

    def footprint(self) -> Footprint:
        target, value = self.target, self.value
        replaces = None if target.args else target
        return Footprint((Write.to(target, value),), replaces, shows=(*target.args, value))


def assign(target: Expr, value: Expr) -> Assign:
    return Assign(span=value.span, target=target, value=value)


class Move(_Node):
    """`traceable` says that onlookers can tell which pieces moved, as with the top of a pile."""

    pieces: Expr
    zone: Expr
    position: Expr | None
    face_down: bool
    traceable: bool

    @property
    def only_piece(self) -> Expr | None:
        """If it is written to move one piece, or `nothing`."""
        parts = self.pieces.args
        is_single = self.pieces.op is Op.LIST and len(parts) == 1 and not parts[0].type.many
        return parts[0] if is_single else None

    def footprint(self) -> Footprint:
        return Footprint(zone=self.zone, fetches=True, marks=True, conceals=self.face_down)


class Shuffle(_Node):
    zone: Expr

    def footprint(self) -> Footprint:
        return Footprint(zone=self.zone, marks=True, shuffles=True)


class Reorder(_Node):
    zone: Expr
    order: Expr
    traceable: bool

    def footprint(self) -> Footprint:
        return Footprint(zone=self.zone, marks=True)


class Reveal(_Node):
    """With no `audience`, the pieces are turned face up."""

    pieces: Expr
    audience: Expr | None

    def footprint(self) -> Footprint:
        audience = self.audience or every(PLAYER, self.span)
        return Footprint(marks=True, shows=(self.pieces,), shown_to=audience)


class Clue(_Node):
    """The `audience` learns that the piece is none of `rows`. See `model.CLUES`."""

    piece: Expr
    rows: Expr
    audience: Expr

    def footprint(self) -> Footprint:
        return Footprint(marks=True, shows=(self.piece,), shown_to=self.audience)


class HidePick(_Node):
    """Comes before a change that would show onlookers which piece was secretly picked.

    For each of `pieces` that has pickers and is not face up, marks are taken away as for an
    untraceable move that shows it to `audience`. Those seats then count among its pickers.
    """

    pieces: Expr
    audience: Expr

    def footprint(self) -> Footprint:
        return Footprint(marks=True, silent=True)


class Say(_Node):
    audience: Expr | None

    def footprint(self) -> Footprint:
        return Footprint(narrates=True, conceals=self.audience is not None)


class Ban(Frozen):
    """A `forbid`, and the options that are left once it and those before it have applied."""

    name: str
    span: Span
    remaining: Expr


class Advice(Frozen):
    """How a strategy answers. Its formulas find the list on offer in the temporary `options`.

    It declines if it may and `declines` holds, or if nothing else is on offer. Otherwise it takes
    an option that stands for one of `preferred`, which is some of the list, and never none of it.
    """

    strategy: str
    options: int
    preferred: Expr
    declines: Expr


class Question(Frozen):
    """One decision. With `most`, it takes one pick at a time into the list `target`.

    `declining` says when `nothing` (or `done`, before `least` picks) is offered. `label` names an
    option, which it finds in the temporary `label_item`. If it is `ordered`, and all the pieces on
    offer are face up, the options keep the order of the list. A `secret` one
    puts its answer in a state that only the chooser sees.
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
    secret: bool = False
    advice: tuple[Advice, ...] = ()

    @property
    def answer(self) -> Write:
        return Write.to(self.target, self.options, picked=True)


class Ask(_Node):
    """Pauses until the question is answered."""

    question: Question

    def footprint(self) -> Footprint:
        asked = self.question
        replaces = None if asked.most or asked.secret else asked.target
        return Footprint((asked.answer,), replaces, questions=(asked,), pauses=True)


class AskAll(_Node):
    """Pauses until each of `players` has answered every question, in any order of players.

    `progress` names the variable that counts, for each player, the questions still to answer.
    Each question is evaluated with that player in `player`, and its target is held by them.
    """

    players: Expr
    player: Expr
    progress: str
    questions: tuple[Question, ...]

    def footprint(self) -> Footprint:
        seat = Write.to(self.player, self.players, picked=True)
        writes = (seat, *(question.answer for question in self.questions))
        return Footprint(writes, conceals=True, questions=self.questions, pauses=True)


class Branch(_Node):
    """Goes to `next` if the condition holds."""

    condition: Expr
    otherwise: int

    def footprint(self) -> Footprint:
        return Footprint(jumps=(self.otherwise,))


class Switch(_Node):
    """Goes to the case for the value, or to `next` if there is none."""

    value: Expr
    cases: dict[int, int]

    def footprint(self) -> Footprint:
        return Footprint(jumps=tuple(self.cases.values()))


class Call(_Node):
    """Evaluates all arguments, saves the callee's frame if it is running, then fills it."""

    callee: str
    arguments: tuple[Expr, ...]
    parameters: tuple[str, ...] = ()  # lowering fills these in

    def footprint(self) -> Footprint:
        return Footprint(tuple(map(Write, self.parameters, self.arguments)), silent=True)


class Return(_Node):
    """Copies what the routine gives to its `result`, restores any saved frame, and goes back."""

    value: Expr | None = None
    result: Expr | None = None

    def footprint(self) -> Footprint:
        writes = (Write.to(self.result, self.value),) if self.result and self.value else ()
        return Footprint(writes, stops=True)


class Mark(_Node):
    """Does nothing. It shows where a named part of the rules begins, or one of `dsl.endings`."""

    role: Literal["phase", "rule", "event", "ability", "step", "trigger", "option", "ending"]
    label: str = ""

    def footprint(self) -> Footprint:
        return Footprint(narrates=True)


class Fail(_Node):
    code: str
    message: str
    hint: str = ""
    related: tuple[tuple[str, Span], ...] = ()

    def footprint(self) -> Footprint:
        return Footprint(stops=True)


class Finish(_Node):
    def footprint(self) -> Footprint:
        return Footprint(stops=True)


class Stage(_Node):
    """A line that only an example can have. The engine pauses, and the example's runner acts.

    `operands` are, for `put`: zone, owner, then a row for each piece; for `answer` and `refuse`:
    player, then a value for each of `words` (`nothing` where the word only names an option); for
    `expect`: the condition, then the sides of its comparison, typed as `words`; for `dice`: the
    rolls.
    """

    action: Literal["put", "put face down", "answer", "refuse", "expect", "dice"]
    operands: tuple[Expr, ...]
    words: tuple[str, ...] = ()

    def footprint(self) -> Footprint:
        zone = self.operands[0] if self.action.startswith("put") else None
        return Footprint(zone=zone, rigs=True, conceals=self.action == "put face down", pauses=True)


Effect: TypeAlias = Assign | Move | Shuffle | Reorder | Reveal | Clue | HidePick | Say | Mark
"""It does its work and goes straight on to `next`."""
Node: TypeAlias = Effect | Ask | AskAll | Stage | Branch | Switch | Call | Return | Fail | Finish
