"""What every part of a sheet is written with: prose that holds, and cross-references."""

import re
from collections.abc import Iterable, Sequence

from rulewright.codegen.english.figures import Figures, placeholders
from rulewright.codegen.english.flow import Flow
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.english.usage import Holder, Key
from rulewright.codegen.printing.amendments import Amendments, targets_of
from rulewright.codegen.printing.corrections import Correction, Corrections, Passage
from rulewright.codegen.printing.document import Line, Reference, latest
from rulewright.codegen.printing.grounds import Grounds, grounds_of
from rulewright.codegen.printing.plain import Plain
from rulewright.dsl import typed
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of

SCORING = ("score", "winners")
_HAS_NUMBER = re.compile(r"\d|\b(one|two|three|four|five|six|seven|eight|nine|ten)\b", re.I)


class Writer:
    """`cited` collects the rules that a line has referred to, which a sheet must then hold."""

    def __init__(self, game: CompiledGame, players: int | None, *, literal: bool = False) -> None:
        self.program = game.program
        self.ruleset = game.ruleset
        self.declared = game.program.declared
        self.figures = Figures(game, players)
        self.usage = self.figures.usage
        self.flow = Flow(self.figures)
        self.amendments = Amendments(self.figures)
        self.plain = Plain(self.figures, self.amendments, literal=literal)
        self.voice = self.plain.voice
        self.title = self.plain.title
        self.corrections = Corrections(self.plain, self.flow)
        self.cited: set[str] = set()
        self._printed: dict[str, bool] = {}

    def prose(self, notes: Iterable[tree.Node]) -> list[Line]:
        """As it was written, for prose that rests on nothing but the figures that it fills in."""
        return [
            Line(self.figures.prose(text), house_rule=self.amendments.behind(text))
            for text in paragraphs(notes)
        ]

    def grounds(self, logic: Iterable[tree.Node], holder: Holder | None = None) -> Grounds:
        bearer: tuple[Key, str] = ("", "")
        if isinstance(holder, typed.Routine) and holder.role == "ability":
            bearer = (holder.inputs[0].code.name, holder.name.partition(".")[0])
        return grounds_of(logic, self.usage, self.amendments.constants, self.is_printed, bearer)

    def described(
        self, host: tree.Node, logic: Sequence[tree.Node], holder: Holder | None = None
    ) -> list[Line] | None:
        """Its prose, with any corrections. It is `None` if the logic must speak for itself.

        A bare `>` is prose that has nothing to say.
        """
        notes = self.plain.trusted(host)
        if not notes:
            return None
        lines, grounds = self.prose(notes), self.grounds(logic, holder)
        text = " ".join(note.text for note in notes)
        found = self.corrections.of(Passage(text, notes[0].span.variant, host, holder, grounds))
        if any(correction.ousts for correction in found) or (found and not lines):
            return None
        self.annotate(lines, found, grounds, notes[0].span.variant)
        for last in lines[-1:]:
            last.terms += placeholders(text)
        return lines

    def annotate(
        self,
        lines: Sequence[Line],
        found: Sequence[Correction],
        grounds: Grounds,
        author: str | None,
    ) -> None:
        """Marks a passage, and ends it with its corrections and with where to look next."""
        for line in lines:
            line.house_rule = latest(line.house_rule, self.mark_of(found))
        for last in lines[-1:]:
            last.corrected(*(correction.text for correction in found))
            last.see = [*last.see, *self.references(grounds, author)]
            last.terms = [
                name for name, d in grounds.declarations.items() if isinstance(d, typed.Define)
            ]

    def mark_of(self, found: Sequence[Correction]) -> str:
        return self.amendments.mark(change for correction in found for change in correction.changes)

    def assumptions(
        self, host: tree.Node, logic: Sequence[tree.Node], holder: Holder | None = None
    ) -> list[Line]:
        lines = []
        for note in (note for note in notes_of(host) if note.assumed):
            line = Line(self.figures.prose(note.text), "Assumed", "bullet", made="assumption")
            grounds = self.grounds(logic, holder)
            if isinstance(host, tree.Declaration):
                grounds.declarations.setdefault(host.name, host)
            if not _HAS_NUMBER.search(note.text):
                for name in placeholders(" ".join(paragraphs(self.plain.trusted(host)))):
                    grounds.declarations.pop(name, None)
            found = self.corrections.of(
                Passage(note.text, note.span.variant, host, holder, grounds)
            )
            line.house_rule = latest(self.mark_of(found), self.amendments.of(note))
            line.corrected(*(correction.text for correction in found))
            lines.append(line)
        return lines

    def references(self, grounds: Grounds, author: str | None) -> list[Reference]:
        found = []
        for name, routine in grounds.rules.items():
            if name in self.flow.routines and self.is_printed(routine):
                self.cited.add(name)
                found.append(self.reference(routine, author))
        return found

    def reference(self, routine: typed.Routine, author: str | None = None) -> Reference:
        """It is marked if a variant that the `author` did not know has rewritten the rule."""
        rewrites = (routine, *self.flow.triggers(routine, "instead of"))
        others = [n for n in rewrites if not self.ruleset.knows(author, n.span.variant)]
        mark = latest(*map(self.amendments.of, others))
        return Reference(anchor_of(routine), self.title(routine), mark)

    def is_printed(self, routine: typed.Routine) -> bool:
        """All rules are, unless silenced, or so short that their callers' prose can cover them."""
        if routine.name not in self._printed:
            self._printed[routine.name] = self._has_something_to_say(routine)
        return self._printed[routine.name]

    def _has_something_to_say(self, routine: typed.Routine) -> bool:
        inside = list(tree.walk(routine))
        laid_on: list[tree.Node] = [t for node in inside for t in self.flow.triggers(node)]
        laid_on += [r for node in inside if isinstance(node, typed.Decision) for r in node.rulings]
        is_edited = any(
            c.edit.path.startswith(f"{routine.name}.")
            for c in self.amendments.changes
            if c.edit.category != "ability"
        )
        bared = (path for change in self.amendments.lifted for path in targets_of(change))
        is_edited |= any(path.partition(".")[0] == routine.name for path in bared)
        if is_edited or paragraphs(inside) or not all(map(self.is_silent, laid_on)):
            return True
        if self.amendments.edits(routine.role, routine.name) and routine.role != "event":
            return True
        acts = [node for node in routine.body if not isinstance(node, tree.Say | tree.Note)]
        is_short = len(acts) < 2 and not any(map(body_of, acts))
        return not (self.is_silent(routine) or (is_short and not (acts and self.plain.literal)))

    def is_silent(self, node: tree.Node) -> bool:
        """Whether its only prose is a bare `>`, which keeps a game's bookkeeping off the page."""
        notes = self.plain.trusted(node)
        return bool(notes) and not paragraphs(notes)


def anchor_of(declaration: tree.Declaration) -> str:
    """An anchor in plain ASCII, which is safe in every format."""
    name = re.sub(r"[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", declaration.name)
    usual = "strategy" if isinstance(declaration, tree.Strategy) else "kind"
    return f"{getattr(declaration, 'role', usual)}-{name}"
