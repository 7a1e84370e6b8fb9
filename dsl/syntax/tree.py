"""The syntax tree. Nodes compare by content, not by place, so two edits can be found equal."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Literal, NamedTuple, Self

from rulewright.dsl.source import Source, Span


class Node:
    """Its fields are its annotations, in order. A dataclass would cost a millisecond to define."""

    fields: ClassVar[dict[str, Any]] = {}  # the type of each but `span`
    span: Span

    def __init_subclass__(cls) -> None:
        # A typed node has the fields of its namesake, which is its last base.
        own = cls.__annotations__ if cls.__module__ == __name__ else {}
        cls.fields = vars(cls.__bases__[-1])["fields"] | own

    def __init__(self, span: Span, *values: Any, **named: Any) -> None:
        vars(self).update(zip(self.fields, values, strict=False), span=span, **named)

    def replaced(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def content(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.fields}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.content() == other.content()

    def __bool__(self) -> Literal[True]:
        """Lets a type checker follow `node and ...` for a node that may be absent."""
        return True

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.content()})"


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for name in node.fields:
        if type(value := getattr(node, name)) is tuple:
            found += [item for item in value if isinstance(item, Node)]
        elif isinstance(value, Node):
            found.append(value)
    return found


def walk(*roots: Node) -> Iterator[Node]:
    """Each root and everything inside it, in reading order."""
    waiting = list(reversed(roots))
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


# ---- Expressions


class Expression(Node):
    pass


class Number(Expression):
    value: int


class Name(Expression):
    name: str


class Text(Expression):
    """A quoted text: literal stretches, and the expressions that stood in braces."""

    parts: tuple[str | Expression, ...]


class Braces(Expression):
    """Braces that start with no name. They stay `typed` unless `value` is a sound formula."""

    value: Expression
    typed: str


class ListOf(Expression):
    items: tuple[Expression, ...]


class Field(Expression):
    subject: Expression
    name: Name


class Index(Expression):
    subject: Expression
    position: Expression


class Call(Expression):
    function: Name
    arguments: tuple[Expression, ...]


class Unary(Expression):
    """`not`, `-`, `is face up`, or `is face down`."""

    operator: str
    operand: Expression


class Binary(Expression):
    """`+ - * / < <= > >= and or to knows`, `or else`, `can pay`, `is [not] [in]`."""

    operator: str
    left: Expression
    right: Expression


class Has(Expression):
    subject: Expression
    event: Name


class Conditional(Expression):
    value: Expression
    condition: Expression
    otherwise: Expression


class Where(Expression):
    subject: Expression
    condition: Expression


class Key(Node):
    highest: bool
    value: Expression


class Ranked(Expression):
    """`sorted by`, or with `best_only`, `with highest` and `with lowest`."""

    subject: Expression
    keys: tuple[Key, ...]
    best_only: bool


class Each(Expression):
    """`value for name in source`."""

    value: Expression
    name: Name
    source: Expression


class Given(Expression):
    """A `let` in a define. `result` is the rest of the define."""

    name: Name
    declared: "TypeName | None"
    value: Expression
    result: Expression


class TypeName(Node):
    name: str
    many: bool = False
    capacity: Expression | None = None


# ---- Statements


class Statement(Node):
    pass


Block = tuple[Statement, ...]


class Note(Statement):
    """One `>` line, or with `assumed`, an `assume`."""

    text: str
    assumed: bool = False


class Do(Statement):
    """`do nothing` is a `Do` of the rule `nothing`."""

    rule: Name
    arguments: tuple[Expression, ...]


class Let(Statement):
    name: Name
    type: TypeName | None
    value: Expression | Do


class Effect(Statement):
    """A statement that the log reports. `saying` replaces its sentence; `quietly` is `""`."""

    saying: Expression | None = None


class Set(Effect):
    """`set` (operator `=`), `add` (`+`) and `subtract` (`-`)."""

    target: Expression
    operator: str
    value: Expression | Do


class Move(Effect):
    pieces: Expression
    zone: Expression
    position: Expression | None
    face_down: bool


class Shuffle(Effect):
    zone: Expression


class Reveal(Effect):
    """`pieces` may also be a state or an attribute, or with `whether`, a test of one piece."""

    pieces: Expression
    audience: Expression | None
    whether: bool = False


class Choose(Effect):
    chooser: Expression
    name: Name
    source: Expression
    may: bool = False
    if_able: bool = False
    least: Expression | None = None
    most: Expression | None = None
    asking: Expression | None = None
    labelled: Expression | None = None
    declining: Expression | None = None
    secretly: bool = False


class Parts(Statement):
    """One choice of several parts. If the first can be declined, that declines them all."""

    body: tuple[Choose, ...]


class Pay(Effect):
    """`pays`, or with no `payer`, `gains`."""

    payer: Expression | None = None
    goods: Expression
    payee: Expression | None


class Offer(Statement):
    """`name` is each one who is asked, and afterwards the one who accepted."""

    seller: Expression
    given: Expression
    wanted: Expression
    name: Name
    among: Expression
    asking: Expression | None


class TurnChange(Effect):
    player: Expression | None = None
    change: Literal["reverse", "misses a turn", "goes next", "drops out"]


class Option(Statement):
    name: str
    label: Text | None
    when: Expression | None
    body: Block


class Menu(Statement):
    """A decision among written options. `body` holds `Option`s and `Note`s."""

    chooser: Expression
    name: Name
    may: bool
    asking: Expression | None
    body: Block


class Say(Statement):
    text: Expression
    audience: Expression | None


class Give(Statement):
    value: Expression


class Cancel(Statement):
    pass


class End(Statement):
    """`what` is `loop`, `step`, `rule`, `phase`, `game`, or the name of a running rule."""

    what: Name


class Step(Statement):
    name: str
    label: str | None
    body: Block


class Arm(Statement):
    """One branch of an `if`. The `else` has no condition."""

    condition: Expression | None = None
    body: Block


class If(Statement):
    body: tuple[Arm, ...]


class For(Statement):
    name: Name
    source: Expression
    body: Block


class Repeat(Statement):
    """With neither `times` nor `until`, it repeats until an `end`."""

    times: Expression | None = None
    until: Expression | None = None
    body: Block


class TakeTurns(Statement):
    name: Name
    among: Expression | None
    starter: Expression | None
    counting: Name | None
    skipping: Expression | None
    until: Expression | None
    body: Block


class AtOnce(Statement):
    name: Name
    source: Expression
    body: Block


class Fetch(Node):
    copies: int
    row: Name


class Put(Statement):
    pieces: tuple[Fetch, ...]
    owner: Expression | None
    zone: Expression
    face_down: bool


class Answer(Statement):
    """`answer`, or with `refused`, `expect ... cannot choose`."""

    player: Expression
    replies: tuple[Expression, ...]
    refused: bool = False


class Expect(Statement):
    condition: Expression


class Dice(Statement):
    rolls: tuple[Expression, ...]


# ---- Declarations


class Declaration(Node):
    """Something that a variant can add, replace or remove by name.

    Members of a kind are named `Kind.member`, and abilities `row.event`. `label` is the quoted
    text after the name: what people read. Declarations with a body keep their notes in it.
    """

    name: str
    label: str | None = None
    notes: tuple[Note, ...] = ()


class Setting(Declaration):
    """`original` is the game's own value, once a variant or the user has set another."""

    type: TypeName | None = None
    value: Expression
    original: Expression | None = None


