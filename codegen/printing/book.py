"""One game's merged rules, ready to be written up. Every sheet starts from here."""

from collections.abc import Iterator
from functools import cached_property

from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.looks.catalogue import Looks
from rulewright.codegen.printing.amendments import OWN_SETTINGS
from rulewright.codegen.printing.boards import Boards
from rulewright.codegen.printing.components import Components
from rulewright.codegen.printing.document import Game, HouseRule, Line, Section, headed, latest
from rulewright.codegen.printing.members import Members
from rulewright.codegen.printing.procedures import Procedures
from rulewright.codegen.printing.rounds import between_rounds
from rulewright.codegen.printing.terms import Terms
from rulewright.codegen.printing.writer import SCORING, Writer, anchor_of
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.dsl.variants.loading import Unit
from rulewright.interpreter.game import Rules, compiled_game


class Book:
    """If `literal`, it has what the logic says in place of all prose."""

    def __init__(self, rules: Rules, players: int | None = None, literal: bool = False) -> None:
        self.rules = rules
        self.players = players
        self.writer = writer = Writer(compiled_game(rules), players, literal=literal)
        self.procedures = Procedures(writer)
        self.terms = Terms(writer)
        self.boards = Boards(writer, compiled_game(rules))
        self.members = Members(writer, self.boards)
        self.components = Components(writer, self.boards, compiled_game(rules))
        self.warnings: list[Diagnostic] = []
        self.link: dict[str, str] = {}  # an `address` for these rules, and its QR `code` as SVG
        self._beneath: dict[int, Book] = {}

    def beneath(self, top: int) -> "Book":
        """The game with only its first `top` variants, or fewer if those cannot stand alone."""
        if top not in self._beneath:
            game, *variants = (unit.header.span.source.name for unit in self.writer.ruleset.units)
            try:
                rules = Rules(compiled_game(self.rules).archive.sealed(), game, variants[:top])
                players = self.players if self.players in rules.players else None
                found = Book(rules, players, self.writer.plain.literal)
            except RulesError:
                found = self.beneath(top - 1) if top else self
            self._beneath[top] = found
        return self._beneath[top]

    @cached_property
    def looks(self) -> Looks:
        return Looks(self.writer.figures)

    @cached_property
    def literally(self) -> "Book":
        return Book(self.rules, self.players, literal=True)

    def game(self) -> Game:
        ruleset, fill = self.writer.ruleset, self.writer.figures.prose
        house_rules = [HouseRule(unit.title, self.reason(unit)) for unit in ruleset.variants]
        if own := [change.edit.path for change in ruleset.changes if change.variant is None]:
            house_rules.append(
                HouseRule(OWN_SETTINGS, " ".join(map(self.writer.plain.figure, own)))
            )
        notices, credits = (
            list(dict.fromkeys(fill(text) for unit in ruleset.units for text in unit.remarks(role)))
            for role in ("notice", "credit")
        )
        aim, players = [line.text for line in self.aim], player_counts(self.writer.figures.counts)
        return Game(self.rules.name, self.rules.title, players, aim, notices, credits, house_rules)

    def reason(self, unit: Unit) -> str:
        return " ".join(line.text for line in self.writer.prose(unit.notes))

    @cached_property
    def aim(self) -> list[Line]:
        """It rests on who wins, on what scores, and on what ends the game."""
        writer, defines = self.writer, self.terms.defines
        if writer.plain.literal:
            return [Line(writer.plain.generated(defines["winners"], defines["winners"]))]
        notes = writer.ruleset.aim
        lines, author = writer.prose(notes), notes[0].span.variant if notes else None
        for line in lines:
            line.house_rule = latest(line.house_rule, writer.amendments.at("aim", "aim"))
        scoring = (defines[name] for name in reversed(SCORING))
        found = [c for define in scoring for c in writer.corrections.of_define(define, author)]
        found += writer.corrections.of_endings(author)
        writer.annotate(lines, [c for c in found if c.changes], writer.grounds([]), author)
        return lines

    @cached_property
    def scoring(self) -> list[Line]:
        return self.terms.scoring()

    def section(self, routine: typed.Routine) -> Section:
        lines = self.procedures.routine(routine) or [Line("Nothing happens.")]
        mark = self.writer.amendments.at(routine.role, routine.name)
        title, about = self.writer.title(routine), f"{routine.role} {routine.name}"
        return Section(anchor_of(routine), title, lines, house_rule=mark, about=about)

    @cached_property
    def phases(self) -> list[Section]:
        """With a line for each that has been removed, at the start of the one that followed it."""
        phases, amendments = self.writer.flow.phases, self.writer.amendments
        sections = [self.section(phase) for phase in phases]
        for change in amendments.removals("phase"):
            assert change.was
            following = (
                s
                for s, p in zip(sections, phases, strict=True)
                if p.span.line > change.was.span.line
            )
            text = self.writer.plain.left_out(change.was, "phase")
            next(following, sections[-1]).lines.insert(
                0, Line(text, house_rule=amendments.mark([change]))
            )
        if rounds := self.writer.program.rounds:
            last = [phase.name for phase in phases].index(rounds.phases[-1])
            sections.insert(last + 1, between_rounds(self.procedures, rounds))
        for change in amendments.removals("rounds") if not rounds else ():
            text = "The game is played through only once."
            sections[-1].lines.append(Line(text, house_rule=amendments.mark([change])))
        return sections

    @cached_property
    def setup_phases(self) -> int:
        """How many of the first phases set the game up, going by their names."""
        names = [f"{p.name} {p.label or ''}".lower() for p in self.writer.flow.phases]
        is_setup = [any(w in n for w in ("setup", "set_up", "set-up", "set up")) for n in names]
        return [*is_setup, False].index(False)

    @cached_property
    def abilities(self) -> dict[str, list[Line]]:
        """By row, in the order of the tables."""
        writer, found = self.writer, {row: list[Line]() for row in self.writer.program.rows}
        for ability in writer.flow.abilities:
            found[ability.name.partition(".")[0]].append(self.procedures.ability(ability))
        for change in writer.amendments.removals("ability"):
            row, _, event = change.edit.path.partition(".")
            text, mark = (
                f"It has no {event.replace('_', ' ')} ability.",
                writer.amendments.mark([change]),
            )
            found.get(row, []).append(Line(text, style="bullet", house_rule=mark))
        return {row: lines for row, lines in found.items() if lines}

    def ability_sections(self) -> Iterator[Section]:
        for name, kind in self.writer.program.kinds.items():
            rows = [row for row in self.components.rows_of(name) if row.name in self.abilities]
            lines = [self._card(row) for row in rows]
            if lines:
                anchor = f"{anchor_of(self.writer.declared['kind'][name])}-abilities"
                yield Section(anchor, f"{capitalised(kind.label)} abilities", lines)

    def _card(self, row: typed.Row) -> Line:
        """Its abilities in one line, where each is a single paragraph."""
        abilities, facts = (
            self.abilities[row.name],
            self.components.facts(row, beyond_abilities=True),
        )
        if set(self.components.copies(row).values()) != {1}:
            facts.append(self.components.amount(row, " in all"))
        title = self.components.label(row) + (f" ({'; '.join(facts).lower()})" if facts else "")
        if any(x.made != "assumption" for line in abilities for x in line.lines) or not all(
            line.title for line in abilities
        ):
            return headed(title, abilities)
        line = Line(" ".join(f"{a.title}: {a.text}" for a in abilities), title, "bullet")
        for ability in abilities:
            line.house_rule = latest(line.house_rule, ability.house_rule)
            line.see, line.terms = line.see + ability.see, line.terms + ability.terms
            line.lines, line.key_terms = (
                line.lines + ability.lines,
                [*line.key_terms, f"{ability.title}:"],
            )
        return line

    @cached_property
    def routines(self) -> dict[str, Section]:
        """The rules that a reader needs, in the order of play."""
        _ = self.phases, self.abilities, self.scoring  # these cite rules too
        writer, written = self.writer, dict[str, Section]()
        for _pass in writer.flow.routines:
            wanted = (
                r
                for name, r in writer.flow.routines.items()
                if (name in writer.cited or writer.is_printed(r))
                and name not in writer.declared["reaction"]
            )
            waiting = [r for r in wanted if r.name not in written]
            if not waiting:
                break
            written |= {routine.name: self.section(routine) for routine in waiting}
        spliced = self.procedures.spliced
        return {
            name: written[name]
            for name in writer.flow.routines
            if name in written and written[name].anchor not in spliced
        }

    @cached_property
    def explanations(self) -> dict[str, list[Line]]:
        _ = self.routines  # these name terms
        return self.terms.explained()
