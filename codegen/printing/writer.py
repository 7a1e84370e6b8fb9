"""What every part of a sheet is written with: prose, generated sentences and cross-references."""

import re
from collections.abc import Iterable, Sequence

from rulewright.codegen.english import calls, things, words
from rulewright.codegen.english.figures import Figures, by_count
from rulewright.codegen.english.flow import Flow
from rulewright.codegen.english.prose import is_silent, logic_of, notes_in, paragraphs
from rulewright.codegen.english.voice import Voice
from rulewright.codegen.printing.amendments import Amendments
from rulewright.codegen.printing.document import Line, Reference
from rulewright.dsl.graph.types import TEXT, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.dsl.variants.ruleset import FLOWS
from rulewright.interpreter.game import Rules, compiled_game

SCORING = ("score", "winners")


class Writer:
    """`cited` collects the rules that a line has referred to, which a rulebook must then hold."""

    def __init__(self, rules: Rules, players: int | None) -> None:
        self.rules = rules
        self.ruleset = compiled_game(rules).ruleset
        self.program = compiled_game(rules).program
        self.declared = self.program.declared
        self.figures = Figures(rules, players)
        self.voice = Voice(self.figures)
        self.flow = Flow(self.figures)
        self.amendments = Amendments(self.figures)
        self.cited: set[str] = set()
        self.trusts_prose = True

    def title(self, declaration: tree.Declaration | tree.Step) -> str:
        if isinstance(declaration, tree.Routine) and declaration.role == "ability":
            row, _, event = declaration.name.partition(".")
            label = self.figures.program.rows[row].noun.label
            return f"{words.capitalised(label)} ({spoken(event)})"
        if isinstance(declaration, tree.Define) and "{" in (declaration.label or ""):
            name = spoken(declaration.name)
            is_claim = self.figures.program.functions[declaration.name].body.type == YES_NO
            is_noun = not is_claim and name.split(" ")[-1] not in words.PREPOSITIONS
            if is_noun and name in (declaration.label or "").lower():
                return words.capitalised(name)
        return calls.title_of(self.voice, declaration)

    def holder(self, path: str) -> tree.Declaration:
        """The rule, phase, event, ability or trigger that a path leads into."""
        holders = {name: found for flow in FLOWS for name, found in self.declared[flow].items()}
        return holders.get(".".join(path.split(".")[:2])) or holders[path.partition(".")[0]]

    def part(self, category: str, path: str) -> tree.Statement | None:
        try:
            holder = self.holder(path)
        except KeyError:
            return None
        wanted = (category, path.removeprefix(f"{holder.name}."))
        return next((node for *key, _, node in named_parts(holder) if tuple(key) == wanted), None)

    def decision(self, path: str) -> tree.Choose | tree.Menu:
        found = self.part("decision", path)
        assert isinstance(found, tree.Choose | tree.Menu)
        return found

    def prose(self, notes: Iterable[tree.Node]) -> list[Line]:
        return [
            Line(self.figures.prose(text), house_rule=self.amendments.behind(text))
            for text in paragraphs(notes)
        ]

    def generated(self, text: str, logic: Sequence[tree.Node], ending: str = ".") -> Line:
        mark = next(iter(self.amendments.changed_in(logic).values()), "")
        see = self.references(logic, named=True)
        return Line(words.sentence(text, ending), house_rule=mark, see=see, made="sentence")

    def described(
        self, notes: Sequence[tree.Node], logic: Sequence[tree.Node], voice: Voice
    ) -> list[Line] | None:
        """Prose, then a bullet for each changed figure that it is silent on.

        It is `None` if there is no prose, or if a change may have made it untrue. A bare `>` is
        prose that has nothing to say.
        """
        lines = self.prose(notes)
        if not (notes_in(notes) and self.trusts_prose):
            return None
        if not lines:
            return []
        text = " ".join(note.text for note in notes_in(logic_of(*notes, *logic)))
        silent = []
        for name, mark in self.amendments.changed_in(logic, voice.bearer[1]).items():
            verdict = self.amendments.verdict(text, name)
            if verdict == "stale":
                return None
            if verdict == "silent":
                silent.append(Line(self.figure(name), style="bullet", house_rule=mark))
        for used in self.amendments.named_in(logic):
            term = spoken(used.name)
            is_unnamed = isinstance(used, tree.Define) and not used.label
            if is_unnamed and re.search(rf"\b{re.escape(term)}\b(?!}})", text):
                voice.mentioned[used.name] = None
        lines[-1].see = self.references(logic, author=notes_in(notes)[0].span.variant)
        return lines + silent

    @staticmethod
    def annotate(printed: Sequence[Line], prose: Sequence[Line]) -> None:
        """Gives the references of a block's prose to its last paragraph, wherever that stands."""
        for last in [line for line in prose if line.style == "paragraph"][-1:]:
            for line in [line for line in printed if line.text == last.text][-1:]:
                line.see = last.see

    def figure(self, name: str) -> str:
        declaration = self.declared["setting"].get(name) or self.declared["define"][name]
        value = by_count(self.figures.named(name))
        return words.sentence(f"{things.label_of(declaration)}: {value}")

    def references(
        self, logic: Sequence[tree.Node], *, named: bool = False, author: str | None = None
    ) -> list[Reference]:
        """The rules that logic calls, and the terms in it that a variant has changed.

        `named` means that the sentence names those rules. `author` wrote the prose, if any.
        """
        found: dict[str, Reference] = {}
        statements = logic_of(*logic, stop=tree.Option)
        waiting, seen = list(filter(None, map(self.flow.callee, statements))), set()
        while waiting:
            callee = waiting.pop(0)
            if callee.name in seen or callee.name not in self.flow.routines:
                continue
            seen.add(callee.name)
            mark = self._variant_behind(callee, author)
            is_wanted = callee.role == "rule" and (named or mark) and not is_silent(callee.body)
            if is_wanted or self.is_worth_a_section(callee):
                self.cited.add(callee.name)
                found[callee.name] = Reference(anchor_of(callee), self.title(callee), mark)
            else:
                waiting[:0] = self.flow.called_in(callee.body)
        for define in self._changed_terms(logic, author, set()):
            mark = self.amendments.at("define", define.name)
            found[define.name] = Reference(anchor_of(define), self.title(define), mark)
        return list(found.values())

    def is_worth_a_section(self, routine: tree.Routine) -> bool:
        """All rules are, unless silenced, or so short that their callers' prose can cover them."""
        inside = list(tree.walk(routine))
        steps = [f"{routine.name}.{node.name}" for node in inside if isinstance(node, tree.Step)]
        triggers = [
            trigger for path in (routine.name, *steps) for trigger in self.flow.triggers(path)
        ]
        if not all(is_silent(trigger.body) for trigger in triggers) or paragraphs(inside):
            return True
        rulings = self.program.each(tree.Restriction)
        edits = [c.edit.path for c in self.ruleset.changes] + [r.target.name for r in rulings]
        if any(path.startswith(f"{routine.name}.") for path in edits):
            return True
        if is_silent(routine.body):
            return False
        if self.amendments.changed_in([n for n in inside if isinstance(n, tree.Statement)]):
            return True
        acts = [node for node in routine.body if not isinstance(node, tree.Say | tree.Note)]
        is_short = len(acts) < 2 and not any(hasattr(node, "body") for node in acts)
        return not is_short

    def _variant_behind(self, routine: tree.Routine, author: str | None) -> str:
        rewrites = (routine, *self.flow.triggers(routine.name, "instead of"))
        others = [node for node in rewrites if node.span.variant not in (None, author)]
        return self.amendments.of(others[0]) if others else ""

    def _is_amended(self, define: tree.Define) -> bool:
        """Whether a variant changed a define, in a way that the glossary tells of."""
        modifiers = [m for m in self.program.each(tree.Modifier) if m.target.name == define.name]
        told = [m for m in modifiers if self.flow.can_apply(m) and not is_silent(m.notes)]
        edits = [c for c in self.ruleset.changes if c.edit.path.partition(".")[0] == define.name]
        replaced = any(c.was or c.edit.category == "part" for c in edits)
        if self.figures.program.functions[define.name].body.type == TEXT:
            return False
        return any(m.span.variant != define.span.variant for m in told) or (
            replaced and not is_silent(define.notes)
        )

    def _changed_terms(
        self, logic: Sequence[tree.Node], author: str | None, seen: set[str]
    ) -> Iterable[tree.Define]:
        own = self.amendments.title(author) if author else ""
        for used in self.amendments.named_in(logic):
            if isinstance(used, tree.Define) and used.name not in seen:
                seen.add(used.name)
                if used.name in self.figures.graph.constants:
                    continue
                if self.amendments.at("define", used.name) not in ("", own) and self._is_amended(
                    used
                ):
                    yield used
                elif not used.notes:
                    yield from self._changed_terms([used], author, seen)


def anchor_of(declaration: tree.Declaration) -> str:
    """An anchor in plain ASCII, which is safe in every format."""
    if isinstance(declaration, tree.Define):
        return "scoring" if declaration.name in SCORING else "terms"
    name = re.sub(r"[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", declaration.name)
    return f"{getattr(declaration, 'role', 'kind')}-{name}"
