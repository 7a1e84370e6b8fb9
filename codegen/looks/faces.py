"""Working out one row's face from the looks of its kind, its choices and itself."""

import re
from collections.abc import Iterator
from functools import cached_property

from rulewright.codegen.english import names
from rulewright.codegen.english.figures import by_count
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.looks import colours
from rulewright.codegen.looks.kinds import KindLook
from rulewright.codegen.looks.lines import IN_BRACES, Traits, items_of, unquoted
from rulewright.codegen.looks.model import SLOTS, Back, Face, Fact, Runs, Sign, in_words
from rulewright.dsl import icons, typed
from rulewright.dsl.diagnostics import fault, suggestion
from rulewright.dsl.graph.model import Cell
from rulewright.dsl.graph.types import NOTHING, NUMBER, TEXT, YES_NO
from rulewright.dsl.syntax import tree

_MOST_PIPS = 12
_DIE = tuple((str(number),) for number in range(1, 7))


class FaceMaker:
    """`_placed` gathers the attributes that some line has shown, so that the rest are listed."""

    def __init__(self, kind: KindLook, row: typed.Row) -> None:
        self._kind, self._row, self._lines = kind, row, kind.lines
        self._figures, self._program = kind.figures, kind.figures.program
        self._placed = {*kind.edges, *kind.told_in_prose(row.name)}
        if any(board.shape == "links" for board in kind.boards):
            self._placed |= {"from", "to"}
        self._traits = self._cascade()

    def face(self) -> Face:
        kind, row, traits = self._kind, self._row, self._traits
        shape, (width, height) = kind.outline(traits)
        colour, label = self._colour(), capitalised(row.noun.label)
        icon, picture, back = self._icon(), self._picture("picture"), self._back(shape)
        title = self._words("title", "" if kind.is_nameless else label)
        sorts = (names.label_of(self._program.declared["subkind"][s]) for s in row.subkinds[:1])
        subtitle = self._words("subtitle", capitalised(next(sorts, "").lower()))
        slots = {slot: facts for slot in SLOTS if (facts := self._facts(slot))}
        text = [fact.runs for fact in self._facts("text")]
        faces = self._faces() if shape == "die" else ()
        hidden = items_of(traits["hide"]) if "hide" in traits else []
        for word in set(hidden) - {"rules", "all"}:
            with self._lines.noting():
                self._placed.add(self._attribute(word, traits["hide"]) or "")
        if "all" in hidden:
            self._placed.update(kind.attributes)
            title, subtitle, slots, text = "", "", {}, []
        elif traits.keys().isdisjoint(SLOTS):
            slots = self._usual_slots(shape)
        rest = [f for name in kind.attributes if name not in self._placed if (f := self.fact(name))]
        text += [fact.runs for fact in rest if kind.attributes[fact.name].type == TEXT]
        return Face(
            *(row.name, kind.name, label, title, subtitle, shape, width, height, colour),
            ink=colours.ink_on(colour),
            tint=colours.tint_of(colour, 0.6 if kind.boards else 0.88),
            icon=icon,
            pips=self._pips(),
            picture=picture,
            slots=slots,
            facts=tuple(fact for fact in rest if kind.attributes[fact.name].type != TEXT),
            text=tuple(text),
            edges=tuple(kind.sorts_of_edge[self._value(name)] for name in kind.edges),
            sorts_of_edge=tuple(kind.sorts_of_edge.values()),
            faces=faces,
            back=back,
            has_rules={"rules", "all"}.isdisjoint(hidden),
        )

    def _cascade(self) -> Traits:
        """A kind that takes its colour or icon from one attribute takes it from no other."""
        lines, row = self._lines, self._row
        general = lines.of(*row.subkinds, self._kind.name)
        chosen = lines.of(*(f"{self._kind.attributes[a].type.of}.{c}" for a, c in self._choices))
        for trait in ("colour", "icon"):
            if trait in general and self._source(general[trait]):
                chosen.pop(trait, None)
        family = row.name.rpartition("_of_")[0] if self._is_crossed else row.name
        return general | chosen | lines.of(row.name, family)

    @cached_property
    def _choices(self) -> list[tuple[str, str]]:
        """Each attribute that is one of a set, with the name of its value."""
        found = []
        for name, variable in self._kind.attributes.items():
            value, type_ = self._value(name), variable.type
            is_choice = type_.base == "choice" and name not in self._kind.edges
            if is_choice and isinstance(value, int) and value != NOTHING:
                found.append((name, self._program.choices[type_.of][value].name))
        return found

    @property
    def _is_crossed(self) -> bool:
        return any(self._row.name.endswith(f"_of_{choice}") for _, choice in self._choices)

    # ---- Attributes

    def _value(self, name: str) -> Cell:
        return self._kind.values(self._row.name, name)[self._figures.counts[0]]

    def _signs(self, name: str) -> list[Sign]:
        """Those of a choice or a row's name, or of each in a list."""
        value, type_ = self._value(name), self._kind.attributes[name].type
        if isinstance(value, str) or type_.base not in ("choice", "name"):
            return []
        values = value if isinstance(value, tuple) else [value] * (value != NOTHING)
        return [self._kind.sign_of(type_, each) for each in values]

    def _text_of(self, name: str) -> str:
        type_, values = self._kind.attributes[name].type, self._kind.values(self._row.name, name)
        text = by_count({n: self._figures.word(type_, value) for n, value in values.items()})
        return self._figures.prose(text) if type_ == TEXT else text

    def fact(self, name: str) -> Fact | None:
        """A blank is no fact, but a 0 that was typed is."""
        variable, values = self._kind.attributes[name], self._kind.values(self._row.name, name)
        is_zero_shown = variable.type == NUMBER and self._row.cell(name.lower())
        is_counted = variable.type in (NUMBER, YES_NO) and not is_zero_shown
        if set(values.values()) <= {NOTHING, "", (), *[0] * is_counted}:
            return None
        signs, runs = self._signs(name), self._lines.runs(self._text_of(name))
        if signs and len(set(values.values())) == 1:
            is_drawn = all(sign.icon for sign in signs)
            runs = tuple(signs) if is_drawn or len(signs) == 1 else runs
        own = self._lines.sign(variable.label, variable.name)
        return Fact(name, own.word, () if variable.type == YES_NO else runs, own.icon, own.colour)

    def _attribute(self, name: str, cell: tree.Cell) -> str | None:
        """`None` if a variant has taken it away."""
        if found := self._kind.attribute_called(name):
            return found
        if any(gone.endswith(f".{name}") for gone in self._program.ruleset.removed):
            return None
        message = f"A {self._kind.name} has no attribute called `{name}`."
        hint = suggestion(name, self._kind.attributes, "It has") + " Other text goes in quotes."
        raise fault("bad-look", message, cell.span, hint.strip())

    def _filled(self, text: str) -> str:
        """With each `{attribute}` filled in. `{chest.letter}` is one of the row that it names."""

        def fill(match: re.Match[str]) -> str:
            first, _, second = match[1].partition(".")
            if not (name := self._kind.attribute_called(first)):
                own = {"name": self._row.name, "label": self._row.noun.label}
                return own.get(match[1], match[0])
            self._placed.add(name)
            value = self._value(name)
            if value in (NOTHING, ()):
                return ""
            if (
                second
                and isinstance(value, int)
                and self._kind.attributes[name].type.base == "name"
            ):
                cells = self._figures.cell(self._figures.graph.rows[value].name, second)
                return by_count(cells) if cells else match[0]
            return self._text_of(name)

        return self._figures.prose(IN_BRACES.sub(fill, text))

    def _facts(self, trait: str) -> tuple[Fact, ...]:
        cell = self._traits.get(trait)
        return tuple(self._listed(cell)) if cell else ()

    def _listed(self, cell: tree.Cell) -> Iterator[Fact]:
        for item in items_of(cell):
            with self._lines.noting():
                if item != unquoted(item) or item.isdigit() or "{" in item:
                    runs = self._lines.runs(self._filled(unquoted(item)))
                    yield from [Fact("", "", runs)] * bool(runs)
                    for unknown in IN_BRACES.findall(in_words(runs)):
                        if unknown.isidentifier() and unknown in item:
                            self._attribute(unknown, cell)
                elif name := self._attribute(item, cell):
                    self._placed.add(name)
                    yield from filter(None, [self.fact(name)])

    def _words(self, trait: str, usual: str) -> str:
        if trait not in self._traits:
            return usual
        return capitalised(" · ".join(fact.text or fact.label for fact in self._facts(trait)))

    def _usual_slots(self, shape: str) -> dict[str, tuple[Fact, ...]]:
        """The first two numbers go in the top corners. A suit goes with the first.

        A token or a place of a board has no room there, and has its first in the middle.
        """
        kind = self._kind
        free = [name for name in kind.attributes if name not in self._placed]
        numbers = [name for name in free if kind.attributes[name].type == NUMBER]
        suits = [name for name, choice in self._choices if choice in colours.SUITS]
        wanted = {"top left": numbers[:1] + suits[:1], "top right": numbers[1:2]}
        if shape == "token" or kind.boards:
            wanted = {"middle": numbers[:1]}
        self._placed.update(*wanted.values())
        slots = {slot: tuple(filter(None, map(self.fact, held))) for slot, held in wanted.items()}
        return {slot: facts for slot, facts in slots.items() if facts}

    def _faces(self) -> tuple[Runs, ...]:
        found: list[Runs] = []
        for fact in self._facts("faces"):
            value = self._value(fact.name) if fact.name else None
            if isinstance(value, tuple):
                found += [(run,) for run in self._signs(fact.name) or map(str, value)]
            else:
                found.append(fact.runs)
        if found and len(_DIE) % len(found):
            with self._lines.noting():
                message = f"A die has 6 faces, or 2 or 3 that repeat, and this has {len(found)}."
                raise fault("bad-look", message, self._traits["faces"].span)
        return tuple(found * len(_DIE))[: len(_DIE)] or _DIE

    # ---- Colour and art

    def _source(self, cell: tree.Cell) -> str | None:
        """The attribute that a line such as `colour: suit` names."""
        name = self._kind.attribute_called(cell.text)
        is_worded = name and self._kind.attributes[name].type.base in ("text", "choice", "name")
        return name if is_worded else None

    def _stated(self, trait: str) -> str:
        """What a line about a colour, an icon or a picture comes to for this row."""
        if not (cell := self._traits.get(trait)):
            return ""
        name, aspect = self._source(cell), trait.removeprefix("back ")
        if name and self._kind.attributes[name].type != TEXT:
            if aspect == "picture":
                return ""
            return next((str(getattr(sign, aspect)) for sign in self._signs(name)), "")
        text = self._filled(f"{{{name}}}" if name else unquoted(cell.text))
        if aspect == "picture":
            return text
        return (
            self._lines.colour(cell, text) if aspect == "colour" else self._lines.icon(cell, text)
        )

    def _colour(self) -> str:
        if stated := self._stated("colour"):
            return stated
        kind = self._kind
        for name, choice in self._choices:
            members = [each.name for each in self._program.choices[kind.attributes[name].type.of]]
            return self._signs(name)[0].colour or colours.spare(members.index(choice))
        if kind.boards:
            return colours.suggested(self._row.name) or kind.ground_of(self._row.name)
        sorts = list(self._program.declared["subkind"])
        rank = next((sorts.index(sort) + 1 for sort in self._row.subkinds), 0)
        return colours.spare(kind.index + rank)

    def _icon(self) -> str:
        """With no line for it, a row or a choice that has an icon's name has that icon."""
        if "icon" in self._traits or self._kind.is_nameless:
            return self._stated("icon")
        words = (self._row.name, *(choice for _, choice in self._choices))
        return next(filter(icons.body, (word.replace("_", "-") for word in words)), "")

    def _picture(self, trait: str) -> str:
        with self._lines.noting():
            if (
                (wanted := self._stated(trait))
                and wanted.lower() != "none"
                and not self._lines.has_enough
            ):
                return self._kind.pictures.admit(wanted, self._traits[trait].span)
        return ""

    def _pips(self) -> int:
        cell = self._traits.get("pips")
        text = cell.text if cell else "1"
        with self._lines.noting():
            if cell and not text.isdecimal() and (name := self._attribute(text, cell)):
                value = self._value(name)
                text = str(len(value) if isinstance(value, tuple) else value)
        return int(text) if text.isdecimal() and 0 < int(text[:3]) <= _MOST_PIPS else 1

    def _back(self, shape: str) -> Back | None:
        traits = self._traits
        is_stated = any(trait.startswith("back ") for trait in traits)
        if "back" in traits or shape == "die" or not (is_stated or self._kind.can_be_hidden):
            return None
        text = in_words(self._lines.runs(self._words("back text", self._kind.back_text)))
        art = (self._stated("back icon"), self._picture("back picture"))
        return self._kind.back(traits, self._stated("back colour"), *art, text)
