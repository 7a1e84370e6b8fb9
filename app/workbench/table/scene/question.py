"""A decision for the page: its options, what each concerns, and where each would lead."""

from collections.abc import Iterator

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph.types import NOTHING, SPOT
from rulewright.interpreter.foresight import Foresight
from rulewright.interpreter.game import Decision
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.options import Offer
from rulewright.interpreter.tracing import Tracer
from rulewright.play.commentary import Recent
from rulewright.workbench.messages import Json
from rulewright.workbench.table.guide import Guide
from rulewright.workbench.table.scene.boards import boards_of
from rulewright.workbench.table.scene.offers import Eyes
from rulewright.workbench.table.scene.pieces import Pieces, present

_MOST_FORESEEN = 72
_MOST_PLACES_DRAWN = 2_000  # over all the positions foreseen, as a click may be waiting behind them


def options_of(decision: Decision, pieces: Pieces) -> Iterator[Json]:
    """Once the table has been drawn with `pieces`."""
    eyes, guide, offer = pieces.eyes, pieces.guide, pieces.eyes.offer
    assert offer
    type_ = offer.compiled.element
    for name, label, (value, *_) in zip(offer.names, decision.labels, offer.groups, strict=True):
        path, row, sign = f"{decision.path}.{name}", None, {}
        concerned = [p for p in _named_in_label(eyes, offer, value) if p in pieces.ids]
        if value == NOTHING:
            pass
        elif type_.base == "piece" and not guide.is_bookkeeping(type_.of):
            row, concerned = eyes.row_of(value), []
        elif type_.base == "name":
            row = eyes.graph.rows[value].name
            concerned = concerned or [p for p in pieces.ids if eyes.row_of(p) == row]
        elif type_.base == "choice" and not guide.part(path):
            sign = guide.sign(f"{type_.of}.{name}")
        yield {"name": name, "label": label, "about": guide.about(path)} | present(
            path=guide.part(path) and path,
            row=row,
            sign=sign,
            seat=type_.base == "player" and value != NOTHING and value,
            concerns=sorted({pieces.ids[piece] for piece in concerned}),
            declines=value == NOTHING,
        )


def _named_in_label(eyes: Eyes, offer: Offer, value: int) -> Iterator[int]:
    question = offer.compiled.question
    if question.label and value != NOTHING:
        eyes.machine.face(offer)
        for type_, named in eyes.known(question.label, {question.label_item: value}) or ():
            if type_.base == "piece":
                yield from named if type_.many else [named]


class Previews:
    """What each option would put on a board, or move there. One that leads only to the seat's next
    decision shows all that this could then do, as its `range`."""

    def __init__(self, tracer: Tracer, offer: Offer, names: tuple[str, ...], guide: Guide) -> None:
        self._tracer, self._offer, self._names, self._guide = tracer, offer, names, guide
        self._left = 0  # how many more positions may be foreseen
        self._before: dict[object, Json] = {}

    def by_option(self) -> dict[str, list[Json]]:
        offer, graph = self._offer, self._tracer.table.graph
        has_boards = graph.pictures or graph.boards or graph.tilings
        is_drawn = offer.compiled.element == SPOT  # each way to lay a tile already is
        if not has_boards or is_drawn or offer.compiled.sealed:
            return {}
        pieces = Pieces(Eyes(self._tracer, offer.seat, self._names, offer), self._guide, Recent())
        self._before = dict(self._things(pieces))
        names = [n for n in offer.names if not (offer.compiled.of_pieces and n in pieces.offered)]
        places = sum(len(board.places) for board in graph.boards.values())
        self._left = min(_MOST_FORESEEN, _MOST_PLACES_DRAWN // max(places, 1)) - len(names)
        if self._left < 0:
            return {}
        found = {name: self._ghosts(self._tracer, offer, offer.names.index(name)) for name in names}
        return {name: ghosts for name, ghosts in found.items() if ghosts}

    def _ghosts(self, before: Tracer, offer: Offer, index: int) -> list[Json]:
        foresight = Foresight(before, offer, index)
        ghosts, following = list(self._changes(foresight.foreseen)), foresight.following
        if ghosts or not following or offer is not self._offer or len(following.names) > self._left:
            return ghosts
        self._left -= len(following.names)
        further = (self._ghosts(foresight, following, at) for at in range(len(following.names)))
        return [ghost | {"range": True} for ghosts in further for ghost in ghosts]

    def _changes(self, machine: Machine) -> Iterator[Json]:
        try:
            eyes = Eyes(machine, self._offer.seat, self._names)
            after = dict(self._things(Pieces(eyes, self._guide, Recent())))
        except RulesError:
            return
        for key, thing in after.items():
            was = self._before.get(key)
            if was is None:
                yield thing
            elif _pose(was) != _pose(thing):
                yield thing | {"from": [was["x"], was["y"]]}

    def _things(self, pieces: Pieces) -> Iterator[tuple[object, Json]]:
        """Each with what tells it from the others, wherever it moves to."""
        for number, board in enumerate(boards_of(pieces)):
            laid = (place for place in board.places.values() if place.get("loose"))
            for place in laid:
                ghost = {
                    "board": number,
                    "x": place["x"],
                    "y": place["y"],
                    "size": 100,
                    "square": True,
                }
                yield (number, place["x"], place["y"]), ghost | {"piece": _face_of(place)}
            for token in board.tokens():
                piece = token.get("piece")
                where = () if token.get("moves") else (token["x"] // 100, token["y"] // 100)
                key = (number, token["seat"], piece and piece["label"], *where)
                yield key, token | {"board": number} | present(piece=piece and _face_of(piece))


def _pose(thing: Json) -> tuple[object, ...]:
    """Counters shift a little to make room for each other, which is no move."""
    is_measured = "angle" in thing or "text" in thing
    spot = (thing[axis] if is_measured else round(thing[axis] / 100) for axis in "xy")
    return *spot, thing.get("angle")


def _face_of(piece: Json) -> Json:
    return {name: piece[name] for name in ("row", "kind", "label", "highlights") if name in piece}
