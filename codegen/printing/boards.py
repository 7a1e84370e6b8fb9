"""Boards: their pictures, and the shape of those that have none."""

from collections.abc import Iterator

from rulewright.codegen.diagram.boards.grids import grid_svg, grid_text
from rulewright.codegen.diagram.boards.places import opening_pictures
from rulewright.codegen.diagram.boards.svg import board_svg
from rulewright.codegen.diagram.boards.text import board_text
from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.phrases import Phrase, clause, noun, quantity, words
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.printing.corrections import Passage
from rulewright.codegen.printing.document import Line, Picture, headed, latest
from rulewright.codegen.printing.writer import Writer
from rulewright.dsl import typed
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.source import Span
from rulewright.interpreter.machine import Executable


class Boards:
    def __init__(self, writer: Writer, game: CompiledGame) -> None:
        self.writer, self._game = writer, game
        self.counts = writer.figures.counts

    def of_kind(self, kind: str) -> list[typed.Grid]:
        return [grid for grid in self.writer.program.each(typed.Grid) if grid.kind.name == kind]

    def drawn_squares(self, kind: str) -> list[tuple[typed.Grid, list[int]]]:
        """Each drawn grid of squares that is in use, with the player counts that use it."""
        used: dict[Span, tuple[typed.Grid, list[int]]] = {}
        for count in self.counts:
            fitting = [g for g in self.of_kind(kind) if not g.when or self._holds(g.when, count)]
            for grid in {grid.name: grid for grid in reversed(fitting)}.values():
                used.setdefault(grid.span, (grid, []))[1].append(count)
        return [(g, counts) for g, counts in used.values() if g.squares and g.shape == "squares"]

    def _holds(self, test: typed.Expression, count: int) -> bool:
        known = self.writer.figures.known(test)
        return not known or bool(known[count].value)

    def pictures(self, kind: str) -> Iterator[Picture]:
        for grid, counts in self.drawn_squares(kind):
            yield Picture(
                self._caption(nouns.definite(names.label_of(grid)), counts),
                grid_svg(grid),
                grid_text(grid),
            )
        shaped = {g.name for g in self.of_kind(kind) if g.shape != "squares" and not g.base}
        alike: dict[tuple[str, str, str], list[int]] = {}
        for count in self.counts if shaped else ():
            for view in opening_pictures(self._game.built(Executable, count)).values():
                if not shaped.isdisjoint(view.grids):
                    alike.setdefault((view.label, board_svg(view), board_text(view)), []).append(
                        count
                    )
        for (label, svg, text), counts in alike.items():
            yield Picture(self._caption(label, counts), svg, text)

    def _caption(self, label: str, counts: list[int]) -> str:
        when = f", for {player_counts(counts)}" * (len(counts) < len(self.counts))
        return f"{capitalised(label)}{when}."

    def line(self, board: typed.Grid | typed.Layout) -> Line:
        """What shape it has, with its prose."""
        writer, size = self.writer, getattr(board, "size", ())
        shape = Line(Speaker().sentence(self._shape(board)), made="sentence")
        found = writer.corrections.of(Passage("", None, board, None, writer.grounds(size)))
        prose = " ".join(line.text for line in writer.described(board, size) or ())
        shape.text = f"{shape.text} {prose}".rstrip()
        mark = latest(writer.amendments.of(board), writer.mark_of(found))
        return headed(capitalised(names.label_of(board)), [shape], mark)

    def _shape(self, board: typed.Grid | typed.Layout) -> Phrase:
        kind, it = self.writer.program.kinds[board.kind.name], words("it")
        if isinstance(board, typed.Layout):
            matching = ", turned any way, and edges that touch must match" * bool(board.matching)
            return words(f"{kind.plural} are laid side by side{matching}")
        if board.base:
            base = next(
                g for g in self.writer.program.each(typed.Grid) if g.name == board.base.name
            )
            places = self.writer.program.kinds[base.kind.name]
            if board.shape == "links":
                return words(f"each {kind.label} joins two {places.plural}, both ways")
            where = "at the points" if board.shape == "corners" else "along the sides"
            return words(f"they lie {where} of the {places.plural}, and neighbours share them")
        if not board.size:
            return clause(it, "be", "as in the picture")
        amounts = [self.writer.voice.thing(number) for number in board.size]
        if board.shape in ("track", "ring"):
            form = "in a ring" if board.shape == "ring" else "in a line"
            return clause(it, "have", quantity(amounts[0], noun(kind.label)), form)
        rows = quantity(amounts[0], noun("row"))
        if board.shape == "hexagons":
            hexes = quantity(amounts[1], noun("hexagon"))
            return clause(it, "have", rows, "of", hexes, ", each half a hexagon right of the last")
        return clause(it, "have", rows, "and", quantity(amounts[1], noun("column")))
