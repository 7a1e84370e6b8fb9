"""What a table's page needs of the rules themselves: faces, icons and printed words.

The rules are public, so every seat is sent the same.
"""

import base64
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cached_property

from rulewright.codegen.english.phrases import noun
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.looks import colours
from rulewright.codegen.looks.catalogue import Looks
from rulewright.codegen.looks.drawing import edges_svg
from rulewright.codegen.looks.model import Face, Sign
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.card_text import CardTexts
from rulewright.codegen.printing.document import Line
from rulewright.codegen.printing.entries import Entry, entry
from rulewright.dsl import displays, icons, typed
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import FLOWS
from rulewright.interpreter.game import Rules
from rulewright.interpreter.narrator import LogEntry
from rulewright.library import DiskLibrary
from rulewright.play.printed_text import PrintedText
from rulewright.sheets import print_sheet
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.selection import ServedPictures

_LINES_AROUND = 8
_PICTURE_PIXELS = 480


class Guide(PrintedText):
    """`scored` and `between_rounds` are as a `Commentator` takes them."""

    def __init__(self, rules: Rules, players: int) -> None:
        super().__init__(rules, players)
        compiled = self._compiled
        if not isinstance(compiled.archive.behind, DiskLibrary):
            compiled.archive.behind = ServedPictures()
        self.looks, self.showings = Looks(self._figures), compiled.showings(players)
        self.scored = {s.routine for s in self.showings if isinstance(s, displays.Interlude)}
        rounds = compiled.program.rounds
        self.between_rounds = rounds.between.name if rounds else ""
        self.variant_titles = {unit.name: unit.title for unit in compiled.ruleset.variants}
        self._graph, self._signs = compiled.graph(players), dict[tuple[str, ...], Json]()

    @cached_property
    def _book(self) -> Book:
        return Book(self._rules, self._players)

    def sign(self, *names: str) -> Json:
        """The icon and colour of a name, where it has them."""
        if names not in self._signs:
            sign, word = self.looks.sign(*names), names[0].rpartition(".")[2]
            is_suit = word in colours.SUITS and icons.installed()
            colour = sign.colour or (colours.suggested(word) if is_suit else colours.named(word))
            found = {"icon": sign.icon or word * is_suit, "colour": colour}
            self._signs[names] = {key: value for key, value in found.items() if value}
        return self._signs[names]

    def is_bookkeeping(self, kind: str) -> bool:
        rows = self._graph.rows_of(kind)
        return not rows or self.looks.face(self._graph.rows[rows[0]].name).shape == "none"

    @cached_property
    def rulebook(self) -> str:
        return print_sheet(self._rules, "rulebook", "html", players=self._players).text

    @cached_property
    def lore(self) -> Json:
        graph, looks, texts = self._graph, self.looks, CardTexts(self._book)
        options = (path for path, part in self._parts.items() if isinstance(part, tree.Option))
        found: Json = {
            "faces": {
                row.name: self._face(looks.face(row.name), texts.of(row.name))
                for row in graph.rows
                if row.copies
            },
            "backs": {
                kind: asdict(looks.back(kind)) for kind in graph.kinds if graph.rows_of(kind)
            },
            "options": {
                path: self._lines(told.lines)
                for path in options
                if (told := entry(self._book, "option", path))
            },
            "aim": self._lines(self._book.aim),
            "scoring": self._lines(self._book.scoring),
        }
        named = (looks.lines.icon(traits.get("icon")) for traits in looks.lines.by_name.values())
        wanted = {*_icons_in(found), *named, *colours.SUITS}
        found["icons"] = {name: body for name in sorted(wanted) if (body := icons.body(name))}
        is_used = bool(found["icons"].keys() - colours.SUITS.keys() or any(_icons_in(found)))
        return found | {"credit": icons.MISSING if looks.lack_icons else icons.CREDIT * is_used}

    def picture(self, name: str) -> Json:
        for row in self._graph.rows:
            self.looks.face(row.name)  # which admits its pictures
        if not (image := self.looks.picture(name, _PICTURE_PIXELS)):
            raise Refusal(404, "The rules have no such picture.")
        return {"data": f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"}

    def cause(self, told: LogEntry, *, with_source: bool) -> Json:
        """What the rulebook says of the entry's step, and of the rule around it."""
        words = told.rule.split(".")
        paths = [".".join(words[:length]) for length in range(len(words), 0, -1)]
        entries = list(filter(None, map(self._entry, paths)))
        passages = [*entries[:1], *entries[1:][-1:]] or [Entry("Scoring", self._book.scoring)]
        found: Json = {
            "variant": self.variant_titles.get(told.variant or ""),
            "passages": [{"title": p.title, "lines": self._lines(p.lines)} for p in passages],
        }
        if with_source:
            lines = self._compiled.archive.texts.get(told.file, "").split("\n")
            first = max(1, told.line - _LINES_AROUND)
            shown = lines[first - 1 : told.line + _LINES_AROUND]
            found["source"] = {"file": told.file, "line": told.line, "first": first, "lines": shown}
        return found

    @cached_property
    def criteria(self) -> list[str]:
        """Each key of `define winners` in words, such as `a player's chests`."""
        ranked = getattr(self._compiled.program.declared["define"]["winners"], "value", None)
        if not isinstance(ranked, typed.Ranked):
            return []
        who = noun("player" if ranked.item.type.base == "player" else "team").single("a")
        voice = self._book.writer.voice.knowing(ranked.item, who)
        return [
            Speaker().say(
                (voice.claim if key.value.type.base == "yes/no" else voice.thing)(key.value)
            )
            for key in ranked.keys
        ]

    def _entry(self, path: str) -> Entry | None:
        if self._book.writer.program.rounds and path == self.between_rounds:
            return entry(self._book, "rounds", path.removeprefix("next_"))
        for category in ("step", "option", *FLOWS, "forbid"):
            if found := entry(self._book, category, path):
                return found
        return None

    def _face(self, face: Face, rules: list[Line]) -> Json:
        drawn = {"ground": edges_svg(face)} if face.edges else {}
        art = colours.on_white(face.colour)
        return asdict(face) | drawn | {"art": art, "rules": self._lines(rules), "back": None}

    def _lines(self, lines: Iterable[Line]) -> list[Json]:
        return [
            {
                "title": line.title and line.heading,
                "runs": [r if isinstance(r, str) else asdict(r) for r in self._runs(line)],
                "variant": line.house_rule,
                "assumed": line.made == "assumption",
                "lines": self._lines(line.lines),
            }
            for line in lines
        ]

    def _runs(self, line: Line) -> Iterable[str | Sign]:
        see = ", ".join(to.title for to in line.see)
        return self.looks.runs(line.text or (see and f"See: {see}."))


def _icons_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from filter(None, [value.get("icon")] * isinstance(value.get("icon"), str))
        value = list(value.values())
    for part in value if isinstance(value, list | tuple) else ():
        yield from _icons_in(part)
