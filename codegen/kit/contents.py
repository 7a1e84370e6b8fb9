"""All that is in a kit, cut down to what was asked for."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from rulewright.codegen.kit.boards import Poster, boards_of
from rulewright.codegen.kit.mats import Mats
from rulewright.codegen.kit.order import Order
from rulewright.codegen.kit.pieces import Piece, counters_of, pieces_of
from rulewright.codegen.kit.specs import Spec, Specs, identity
from rulewright.codegen.printing.book import Book
from rulewright.dsl.diagnostics import RulesError, suggestion

AID, PAD, MATS = "aid", "scorepad", "mats"


class Item(NamedTuple):
    """Something to cut out, with how it is drawn. A mat is no `piece`."""

    front: Spec
    back: Spec | None
    copies: int
    label: str
    group: str
    names: frozenset[str]
    piece: Piece | None = None


class Contents:
    """With `since`, it has only what that kit lacks, and `spare` has what is no longer wanted."""

    def __init__(self, book: Book, order: Order, since: Book | None = None) -> None:
        self.book, self.order, self.since = book, order, since
        self.specs, self.mats = Specs(book.looks, order.low_ink), Mats(book)
        self.items = [*map(self._item, (*pieces_of(book), *counters_of(book)))]
        for mat in self.mats.specs(self.specs, order.low_ink):
            self.items.append(Item(mat, None, 1, mat["label"][0], "Player mats", frozenset([MATS])))
        self.posters: list[Poster] = boards_of(book, self.specs, order.low_ink)
        self.sheets = [AID, PAD]
        self.spare: list[Item] = []
        if order.only:
            self._keep(order.only)
        if since:
            self._leave_out(Contents(since, replace(order, only=())))

    def refuse_faulty_looks(self) -> None:
        if faults := [d for d in self.book.looks.problems() if d.severity == "error"]:
            raise RulesError(faults)

    def _item(self, piece: Piece) -> Item:
        front, back = self.specs.front(piece), self.specs.back(piece)
        return Item(front, back, piece.copies, piece.label, piece.group, piece.names, piece)

    def _keep(self, only: tuple[str, ...]) -> None:
        groups = [*(item.names for item in self.items), *(poster.names for poster in self.posters)]
        known = {_plain(name) for names in (*groups, self.sheets) for name in names}
        for name in only:
            if _plain(name) not in known:
                kinds = [item.piece.face.kind if item.piece else MATS for item in self.items]
                listed = [*kinds, *["boards"] * bool(self.posters), *self.sheets]
                hint = suggestion(name, listed, "It has")
                raise ValueError(f"The kit has nothing called `{name}`. {hint}")
        self.items = [item for item in self.items if self._is_wanted(item.names)]
        self.posters = [poster for poster in self.posters if self._is_wanted(poster.names)]
        self.sheets = [sheet for sheet in self.sheets if self._is_wanted(frozenset([sheet]))]

    def _is_wanted(self, names: frozenset[str]) -> bool:
        only = self.order.only
        return not only or not {*map(_plain, only)}.isdisjoint(map(_plain, names))

    def _leave_out(self, old: "Contents") -> None:
        olds = [item for item in old.items if self._is_wanted(item.names)]
        self.items, self.spare = _beyond(self.items, olds), _beyond(olds, self.items)
        boards = {poster.identity for poster in old.posters}
        self.posters = [poster for poster in self.posters if poster.identity not in boards]
        self.sheets = self.sheets if self.order.only else []


def _beyond(items: list[Item], others: list[Item]) -> list[Item]:
    """The copies that are left when each of the others is matched with one that looks the same."""
    stock, left = Counter[str](), []
    for other in others:
        stock[identity(other.front, other.back)] += other.copies
    for item in items:
        key = identity(item.front, item.back)
        matched = min(item.copies, stock[key])
        stock[key] -= matched
        left += [item._replace(copies=item.copies - matched)] * (matched < item.copies)
    return left


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
