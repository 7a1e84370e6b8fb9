"""Pieces and zones as the page draws them, with their states, figures and marks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, groupby

from rulewright.dsl import displays
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import NOTHING, NUMBER, PLAYER
from rulewright.interpreter.views import PieceView, Reading, ZoneView
from rulewright.interpreter.words.wording import capitalised
from rulewright.play import appearance
from rulewright.play.commentary import Recent, is_trick
from rulewright.workbench.messages import Json
from rulewright.workbench.table.guide import Guide
from rulewright.workbench.table.scene.offers import Eyes

_LONGEST_ROW = 8
_LONGEST_FAN = 20
_Bearer = tuple[str, int]  # ("piece", its number), ("player", a seat), or ("", 0) for the table


def present(**fields: object) -> Json:
    """Most fields are blank on most pieces."""
    return {name: value for name, value in fields.items() if value}


class Pieces:
    """Each thing drawn gets the next `id`. `ids` has those of the pieces that are in sight, and
    `offered` the options that something drawn stands for."""

    def __init__(self, eyes: Eyes, guide: Guide, recent: Recent) -> None:
        self.eyes, self.guide, self._recent = eyes, guide, recent
        self.ids: dict[int, int] = {}
        self.offered: set[str] = set()
        self.measured: set[int] = set()  # those on a measured table
        self.highlights: dict[_Bearer, list[Json]] = defaultdict(list)
        self._fresh_ids = count(1)
        self._chosen = {choice.piece for choice in recent.choices}
        self._figures: dict[_Bearer, list[Json]] = defaultdict(list)
        for line in guide.showings:
            if isinstance(line, displays.Gauge):
                self._add_figures(line)
            elif isinstance(line, displays.Highlight):
                self._add_highlights(line)

    # ---- What a `display` adds

    def _bearers(self, line: displays.Gauge | displays.Highlight) -> Iterator[_Bearer]:
        if line.things is None:
            yield "", 0
            return
        sort = line.things.type.base
        for thing in dict.fromkeys(self.eyes.known(line.things) or ()):
            if sort == "player" or self.eyes.is_in_sight(thing):
                yield sort, thing

    def _add_figures(self, gauge: displays.Gauge) -> None:
        eyes, sign = self.eyes, self.guide.sign(gauge.label.lower().replace(" ", "_"))
        seats = range(1, eyes.graph.players + 1) if gauge.player is not None else [0]
        for (sort, thing), seat in ((at, seat) for at in self._bearers(gauge) for seat in seats):
            bound = {gauge.item: thing} if sort else {}
            bound |= {} if gauge.player is None else {gauge.player: seat}
            if gauge.when and not eyes.known(gauge.when, bound):
                continue
            if (value := eyes.known(gauge.value, bound)) in (None, NOTHING):
                continue
            text = str(value) if gauge.value.type == NUMBER else eyes.wording.text(value, bare=True)
            limit = gauge.limit and eyes.known(gauge.limit, bound)
            figure = present(label=gauge.label, value=text, of=limit, seat=seat, figure=True)
            self._figures[sort, thing].append(figure | sign)

    def _add_highlights(self, line: displays.Highlight) -> None:
        for sort, thing in self._bearers(line):
            radius = line.radius and self.eyes.known(line.radius, {line.item: thing})
            if line.radius is None or (radius or 0) > 0:
                found = present(label=line.label, radius=radius) | self.guide.sign(line.look)
                self.highlights[sort, thing].append(found)

    # ---- States

    def facts(self, kind: str, holder: int, readings: dict[str, Reading]) -> list[Json]:
        """A plain yes is its label alone, and a no is left out. Figures come last."""
        found = []
        for name, reading in readings.items():
            path = f"{kind}.{name}" if kind else name
            if appearance.worth_showing(reading) and self.spread_of(path) != "none":
                found.append(self._fact(path, reading))
        sort = {"": "", "Player": "player"}.get(kind, "piece")
        return [*found, *self._figures.get((sort, holder), ())]

    def _fact(self, path: str, reading: Reading) -> Json:
        variable = self.eyes.graph.variables.get(path)
        good = path.rstrip("]").partition("[")[2]
        fact = present(label=reading.label, value="" if reading.value is True else reading.text)
        if variable and variable.type.base == "choice" and not variable.type.many:
            return fact | present(sign=self.guide.sign(f"{variable.type.of}.{reading.value}"))
        is_of_players = not variable or variable.type == PLAYER.listed
        return fact | self.guide.sign(good or path) | present(seats=is_of_players and reading.value)

    def spread_of(self, name: str) -> str:
        return self.guide.looks.trait(name, "spread").lower()

    # ---- Pieces

    def piece(self, view: PieceView, holder: int | None = None, *, nested: bool = True) -> Json:
        """`holder` is the seat in whose area it lies, and so need not be said to own it."""
        eyes, piece = self.eyes, self.eyes.number_of(view)
        in_sight, option = eyes.is_in_sight(piece), eyes.option_of_piece(piece)
        drawn_as = self.ids.get(piece) or next(self._fresh_ids)
        if in_sight:
            self.ids.setdefault(piece, drawn_as)
        self.offered.update(filter(None, [option]))
        states = {name: r for name, r in view.state.items() if r.value or piece in eyes.table.teams}
        facts = self.facts(view.kind, piece if in_sight else NOTHING, states)
        zones = (
            self.zone(variable, view.zones[variable.short_name], view.owner or holder)
            for variable in eyes.table.members(view.kind, "zone") * nested
            if not variable.quiet and self.spread_of(variable.name) != "none"
        )
        is_hand = eyes.table.zone_of(eyes.m, piece).variable.is_secret
        return present(
            id=drawn_as,
            row=view.row,
            kind=view.kind,
            label=capitalised(view.label),
            owner=view.owner != holder and view.owner,
            option=option,
            drawn=in_sight and piece in self.measured,
            down=view.row and not view.face_up and not is_hand,
            remembered=view.row and not in_sight,
            last=in_sight and piece in self._recent.touched,
            chosen=in_sight and piece in self._chosen,
            clues=appearance.clues_of(view),
            facts=facts,
            highlights=in_sight and self.highlights.get(("piece", piece)),
            zones=list(zones),
        )

    def zone(self, variable: Variable, view: ZoneView, holder: int | None) -> Json:
        """A hand is sorted as a player would sort it. Any other zone keeps its order."""
        pieces = list(view.pieces)
        played = [self._recent.played.get(self.eyes.number_of(p)) for p in pieces]
        is_shared = not variable.holder and all(piece.face_up for piece in pieces)
        shows_who = is_shared and all(played) and (len(played) == 1 or is_trick(played))
        spread = self.spread_of(variable.name) or self._usual_spread(variable, view)
        spread = "mats" if spread != "stack" and any(map(self._is_mat, pieces)) else spread
        is_sorted = spread == "piles" or (spread == "fan" and variable.holder == "Player")
        if is_sorted and not variable.numbered:
            pieces.sort(key=self._as_printed)
        drawn = self.grouped(pieces, holder, apart=spread in ("fan", "row", "mats"))
        for piece, seat in zip(drawn, played, strict=False) if shows_who else ():
            piece["by"] = spread == "row" and seat
        return {
            "name": variable.name,
            "label": capitalised(view.label),
            "kind": view.kind,
            "count": None if view.uncounted else len(pieces),
            "spread": "piles" if spread == "stack" and _has_options(drawn) else spread,
            "numbered": view.numbered and variable.is_secret,
            "hand": _is_hand(variable) and spread != "stack",
            "pieces": drawn,
        }

    def grouped(
        self, views: Iterable[PieceView], holder: int | None, *, apart: bool = False
    ) -> list[Json]:
        """Pieces that look the same and lie together are one with a `count`, unless `apart`."""
        found = []
        for _, (first, *alike) in ((k, [*run]) for k, run in groupby(views, id if apart else None)):
            found.append(drawn := self.piece(first, holder))
            for piece in filter(self.eyes.is_in_sight, map(self.eyes.number_of, alike)):
                self.ids[piece] = drawn["id"]
                drawn |= present(last=piece in self._recent.touched, chosen=piece in self._chosen)
            drawn |= present(count=alike and len(alike) + 1)
        return found

    def _is_mat(self, view: PieceView) -> bool:
        """Whether others lie on it. An empty card is not, nor is what only hides its contents."""
        is_card = not view.row or self.guide.looks.face(view.row).shape == "card"
        is_team = self.eyes.number_of(view) in self.eyes.table.teams
        zones = self.eyes.table.members(view.kind, "zone")
        laid = (view.zones[zone.short_name] for zone in zones if zone.visibility != "hidden")
        return is_team or any(zone.pieces or not is_card for zone in laid)

    def _usual_spread(self, variable: Variable, view: ZoneView) -> str:
        graph, pieces = self.eyes.graph, view.pieces
        if variable.numbered or (
            self.eyes.table.members(view.kind, "zone") and not variable.holder
        ):
            return "row"
        if variable.visibility == "hidden":
            return "stack"
        if _is_hand(variable):
            return "fan" if len(pieces) <= _LONGEST_FAN else "piles"
        sorts = len({piece.row for piece in pieces})
        rows = [graph.rows[row] for row in graph.rows_of(view.kind)]
        if variable.holder and 2 * sum(row.copies > graph.players for row in rows) > len(rows):
            return "piles"
        if len(pieces) <= _LONGEST_ROW:
            return "row"
        return "piles" if sorts <= _LONGEST_ROW else "stack"

    def _as_printed(self, view: PieceView) -> tuple[bool, list[int], list[int], str, int]:
        """By suit and the like, and then by number."""
        graph, row = self.eyes.graph, self.eyes.wording.face(self.eyes.number_of(view))
        cells = [
            (graph.attributes[name].type.base, cell)
            for name, column in graph.printed.items()
            if isinstance(cell := column.get(row), int)
        ]
        choices, numbers = ([c for base, c in cells if base == b] for b in ("choice", "number"))
        return view.row is None, choices, numbers, view.row or "", view.owner or 0


def _is_hand(zone: Variable) -> bool:
    return zone.holder == "Player" and (zone.is_secret or zone.short_name == "hand")


def _has_options(pieces: list[Json]) -> bool:
    return any("option" in piece for piece in pieces[:-1])
