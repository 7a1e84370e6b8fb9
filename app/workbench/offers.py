"""Which of the things in a seat's view answer its decision when they are clicked."""

from collections import defaultdict

from rulewright.dsl.graph import model
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.game import Decision, Game, game_state
from rulewright.interpreter.pictures import MarkView
from rulewright.interpreter.views import PieceView, Viewer

_AXES = ("row", "column")


class OfferViewer(Viewer):
    """Its view equals `game.view(seat)`, and `option_of` tells what a part of that stands for.

    A piece stands for an option if it lies with the option's piece and looks the same to the seat,
    whether or not it is that piece, so the marking tells no face-down pieces apart. A square
    also stands for its column or row, in a decision of that name among numbers.
    """

    def __init__(self, game: Game, seat: int | None, decision: Decision | None) -> None:
        state = game_state(game)
        super().__init__(state.machine, seat, game.names)
        self._looks: dict[int, list[tuple[PieceView, str]]] = defaultdict(list)
        self._values: dict[int, str] = {}
        self._marked: dict[int, tuple[object, str]] = {}
        offer = next((o for o in state.offers if decision and o.seat == decision.player), None)
        self.offered = offer.names if offer else ()
        self._element = offer.compiled.element if offer else None
        numbers = offer and offer.compiled.element.base == "number"
        self._axis = offer.compiled.name if offer and numbers else None
        for name, (value, *_) in zip(offer.names, offer.groups, strict=True) if offer else ():
            if value != NOTHING and self._of_pieces:
                self._looks[self._address(value)].append((super()._piece(value), name))
            elif value != NOTHING:
                self._values[value] = name

    def option_of(self, part: PieceView | MarkView) -> str | None:
        return self._marked.get(id(part), (None, None))[1]

    def option_of_player(self, seat: int) -> str | None:
        return self._values.get(seat) if self._element and self._element.base == "player" else None

    @property
    def _of_pieces(self) -> bool:
        return bool(self._element and self._element.base == "piece")

    def _address(self, piece: int) -> int:
        return self.table.zone_of(self.m, piece).address

    def _piece(self, piece: int) -> PieceView:
        view = super()._piece(piece)
        self._note(view, self._standing_for(piece, view))
        return view

    def _square(self, piece: int, row: int, column: int) -> MarkView:
        mark = super()._square(piece, row, column)
        self._note(mark, self._standing_for(piece) or self._line_of(piece))
        return mark

    def _mark(self, layer: model.Layer, thing: int) -> MarkView | None:
        mark, element = super()._mark(layer, thing), layer.things.type.element
        if mark and element.base == "piece":
            self._note(mark, self._standing_for(thing) or self._line_of(thing))
        elif mark and element == self._element:
            self._note(mark, self._values.get(thing))
        return mark

    def _standing_for(self, piece: int, view: PieceView | None = None) -> str | None:
        if not (looks := self._looks.get(self._address(piece))):
            return None
        name = self.wording.piece(piece)
        alike = [(look, option) for look, option in looks if look.name == name]
        view = view or (super()._piece(piece) if alike else None)
        return next((option for look, option in alike if look == view), None)

    def _line_of(self, piece: int) -> str | None:
        if self._axis not in _AXES:
            return None
        place = next((g.squares[piece] for g in self._grids.values() if piece in g.squares), ())
        return self._values.get(place[_AXES.index(self._axis)]) if place else None

    def _note(self, part: object, option: str | None) -> None:
        """The part is kept, so that no other object can come to have its `id`."""
        if option is not None:
            self._marked[id(part)] = (part, option)
