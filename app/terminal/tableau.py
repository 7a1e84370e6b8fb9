"""The table as one seat sees it, made from its view and nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from rulewright.interpreter.views import PieceView, PlayerView, Reading, View, ZoneView
from rulewright.interpreter.words.wording import capitalised
from rulewright.play.appearance import clues_of, every_piece, states_in_use, worth_showing
from rulewright.terminal.palette import Palette
from rulewright.terminal.screen import Facts, hanging, times

_MOST_NAMED = 16  # sorts of piece named in one zone
_NAMED_WHEN_CUT = 6
_MOST_LINES = 12  # pieces of one zone that get a line each


class Tableau:
    """Like pieces are counted together and long zones are cut short, unless it is `whole`."""

    def __init__(self, view: View, *, whole: bool = False) -> None:
        self._view, self._whole = view, whole
        self._palette = Palette.of(view)
        self._in_use = states_in_use(view)
        marks = (m for picture in view.pictures.values() if picture.size for m in picture.marks)
        self._drawn = {(mark.name, mark.player) for mark in marks}
        self._drawn_kinds = {p.kind for p in every_piece(view) if (p.name, p.owner) in self._drawn}
        self._cut = False

    def parts(self) -> Iterator[RenderableType]:
        view = self._view
        drawn = {grid for picture in view.pictures.values() for grid in picture.grids}
        if readings := self._readings(view.state.values()):
            yield Facts(readings)
        zones = [zone for name, zone in view.zones.items() if name not in drawn]
        if self._whole:
            zones.append(ZoneView("box", "", view.box))
        zones = [zone for zone in zones if self._is_shown(zone)]
        yield from (self._zone(zone, None) for zone in zones)
        if readings or zones:
            yield ""
        # The reader's own things come last, next to the question.
        players = sorted(view.players, key=lambda player: player.seat == view.seat)
        yield hanging(*map(self._player, players), gap=2)
        if self._cut:
            yield Text("`table all` shows what is left out.", "dim")

    def _is_shown(self, zone: ZoneView) -> bool:
        return not zone.quiet and bool(zone.pieces or zone.uncounted or self._whole)

    def _player(self, player: PlayerView) -> tuple[Text, RenderableType]:
        own = player.seat == self._view.seat
        facts = [] if player.score is None else [Text(f"score {player.score}")]
        facts += self._readings(r for r in player.state.values() if r.label != "score" or not facts)
        below = []
        for zone in player.zones.values():
            if not self._is_shown(zone):
                continue
            if own or self._whole or self._needs_lines(zone):
                below.append(self._zone(zone, player.seat))
            else:
                facts.append(self._inline(zone, player.seat))
        name = self._palette.name(player.seat) + (" (you)" if own else "")
        return name, Group(*([Facts(facts)] if facts else []), *below)

    def _zone(self, zone: ZoneView, holder: int | None) -> RenderableType:
        label = zone.label if holder else capitalised(zone.label)
        title = Text(f"{label}:", "dim" if holder else "bold")
        if not self._needs_lines(zone):
            return hanging((title, self._contents(zone, holder)))
        rows, plain = [], []
        for pieces in self._gathered(zone):
            names = Text(", ").join(self._names(pieces, holder))
            if details := self._details(pieces[0], holder):
                rows.append((names, Facts(details)))
            elif self._whole:
                rows.append((names, Facts([])))
            else:
                plain += pieces
        lines = [hanging(*rows, gap=2)]
        if plain:
            lines.append(
                hanging((Text("also", "dim"), Text(", ").join(self._names(plain, holder))))
            )
        return Group(title, Padding(Group(*lines), (0, 0, 0, 2)))

    def _gathered(self, zone: ZoneView) -> list[list[PieceView]]:
        """In a long zone, pieces of which there is the same to tell share a line."""
        if self._whole or len(zone.pieces) <= _MOST_LINES:
            return [list(run) for _, run in groupby(zone.pieces)]
        groups = defaultdict(list)
        for piece in zone.pieces:
            groups[tuple(text.plain for text in self._details(piece, None))].append(piece)
        return list(groups.values())

    def _names(self, pieces: list[PieceView], holder: int | None) -> Iterator[Text]:
        """A series is shortened: `island 1, 2, 5`."""
        last_stem = None
        for _, run in groupby(pieces):
            piece, *alike = run
            name = self._name(piece, holder)
            stem, _, ending = name.plain.rpartition(" ")
            short = stem == last_stem and stem and len(ending) <= 2
            yield (Text(ending) if short else name) + times(len(alike) + 1)
            last_stem = stem

    def _needs_lines(self, zone: ZoneView) -> bool:
        """Pieces that hold others, or have much to tell, get a line each."""
        least = 1 if self._whole else 2
        if not any(_filled(piece) or len(self._states(piece)) >= least for piece in zone.pieces):
            return False
        return self._whole or not (self._is_aside(zone) or len(self._gathered(zone)) > _MOST_LINES)

    def _is_aside(self, zone: ZoneView) -> bool:
        """Whether pieces of this kind stand on a measured table, but not these: a stock, say."""
        drawn = sum((piece.name, piece.owner) in self._drawn for piece in zone.pieces)
        return zone.kind in self._drawn_kinds and drawn * 2 < len(zone.pieces) and not self._whole

    def _inline(self, zone: ZoneView, holder: int | None) -> Text:
        return Text.assemble((f"{zone.label}: ", "dim"), self._contents(zone, holder))

    def _contents(self, zone: ZoneView, holder: int | None) -> Text:
        """The pieces from the bottom up, but a hand sorted by what is printed on its pieces."""
        texts: dict[str, Text] = {}
        order = []
        secret = bool(holder) and not any(piece.face_up for piece in zone.pieces)
        pieces, aside = list(zone.pieces), self._is_aside(zone)
        if secret and not (self._whole or zone.numbered):
            pieces.sort(key=lambda piece: (not piece.row, _as_printed(piece), piece.label))
        for piece in pieces:
            text = self._name(piece, holder)
            details = self._details(piece, holder, secret=secret)
            if aside and details:
                details, self._cut = [], True
            if details:
                text += Text.assemble(" (", Text(", ").join(details), ")")
            texts[text.plain] = text
            order.append(text.plain)
        if self._whole:
            counts = [(plain, len(list(run))) for plain, run in groupby(order)]
        else:
            counts = list(Counter(order).items())
        named = [texts[plain] + times(count) for plain, count in counts]
        if len(named) > _MOST_NAMED and not (self._whole or holder == self._view.seat):
            self._cut = True
            top = Text(", ").join(texts[plain] for plain in order[-_NAMED_WHEN_CUT:])
            return Text.assemble(f"{len(order)} in all, ending with ", top)
        named += [Text("count hidden", "dim")] * zone.uncounted
        return Text(", ").join(named) if named else Text("empty", "dim")

    def _name(self, piece: PieceView, holder: int | None) -> Text:
        label = Text(piece.label if piece.row else f"unseen {piece.label}")
        if piece.owner in (None, holder):
            return label
        assert piece.owner
        return Text.assemble(self._palette.name(piece.owner), "'s ", label)

    def _details(self, piece: PieceView, holder: int | None, *, secret: bool = False) -> list[Text]:
        details = [Text("face down")] if piece.row and not (piece.face_up or secret) else []
        details += [Text(clue) for clue in clues_of(piece)]
        details += self._readings(self._states(piece))
        return details + [self._inline(zone, piece.owner or holder) for zone in _filled(piece)]

    def _states(self, piece: PieceView) -> list[Reading]:
        return [
            reading
            for name, reading in piece.state.items()
            if (piece.kind, name) in self._in_use and worth_showing(reading)
        ]

    def _readings(self, readings: Iterable[Reading]) -> list[Text]:
        return [
            Text(reading.label)
            if reading.value is True
            else Text.assemble(
                (lead(reading.label, reading.text), "dim"), self._palette.tinted(reading.text)
            )
            for reading in readings
            if worth_showing(reading)
        ]


def lead(label: str, value: str) -> str:
    """`purse 3`, but `opener: Red`."""
    return f"{label} " if value.lstrip("-").isdigit() else f"{label}: "


def _as_printed(piece: PieceView) -> list[tuple[int, str]]:
    values = [reading.value for reading in piece.printed.values()]
    return [(value, "") if isinstance(value, int) else (0, str(value)) for value in values]


def _filled(piece: PieceView) -> list[ZoneView]:
    return [
        zone for zone in piece.zones.values() if (zone.pieces or zone.uncounted) and not zone.quiet
    ]
