"""What must stand beside prose, when a variant has changed something that it rests on."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.figures import placeholders
from rulewright.codegen.english.flow import Flow
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted, sentence
from rulewright.codegen.english.usage import Holder
from rulewright.codegen.printing.grounds import Grounds
from rulewright.codegen.printing.plain import Plain
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.ruleset import Change

_MOST_ROWS_NAMED, _MOST_TERMS_TOLD = 3, 2
_OF_SECRECY = re.compile(r"\b(secret|face[ -](up|down)|unseen|look|hid|open(ly)?\b|show|see)", re.I)
_OF_NEIGHBOURS = re.compile(r"^(next|then|first|last|final)|\b(has just|have just|steps?)\b", re.I)
_OF_ORDER = re.compile(r"\b(next|then|first|last|after|before|steps?)\b", re.I)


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
    holder: Holder | None
    grounds: Grounds


class Corrections:
    """`glossary` collects the defines that a correction has sent the reader to look up."""

    def __init__(self, plain: Plain, flow: Flow) -> None:
        self.plain = plain
        self.flow = flow
        self.program = plain.program
        self.amendments = plain.amendments
        self.usage = plain.figures.usage
        self.defines = {define.name: define for define in self.program.each(typed.Define)}
        self.glossary: set[str] = set()

    def of(self, passage: Passage) -> list[Correction]:
        if not self.amendments.changes:
            return []
        sorts = (self._figures, self._cells, self._defines, self._lists, self._names)
        of_prose = (self._members, self._steps, self._callees, self._carriers)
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
        """A variant with more changes than a sentence can carry has them told under Terms.

        Who wins is printed right after the score, so it does not tell the score's changes again.
        """
        grounds = passage.grounds
        just_told = "score" if passage.host is self.defines["winners"] else ""
        found = [
            (name, correction._replace(text="") if name == just_told else correction)
            for name, define in grounds.declarations.items()
            if isinstance(define, typed.Define) and name not in self.amendments.constants
            for correction in self.of_define(define, passage.author)
            if correction.changes
        ]
        by_variant = Counter(correction.changes[0].variant for _, correction in found)
        many = [(n, c) for n, c in found if by_variant[c.changes[0].variant] > _MOST_TERMS_TOLD]
        if terms := dict(many):
            self.glossary.update(terms)
            outermost = (name for name in terms if terms.keys().isdisjoint(grounds.through(name)))
            titles = series([quoted(self.plain.title(self.defines[name])) for name in outermost])
            yield Correction(f"Go by {titles} under Terms.", [c.changes[0] for _, c in many])
        yield from (c for _, c in found if by_variant[c.changes[0].variant] <= _MOST_TERMS_TOLD)

    def of_define(self, define: typed.Define, author: str | None) -> Iterator[Correction]:
        parts = {f"{define.name}.{part.name}": part for part in define.parts}
        modifiers = {modifier.name: modifier for modifier in define.modifiers}
        for change in self.amendments.unknown_to(
            author, self.amendments.edits("define", define.name)
        ):
            category, path = change.edit.category, change.edit.path
            if category == "define" and not change.was:
                continue  # a new term is explained where a house rule uses it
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

    def of_endings(self, author: str | None) -> Iterator[Correction]:
        """Edits that bring, alter or take away a way for the game to end."""
        for change in self.amendments.unknown_to(author, self.amendments.changes):
            part, edited = change.now or change.was, filter(None, (change.was, change.now))
            ends = (node.what.name for node in tree.walk(*edited) if isinstance(node, tree.End))
            if isinstance(part, tree.Rounds):
                many = nouns.plural(names.label_of(part).lower())
                text = f"There can be several {many}." if change.now else "Play only once through."
                yield Correction(text, [change])
            elif typed.GAME in ends and isinstance(
                part, tree.Declaration | tree.Step | tree.Option
            ):
                title = quoted(self.plain.title(part))
                yield Correction(f"{title} changes how the game can end.", [change])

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
                    f"{nouns.definite(names.label_of(declared))} has changed; go by its picture"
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
                text = f"Go by {quoted(self.plain.title(home))} too."
                yield Correction(
                    text,
                    changes[-1:],
                    ousts=isinstance(home, typed.Step) and not self.plain.prose(home),
                )

    def _members(self, passage: Passage) -> Iterator[Correction]:
        """The opening value of a state, and who sees a zone or a state."""
        is_in_phase = getattr(passage.holder, "role", "") == "phase"
        is_of_the_box = isinstance(passage.host, tree.Member | tree.Setting | tree.Kind)
        for member in self.program.each(typed.Member):
            changes = [c for c in self.amendments.edits(member.role, member.name) if c.was]
            was = changes[0].was if changes else None
            if not isinstance(was, tree.Member) or member is passage.host:
                continue
            is_read = member.name in passage.grounds.declarations
            is_at_hand = is_read or _mentions(passage.text, names.label_of(member))
            if was.initial != member.initial and member.role == "state":
                parts = tree.walk(was.initial) if was.initial else ()
                figures = {part.name for part in parts if isinstance(part, tree.Name)}
                if (
                    not figures.isdisjoint(placeholders(passage.text))
                    or (is_at_hand and (is_in_phase or is_of_the_box))
                    or (is_read and not self.usage.writers[member.name])
                ):
                    yield Correction(self.plain.opening(member), changes)
            is_dealt = is_in_phase and member.name in passage.grounds.filled
            is_at_stake = is_dealt or (is_at_hand and _OF_SECRECY.search(passage.text))
            if is_at_stake and _secrecy_of(was) != _secrecy_of(member):
                yield Correction(self.plain.secrecy(member), changes)

    def _steps(self, passage: Passage) -> Iterator[Correction]:
        """Prose that speaks of a step or option which has come, gone, changed or moved."""
        for change in self.amendments.changes:
            part, edit = change.now or change.was, change.edit
            if not passage.holder or not isinstance(part, tree.Step | tree.Option):
                continue
            holder = self.holder_of(edit.path)
            if holder is not passage.holder and not self._calls(holder, passage.holder):
                continue
            is_itself = passage.host.span is part.span
            is_outer = not is_itself and self._holds(passage.host, change)
            is_named = not is_itself and _mentions(passage.text, self.plain.title(part))
            is_covered = is_outer and change.was and not paragraphs(notes_of(change.was))
            if change.now is None:
                if is_named or is_outer:
                    text = self.plain.left_out(part, edit.category)
                    yield Correction(text, [change], ousts=bool(is_covered))
            elif is_covered and edit.verb == "replace":
                yield Correction("", [change], ousts=True)
            elif edit.anchor and edit.category == "step":
                is_near = edit.verb == "move" and self._is_crossed(passage, edit.path)
                if is_near or (is_outer and _OF_ORDER.search(passage.text)):
                    yield Correction(self.position(edit.path), [change])

    def holder_of(self, path: str) -> Holder | None:
        """`None` once it has been removed."""
        known = (self.usage.holders.get(".".join(path.split(".")[:n])) for n in (2, 1))
        return next(filter(None, known), None)

    def _calls(self, caller: Holder | None, other: Holder) -> bool:
        called = self.flow.called_in(caller.body) if caller else ()
        return other.name in self.program.reachable({routine.name for routine in called})

    def _is_crossed(self, passage: Passage, path: str) -> bool:
        """Whether the prose is of a step that changed places with the moved one, and tells."""
        steps, at = self._siblings(path)
        for place, other in enumerate(steps):
            moved = steps[at]
            if other is moved or self._came_before(other, moved) == (place < at):
                continue
            for one, two in ((moved, other), (other, moved)):
                is_own = any(node is passage.host for node in tree.walk(one))
                called = self.program.reachable(r.name for r in self.flow.called_in(one.body))
                is_inside = passage.holder and passage.holder.name in called
                if (is_own and _OF_NEIGHBOURS.search(passage.text)) or (
                    (is_own or is_inside) and _mentions(passage.text, self.plain.title(two))
                ):
                    return True
        return False

    def _came_before(self, one: typed.Step, other: typed.Step) -> bool | None:
        """As they were first written. `None` if that was not in one file."""
        a, b = ([*self.amendments.places("step", s.path), s.span][0] for s in (one, other))
        return a.line < b.line if a.source is b.source else None

    def _holds(self, host: tree.Node, change: Change) -> bool:
        """Whether the edited part lies, or lay, in this block with no other prose in between."""
        part = change.was or change.now
        inside = any(node.span is part.span for node in tree.walk(host)) if part else False
        return inside or self.amendments.stood_in(host, change)

    def _siblings(self, path: str) -> tuple[list[typed.Step], int]:
        """The steps of the block that holds this one, if any does, and its place among them."""
        for block in map(body_of, tree.walk(*filter(None, [self.holder_of(path)]))):
            steps = [node for node in block if isinstance(node, typed.Step)]
            for at, step in enumerate(steps):
                if step.path == path:
                    return steps, at
        return [], 0

    def position(self, path: str) -> str:
        """Where a step now comes."""
        steps, at = self._siblings(path)
        titles = [quoted(self.plain.title(step)) for step in steps]
        sides = [f"after {title}" for title in titles[:at][-1:]]
        sides += [f"before {title}" for title in titles[at + 1 :][:1]]
        return f"{titles[at]} comes {series(sides)}." if sides else ""

    def _callees(self, passage: Passage) -> Iterator[Correction]:
        """A rule that had no words of its own was left to the prose of those that call it."""
        for name, routine in passage.grounds.rules.items():
            edits = self.amendments.edits("rule", name)
            changes = [c for c in edits if c.was and not paragraphs(tree.walk(c.was))]
            yield Correction(f"Go by the rule {quoted(self.plain.title(routine))}.", changes)

    def _carriers(self, passage: Passage) -> Iterator[Correction]:
        """Triggers, forbids and modifiers can be what makes an ability's sentence true."""
        host, row = passage.host, self._row_carried_for(passage.host)
        asked = (node.question.path for node in body_of(host) if isinstance(node, typed.Decision))
        paths = {getattr(host, "path", ""), *asked}
        for change in self.amendments.changes:
            was, now = change.was, change.now
            if not isinstance(was, tree.Trigger | tree.Restriction | tree.Modifier):
                continue
            is_its_own = any(isinstance(n, tree.Name) and n.name == row for n in tree.walk(was))
            if is_its_own and isinstance(now, tree.Declaration):
                yield Correction(f"Go by the rule {quoted(self.plain.title(now))}.", [change])
            elif is_its_own or (was.target.name in paths and not now):
                text = self.plain.left_out(was, change.edit.category)
                yield Correction(text, [change], ousts=is_its_own and _is_idle(host))

    def _row_carried_for(self, host: tree.Node) -> str:
        """The row of an ability, unless another of that row's is the one that is only words."""
        if not (isinstance(host, typed.Routine) and host.role == "ability"):
            return ""
        row = host.name.partition(".")[0]
        others = (a for a in self.flow.abilities if a.name.startswith(f"{row}."))
        return row if _is_idle(host) or not any(map(_is_idle, others)) else ""


def _is_idle(ability: tree.Node) -> bool:
    def does_nothing(node: tree.Node) -> bool:
        is_blank = isinstance(node, typed.Do) and not node.routine
        return is_blank or isinstance(node, tree.Note | tree.Say)

    return all(map(does_nothing, body_of(ability)))


def _secrecy_of(member: tree.Member) -> set[str]:
    return {flag.name for flag in member.flags} - {"quiet", "numbered", "seen by everyone"}


def _mentions(text: str, title: str) -> bool:
    """Whether the text has the title's last two telling words, in any number and order."""
    fillers = verbs.DETERMINERS | verbs.PREPOSITIONS
    telling = [w for w in re.findall(r"\w+", title.lower()) if w not in fillers and len(w) > 2]
    stems = (re.escape(nouns.singular(word)) for word in telling[-2:])
    return bool(telling) and all(re.search(rf"\b{stem}", text, re.IGNORECASE) for stem in stems)
