"""The whole table: boards, shared zones, each player's things, and the dice."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from rulewright.dsl.graph import model
from rulewright.dsl.graph.model import Variable
from rulewright.dsl.graph.types import NOTHING
from rulewright.interpreter.dice import Purpose
from rulewright.interpreter.views import PlayerView
from rulewright.interpreter.words.wording import capitalised
from rulewright.play import appearance
from rulewright.play.commentary import Recent
from rulewright.workbench.messages import Json
from rulewright.workbench.table.guide import Guide
from rulewright.workbench.table.scene.boards import boards_of
from rulewright.workbench.table.scene.offers import Eyes
from rulewright.workbench.table.scene.pieces import Pieces, present


class Scene:
    def __init__(
        self, eyes: Eyes, guide: Guide, recent: Recent, rolls: Mapping[int, Purpose]
    ) -> None:
        self.eyes, self.pieces = eyes, Pieces(eyes, guide, recent)
        self._graph, self._guide, self._recent, self._rolls = eyes.graph, guide, recent, rolls

    def drawn(self, *, with_box: bool = True) -> Json:
        eyes, graph, pieces = self.eyes, self._graph, self.pieces
        boards = boards_of(pieces)
        places = {name for board in boards for name in board.zones}
        on_boards = {piece for board in boards for piece in board.shown}
        players = [self._player(seat) for seat in range(1, graph.players + 1)]
        self._add_colours(players)
        zones = []
        for variable in eyes.table.members("", "zone"):
            inside = eyes.contents(variable)
            if variable.name in places or pieces.spread_of(variable.name) == "none":
                continue
            if self._is_aside(variable) or (inside and on_boards.issuperset(inside)):
                self._hand_out(variable, players)
            else:
                zones.append(pieces.zone(variable, eyes.zone(variable), None))
        phase = graph.phases[eyes.table.read(eyes.m, graph.variables[model.PHASE])]
        return {
            "phase": capitalised(phase.label) if graph.phases[1:] else "",
            "facts": pieces.facts("", 0, eyes.states("", 0)),
            "boards": [board.drawn() for board in boards],
            "zones": [*self._on_offer(), *zones, *self._last_trick()],
            "players": players,
            "dice": list(self._throws()),
            "box": list(self._box(places | {*self._drawn_whole(on_boards)})) if with_box else None,
        }

    def _player(self, seat: int) -> Json:
        eyes, pieces, score = self.eyes, self.pieces, self._graph.functions["$score"]
        total, states = (
            eyes.known(score.body, {score.parameters[0]: seat}),
            eyes.states("Player", seat),
        )
        own = appearance.own_colour(PlayerView(seat, eyes.wording.player(seat), None, states, {}))
        zones = (z for z in eyes.table.members("Player", "zone") if not self._is_aside(z))
        told = {n: r for n, r in states.items() if r.label != "score" or total is None}
        return {
            "seat": seat,
            "name": eyes.wording.player(seat),
            "colour": own,
            "score": total,
            "option": eyes.option_of_player(seat),
            "facts": pieces.facts("Player", seat, told),
            "highlights": pieces.highlights.get(("player", seat), []),
            "zones": [
                pieces.zone(zone, eyes.zone(zone, seat), seat)
                for zone in zones
                if pieces.spread_of(zone.name) != "none"
            ],
        }

    def _add_colours(self, players: list[Json]) -> None:
        letters = appearance.seat_letters(player["name"] for player in players)
        colours = appearance.seat_colours([player["colour"] for player in players])
        for player, colour, letter in zip(players, colours, letters, strict=True):
            player.update(colour=colour or "grey", letter=letter)

    def _is_aside(self, zone: Variable) -> bool:
        """A quiet zone stays in the box, unless a look spreads it."""
        return (zone.quiet or zone.name[0] == "$") and not self.pieces.spread_of(zone.name)

    def _hand_out(self, zone: Variable, players: list[Json]) -> None:
        """A player's piece that holds others, such as a ship with its crew, has a card before
        them. If it is only bookkeeping, just what it holds lies there."""
        eyes, kind = self.eyes, zone.type.of
        if kind not in self._graph.kinds or not eyes.table.members(kind, "zone"):
            return
        is_plain = not any(name.startswith(f"{kind}.") for name in self._graph.attributes)
        if zone.is_secret or (is_plain and not self._is_aside(zone)):
            return
        for player in players:
            owned = (
                p for p in eyes.contents(zone) if eyes.m[eyes.table.owners + p] == player["seat"]
            )
            drawn = self.pieces.grouped(map(eyes.piece, owned), player["seat"], apart=True)
            noun = self._graph.kinds[kind]
            if self._is_aside(zone) and self._guide.is_bookkeeping(kind):
                inner = (z for piece in drawn for z in piece.get("zones", ()) if z["pieces"])
                label = capitalised(noun.label)
                player["zones"] += [z | {"label": f"{label}: {z['label'].lower()}"} for z in inner]
            elif drawn:
                player["zones"].append(_loose(zone.name, noun.plural, kind, "mats", drawn))

    def _on_offer(self) -> Iterator[Json]:
        """The pieces that can be chosen, but lie in no zone that is drawn."""
        eyes, offer = self.eyes, self.eyes.offer
        if (
            offer
            and eyes.offers("piece")
            and not self._guide.is_bookkeeping(offer.compiled.element.of)
        ):
            pairs = zip(offer.names, offer.groups, strict=True)
            lacking = [
                g[0] for name, g in pairs if name not in self.pieces.offered and g != [NOTHING]
            ]
            drawn = [self.pieces.piece(eyes.piece(piece), nested=False) for piece in lacking]
            if drawn:
                yield _loose("$offer", "on offer", offer.compiled.element.of, "row", drawn)

    def _last_trick(self) -> Iterator[Json]:
        if trick := self._recent.trick:
            rows = [(self._graph.rows[row], seat) for row, seat in trick.plays]
            drawn = [
                {"row": row.name, "kind": row.kind, "label": capitalised(row.label), "by": seat}
                for row, seat in rows
            ]
            label = f"last {self.eyes.table.zones[trick.zone].variable.label}"
            if trick.taker != NOTHING:
                label = f"last trick, to {self.eyes.wording.player(trick.taker)}"
            yield _loose(
                "$trick", label.replace("last table", "last trick"), rows[0][0].kind, "row", drawn
            )

    def _throws(self) -> Iterator[Json]:
        """Dice in a row for one purpose are one throw."""
        purposes = groupby(self._recent.dice, lambda die: self._rolls.get(die.number, Purpose()))
        for (whose, threshold, low), run in purposes:
            dice = list(run)
            throw: Json = {"seat": whose, "dice": [[die.sides, die.result] for die in dice]}
            if threshold is not None:
                throw["needed"] = f"{threshold - 1} or less" if low else f"{threshold} or more"
                throw["made"] = (dice[-1].result < threshold) == low
            yield throw | present(old=self._recent.dice_age)

    def _drawn_whole(self, on_boards: set[int]) -> Iterator[str]:
        for zone in self.eyes.table.members("", "zone"):
            if on_boards.issuperset(self.eyes.contents(zone)):
                yield zone.name

    def _box(self, drawn: set[str]) -> Iterator[Json]:
        """What is set aside, as the faces that are known and a count of the rest."""
        eyes, table = self.eyes, self.eyes.table
        zones = [(zone, 0) for zone in table.members("", "zone") if zone.name not in drawn]
        zones += [
            (z, s)
            for s in range(1, self._graph.players + 1)
            for z in table.members("Player", "zone")
        ]
        for zone, seat in ((zone, seat) for zone, seat in zones if self._is_aside(zone)):
            is_open = table.includes(
                table.audience(eyes.m, table.zones[table.address(zone, seat)]), eyes.seat
            )
            faces = sorted(
                (eyes.row_of(piece) or "", table.kinds[piece].name)
                for piece in eyes.contents(zone, seat)
                if not self._guide.is_bookkeeping(table.kinds[piece].name)
            )
            piles = [
                present(row=row, kind=kind, count=len([*run]))
                for (row, kind), run in groupby(faces)
                if row or is_open or not zone.uncounted
            ]
            label = "the box" if zone.name[0] == "$" else zone.label
            label = f"{eyes.wording.player(seat)}'s {label}" if seat else label
            if piles:
                yield _loose(zone.name, label, piles[0]["kind"], "piles", piles)


def _loose(name: str, label: str, kind: str, spread: str, pieces: list[Json]) -> Json:
    """A zone of the page that is not one of the game's."""
    count = sum(piece.get("count", 1) for piece in pieces)
    fields = {"name": name, "label": capitalised(label), "kind": kind, "count": count}
    return fields | {"spread": spread, "pieces": pieces}