class Choices(Declaration):
    members: tuple[Declaration, ...]


class Member(Declaration):
    """A zone, a state, or an attribute printed on a piece. It may be only for some `subkinds`."""

    role: Literal["zone", "state", "attribute"]
    type: TypeName
    initial: Expression | None
    flags: tuple[Name, ...] = ()
    subkinds: tuple[str, ...] = ()
    each: Name | None = None  # a set of choices, for each of which it is a counter


class Kind(Declaration):
    plural: str | None = None
    members: tuple[Member, ...]
    parent: Name | None = None


class Subkind(Declaration):
    """Some `rows` of the kind `root`. A ruleset has these in place of kinds with a `parent`."""

    plural: str | None
    parent: Name
    root: str
    rows: tuple[str, ...]


class Parameter(Node):
    name: str
    type: TypeName | None


class Part(Declaration):
    value: Expression


class Define(Declaration):
    """With no `value`, it is the `total of` its parts."""

    parameters: tuple[Parameter, ...]
    value: Expression | None = None
    parts: tuple[Part, ...] = ()


class Cell(Node):
    """A cell as typed. Its column's type decides whether it is read as text or as a value."""

    column: str
    text: str
    address = ""  # such as `C4`, in a spreadsheet. Like a span, it takes no part in comparing.

    @property
    def place(self) -> str:
        return f"cell {self.address}" if self.address else "this cell"


class Line(Node):
    """The filled cells of one line of a table, each with the letters of its column.

    In a spreadsheet, it has a `width` that counts its blank cells too, and a row's `number`.
    """

    cells: tuple[Cell, ...]
    width: int = 0
    number = 0

    def cell(self, letters: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.column == letters), None)


class Column(Node):
    """What the column under a `heading` fills. If it `means` nothing, it is left out."""

    heading: str
    means: Name | None = None


class Origin(NamedTuple):
    """How a row stood in its table: its name as typed, its `Line.number`, and the headings."""

    title: str = ""
    number: int = 0
    headings: Mapping[str, Cell] = {}


class Row(Declaration):
    """One row of pieces. Its notes are those of its table, and blank cells are left out."""

    kind: Name
    zone: Name | None = None
    each_player: bool = False
    cells: tuple[Cell, ...] = ()
    subkinds: tuple[str, ...] = ()  # that of its table, then those that it is part of
    origin = Origin()

    def cell(self, column: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.column == column), None)


class Pieces(Declaration):
    """A table, named for its kind. It has typed `lines`, or a `file` whose `source` is fetched.

    Its `rows` are made of those once all the files are loaded.
    """

    kind: Name
    zone: Name | None
    each_player: bool
    rows: tuple[Row, ...] = ()
    lines: tuple[Line, ...] = ()
    file: Name | None = None
    sheet: str = ""
    columns: tuple[Column, ...] = ()
    source: Source | None = None
    across: tuple[Cell, ...] = ()  # each row as typed is repeated with each of these cells


