"""The graph of one ruleset at one player count, and the layout of its state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from rulewright.dsl.graph.boards import MEMBERS, Board, Grid, Relation, Tiling
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.frozen import Frozen
from rulewright.dsl.graph.nodes import Node, Question
from rulewright.dsl.graph.types import PLAYER, Type
from rulewright.dsl.inflection import plural_of
from rulewright.dsl.source import Span

# The first words of the state.
POSITION = 0  # index of the node at which the game is paused
STATUS = 1
DECISIONS = 2  # answers so far
CHANCES = 3  # requests to chance so far
GENERATOR = 4  # four words of xoshiro128**
STACK_USED = 8
STACK_DEPTH = 9
HEADER_WORDS = 10

# The variables that every game has. The first five are held by each piece.
ROW = "$row"
OWNER = "$owner"
ZONE = "$zone"  # the address of the zone that it is in
SEEN = "$seen"  # bit 0: it is face up. Bit n: seat n has seen it.
PICKER = "$picker"  # until it moves, the bits of the seats that know it was secretly picked
PHASE = "$phase"  # index into `Graph.phases`
LEAVING = "$leaving"  # which scope an `end`, `give` or `cancel` is on its way out of, or 0
ENDED = "$ended"  # whether `end game` has run

EVERY = "$every."
"""With a kind's name, the list of its pieces in table order, if any of them can be hidden."""

SHOWN = "$shown."
"""With a secret state's name, the players to whom its present value has been revealed."""
CLUES = "$clues."
"""With a kind's name: for each piece and each row of the kind, the seats that know it is not that.

It is laid out as an empty list whose room holds those masks.
"""
TEAM, TEAMS = "Team", "teams"
"""In a game with teams, each is a piece of this kind in this zone, owned by its first member."""
ANY_PIECE = "$piece"
FACE_UP = 1

Visibility = Literal["public", "owner", "team", "others", "hidden"]
AUDIENCES: dict[Visibility, Callable[[int, int, int], int]] = {
    "public": lambda _owner, _side, seats: seats | FACE_UP,
    "owner": lambda owner, _side, _seats: owner,
    "team": lambda _owner, side, _seats: side,
    "others": lambda owner, _side, seats: owner and seats & ~owner,
    "hidden": lambda _owner, _side, _seats: 0,
}
"""Who sees a zone or a state, from masks as in `SEEN`: its owner, their side, and all the seats."""


class Status(IntEnum):
    PLAYING = 0
    FINISHED = 1
    OUT_OF_DECISIONS = 2


@dataclass(frozen=True, slots=True)
class Variable:
    """Something stored in the state: once, or once for each player or piece of kind `holder`.

    An `attribute` is the exception: it is printed on pieces, and found in `Graph.printed`.
    A `local` lies in the frame of `routine`. `quiet` ones stay out of logs and table displays.
    Only those who see into an `uncounted` zone know how many pieces it has.
    """

    name: str
    type: Type
    span: Span
    role: Literal["state", "zone", "local", "internal", "attribute"]
    holder: str = ""
    routine: str = ""
    label: str = ""
    visibility: Visibility = "public"
    numbered: bool = False
    quiet: bool = False
    uncounted: bool = False

    @property
    def is_secret(self) -> bool:
        return self.visibility != "public"

    @property
    def is_secret_state(self) -> bool:
        return self.role == "state" and self.is_secret

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


class Slot(Frozen):
    """A variable's address is `origin + holder * stride`, and `origin` if it has no holder.

    A list is its length, then room for `capacity` items. Words past its length mean nothing.
    `audiences` has the seats that see it, by its owner: all that an engine knows of visibility.
    """

    origin: int
    stride: int
    capacity: int
    holders: range
    audiences: tuple[int, ...]


class Layout(Frozen):
    """The whole position is `size` 32-bit words: the header, each variable, then the stack.

    Each routine has one frame at a fixed address. A call to a routine that is already running
    first pushes that frame on the stack, so every address is known before play.
    """

    size: int
    slots: dict[str, Slot]
    stack: int
    opening: tuple[int, ...]
    """The words that are not in the stack, before anything has run or been seeded."""


class Routine(Frozen):
    """The frame's first word is 0 when idle, else 1 + the index of the `Call` to go back to.

    Its second word is 1 if that call pushed the frame before it. The parameters come next.
    """

    name: str
    entry: int
    parameters: tuple[str, ...]
    frame: int
    frame_size: int


class Function(Frozen):
    """A define with its modifiers. `parameters` are consecutive temporaries.  None calls itself."""

    parameters: tuple[int, ...]
    body: Expr


