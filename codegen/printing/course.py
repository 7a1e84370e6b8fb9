"""The rules in the order of play, with each short rule and each term put where it is first used."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import Line, Reference, Section, every_line, headed

_SHORT = 420  # letters, in a rule that can stand under the line that calls it
_DEEPEST = 2


class Course:
    """Ask for its parts in the order of the page. If it `has_glossary`, nouns are left to that."""

    def __init__(self, book: Book, *, has_glossary: bool) -> None:
        self.book = book
        self.writer = book.writer
        self._rules = {section.anchor: section for section in book.routines.values()}
        self._terms = dict(book.explanations)
        self._glossary = {name for name in self._terms if has_glossary and self._key_term(name)}
        self._homes: dict[str, Section] = {}  # by a rule's anchor, the section that holds it

    def phases(self) -> list[Section]:
        """Each with the rules that it leads to. Those that set the game up make one section."""
        book, sections = self.book, []
        for section in book.phases:
            sections.append(self.unfolded(section))
        setting_up, rest = sections[: book.setup_phases], sections[book.setup_phases :]
        if len(setting_up) > 1:
            inner = [
                s for phase in setting_up for s in (replace(phase, sections=[]), *phase.sections)
            ]
            return [Section("setup", "Set-up", sections=inner), *rest]
        return [*(replace(phase, title="Set-up") for phase in setting_up), *rest]

    def unfolded(self, section: Section) -> Section:
        """With the longer rules that it is the first to call as its sections, none deeper."""
        section = replace(section, sections=[])
        self._homes[section.anchor] = section
        waiting: list[Section] = []
        section.lines = self._lines(section.lines, section, waiting, 0)
        for inner in map(self.unfolded, waiting):
            section.sections += [replace(inner, sections=[]), *inner.sections]
        return section

    def other_rules(self) -> Iterator[Section]:
        """Those that no line so far has led to."""
        while rest := [s for anchor, s in self._rules.items() if anchor not in self._homes]:
            section = self.unfolded(rest[0])
            yield from (replace(section, sections=[]), *section.sections)

    def other_terms(self) -> list[Line]:
        """Those that no line so far has used, and those of the glossary."""
        section, lines = Section("terms", "Terms"), []
        while self._terms:
            name = next(iter(self._terms))
            title = self._key_term(name) and self.writer.title(self.book.terms.defines[name])
            lines += self._lines([headed(title, self._terms.pop(name))], section, [], 0)
        return sorted(lines, key=lambda line: (not line.title, line.title.casefold()))

    def home_of(self, anchor: str) -> str:
        """The anchor of the section in which a rule is told, if it is."""
        anchor = self.book.procedures.spliced.get(anchor, anchor)
        return self._homes[anchor].anchor if anchor in self._homes else ""

    def _key_term(self, name: str) -> str:
        return self.writer.plain.key_term(self.book.terms.defines[name])

    def _lines(
        self, lines: list[Line], home: Section, waiting: list[Section], depth: int
    ) -> list[Line]:
        found = []
        for written in lines:
            line = replace(written, see=[], lines=[], key_terms=list(written.key_terms))
            self._explain(line)
            called: list[Line] = []
            for to in dict.fromkeys(written.see):
                rule = self._rules.get(to.anchor)
                if rule and to.anchor not in self._homes and self._fits(rule, depth):
                    self._homes[to.anchor] = home
                    called += self._lines([self._inlined(rule, written)], home, waiting, depth + 1)
                    line.house_rule = line.house_rule or to.house_rule
                elif rule:
                    line.see += self._pointer(to, written, home, waiting)
            own = self._lines(written.lines, home, waiting, depth + 1)
            has_steps = any(inner.style == "step" for inner in own)
            line.lines += [*own, *called] if has_steps else [*called, *own]
            line.house_rule = line.house_rule or next(
                (to.house_rule for to in line.see if to.house_rule), ""
            )
            found.append(line)
        return found

    def _fits(self, rule: Section, depth: int) -> bool:
        inner = list(every_line(rule.lines))
        size = sum(len(line.title) + len(line.text) for line in inner if line.made != "assumption")
        is_flat = not any(line.style == "step" for line in inner)
        is_turn = rule.anchor == "rule-turn"
        return (
            not is_turn and size <= _SHORT and (depth < _DEEPEST or is_flat) and depth <= _DEEPEST
        )

    def _inlined(self, rule: Section, caller: Line) -> Line:
        """It needs its title only if something else will refer to it."""
        is_shared = self.writer.usage.callers[rule.anchor.partition("-")[2]] > 1
        is_one_of_several = (
            len(caller.see) > 1 or rule.house_rule or rule.lines[0].style != "paragraph"
        )
        return headed(
            rule.title if is_shared or is_one_of_several else "", rule.lines, rule.house_rule
        )

    def _pointer(
        self, to: Reference, line: Line, home: Section, waiting: list[Section]
    ) -> list[Reference]:
        """Where to look. Prose needs no pointer to a short rule that it has already summed up."""
        if to.anchor not in self._homes:
            self._homes[to.anchor] = self._rules[to.anchor]
            waiting.append(self._rules[to.anchor])
        there = self._homes[to.anchor]
        if there.anchor == to.anchor:
            return [to] * (there.anchor != home.anchor)
        if line.made == "prose" and line.text and not to.house_rule:
            return []
        return [Reference(there.anchor, f"{to.title}, under {there.title}", to.house_rule)]

    def _explain(self, line: Line) -> None:
        for name in line.terms:
            if name in self._terms and name not in self._glossary:
                for told in self._terms.pop(name):
                    if told.lines or told.text not in line.text:
                        term = self._key_term(name)
                        line.lines.append(
                            replace(told, style="bullet", key_terms=[term] * bool(term))
                        )
                        self._explain(line.lines[-1])