class Square(Node):
    """A drawn square of a grid, and whether a wall stands to its right or below it."""

    row: int
    column: int
    code: str
    wall_right: bool
    wall_below: bool


Shape = Literal["squares", "hexagons", "corners", "edges", "map", "links", "track", "ring"]
BOARD_WORDS = ("map", "links", "track", "ring")  # an edit takes each of these for `grid`


class Grid(Declaration):
    """A board of any shape. It is drawn as `squares`, has a plain `size`, or lies on a `base`."""

    kind: Name
    when: Expression | None = None
    squares: tuple[Square, ...] = ()
    size: tuple[Expression, ...] = ()
    shape: Shape = "squares"
    base: Name | None = None


class Layout(Declaration):
    """A zone of tiles laid side by side. `matching` names the attributes of their four edges."""

    kind: Name
    matching: tuple[Name, ...]


class Team(Declaration):
    listed: tuple[Expression, ...]


class Anchor(Node):
    after: bool
    name: str


class Routine(Declaration):
    role: Literal["phase", "rule", "event", "ability"]
    parameters: tuple[Parameter, ...] = ()
    gives: TypeName | None = None
    result_label: str | None = None  # the phrase for what it gives
    body: Block = ()
    anchor: Anchor | None = None


class Trigger(Declaration):
    timing: Literal["before", "after", "instead of"]
    target: Name
    when: Expression | None
    body: Block


class Reaction(Declaration):
    """With no `among`, it asks the others, from the first player that its target is given."""

    targets: tuple[Name, ...]
    responder: Name
    among: Expression | None
    answer: Name
    source: Expression
    into: Expression | None
    asking: Expression | None
    when: Expression | None
    body: Block


class Modifier(Declaration):
    target: Name
    parameters: tuple[Parameter, ...]
    value: Expression
    when: Expression | None


class Restriction(Declaration):
    role: Literal["forbid", "allow"]
    target: Name
    if_possible: bool
    when: Expression | None


class Priority(Node):
    """A `prefer` line of a strategy."""

    value: Expression
    when: Expression | None


class Priorities(Declaration):
    """How a strategy answers one decision. It is named by the decision's path, its `target`."""

    target: Name
    lines: tuple[Priority, ...]


class Strategy(Declaration):
    plans: tuple[Priorities, ...]


class Automa(Declaration):
    """The strategy of the same name plays these `seats`."""

    seats: Expression
    when: Expression | None


class Measure(Declaration):
    value: Expression


class Layer(Node):
    things: Expression
    on: Expression | None
    at: tuple[Expression, ...]
    toward: tuple[Expression, ...]
    radius: Expression | None
    text: Expression
    player: Expression | None


class Picture(Declaration):
    """Squares, or with a `size` (width and height), a measured table."""

    size: tuple[Expression, ...]
    layers: tuple[Layer, ...]


class Gauge(Node):
    label: str
    things: Expression | None
    per_player: bool
    value: Expression
    limit: Expression | None
    when: Expression | None


class Highlight(Node):
    things: Expression
    radius: Expression | None
    label: str


class Interlude(Node):
    routine: Name


Showing = Gauge | Highlight | Interlude


class Display(Declaration):
    lines: tuple[Showing, ...]


class Look(Declaration):
    """How whatever has its name is drawn. Each cell is one line, such as `colour: red`."""

    cells: tuple[Cell, ...]


class Example(Declaration):
    players: int | None
    settings: tuple[Setting, ...]
    body: Block


class Rounds(Declaration):
    """The phases from `first` to `last`, or else all, repeat. Its name counts the rounds."""

    first: Name | None
    last: Name | None
    until: Expression
    keeping: tuple[Name, ...]


class Aim(Declaration):
    """Its notes stand in for the prose at the top of the game."""


class Limit(Declaration):
    value: Expression


class Requirement(Declaration):
    """It is named by its message."""

    condition: Expression


class Seats(Declaration):
    names: tuple[str, ...]


# ---- Files and edits


class Remark(Node):
    """A `credit`, or a `notice` that must head every listing and printed sheet."""

    role: Literal["credit", "notice"]
    text: str


class Header(Node):
    """The `game` line, or the `variant` line, which has a `base`."""

    name: str
    title: str
    base: Name | None
    players: tuple[int, ...]
    bundle: tuple[Name, ...]
    together: bool = False


class Include(Node):
    path: str


class Preference(Node):
    winner: Name
    loser: Name


class Edit(Node):
    """One change that a variant makes.

    `category` is the word that `remove` would take (`step`, `pieces`, ...), `path` names the
    thing, and `new` is what the edit brings: nothing for `remove` and `move`.
    """

    verb: Literal["add", "replace", "remove", "move", "set", "change"]
    category: str
    path: str
    new: Node | None = None
    anchor: Anchor | None = None
    notes: tuple[Note, ...] = ()
