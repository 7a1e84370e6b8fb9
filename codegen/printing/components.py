"""What is in the box, and where it starts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.figures import by_count
from rulewright.codegen.english.proofreading import unread_cells
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted, sentence
from rulewright.codegen.printing.boards import Boards
from rulewright.codegen.printing.document import Line, Row, Section, Table, headed, latest
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.model import TEAM
from rulewright.dsl.graph.types import TEXT, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import Change

_BLANKS = ("", "0", "no", "none")
_MOST_COLUMNS = 9
_FEW_REMARKS = 2  # on one kind; more are a list
_FEW_PIECES = 6  # that house rules changed; more are left to the tables


class Components:
    def __init__(self, writer: Writer, boards: Boards, game: CompiledGame) -> None:
        self.game = game
        self.boards = boards
        self.writer = writer
        self.figures = writer.figures
        self.program = writer.figures.program
        self.amendments = writer.amendments
        self._copies = {
            count: {row.name: row.copies for row in graph.rows}
            for count, graph in self.figures.graphs.items()
        }

    def rows_of(self, kind: str) -> list[typed.Row]:
        return self._rows.get(kind, [])

    @cached_property
    def _rows(self) -> dict[str, list[typed.Row]]:
        found: dict[str, list[typed.Row]] = {}
        for row in self.program.rows.values():
            if any(self.copies(row).values()):
                found.setdefault(row.kind.name, []).append(row)
        return found

    def label(self, row: typed.Row) -> str:
        return capitalised(self.program.rows[row.name].noun.label)

    def total_copies(self, row: typed.Row) -> dict[int, int]:
        return {count: copies[row.name] for count, copies in self._copies.items()}

    def copies(self, row: typed.Row) -> dict[int, int]:
        """By player count: how many there are, or for a row that each player has, how many each."""
        return {n: c[row.name] // (n if row.each_player else 1) for n, c in self._copies.items()}

    def amount(self, row: typed.Row, ending: str = "") -> str:
        amounts = {count: str(copies) for count, copies in self.copies(row).items()}
        return by_count(amounts, " for each player" if row.each_player else ending)

    def mark(self, row: typed.Row) -> str:
        figures = self.amendments.figures
        changes = [c for name in figures if name.startswith(f"{row.name}.") for c in figures[name]]
        return self.amendments.mark([*self.amendments.edits("pieces", row.name), *changes])

    def is_square(self, kind: str) -> bool:
        return bool(self.boards.of_kind(kind))

    def columns(self, kind: str) -> list[typed.Member]:
        """A kind's attributes, and the states that its tables give a first value."""
        members = [
            m for m in self.writer.program.each(typed.Member) if m.name.startswith(f"{kind}.")
        ]
        return [m for m in members if any(m.name in row.values for row in self.rows_of(kind))]

    def cell(self, row: typed.Row, member: typed.Member) -> str:
        values = self.figures.cell(row.name, member.name.partition(".")[2])
        text = by_count(values) if values else ""
        is_default = member.name.partition(".")[2].lower() not in (c.column for c in row.cells)
        return "" if text in _BLANKS and (is_default or text != "0") else self.figures.prose(text)

    def facts(self, row: typed.Row, *, beyond_abilities: bool = False) -> list[str]:
        """What is printed on a piece: `Sails: 3`. Its abilities' own text may give some of it."""
        sorts = (self.program.declared["subkind"][name] for name in row.subkinds[:1])
        facts = [capitalised(names.label_of(sort).lower()) for sort in sorts]
        told = self._read_by_abilities(row) if beyond_abilities else set()
        for member in self.columns(row.kind.name):
            if (text := self.cell(row, member)) and member.name not in told:
                label, type_ = capitalised(names.label_of(member)), member.variable.type
                joint = " " if beyond_abilities else ": "
                facts.append(
                    text if type_ == TEXT else label if type_ == YES_NO else label + joint + text
                )
        return facts

    def _read_by_abilities(self, row: typed.Row) -> set[str]:
        """The attributes that its own abilities read, and that no rule does."""
        flow, grounds = self.writer.flow, self.writer.grounds
        abilities = [a for a in flow.abilities if a.name.startswith(f"{row.name}.")]
        cells = {cell for a in abilities for cell in grounds(a.body, a).cells}
        return {member for name, member in cells if name == row.name} - self._read_of_any_row

    @cached_property
    def _read_of_any_row(self) -> set[str]:
        rules = (r for r in self.writer.flow.routines.values() if r.role == "rule")
        return {
            member for r in rules for row, member in self.writer.grounds(r.body).cells if not row
        }

    @cached_property
    def _moved(self) -> set[str]:
        return {n.pieces.type.of for n in self.program.places if isinstance(n, typed.Move)}

    def is_printed_on(self, kind: str) -> bool:
        """Whether its pieces are only places on a board, and so nothing to count out of the box."""
        if self.is_square(kind):
            return True
        zones = (self.program.variables[row.starts_in] for row in self.rows_of(kind))
        return kind not in self._moved and all(zone.quiet for zone in zones)

    def worth_telling(self) -> Iterator[tree.Kind]:
        """A kind that has no words, no figures and is never handled only keeps count."""
        for kind in self.program.each(tree.Kind):
            if kind.name not in ("Player", TEAM) and (rows := self.rows_of(kind.name)):
                has_words = paragraphs([*kind.notes, *rows[0].notes]) or any(map(self.mark, rows))
                if (
                    has_words
                    or kind.name in self._moved
                    or kind.name in self.writer.usage.dice
                    or rows[1:]
                    or self.columns(kind.name)
                    or self.is_square(kind.name)
                ):
                    yield kind

    def kinds(self) -> Iterator[Section]:
        for kind in self.worth_telling():
            section = Section(anchor_of(kind), capitalised(self.program.kinds[kind.name].plural))
            section.house_rule, section.about = self.amendments.of(kind), f"kind {kind.name}"
            section.lines = [
                Line(self._census(kind.name)),
                *self._prose(kind),
            ]
            section.tables = list(self.tables(kind.name))
            section.pictures = list(self.boards.pictures(kind.name))
            yield section

    def beyond_abilities(self, table: Table, kind: str) -> Table:
        """Without the columns whose figures stand in the text of the abilities that read them."""
        rows = self.rows_of(kind)
        told = {
            capitalised(names.label_of(member))
            for member in self.columns(kind)
            if all(member.name in self._read_by_abilities(r) for r in rows if self.cell(r, member))
        }
        return table.without(told)

    def inventory(self) -> list[Line]:
        """How many there are of each kind, in one sentence."""
        kinds = [kind.name for kind in self.worth_telling() if not self.is_printed_on(kind.name)]
        amounts = [
            self._amount_of(kind) + " for each player" * self._is_each(kind) for kind in kinds
        ]
        listed = "; ".join(amounts) if any("," in text for text in amounts) else series(amounts)
        return [Line(sentence(f"you need {listed}"), made="sentence")] * bool(kinds)

    def in_brief(self, kind: tree.Kind) -> list[Line]:
        prose = self._prose(kind)
        mark = latest(self.amendments.of(kind), *(line.house_rule for line in prose))
        title = capitalised(self.program.kinds[kind.name].plural)
        if prose[_FEW_REMARKS:]:
            return [headed(title, [replace(line, style="bullet") for line in prose], mark)]
        text = " ".join(line.text for line in prose) or self._census(kind.name) * bool(mark)
        return [Line(text, title, "bullet", house_rule=mark)] * bool(text)

    def _prose(self, kind: tree.Kind) -> list[Line]:
        if self.writer.plain.literal:
            return []
        lines, rows = self.writer.prose(kind.notes), self.rows_of(kind.name)
        for notes in {row.notes[0].span: row.notes for row in rows if row.notes}.values():
            lines += self.of_table(self.writer.prose(notes), notes[0], kind.name)
        for sort in self.program.each(tree.Subkind):
            lines += self.writer.prose(sort.notes if sort.root == kind.name else ())
        for grid in self.program.each(typed.Grid):
            if grid.kind.name == kind.name and grid.squares and self.writer.flow.can_apply(grid):
                lines += [line for line in self.writer.prose(grid.notes) if line not in lines]
        return lines

    def of_table(self, lines: list[Line], note: tree.Note, kind: str) -> list[Line]:
        """Prose on a table rests on the rows of its kind."""
        rows = (
            c
            for c in self.amendments.changes
            if getattr(c.was or c.now, "kind", None) and c.edit.category == "pieces"
        )
        edits = [
            c for c in rows if isinstance(row := c.was or c.now, tree.Row) and row.kind.name == kind
        ]
        own = [
            c for c in edits if c.was is None or any(n is note for n in getattr(c.was, "notes", ()))
        ]
        is_about_numbers = any(character.isdigit() for line in lines for character in line.text)
        changes = self.amendments.unknown_to(
            note.span.variant, [c for c in own if c.was or is_about_numbers]
        )
        for line in lines if changes else ():
            line.house_rule = self.amendments.mark(changes)
        for last in lines[-1:] if changes else ():
            last.corrected("The table of these pieces has changed; go by that.")
        return lines

    def changed_pieces(self) -> list[Line]:
        """Those that house rules add, take away or count otherwise, which prose cannot know of."""
        lines = []
        for row in self.program.rows.values():
            changes = [
                c for c in self.amendments.edits("pieces", row.name) if c.edit.verb != "change"
            ]
            if changes := changes + self.amendments.figures.get(f"{row.name}.copies", []):
                zone = self.program.variables[row.starts_in].label
                place = f"{nouns.inside(zone)} {nouns.definite(zone)}"
                text = f"How many: {self.amount(row)}. Starts {place}."
                title = f"{self.label(row)} ({self.program.kinds[row.kind.name].label})"
                lines.append(Line(text, title, "bullet", house_rule=self.amendments.mark(changes)))
        if lines[_FEW_PIECES:]:
            text = "House rules add or change many pieces. They are marked in the tables."
            lines = [Line(text, style="bullet", house_rule=lines[0].house_rule)]
        for change in self.amendments.changes:
            lines += self.idle_cells(change)
        for change in self.amendments.removals("pieces"):
            label = change.was.cell("label") if isinstance(change.was, tree.Row) else None
            text = sentence(f"leave out every {label.text if label else spoken(change.edit.path)}")
            lines.append(Line(text, style="bullet", house_rule=self.amendments.mark([change])))
        return lines

    def idle_cells(self, change: Change) -> Iterator[Line]:
        """A new figure on a piece looks like a new rule, even where nothing reads it."""
        for _, member in unread_cells(self.figures, change):
            piece = nouns.definite(self.program.rows[change.edit.path].noun.label)
            figure = quoted(self.program.printed[member].label)
            text = f"No rule uses {figure} on {piece}, so that figure changes nothing in play."
            yield Line(text, style="bullet", house_rule=self.amendments.mark([change]))

    def _is_each(self, kind: str) -> bool:
        return all(row.each_player for row in self.rows_of(kind))

    def _amount_of(self, kind: str) -> str:
        noun, each, graphs = self.program.kinds[kind], self._is_each(kind), self.figures.graphs
        totals = {n: str(g.kinds[kind].count // (n if each else 1)) for n, g in graphs.items()}
        return by_count(totals, f" {noun.label if set(totals.values()) == {'1'} else noun.plural}")

    def _census(self, kind: str) -> str:
        amount = self._amount_of(kind)
        if self._is_each(kind):
            return f"Each player has {amount}."
        return f"There {'is' if amount.startswith('1 ') else 'are'} {amount}."

    def tables(self, kind: str, *, brief: bool = False) -> Iterator[Table]:
        """One table, or one for each table as written if together they would be too wide."""
        rows = self.rows_of(kind)
        groups = [rows]
        if len(self._table(rows, brief).headings) > _MOST_COLUMNS:
            shapes: dict[object, list[typed.Row]] = {}
            for row in rows:
                shapes.setdefault(row.kind.span, []).append(row)
            groups = list(shapes.values())
        for group in groups:
            table = self._table(group, brief)
            if len(table.headings) > _MOST_COLUMNS + 2:
                cells = [[self.label(r), self.amount(r), "; ".join(self.facts(r))] for r in group]
                marked = [
                    Row(c, self.mark(r), f"pieces {r.name}")
                    for c, r in zip(cells, group, strict=True)
                ]
                table = Table([table.headings[0], "How many", "Details"], marked)
            if len(rows) > 1 or len(table.headings) > 2 or table.rows[0].house_rule:
                yield table

    def _table(self, rows: list[typed.Row], brief: bool) -> Table:
        kind = rows[0].kind.name
        columns = {capitalised(self.program.kinds[kind].label): [self.label(r) for r in rows]}
        each = all(row.each_player for row in rows)
        amounts = ["/".join(_distinct(self.copies(row))) for row in rows]
        if not each:
            amounts = [a + " a player" * r.each_player for a, r in zip(amounts, rows, strict=True)]
        if set(amounts) != {"1"} or len(rows) == 1:
            counts = "/".join(map(str, self.figures.counts))
            varies = f" ({counts} players)" if any("/" in amount for amount in amounts) else ""
            columns[f"{'Each player has' if each else 'How many'}{varies}"] = amounts
        if self.boards.drawn_squares(kind):
            columns["Shown as"] = [self.program.rows[row.name].drawn_as for row in rows]
        for sort in self.program.each(tree.Subkind):
            if 0 < sum(row.name in sort.rows for row in rows) < len(rows):
                heading = capitalised(names.label_of(sort).lower())
                columns[heading] = ["yes" * (row.name in sort.rows) for row in rows]
        headings, cells = list(columns), list(columns.values())
        for member in self.columns(kind):
            texts = [self.cell(row, member) for row in rows]
            is_in_names = all(
                _goes_without_saying(row, member, text)
                for text, row in zip(texts, rows, strict=True)
            )
            if any(texts) and not (
                brief and is_in_names and member.variable.type.base in ("text", "choice")
            ):
                headings.append(capitalised(names.label_of(member)))
                cells.append(texts)
        return Table(
            headings,
            [
                Row([c[at] for c in cells], self.mark(r), f"pieces {r.name}")
                for at, r in enumerate(rows)
            ],
        )

    def starting_places(self) -> list[Line]:
        """Where the tables put the pieces, before any phase has run."""
        lines, told = [], {kind.name for kind in self.worth_telling()}
        for kind, many in ((k.name, k.plural) for k in self.program.kinds.values()):
            zones: dict[str, list[typed.Row]] = {}
            for row in self.rows_of(kind) if kind in told and not self.is_square(kind) else ():
                zones.setdefault(self.program.rows[row.name].starts_in, []).append(row)
            for name, rows in zones.items():
                zone = self.program.variables[name]
                if zone.quiet or name.startswith("$") or zone.label.removeprefix("the ") == many:
                    continue
                listed = series([names.row_noun(self.writer.voice, r.name).many for r in rows])
                others = sum(map(len, zones.values())) - len(rows)
                what = (
                    many
                    if not others
                    else f"other {many}"
                    if len(rows) > max(others, 3)
                    else listed
                )
                if len(rows) == 1 and set(self.copies(rows[0]).values()) <= {0, 1}:
                    what = self.program.rows[rows[0].name].noun.label
                verb = "start" if nouns.is_plural(what) or len(rows) > 1 else "starts"
                place = f"their {zone.label}" if zone.holder else nouns.definite(zone.label)
                inside = nouns.inside(zone.label)
                whose = "Each player's" if zone.holder else "The"
                lines.append(f"{whose} {what} {verb} {inside} {place}.")
        return [Line(" ".join(sorted(lines, key=lambda text: " other " in text)))] if lines else []


def _goes_without_saying(row: typed.Row, member: typed.Member, text: str) -> bool:
    """Whether a cell is left to its usual value, or only repeats a word of the row's label."""
    is_usual = not row.cell(member.variable.short_name.lower())
    return is_usual or any(
        nouns.singular(word) in row.noun.label.lower() for word in text.lower().split()
    )


def _distinct(values: Mapping[int, int]) -> list[str]:
    texts = [str(value) for value in values.values()]
    return texts if len(set(texts)) > 1 else texts[:1]
