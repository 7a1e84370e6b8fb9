"""One game's merged rules, ready to be written up. Every sheet starts from here."""

from collections.abc import Iterator
from functools import cached_property

from rulewright.codegen.english import words
from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.printing.amendments import OWN_SETTINGS
from rulewright.codegen.printing.components import Components
from rulewright.codegen.printing.document import Game, HouseRule, Line, Section, cited_once, headed
from rulewright.codegen.printing.procedures import Procedures
from rulewright.codegen.printing.terms import Terms
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.loading import Unit
from rulewright.interpreter.game import Rules, compiled_game


class Book:
    def __init__(self, rules: Rules, players: int | None = None) -> None:
        self.rules = rules
        self.players = players
        self.writer = writer = Writer(rules, players)
        self.procedures = Procedures(writer)
        self.terms = Terms(writer)
        self.components = Components(writer)
        self.warnings: list[Diagnostic] = []
        self._beneath: dict[int, Book] = {}

    def beneath(self, top: int) -> "Book":
        """The game with only its first `top` variants, or fewer if those cannot stand alone."""
        if top not in self._beneath:
            game, *variants = (unit.header.span.source.name for unit in self.writer.ruleset.units)
            try:
                rules = Rules(compiled_game(self.rules).archive.sealed(), game, variants[:top])
                found = Book(rules, self.players if self.players in rules.players else None)
            except RulesError:
                found = self.beneath(top - 1) if top else self
            self._beneath[top] = found
        return self._beneath[top]

    def game(self) -> Game:
        ruleset, fill = self.writer.ruleset, self.writer.figures.prose
        house_rules = [HouseRule(unit.title, self.reason(unit)) for unit in ruleset.variants]
        if own := [change.edit.path for change in ruleset.changes if change.variant is None]:
            house_rules.append(HouseRule(OWN_SETTINGS, " ".join(map(self.writer.figure, own))))
        notices, credits = (
            list(dict.fromkeys(fill(text) for unit in ruleset.units for text in unit.remarks(role)))
            for role in ("notice", "credit")
        )
        aim = [line.text for line in self.writer.prose(ruleset.game.notes)]
        players = player_counts(self.writer.figures.counts)
        return Game(self.rules.name, self.rules.title, players, aim, notices, credits, house_rules)

    def reason(self, unit: Unit) -> str:
        return " ".join(line.text for line in self.writer.prose(unit.notes))

    def section(self, routine: tree.Routine) -> Section:
        lines = cited_once(self.procedures.routine(routine)) or [Line("Nothing happens.")]
        mark = self.writer.amendments.at(routine.role, routine.name)
        return Section(anchor_of(routine), self.writer.title(routine), lines, house_rule=mark)

    @cached_property
    def phases(self) -> list[Section]:
        return [self.section(phase) for phase in self.writer.flow.phases]

    @cached_property
    def setup_phases(self) -> int:
        """How many of the first phases set the game up, going by their names."""
        names = [f"{p.name} {p.label or ''}".lower() for p in self.writer.flow.phases]
        is_setup = [any(w in n for w in ("setup", "set_up", "set-up", "set up")) for n in names]
        return [*is_setup, False].index(False)

    @cached_property
    def abilities(self) -> dict[str, list[Line]]:
        """By row, in the order of the tables."""
        found: dict[str, list[Line]] = {row: [] for row in self.writer.figures.program.rows}
        for ability in self.writer.flow.abilities:
            found[ability.name.partition(".")[0]].append(self.procedures.ability(ability))
        return {row: lines for row, lines in found.items() if lines}

    def ability_sections(self) -> Iterator[Section]:
        program = self.writer.figures.program
        for kind in self.writer.program.each(tree.Kind):
            rows = [row for row in self.components.rows_of(kind.name) if row.name in self.abilities]
            lines = [headed(self.components.label(row), self.abilities[row.name]) for row in rows]
            if lines:
                title = f"{words.capitalised(program.kinds[kind.name].label)} abilities"
                yield Section(f"{anchor_of(kind)}-abilities", title, cited_once(lines))

    @cached_property
    def routines(self) -> dict[str, Section]:
        """The rules that a reader needs, in the order of play."""
        _ = self.phases, self.abilities  # these cite rules too
        writer, written = self.writer, dict[str, Section]()
        while waiting := [
            routine
            for name, routine in writer.flow.routines.items()
            if name not in written and (name in writer.cited or writer.is_worth_a_section(routine))
        ]:
            written |= {routine.name: self.section(routine) for routine in waiting}
        return {name: written[name] for name in writer.flow.routines if name in written}

    @cached_property
    def named_terms(self) -> set[str]:
        """The defines that the rulebook speaks of by name."""
        _ = self.routines, self.terms.scoring(), self.terms.glossary()
        return set(self.writer.voice.mentioned)

    def depths(self) -> dict[str, int]:
        """For each rule, the fewest calls that lead to it from a phase. An ability's are last."""
        flow, found = self.writer.flow, dict[str, int]()
        level: list[tree.Routine | tree.Trigger] = [*flow.phases]
        for depth in range(1, len(flow.routines) + 1):
            names = {holder.name for holder in level}
            level += [t for t in flow.live_triggers if t.target.name.partition(".")[0] in names]
            called = {c.name: c for holder in level for c in flow.called_in(flow.inside(holder))}
            level = [callee for name, callee in called.items() if name not in found]
            found |= {callee.name: depth for callee in level}
        return {name: found.get(name, len(flow.routines) + 1) for name in flow.routines}
