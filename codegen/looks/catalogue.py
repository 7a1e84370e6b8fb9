"""All the looks of one game. Paper and screen both draw from here."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.looks import colours, sizes
from rulewright.codegen.looks.faces import FaceMaker
from rulewright.codegen.looks.kinds import KindLook
from rulewright.codegen.looks.lines import IN_BRACES, Lines, one_of, unquoted
from rulewright.codegen.looks.model import Back, Face, Image, Sign
from rulewright.codegen.looks.pictures import Pictures
from rulewright.dsl import icons, limits
from rulewright.dsl.diagnostics import Diagnostic, in_reading_order, suggestion, warning
from rulewright.dsl.inflection import plural_of, spoken
from rulewright.dsl.looks import TRAITS
from rulewright.dsl.syntax import tables, tree

_COUNTER = 18.0  # millimetres


class Looks:
    """Nothing here fails on a faulty look: that line is passed over, and `problems` tells of it."""

    def __init__(self, figures: Figures) -> None:
        self._figures, self._program = figures, figures.program
        self.lines = Lines(self._program)
        self.runs, self.plain = self.lines.runs, self.lines.plain
        self._pictures = Pictures(figures.game.archive)
        self._kinds: dict[str, KindLook] = {}
        self._faces: dict[str, Face] = {}

    def kind(self, name: str) -> KindLook:
        if name not in self._kinds:
            self._kinds[name] = KindLook(name, self._figures, self.lines, self._pictures)
        return self._kinds[name]

    def face(self, row: str) -> Face:
        if row not in self._faces:
            found = self._program.rows[row]
            self._faces[row] = FaceMaker(self.kind(found.kind.name), found).face()
        return self._faces[row]

    def back(self, kind: str) -> Back:
        """For a piece that has not been seen: the back that all its kind share, or a plain one."""
        look = self.kind(kind)
        backs = {self.face(row).back for row in look.rows}
        if len(backs) == 1 and (shared := backs.pop()):
            return shared
        return look.back(self.lines.of(kind), "", "", "", look.back_text)

    def plain_back(self, face: Face) -> Face:
        """The face with a back, whether or not it needs one."""
        back = replace(self.back(face.kind), shape=face.shape, width=face.width, height=face.height)
        return replace(face, back=face.back or back)

    def copies(self, name: str) -> dict[int, int]:
        """How many counters a look asks for, by the number of players, if it does."""
        cell, counts = self.lines.of(name).get("copies"), self._figures.counts
        if not cell:
            return {}
        texts = self._figures.named(cell.text) or dict.fromkeys(counts, cell.text)
        if all(re.fullmatch("[0-9]{1,4}", t) and int(t) <= limits.COUNTERS for t in texts.values()):
            return {count: int(text) for count, text in texts.items()}
        if cell.text not in self._program.ruleset.removed:
            message = f"`copies` takes a number up to {limits.COUNTERS:,}, or a setting's name."
            self.lines.problems[Diagnostic("bad-look", message, cell.span)] = None
        return {}

    def counter(self, name: str) -> Face:
        """What marks a state, or the owner of a board's place."""
        is_place = name in self._program.kinds
        traits, shape = {} if is_place else self.lines.of(name), "token"
        with self.lines.noting():
            shape = one_of(traits["shape"], TRAITS["shape"]) if "shape" in traits else shape
        size = (_COUNTER, _COUNTER)
        with self.lines.noting():
            size = sizes.stated(shape, traits["size"]) if "size" in traits else size
        sign = self.sign(name)
        colour = sign.colour or colours.PALETTE["slate"]
        label = capitalised(self._program.kinds[name].label if is_place else sign.word)
        tones = (colour, colours.ink_on(colour), colours.tint_of(colour, 0.6))
        title, text = (self._figures.prose(self.trait(name, part)) for part in ("title", "text"))
        title = "" if is_place else title or label * (not sign.icon and bool(sign.colour))
        face = Face("", name.rpartition(".")[2], label, title, "", shape, *size, *tones, sign.icon)
        return replace(face, label=title or label, text=(self.runs(text),) * bool(text and traits))

    def signs_by_word(self) -> dict[str, Sign]:
        """The declared icons, by each word that a sheet may have for them, in lower case."""
        program, found = self._program, dict[str, Sign]()
        if not self.lines.by_name:
            return found
        paths = (*program.kinds, *program.variables, *program.printed)
        labelled = {path.rpartition(".")[2] for path in paths}
        words = [(spoken(name), name) for name in self.lines.by_name if name not in labelled]
        words += [
            (v.label, v.name) for v in (*program.variables.values(), *program.printed.values())
        ]
        words += [
            (c.label, f"{s}.{c.name}") for s, members in program.choices.items() for c in members
        ]
        for word, name in words:
            if (sign := self.lines.sign(word, name)).icon:
                found |= dict.fromkeys((word.lower(), plural_of(word.lower())), sign)
        for name, row in program.rows.items():
            if (face := self.face(name)).icon and not self.kind(face.kind).is_nameless:
                sign = Sign(row.noun.label, face.icon, face.colour)
                found |= dict.fromkeys((row.noun.label.lower(), row.noun.plural.lower()), sign)
        return found

    def sign(self, *names: str) -> Sign:
        """That of a state, zone, attribute, choice, board or word. The first name counts most."""
        variable = self._program.variables.get(names[0]) or self._program.printed.get(names[0])
        word = variable.label if variable else spoken(names[0].rpartition(".")[2])
        return self.lines.sign(word, *names)

    def trait(self, name: str, trait: str) -> str:
        cell = self.lines.of(name).get(trait)
        return unquoted(cell.text) if cell else ""

    def colour(self, name: str, trait: str = "colour") -> str:
        return self.lines.colour(self.lines.of(name).get(trait))

    def key(self, kind: str) -> list[Sign]:
        """What each ground and icon of a board means. It is empty if all places look alike."""
        look, groups = self.kind(kind), dict[tuple[str, str], list[str]]()
        for row in filter(self._figures.copies, look.rows):
            groups.setdefault((self.face(row).icon, self.face(row).colour), []).append(row)
        signs = [Sign(self._common_word(look, rows), *drawn) for drawn, rows in groups.items()]
        return [sign for sign in signs if sign.word] if signs[1:] else []

    def _common_word(self, look: KindLook, rows: list[str]) -> str:
        if len(rows) == 1 and not any(board.shape == "links" for board in look.boards):
            return self._program.rows[rows[0]].noun.label
        for name, variable in look.attributes.items():
            values = {look.values(row, name)[self._figures.counts[0]] for row in rows}
            if variable.type.base == "choice" and len(values) == 1:
                return self._figures.word(variable.type, values.pop())
        return ""

    def picture(self, name: str, pixels: int = 1100, *, as_pdf: bool = False) -> Image | None:
        with self.lines.noting():
            return self._pictures.image(name, pixels, as_pdf=as_pdf)
        return None

    def picture_digest(self, name: str) -> str:
        return self._pictures.digest(name)

    @cached_property
    def lack_icons(self) -> bool:
        """Whether the looks name icons, and none are installed."""
        wanted = any(trait.endswith("icon") for t in self.lines.by_name.values() for trait in t)
        return wanted and not icons.installed()

    def problems(self) -> tuple[Diagnostic, ...]:
        """Every fault in the looks, and warnings of those that are never used."""
        if not self.lines.by_name:
            return ()
        of_pieces = {*self._program.kinds, *self._program.declared["subkind"], *self._program.rows}
        for row in self._program.rows:
            self.face(row)
        for name, traits in self.lines.by_name.items():
            for trait, cell in traits.items():
                with self.lines.noting():
                    if TRAITS[trait]:
                        one_of(cell, TRAITS[trait])
            self.lines.colour(traits.get("wall colour"))
            if name not in of_pieces:
                self.lines.sign("", name)
            if self.copies(name):
                self.counter(name)
        return in_reading_order([*self.lines.problems, *self._unused()])

    def _unused(self) -> Iterator[Diagnostic]:
        """A variant may take away what a look was for, so a look beneath one is let be."""
        program, ruleset = self._program, self._program.ruleset
        paths = [*program.variables, *program.printed, *program.rows, *program.kinds, "Player"]
        paths += [f"{name}.{c.name}" for name, members in program.choices.items() for c in members]
        paths += [d.name for d in program.each(tree.Declaration)]
        shown = tree.walk(*ruleset.displays.values())
        paths += [
            tables.identifier(n.label) for n in shown if isinstance(n, tree.Gauge | tree.Highlight)
        ]
        known = {*paths, *(path.rpartition(".")[2] for path in paths)}
        known |= {row.rpartition("_of_")[0] for row in program.rows}
        prose = " ".join(note.text for _, notes in ruleset.prose() for note in notes)
        braces = (IN_BRACES.findall(text) for text in self._figures.game.archive.texts.values())
        words = {*prose.lower().replace("(s)", "s").split(), *(w for ws in braces for w in ws)}
        words = {word.strip(".,;:") for word in words}
        for name, look in self.lines.looks.items():
            is_word = not words.isdisjoint((name, plural_of(name), name.removesuffix("s")))
            is_on_top = look.span.variant == (
                ruleset.variants[-1].name if ruleset.variants else None
            )
            if name not in known and not is_word and is_on_top:
                message = f"Nothing is called `{look.name}`, so this look is never used."
                hint = suggestion(name, known - {""})
                yield warning("unused-look", message, look.span, hint)