class Noun(Frozen):
    """`label` and `plural` are as they read in mid-sentence."""

    name: str
    label: str
    stated_plural: str | None

    @property
    def plural(self) -> str:
        return self.stated_plural or plural_of(self.label)


class Kind(Noun):
    """Its pieces are those from `first`, `count` of them."""

    first: int
    count: int

    @property
    def pieces(self) -> range:
        return range(self.first, self.first + self.count)


class Row(Noun):
    """`copies` counts all players' ones."""

    kind: str
    copies: int


class Choice(Frozen):
    name: str
    label: str


class Layer(Frozen):
    """The other expressions find each of `things` in the temporary `item`.

    A thing is drawn `on` a place of a board, or else `at` two numbers.
    """

    things: Expr
    item: int
    on: Expr | None = None
    at: tuple[Expr, ...]
    toward: tuple[Expr, ...]
    radius: Expr | None
    text: Expr
    player: Expr | None


class Picture(Frozen):
    name: str
    label: str
    size: tuple[Expr, ...]
    layers: tuple[Layer, ...]


class Figure(Frozen):
    """A number worth reporting: a part of the score (of one player), or a `measure`."""

    name: str
    label: str
    function: str


Cell = int | str | tuple[int, ...]


class Graph(Frozen):
    """`entry` starts a game, and `examples` has the entries of any examples lowered with it.

    `printed` has each attribute's value by row. `constants` has each setting and constant define.
    `made_secret` has each state that a variant hid, with the variants that were written knowing so.
    `sides` has the mask of each seat's own side, from seat 0 for nobody. All who play `together`
    are one side, and so is a lone player. `relations` has the tables of `Op.RELATED`. Each seat in
    `automas` is offered only what the strategy of that name prefers.
    """

    players: int
    sides: tuple[int, ...]
    together: bool
    seats: tuple[str, ...]
    automas: dict[int, str]
    nodes: tuple[Node, ...]
    entry: int
    examples: dict[str, int]
    phases: tuple[Choice, ...]
    routines: dict[str, Routine]
    functions: dict[str, Function]
    temporaries: int
    variables: dict[str, Variable]
    layout: Layout
    kinds: dict[str, Kind]
    rows: tuple[Row, ...]
    attributes: dict[str, Variable]
    printed: dict[str, dict[int, Cell]]
    choices: dict[str, tuple[Choice, ...]]
    boards: dict[str, Board]
    tilings: dict[str, Tiling]
    relations: dict[str, Relation]
    pictures: tuple[Picture, ...]
    constants: dict[str, Expr]
    score_parts: tuple[Figure, ...]
    measures: tuple[Figure, ...]
    decision_limit: int
    made_secret: dict[str, tuple[str, ...]]

    @property
    def questions(self) -> list[Question]:
        return [question for node in self.nodes for question in node.footprint().questions]

    @property
    def grids(self) -> dict[str, Grid]:
        return {name: board for name, board in self.boards.items() if isinstance(board, Grid)}

    @property
    def teams(self) -> Sequence[int]:
        return self.kinds[TEAM].pieces if MEMBERS in self.relations else ()

    def tallied(self, type_: Type, words: Sequence[str]) -> Sequence[str]:
        """The words for a list's items. Goods that repeat are counted: `2 wool`, `1 salt`."""
        if type_.base != "choice" or len({*words}) == len(words):
            return words
        counters = tuple(f"[{choice.name}]" for choice in self.choices[type_.of])
        if not any(name.endswith(counters) for name in self.variables):
            return words
        return [f"{words.count(word)} {word}" for word in dict.fromkeys(words)]

    @property
    def team_labels(self) -> dict[tuple[int, ...], str]:
        """By each team's seats."""
        return {self.relations[MEMBERS][t]: self.boards[TEAMS].labels[t] for t in self.teams}

    def rows_of(self, kind: str) -> list[int]:
        return [number for number, row in enumerate(self.rows) if row.kind == kind]

    def place_names(self, kind: str) -> list[str]:
        boards = (b for b in self.boards.values() if self.variables[b.name].type.of == kind)
        return [name for board in boards for name in board.places.values()]

    def values(self, type_: Type) -> Sequence[int]:
        """All those of a type other than `number`, in order."""
        match type_.base:
            case "piece":
                return self.kinds[type_.of].pieces
            case "name":
                return self.rows_of(type_.of)
            case "choice":
                return range(len(self.choices[type_.of]))
            case "player":
                return range(1, self.players + 1)
        return range(0 if type_.base == "nothing" else 2)

    @property
    def turn_taker(self) -> str | None:
        """The variable that holds the player of the rule `turn`, if there is one."""
        parameters = self.routines["turn"].parameters if "turn" in self.routines else ()
        return next((name for name in parameters if self.variables[name].type == PLAYER), None)
