"""A seat's eyes on a position, and which of the things that it sees answer its decision."""

from collections import defaultdict
from typing import Any

from rulewright.dsl.graph import model
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import FACE_UP, Variable
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.pictures import MarkView
from rulewright.interpreter.tabletop import read_list
from rulewright.interpreter.views import PieceView, Reading, Viewer, ZoneView
from rulewright.interpreter.words.naming import UNSEEN

_AXES = ("row", "column")


class Eyes(Viewer):
    """It makes the parts of `game.view(seat)` one at a time, without what is printed on pieces.

    A piece stands for an option if it lies with the option's piece and looks the same to the seat,
    whether or not it is that piece, so the marking tells no face-down pieces apart. A square
    also stands for its column or row, in a decision of that name among numbers.
    """

    def __init__(
        self, machine: Machine, seat: int | None, names: tuple[str, ...], offer: Offer | None = None
    ) -> None:
        super().__init__(machine, seat, names)
        self.offer, self.element = offer, offer.compiled.element if offer else None
        self._views: dict[int, PieceView] = {}
        self._pieces_by_view: dict[int, int] = {}
        self._looks: dict[int, list[tuple[PieceView, str]]] = defaultdict(list)
        self._values: dict[int, str] = {}
        for name, (value, *_) in zip(offer.names, offer.groups, strict=True) if offer else ():
            if value != NOTHING:
                self._values[value] = name
            if value != NOTHING and self.offers("piece") and value not in self.table.place_names:
                self._looks[self.m[self.table.places + value]].append((self.piece(value), name))

    # ---- The view

    def piece(self, piece: int) -> PieceView:
        if piece not in self._views:
            self._views[piece] = view = super()._piece(piece)
            self._pieces_by_view[id(view)] = piece
        return self._views[piece]

    _piece = piece

    def _printed(self, row: int) -> dict[str, Reading]:
        return {}

    def number_of(self, view: PieceView) -> int:
        """The engine's own number for it, which would tell what it is, and is never sent."""
        return self._pieces_by_view[id(view)]

    def zone(self, variable: Variable, holder: int = 0) -> ZoneView:
        return self._zone(variable, holder)

    def contents(self, variable: Variable, holder: int = 0) -> list[int]:
        return read_list(self.m, self.table.address(variable, holder))

    def states(self, kind: str, holder: int) -> dict[str, Reading]:
        return self._states(kind, holder)

    def asked(self) -> tuple[int, ...]:
        return self._asked()

    def known(self, formula: Expr, bound: dict[int, int] | None = None) -> Any:
        """With those temporaries. It is `None` if it rests on something unseen."""
        for temporary, value in (bound or {}).items():
            self.m[self.machine.executable.evaluator.temporary(temporary)] = value
        return self._known(formula)

    def marks(self, picture: model.Picture) -> list[tuple[model.Layer, int, MarkView]]:
        """Each with the layer that drew it, and the thing that it is of."""
        drawn = (
            (layer, thing) for layer in picture.layers for thing in self.known(layer.things) or ()
        )
        return [
            (layer, thing, mark) for layer, thing in drawn if (mark := self._mark(layer, thing))
        ]

    def families(self, picture: model.Picture) -> list[str]:
        return [family for layer in picture.layers for family in self._families(layer)]

    def taken_by(self, piece: int) -> int | None:
        return self._taken_by(piece)

    def row_of(self, piece: int) -> str | None:
        face = self.wording.face(piece)
        return None if face == UNSEEN else self.graph.rows[face].name

    def is_in_sight(self, piece: int) -> bool:
        """Whether the seat can look at it now, and does not merely remember it."""
        is_up = self.m[self.table.seen + piece] & FACE_UP
        return bool(is_up or (self.row_of(piece) and self.wording.sees_into(piece)))

    # ---- The options

    def offers(self, base: str) -> bool:
        return bool(self.element and self.element.base == base)

    def option_of_piece(self, piece: int) -> str | None:
        if self.offers("number") and self.offer and self.offer.compiled.name in _AXES:
            at = next((g.squares[piece] for g in self._grids.values() if piece in g.squares), None)
            return at and self._values.get(at[_AXES.index(self.offer.compiled.name)])
        if self.offers("piece") and piece in self.table.place_names:
            return self._values.get(piece)
        alike = self._looks.get(self.m[self.table.places + piece], ())
        return next((option for look, option in alike if look == self.piece(piece)), None)

    def option_of_player(self, seat: int) -> str | None:
        return self._values.get(seat) if self.offers("player") else None

    def option_of_value(self, value: int) -> str | None:
        return self._values.get(value)
