"""A seat's view, arranged for drawing: like pieces stacked, and blanks left out."""

import re
from collections.abc import Iterable
from itertools import groupby

from rulewright.codegen.diagram.boards import places_in
from rulewright.dsl.graph import nodes
from rulewright.interpreter.pictures import PictureView
from rulewright.interpreter.views import PieceView, PlayerView, Reading, ZoneView
from rulewright.interpreter.wording import capitalised
from rulewright.play import appearance
from rulewright.workbench.messages import Json
from rulewright.workbench.offers import OfferViewer

_SUITS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
# The tints of table.css, for a choice that is itself a colour.
_TINTS = {"blue": 0, "orange": 1, "purple": 2, "red": 3, "green": 4, "yellow": 5, "gold": 5}


class Scene:
    """`told` has each `row.attribute` that a card need not list, since its abilities say it."""

    def __init__(self, viewer: OfferViewer, told: set[str]) -> None:
        self._viewer, self._graph, self._told = viewer, viewer.graph, told
        self.view = viewer.view()
        self.rows: set[str] = set()
        self._in_use = appearance.states_in_use(self.view)

    def drawn(self) -> Json:
        """It also fills `rows` with those of the pieces that it shows."""
        view = self.view
        grids = {grid for picture in view.pictures.values() for grid in picture.grids}
        zones = [zone for name, zone in view.zones.items() if name not in grids]
        letters = appearance.seat_letters(player.name for player in view.players)
        colours = appearance.seat_colours(
            [appearance.own_colour(player) for player in view.players]
        )
        return {
            "phase": next(capitalised(p.label) for p in self._graph.phases if p.name == view.phase),
            "facts": _facts(view.state.values()),
            "zones": [self._zone(z, None) for z in (*zones, ZoneView("box", "", view.box, True))],
            "pictures": [self._picture(p) for p in view.pictures.values() if p.marks or p.size],
            "players": [
                {**self._player(player), "colour": colour or "grey", "letter": letter}
                for player, colour, letter in zip(view.players, colours, letters, strict=True)
            ],
        }

    def _player(self, player: PlayerView) -> Json:
        readings = [r for r in player.state.values() if r.label != "score" or player.score is None]
        return {
            "seat": player.seat,
            "name": player.name,
            "score": player.score,
            "option": self._viewer.option_of_player(player.seat),
            "facts": _facts(readings),
            "zones": [self._zone(zone, player.seat) for zone in player.zones.values()],
        }

    def _zone(self, zone: ZoneView, holder: int | None) -> Json:
        """A hand is sorted as a player would sort it. Any other zone keeps its order."""
        pieces = list(zone.pieces)
        hand = bool(holder) and not any(piece.face_up for piece in pieces)
        if (
            hand
            and not zone.numbered
            and not any(re.search(r"_\d+$", p.name) and p.name != p.row for p in pieces)
        ):
            pieces.sort(key=self._as_printed)
        stacks = []
        for _, run in groupby(pieces):
            piece, *alike = run
            stacks.append(self._piece(piece, holder, hand=hand) | {"count": len(alike) + 1})
        label, count = capitalised(zone.label), "?" if zone.uncounted else len(pieces)
        return {"label": label, "count": count, "quiet": zone.quiet, "stacks": stacks}

    def _piece(self, piece: PieceView, holder: int | None, *, hand: bool) -> Json:
        self.rows.add(piece.row or "")
        states = [r for name, r in piece.state.items() if (piece.kind, name) in self._in_use]
        # The first choice on a card says what sort of card it is, and needs no label.
        choices = self._choices(piece)
        sort = next(iter(choices), None)
        printed = [
            Reading(reading.text, True, "") if name == sort else reading
            for name, reading in piece.printed.items()
            if reading.value
            and not _within(reading.text, piece.label)
            and f"{piece.row}.{name}" not in self._told
        ]
        words = (r.value for r in piece.printed.values() if isinstance(r.value, str))
        zones = [zone for zone in piece.zones.values() if not zone.quiet]
        return {
            "label": capitalised(piece.label),
            "row": piece.row,
            "owner": None if piece.owner == holder else piece.owner,
            "down": bool(piece.row) and not (piece.face_up or hand),
            "tint": choices.get(sort or ""),
            "pip": next((_SUITS[word] for word in words if word in _SUITS), None),
            "option": self._viewer.option_of(piece),
            "printed": _facts(printed),
            "facts": [*((clue, "") for clue in appearance.clues_of(piece)), *_facts(states)],
            "zones": [self._zone(zone, piece.owner or holder) for zone in zones],
        }

    def _choices(self, piece: PieceView) -> dict[str, int]:
        """For each printed attribute that is one of a set, such as a suit, its place in the set."""
        places = {}
        for name, reading in piece.printed.items():
            type_ = self._graph.attributes[f"{piece.kind}.{name}"].type
            if type_.base == "choice" and not type_.many and reading.value:
                names = [choice.name for choice in self._graph.choices[type_.of]]
                places[name] = _TINTS.get(str(reading.value), names.index(reading.value))
        return places

    def _as_printed(self, piece: PieceView) -> tuple[bool, list[int], list[int], str]:
        numbers = [r.value for r in piece.printed.values() if isinstance(r.value, int)]
        return piece.row is None, [*self._choices(piece).values()], numbers, piece.label

    def _picture(self, picture: PictureView) -> Json:
        if picture.aspect:
            places = [place._asdict() for place in places_in(picture, self._viewer.offered)]
            drawn = {"aspect": picture.aspect, "walls": picture.walls, "places": places}
            return {"label": capitalised(picture.label), **drawn}
        return {
            "label": capitalised(picture.label),
            "size": picture.size,
            "walls": picture.walls,
            "grid": bool(picture.grids),
            "numbered": bool(picture.grids) and self._asks_for_columns(),
            "marks": [{**vars(m), "option": self._viewer.option_of(m)} for m in picture.marks],
        }

    def _asks_for_columns(self) -> bool:
        """Then the log and the options know a column by its number, and so must the picture."""
        questions = (node.question for node in self._graph.nodes if isinstance(node, nodes.Ask))
        return any(q.name == "column" and q.options.type.base == "number" for q in questions)


def _facts(readings: Iterable[Reading]) -> list[tuple[str, str]]:
    """Each as a label and a value. A plain yes is its label alone, and a no is left out."""
    return [
        (reading.label, "" if reading.value is True else reading.text)
        for reading in readings
        if appearance.worth_showing(reading)
    ]


def _within(text: str, label: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", label, re.IGNORECASE))
