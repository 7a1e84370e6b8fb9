"""What all the faces of one kind have in common."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

from rulewright.codegen.english.figures import Figures, placeholders
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.looks import colours, sizes
from rulewright.codegen.looks.lines import Lines, Traits, one_of
from rulewright.codegen.looks.model import Back, Sign
from rulewright.codegen.looks.pictures import Pictures
from rulewright.dsl import icons, typed
from rulewright.dsl.graph import model
from rulewright.dsl.graph.types import NOTHING, Type
from rulewright.dsl.looks import TRAITS
from rulewright.dsl.syntax import tree

_SHAPES_IN_NAMES = {
    "token": "token|coin|marker|chip|counter|cube|pawn|meeple|disc|worker",
    "tile": "tile",
    "die": "die|dice",
    "hexagon": "hex|hexagon",
}
_SPACE = 24.0  # the side of a board's place, in millimetres


class KindLook:
    """`attributes` are by their short names, and so are the `edges` of a layout's tiles."""

    def __init__(self, name: str, figures: Figures, lines: Lines, pictures: Pictures) -> None:
        self.name, self.figures, self.lines, self.pictures = name, figures, lines, pictures
        self._program = program = figures.program
        self.index = list(program.kinds).index(name)
        self.attributes = {v.short_name: v for v in program.printed.values() if v.holder == name}
        self.boards = [grid for grid in program.each(typed.Grid) if grid.kind.name == name]
        self._layouts = [each for each in program.each(typed.Layout) if each.kind.name == name]
        self.edges = [side.rpartition(".")[2] for x in self._layouts[:1] for side in x.tiling.sides]
        rows = enumerate(program.rows.values())
        self._numbers = {row.name: at for at, row in rows if row.kind.name == name}
        self.rows = list(self._numbers)
        # Such pieces are told apart by where they are, or by their edges.
        self.is_nameless = bool(self.edges or (self.boards and len(self.rows) == 1))

    def attribute_called(self, typed_name: str) -> str | None:
        wanted = typed_name.lower().replace(" ", "_")
        return next((name for name in self.attributes if name.lower() == wanted), None)

    def values(self, row: str, attribute: str) -> dict[int, model.Cell]:
        """By the number of players."""
        name, number = self.attributes[attribute].name, self._numbers[row]
        return {n: g.printed[name].get(number, NOTHING) for n, g in self.figures.graphs.items()}

    def sign_of(self, type_: Type, value: int) -> Sign:
        """That of a choice, or of a row's name."""
        if type_.base == "name":
            row = self.figures.graph.rows[value]
            return self.lines.sign(row.label, row.name)
        choice = self._program.choices[type_.of][value]
        sign = self.lines.sign(choice.label, f"{type_.of}.{choice.name}")
        suit = choice.name if choice.name in colours.SUITS and icons.installed() else ""
        return Sign(sign.word, sign.icon or suit, sign.colour or colours.suggested(choice.name))

    @cached_property
    def sorts_of_edge(self) -> dict[model.Cell, Sign]:
        """By value, the commonest first."""
        first, found = self.figures.counts[0], {}
        values = Counter(self.values(row, edge)[first] for row in self.rows for edge in self.edges)
        for rank, (value, _) in enumerate(values.most_common()):
            type_ = self.attributes[self.edges[0]].type
            sign = Sign(self.figures.word(type_, value))
            if type_.base == "choice" and isinstance(value, int) and value != NOTHING:
                sign = self.sign_of(type_, value)
            found[value] = replace(sign, colour=sign.colour or colours.spare(rank + 2))
        return found

    def told_in_prose(self, row: str) -> set[str]:
        """The attributes that the prose of the row's own abilities fills in."""
        return self._told.get(row, set())

    @cached_property
    def _told(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for name, ability in self._program.declared["ability"].items():
            notes = (n.text for n in tree.walk(ability) if isinstance(n, tree.Note))
            for row, _, cell in (p.partition(".") for text in notes for p in placeholders(text)):
                if name.startswith(f"{row}."):
                    found[row].add(cell)
        return found

    def ground_of(self, row: str) -> str:
        at = self._numbers[row] - self._numbers[self.rows[0]]
        is_terrain = self.rows[1:] and any(b.shape in ("squares", "hexagons") for b in self.boards)
        return colours.spare(at) if is_terrain else colours.PALETTE["sand"]

    @property
    def can_be_hidden(self) -> bool:
        return model.EVERY + self.name in self._program.variables

    @cached_property
    def back_text(self) -> str:
        """The game's title, or the kind's own name if several kinds have backs."""
        hidden = sum(name.startswith(model.EVERY) for name in self._program.variables)
        label = capitalised(self._program.kinds[self.name].label)
        return label if hidden > 1 else self._program.ruleset.game.title

    def back(self, traits: Traits, colour: str, icon: str, picture: str, text: str) -> Back:
        """Its usual colour is the kind's, since that of one face would betray it."""
        shape, size = self.outline(traits)
        colour = colour or colours.spare(self.index)
        return Back(shape, *size, colour, colours.ink_on(colour), icon, picture, text)

    def outline(self, traits: Traits) -> tuple[str, sizes.Size]:
        shape = self._usual_shape
        with self.lines.noting():
            shape = one_of(traits["shape"], TRAITS["shape"]) if "shape" in traits else shape
        with self.lines.noting():
            if "size" in traits:
                return shape, sizes.stated(shape, traits["size"])
        width, height = sizes.usual(shape)
        return shape, (_SPACE, round(_SPACE * height / width, 2)) if self.boards else (
            width,
            height,
        )

    @cached_property
    def _usual_shape(self) -> str:
        if self.name == model.TEAM:
            return "none"
        if self.boards or self._layouts:
            return "hexagon" if any(b.shape == "hexagons" for b in self.boards) else "tile"
        label = f"{self.name} {self._program.kinds[self.name].label}".lower()
        shapes = (s for s, words in _SHAPES_IN_NAMES.items() if re.search(rf"\b({words})\b", label))
        return "card" if "card" in label.split() else next(shapes, "card")
