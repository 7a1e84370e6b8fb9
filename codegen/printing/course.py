"""The rules in the order of play, with each short rule and each term put where it is first used."""

import re
from collections.abc import Callable
from dataclasses import replace

from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import (
    ASSUMED,
    CORRECTION,
    Line,
    Reference,
    Section,
    every_line,
    headed,
    latest,
)
from rulewright.codegen.printing.writer import anchor_of
from rulewright.dsl.graph.types import PLAYER

_SHORT = 420  # letters, in a rule that can stand under the line that calls it
_FEW_PARTS = 3


class Course:
    """Ask for its parts in the order of the page. If it `has_glossary`, nouns are left to that.

    `edit` may cut down each list of lines before it is placed.
    """

    def __init__(
        self, book: Book, *, has_glossary: bool, edit: Callable[[list[Line]], list[Line]] = list
    ) -> None:
        self.book, self._edit = book, edit
        self.writer = book.writer
        self._rules = {section.anchor: section for section in book.routines.values()}
        self._routines = {anchor_of(r): r for r in self.writer.program.routines.values()}
        self._terms = dict(book.explanations)
        self._glossary = {name for name in self._terms if has_glossary and self._key_term(name)}
        self._glossary |= self.writer.corrections.glossary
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

    def other_rules(self, *, shared_only: bool = False) -> Section:
        """Those that no line so far has led to: short ones as lines, long ones as sections."""
        whole = Section("procedures", "Other procedures")
        waiting: list[Section] = []
        for anchor, rule in self._rules.items():
            if anchor not in self._homes and (self._is_shared(rule) or not shared_only):
                self._homes[anchor] = rule if _has_parts(rule) else whole
                if _has_parts(rule):
                    waiting.append(rule)
                else:
                    whole.lines += self._lines(
                        [headed(rule.title, rule.lines, rule.house_rule)], whole, waiting, 1
                    )
        for inner in map(self.unfolded, waiting):
            whole.sections += [replace(inner, sections=[]), *inner.sections]
        return whole

    def abilities(self) -> tuple[Section, list[Section]]:
        """The rules that several abilities share, and then the abilities."""
        shared = self.other_rules(shared_only=True)
        sections = list(map(self.unfolded, self.book.ability_sections()))
        for ability in self.writer.flow.abilities:
            row, _, event = ability.name.partition(".")
            kind = self.writer.declared["kind"][self.writer.program.rows[row].kind.name]
            for anchor in map(anchor_of, (ability, self.writer.program.routines[event])):
                self._homes.setdefault(anchor, self._homes[f"{anchor_of(kind)}-abilities"])
        rest = self.other_rules()
        return replace(
            shared, lines=shared.lines + rest.lines, sections=shared.sections + rest.sections
        ), sections

    def other_terms(self) -> list[Line]:
        """Those that no line so far has used, and those of the glossary."""
        section, lines = Section("terms", "Terms"), []
        while self._terms:
            name = next(iter(self._terms))
            is_titled = name in self._glossary or self._key_term(name)
            title = self.writer.title(self.book.terms.defines[name]) if is_titled else ""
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
        found: list[Line] = []
        for written in self._edit(lines):
            line = replace(written, see=[], lines=[], key_terms=list(written.key_terms))
            below = self._explanations(line)
            for to in dict.fromkeys(written.see):
                rule = self._rules.get(to.anchor)
                if rule and to.anchor not in self._homes and self._fits(rule, depth):
                    self._homes[to.anchor] = home
                    below += self._inlined(rule, written, home, waiting, depth)
                elif rule:
                    line.see += self._pointer(to, written, home, waiting)
                line.house_rule = latest(line.house_rule, to.house_rule)
            own = self._lines(written.lines, home, waiting, depth + 1)
            is_stepped = any(inner.style == "step" for inner in own)
            if line.made == "sentence" and line.text.endswith(":") and not is_stepped:
                own, below = _with_explanations(own, below), []
            for inner in [*own, *below] if is_stepped else [*below, *own]:
                _attach(inner, line)
            if not (found and line.made == "assumption" and _run_on(line, found[-1])):
                found.append(line)
        return found

    def _fits(self, rule: Section, depth: int) -> bool:
        """A rule with parts stands under its caller only at the margin, if it nests no deeper."""
        inner = list(every_line(rule.lines))
        size = sum(len(line.title) + len(line.text) for line in inner if line.made != "assumption")
        if rule.anchor == "rule-turn" or size > _SHORT:
            return False
        called = (self._rules.get(to.anchor) for line in inner for to in line.see)
        is_deep = any(other and _has_parts(other) for other in called)
        is_busy = sum(bool(line.title) and line.made != "assumption" for line in inner) > _FEW_PARTS
        return not _has_parts(rule) or (
            depth == 0 and not is_deep and not is_busy and not self._is_shared(rule)
        )

    def _is_shared(self, rule: Section) -> bool:
        return len(self.writer.usage.calls[self._routines[rule.anchor].name]) > 1

    def _is_for_another(self, rule: Section) -> bool:
        """Whether its "you" may be someone else than its caller's, such as a victim."""
        routine = self._routines[rule.anchor]
        players = [local.name for local in routine.inputs if local.code.type == PLAYER]
        return players[:1] not in ([], ["player"])

    def _inlined(
        self, rule: Section, caller: Line, home: Section, waiting: list[Section], depth: int
    ) -> list[Line]:
        """It needs its title only if something else refers to it, or if it has parts to hold."""
        has_parts = _has_parts(rule)
        is_apart = self._is_shared(rule) or self._is_for_another(rule)
        is_titled = is_apart or len(caller.see) > 1 or rule.house_rule or has_parts
        whole = headed(rule.title if is_titled else "", rule.lines, rule.house_rule)
        (line,) = self._lines([whole], home, waiting, depth + 1)
        if (has_parts and (line.text or caller.see[1:])) or line.text.endswith(":"):
            return [line]
        return (
            line.lines
            if not (line.text or line.house_rule)
            else [replace(line, lines=[]), *line.lines]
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
        if (line.made == "prose" and line.text and not to.house_rule) or there is home:
            return []
        return [Reference(there.anchor, f"{to.title}, under {there.title}", to.house_rule)]

    def _explanations(self, line: Line) -> list[Line]:
        found = []
        for name in line.terms:
            if name in self._terms and name not in self._glossary:
                for told in self._edit(self._terms.pop(name)):
                    if told.lines or told.text not in line.text:
                        term = self._key_term(name)
                        told = replace(told, style="bullet", see=[], key_terms=[term] * bool(term))
                        found += [told, *self._explanations(told)]
        return found


def _has_parts(rule: Section) -> bool:
    return any(
        line.title and line.made != "assumption" and not line.timing
        for line in every_line(rule.lines)
    )


def _with_explanations(items: list[Line], explanations: list[Line]) -> list[Line]:
    """Each goes under the first item to mention it. Beside them, it would seem to be one more."""
    texts = [" ".join(part.text for part in every_line([x])).casefold() for x in items]
    others = Line("What some of these words mean:", style="bullet", made="sentence")
    for told in explanations:
        names = [name.casefold() for name in (told.title, *told.key_terms) if name]
        homes = (x for x, text in zip(items, texts, strict=True) if any(n in text for n in names))
        _attach(told, next(homes, others))
    return items + [others] * bool(others.lines)


def _attach(inner: Line, line: Line) -> None:
    """What a line's correction says is not said again right under it."""
    said = line.text.partition(CORRECTION)[2]
    text, _, correction = inner.text.partition(CORRECTION)
    if correction and correction in said and (inner.made == "assumption" or not inner.title):
        inner.text = text.rstrip()
    if inner.text and inner.text in said and inner.style == "bullet" and not inner.see:
        line.lines += inner.lines
    elif not _run_on(inner, line):
        line.lines.append(inner)


def _run_on(inner: Line, line: Line) -> bool:
    """Makes a sentence with no title part of the line above it, if that can take it."""
    is_aside = inner.made == "assumption"
    is_plain = (is_aside or not inner.title) and inner.style == "bullet" and not inner.lines
    is_open = line.text and not line.text.endswith(":") and CORRECTION not in line.text
    if (
        not (is_plain and is_open and inner.house_rule in ("", line.house_rule))
        or line.made == "assumption"
    ):
        return False
    if is_aside and re.search(rf"\({ASSUMED}.*\.\)$", line.text):
        line.text = f"{line.text[:-1]} {inner.text})"
    else:
        line.text += f" ({ASSUMED} {inner.text})" if is_aside else f" {inner.text}"
    line.see, line.key_terms = line.see + inner.see, line.key_terms + inner.key_terms
    return True
