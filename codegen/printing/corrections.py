"""What must stand beside prose, when a variant has changed something that it rests on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.figures import placeholders
from rulewright.codegen.english.flow import Flow
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted, sentence
from rulewright.codegen.printing.amendments import encloses
from rulewright.codegen.printing.grounds import Grounds
from rulewright.codegen.printing.plain import Plain
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.ruleset import Change

_MOST_ROWS_NAMED = 3
_OF_SECRECY = re.compile(r"\b(secret|face[ -](up|down)|unseen|look|hidden|open|show|reveal)", re.I)
_OF_ORDER = re.compile(r"\b(next|then|first|last|after|before|just|already|now|steps?)\b", re.I)


class Correction(NamedTuple):
    """With no `text`, the prose has followed the change by itself. If it `ousts` the prose, only
    generated English can tell the truth.
    """

    text: str
    changes: list[Change]
    ousts: bool = False


@dataclass(frozen=True)
class Passage:
    """`text` is empty for generated English, which has every figure and name right already.

    `host` is what the prose is written on, and `holder` the rule that this lies in, if any.
    """

    text: str
    author: str | None
    host: tree.Node
    holder: typed.Routine | typed.Trigger | None
    grounds: Grounds


class Corrections:
    def __init__(self, plain: Plain, flow: Flow) -> None:
        self.plain = plain
        self.flow = flow
        self.program = plain.program
        self.amendments = plain.amendments
        self.usage = plain.figures.usage

    def of(self, passage: Passage) -> list[Correction]:
        if not self.amendments.changes:
            return []
        sorts = (self._figures, self._cells, self._defines, self._lists, self._names)
        of_prose = (self._members, self._steps, self._carriers)
        found = chain.from_iterable(sort(passage) for sort in sorts + of_prose * bool(passage.text))
        known = (
            c._replace(changes=self.amendments.unknown_to(passage.author, c.changes)) for c in found
        )
        return [correction for correction in known if correction.changes]

    def _figures(self, passage: Passage) -> Iterator[Correction]:
        filled = placeholders(passage.text)
        for name in dict.fromkeys([*passage.grounds.declarations, *filled]):
            changes = self.amendments.figures.get(name, [])
            if name in filled or not passage.text:
                yield Correction("", changes, self._changes_length(name, changes))
            elif changes:
                yield Correction(self.plain.figure(name), changes)

    def _changes_length(self, name: str, changes: list[Change]) -> bool:
        """Prose around a list, such as "one, two and three pay", counts its items."""
        values = self.plain.figures.named(name).values()
        for change in changes:
            was = (
                change.was.cell(name.partition(".")[2])
                if isinstance(change.was, tree.Row)
                else None
            )
            if was and any(was.text.count(",") != len(re.findall(",| and ", v)) for v in values):
                return True
        return False

    def _cells(self, passage: Passage) -> Iterator[Correction]:
        filled, stale = placeholders(passage.text), dict[str, dict[str, list[Change]]]()
        for wanted, member in sorted(passage.grounds.cells):
            kind, _, column = member.partition(".")
            rows = [
                r
                for r in self.program.rows.values()
                if wanted in ("", r.name) and r.kind.name == kind
            ]
            for row in rows:
                changes = self.amendments.figures.get(name := f"{row.name}.{column.lower()}", [])
                if self.amendments.unknown_to(passage.author, changes) and name not in filled:
                    stale.setdefault(row.name, {})[member] = changes
        every = [
            change for cells in stale.values() for changes in cells.values() for change in changes
        ]
        if not passage.text or len(stale) > _MOST_ROWS_NAMED:
            yield Correction("Use the figures in the table of pieces." * bool(passage.text), every)
            return
        for row_name, cells in stale.items():
            changes = list(chain.from_iterable(cells.values()))
            yield Correction(self.plain.cells(self.program.rows[row_name], cells), changes)

    def _defines(self, passage: Passage) -> Iterator[Correction]:
        constants = self.plain.figures.graph.constants
        for define in passage.grounds.declarations.values():
            if isinstance(define, typed.Define) and define.name not in constants:
                yield from self.of_define(define, passage.author)

    def of_define(self, define: typed.Define, author: str | None) -> Iterator[Correction]:
        parts = {f"{define.name}.{part.name}": part for part in define.parts}
        modifiers = {modifier.name: modifier for modifier in define.modifiers}
        for change in self.amendments.unknown_to(
            author, self.amendments.edits("define", define.name)
        ):
            category, path = change.edit.category, change.edit.path
            now = (
                define
                if category == "define"
                else (parts if category == "part" else modifiers).get(path)
            )
            if now is None or not self.flow.can_apply(now):
                text = self.plain.left_out(change.was, category) if change.was and not now else ""
            elif isinstance(now, typed.Part):
                text = f"{capitalised(names.label_of(now))}: {self.plain.meaning(now, define)}"
            else:
                text = self.plain.meaning(now, define)
                if now is define and define.value is None:
                    text = " ".join([text, *(self.plain.meaning(p, define) for p in define.parts)])
            yield Correction(text, [change] if text else [])

    def _lists(self, passage: Passage) -> Iterator[Correction]:
        for declared in passage.grounds.declarations.values():
            if isinstance(declared, tree.Choices):
                listed = series([names.label_of(member) for member in declared.members], "or")
                text = sentence(f"the {spoken(declared.name).lower()} can be {listed}")
                yield Correction(
                    text * bool(passage.text), self.amendments.edits("choices", declared.name)
                )
            elif isinstance(declared, tree.Grid):
                text = sentence(
                    f"{nouns.definite(names.label_of(declared))} is as shown under Components"
                )
                changes = [c for c in self.amendments.edits("grid", declared.name) if c.was]
                yield Correction(text * bool(passage.text), changes)

    def _names(self, passage: Passage) -> Iterator[Correction]:
        """Another step, or a trigger, now decides what one of its names stands for."""
        for giver, _local in passage.grounds.givers if passage.text else ():
            home = self.usage.home_of[giver.span]
            changes = [
                c for c in self.amendments.changes if c.variant and c.variant == giver.span.variant
            ]
            if changes and home is not passage.host:
                text = f"{quoted(self.plain.title(home))} decides who or what this applies to."
                yield Correction(
                    text,
                    changes[-1:],
                    ousts=isinstance(home, typed.Step) and not self.plain.prose(home),
                )

    def _members(self, passage: Passage) -> Iterator[Correction]:
        """The opening value of a state, and who sees a zone or a state."""
        is_in_phase = getattr(passage.holder, "role", "") == "phase" or passage.holder is None
        for member in self.program.each(typed.Member):
            changes = [c for c in self.amendments.edits(member.role, member.name) if c.was]
            was = changes[0].was if changes else None
            if not isinstance(was, tree.Member) or member is passage.host:
                continue
            is_read = member.name in passage.grounds.declarations
            is_named = _mentions(passage.text, names.label_of(member))
            if was.initial != member.initial and member.role == "state":
                filled = {
                    n.name
                    for n in tree.walk(*filter(None, [was.initial]))
                    if isinstance(n, tree.Name)
                }
                is_told = not filled.isdisjoint(placeholders(passage.text))
                is_fixed = not self.usage.writers[member.name]
                if is_told or (is_in_phase and (is_read or is_named)) or (is_read and is_fixed):
                    yield Correction(self.plain.opening(member), changes)
            is_filled = is_in_phase and member.name in passage.grounds.filled
            is_at_stake = is_filled or ((is_read or is_named) and _OF_SECRECY.search(passage.text))
            if is_at_stake and _secrecy_of(was) != _secrecy_of(member):
                yield Correction(self.plain.secrecy(member), changes)

    def _steps(self, passage: Passage) -> Iterator[Correction]:
        """Prose that speaks of a step or option which has come, gone, changed or moved."""
        for change in self.amendments.changes if passage.holder else ():
            edit, part = change.edit, change.now or change.was
            if not isinstance(part, tree.Step | tree.Option) or not passage.holder:
                continue
            holder = (
                self.usage.holder_of(edit.path)
                if edit.path.partition(".")[0] in self.usage.holders
                or ".".join(edit.path.split(".")[:2]) in self.usage.holders
                else None
            )
            if holder is None or (
                getattr(passage.host, "name", None) == part.name and holder is passage.holder
            ):
                continue
            is_outer = holder is passage.holder and (
                passage.host is holder or self._holds(passage.host, change)
            )
            is_near = holder is passage.holder or passage.holder.name in self._called_by(holder)
            titles = [
                self.plain.title(part),
                *([spoken(edit.anchor.name)] if edit.anchor and change.was else []),
            ]
            is_named = is_near and any(_mentions(passage.text, title) for title in titles)
            is_ordered = bool(_OF_ORDER.search(passage.text))
            if change.now is None:
                if (
                    is_named
                    or (is_outer and not paragraphs(notes_of(part)))
                    or (is_outer and is_ordered)
                ):
                    yield Correction(
                        self.plain.left_out(part, edit.category),
                        [change],
                        is_outer and not paragraphs(notes_of(part)),
                    )
            elif (
                edit.anchor
                and edit.category == "step"
                and is_ordered
                and (is_outer or (change.was and (is_named or holder is passage.holder)))
            ):
                yield Correction(self.position(edit.path), [change])
            if (
                change.was
                and change.now
                and is_outer
                and not notes_of(change.was)
                and edit.verb == "replace"
            ):
                yield Correction("", [change], ousts=True)

    def _holds(self, host: tree.Node, change: Change) -> bool:
        """Whether the edited part lies, or lay, in this block with no other prose in between."""
        part = change.was or change.now
        inside = any(node.span is part.span for node in tree.walk(host)) if part else False
        return inside or bool(change.was and encloses(host.span, change.was.span))

    def _called_by(self, holder: typed.Routine | typed.Trigger) -> set[str]:
        return self.program.reachable({callee.name for callee in self.flow.called_in(holder.body)})

    def position(self, path: str) -> str:
        """Where a step now comes."""
        holder = self.usage.holder_of(path)
        for block in map(body_of, tree.walk(holder)):
            steps = [node for node in block if isinstance(node, typed.Step)]
            titles = [quoted(self.plain.title(step)) for step in steps]
            for at, step in enumerate(steps):
                if step.path == path:
                    sides = [f"after {t}" for t in titles[:at][-1:]] + [
                        f"before {t}" for t in titles[at + 1 :][:1]
                    ]
                    return f"{titles[at]} comes {series(sides) or 'here'}."
        return ""

    def _carriers(self, passage: Passage) -> Iterator[Correction]:
        """Triggers, forbids and modifiers can be what makes an ability's sentence true."""
        host = passage.host
        row = (
            host.name.partition(".")[0]
            if getattr(host, "role", "") == "ability" and isinstance(host, typed.Routine)
            else ""
        )
        for change in self.amendments.changes:
            was = change.was
            if not isinstance(was, tree.Trigger | tree.Restriction | tree.Modifier):
                continue
            is_its_own = any(isinstance(n, tree.Name) and n.name == row for n in tree.walk(was))
            paths = {
                getattr(host, "path", ""),
                *(n.question.path for n in body_of(host) if isinstance(n, typed.Decision)),
            }
            if is_its_own or (was.target.name in paths and change.now is None):
                is_idle = all(isinstance(n, tree.Note | typed.Say) for n in body_of(host))
                text = self.plain.left_out(was, change.edit.category)
                if change.now and isinstance(change.now, tree.Declaration):
                    text = f"The rule {quoted(self.plain.title(change.now))} has changed."
                yield Correction(
                    text, [change], ousts=is_its_own and is_idle and change.now is None
                )


def _secrecy_of(member: tree.Member) -> set[str]:
    return {flag.name for flag in member.flags} - {"quiet", "numbered", "seen by everyone"}


def _mentions(text: str, title: str) -> bool:
    """Whether the text has a telling word of the title, in any number."""
    fillers = verbs.DETERMINERS | verbs.PREPOSITIONS
    telling = [w for w in re.findall(r"\w+", title.lower()) if w not in fillers and len(w) > 2]
    stem = nouns.singular(telling[-1]) if telling else ""
    return bool(stem and re.search(rf"\b{re.escape(stem)}", text, re.IGNORECASE))
