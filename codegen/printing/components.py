"""What is in the box, where it starts, and the figures that depend on the number of players."""

from collections.abc import Iterator, Mapping

from rulewright.codegen.diagram.grids import grid_svg, grid_text
from rulewright.codegen.english import things, words
from rulewright.codegen.english.figures import PLAYERS, by_count, player_counts
from rulewright.codegen.english.phrase import Phrase
from rulewright.codegen.english.prose import notes_in
from rulewright.codegen.printing.document import Line, Picture, Row, Section, Table, headed
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import TEXT, YES_NO
from rulewright.dsl.syntax import tree
from rulewright.interpreter.game import compiled_game

_BLANKS = ("", "0", "no", "none")
_MOST_COLUMNS = 9
_SECRECY = {"hidden": "Nobody may look at this.", "owner": "Only its owner may look at this."}


class Components:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.figures = writer.figures
        self.program = writer.figures.program
        self.amendments = writer.amendments
        self._copies = {
            count: {row.name: row.copies for row in graph.rows}
            for count, graph in self.figures.graphs.items()
        }

    def rows_of(self, kind: str) -> list[tree.Row]:
        rows = self.program.rows.values()
        return [r for r in rows if r.kind.name == kind and any(self.copies(r).values())]

    def label(self, row: tree.Row) -> str:
        return words.capitalised(self.program.rows[row.name].noun.label)

    def total_copies(self, row: tree.Row) -> dict[int, int]:
        return {count: copies[row.name] for count, copies in self._copies.items()}

    def copies(self, row: tree.Row) -> dict[int, int]:
        """By player count: how many there are, or for a row that each player has, how many each."""
        return {n: c[row.name] // (n if row.each_player else 1) for n, c in self._copies.items()}

    def amount(self, row: tree.Row) -> str:
        amounts = {count: str(copies) for count, copies in self.copies(row).items()}
        return by_count(amounts, " for each player" if row.each_player else "")

    def mark(self, row: tree.Row) -> str:
        typed = " ".join(f"{{{word}}}" for cell in row.cells for word in words.names_in(cell.text))
        return self.amendments.at("pieces", row.name) or self.amendments.behind(typed)

    def columns(self, kind: str) -> list[tree.Member]:
        """A kind's attributes, and the states that its tables give a first value."""
        members = [
            m for m in self.writer.program.each(tree.Member) if m.name.startswith(f"{kind}.")
        ]
        rows = [self.program.rows[row.name] for row in self.rows_of(kind)]
        return [m for m in members if any(m.name in row.values for row in rows)]

    def cell(self, row: tree.Row, member: tree.Member) -> str:
        values = self.figures.cell(row.name, member.name.partition(".")[2])
        text = by_count(values) if values else ""
        is_default = member.name.partition(".")[2].lower() not in (c.column for c in row.cells)
        return "" if text in _BLANKS and (is_default or text != "0") else self.figures.prose(text)

    def facts(self, row: tree.Row) -> list[str]:
        """What is printed on a piece: `Sails: 3`."""
        facts = []
        for member in self.columns(row.kind.name):
            if text := self.cell(row, member):
                label, type_ = (
                    words.capitalised(things.label_of(member)),
                    self.writer.voice.written_type(member.type),
                )
                facts.append(
                    text if type_ == TEXT else label if type_ == YES_NO else f"{label}: {text}"
                )
        return facts

    def kinds(self) -> Iterator[Section]:
        for kind in self.writer.program.each(tree.Kind):
            if kind.name != "Player" and (rows := self.rows_of(kind.name)):
                many = self.program.kinds[kind.name].plural
                section = Section(anchor_of(kind), words.capitalised(many))
                section.house_rule = self.amendments.of(kind)
                section.lines = [Line(self._census(kind.name, rows)), *self._prose(kind, rows)]
                section.tables = list(self.tables(kind.name))
                section.pictures = list(self._grids(kind.name))
                yield section

    def _prose(self, kind: tree.Kind, rows: list[tree.Row]) -> list[Line]:
        tables = {id(row.notes): row.notes for row in rows}
        lines = [
            line for notes in (kind.notes, *tables.values()) for line in self.writer.prose(notes)
        ]
        members = [
            m for m in self.writer.program.each(tree.Member) if m.name.startswith(f"{kind.name}.")
        ]
        return lines + [line for member in members if (line := self.member(member))]

    def _census(self, kind: str, rows: list[tree.Row]) -> str:
        one, many = self.program.kinds[kind].label, self.program.kinds[kind].plural
        each = all(row.each_player for row in rows)
        totals = {
            n: str(graph.kinds[kind].count // (n if each else 1))
            for n, graph in self.figures.graphs.items()
        }
        is_single = set(totals.values()) == {"1"}
        amount = by_count(totals, f" {one if is_single else many}")
        return (
            f"Each player has {amount}."
            if each
            else f"There {'is' if is_single else 'are'} {amount}."
        )

    def tables(self, kind: str) -> Iterator[Table]:
        """One table, or one for each table as written if together they would be too wide."""
        rows = self.rows_of(kind)
        groups = [rows]
        if len(self._table(rows).headings) > _MOST_COLUMNS:
            shapes: dict[object, list[tree.Row]] = {}
            for row in rows:
                shapes.setdefault(id(row.kind), []).append(row)
            groups = list(shapes.values())
        for group in groups:
            table = self._table(group)
            if len(table.headings) > _MOST_COLUMNS + 2:
                cells = [[self.label(r), self.amount(r), "; ".join(self.facts(r))] for r in group]
                marked = [Row(c, self.mark(r)) for c, r in zip(cells, group, strict=True)]
                table = Table([table.headings[0], "How many", "Details"], marked)
            if len(rows) > 1 or len(table.headings) > 2 or table.rows[0].house_rule:
                yield table

    def _table(self, rows: list[tree.Row]) -> Table:
        kind = rows[0].kind.name
        columns = {words.capitalised(self.program.kinds[kind].label): [self.label(r) for r in rows]}
        each = all(row.each_player for row in rows)
        amounts = ["/".join(_distinct(self.copies(row))) for row in rows]
        if not each:
            amounts = [a + " each" * r.each_player for a, r in zip(amounts, rows, strict=True)]
        if set(amounts) != {"1"} or len(rows) == 1:
            counts = "/".join(map(str, self.figures.counts))
            varies = f" ({counts} players)" if any("/" in amount for amount in amounts) else ""
            columns[f"{'Each player has' if each else 'How many'}{varies}"] = amounts
        if any(self._drawings(kind)):
            columns["Shown as"] = [self.program.rows[row.name].drawn_as for row in rows]
        headings, cells = list(columns), list(columns.values())
        for member in self.columns(kind):
            if any(texts := [self.cell(row, member) for row in rows]):
                headings.append(words.capitalised(things.label_of(member)))
                cells.append(texts)
        return Table(
            headings, [Row([c[at] for c in cells], self.mark(r)) for at, r in enumerate(rows)]
        )

    def _drawings(self, kind: str) -> Iterator[tuple[tree.Grid, list[int]]]:
        """Each drawn grid of a kind that is in use, with the player counts that use it."""
        used: dict[int, tuple[tree.Grid, list[int]]] = {}
        grids = [grid for grid in self.writer.program.each(tree.Grid) if grid.kind.name == kind]
        for count in self.figures.counts:
            fitting = [g for g in grids if not g.when or self._holds(g.when, count)]
            for grid in {grid.name: grid for grid in reversed(fitting)}.values():
                used.setdefault(id(grid), (grid, []))[1].append(count)
        return (pair for pair in used.values() if pair[0].squares)

    def _holds(self, test: tree.Expression, count: int) -> bool:
        known = self.figures.known(test)
        return not known or bool(known[count].value)

    def _grids(self, kind: str) -> Iterator[Picture]:
        for grid, counts in self._drawings(kind):
            caption = words.capitalised(words.definite(things.label_of(grid)))
            caption += (
                "" if len(counts) == len(self.figures.counts) else f", for {player_counts(counts)}"
            )
            prose = " ".join(line.text for line in self.writer.prose(grid.notes))
            yield Picture(f"{caption}. {prose}".strip(), grid_svg(grid), grid_text(grid))

    def member(self, member: tree.Member, always: bool = False) -> Line | None:
        """A zone, state or attribute, if there is anything to say of it."""
        variable = self.program.variables.get(member.name)
        mark = self.amendments.at(member.role, member.name)
        if variable and variable.quiet and not (always or notes_in(member.notes)):
            return None
        texts = [line.text for line in self.writer.prose(member.notes)]
        if variable and (variable.visibility != "public" or (mark and member.role == "zone")):
            texts.append(_SECRECY.get(variable.visibility, "Everyone may look at this."))
        texts += filter(None, [self._start(member, member.name in self.amendments.replaced)])
        if not texts and not always:
            return None
        changed = self.amendments.changed_in([member])
        mark = mark or next(iter(changed.values()), "")
        return headed(words.capitalised(things.label_of(member)), [Line(" ".join(texts))], mark)

    def _start(self, member: tree.Member, even_if_plain: bool) -> str:
        if member.initial is None or (member.role == "attribute" and not even_if_plain):
            return ""
        holder = self.program.kinds.get(member.name.partition(".")[0], PLAYERS).label
        text = self.writer.voice.knowing({"it": Phrase(f"the {holder}")}).text(member.initial)
        is_plain = text in (*_BLANKS, "nothing", "the first player")
        is_described = notes_in(member.notes) and not text[:1].isdigit()
        if (is_plain or is_described) and not (
            even_if_plain or self.amendments.changed_in([member])
        ):
            return ""
        if member.role != "state":
            return f"It is usually {text}."
        return f"It starts {'at' if text[:1].isdigit() else 'as'} {text}."

    def places(self, holder: str) -> list[Line]:
        """The zones and states of each player, or with no `holder`, of the table."""
        members = self.writer.program.each(tree.Member)
        lines = [self.member(m) for m in members if m.name.rpartition(".")[0] == holder]
        kind = self.writer.declared["kind"].get(holder)
        opening = self.writer.prose(kind.notes if kind else ())
        for grid in () if holder else self.writer.program.each(tree.Grid):
            if grid.size and self.writer.flow.can_apply(grid):
                lines.append(self.plain_grid(grid))
        return opening + [line for line in lines if line]

    def plain_grid(self, grid: tree.Grid) -> Line:
        rows, columns = map(self.writer.voice.text, grid.size)
        size = self.writer.generated(f"it has {rows} rows and {columns} columns", grid.size)
        title = words.capitalised(things.label_of(grid))
        return headed(title, [size, *self.writer.prose(grid.notes)], self.amendments.of(grid))

    def starting_places(self) -> list[Line]:
        """Where the tables put the pieces, before any phase has run."""
        lines = []
        for kind, many in ((k.name, k.plural) for k in self.program.kinds.values()):
            zones: dict[str, list[tree.Row]] = {}
            for row in self.rows_of(kind):
                zones.setdefault(self.program.rows[row.name].starts_in, []).append(row)
            for name, rows in zones.items():
                zone = self.program.variables[name]
                if zone.quiet or name.startswith("$") or zone.label.removeprefix("the ") == many:
                    continue
                names = series([things.row_phrase(self.writer.voice, r.name).many for r in rows])
                others = sum(map(len, zones.values())) - len(rows)
                what = (
                    many if not others else f"other {many}" if len(rows) > max(others, 3) else names
                )
                if len(rows) == 1 and set(self.copies(rows[0]).values()) <= {0, 1}:
                    what = self.program.rows[rows[0].name].noun.label
                verb = "start" if words.is_plural(what) or len(rows) > 1 else "starts"
                place = f"their {zone.label}" if zone.holder else words.definite(zone.label)
                inside = "among" if words.is_plural(zone.label) else things.inside(zone.label)
                whose = "Each player's" if zone.holder else "The"
                lines.append(f"{whose} {what} {verb} {inside} {place}.")
        return [Line(" ".join(sorted(lines, key=lambda text: " other " in text)))] if lines else []

    def figures_by_count(self) -> list[tuple[str, dict[int, str], str]]:
        """Each setting, and each kind whose number varies: its label, values and variant."""
        found = [
            (
                self.writer.title(s),
                self.figures.named(s.name),
                self.amendments.figures.get(s.name) or self.amendments.of(s),
            )
            for s in self.writer.program.each(tree.Setting)
        ]
        for kind, many in ((k.name, k.plural) for k in self.program.kinds.values()):
            every = {
                n: compiled_game(self.writer.rules).graph(n).kinds[kind].count
                for n in self.writer.rules.players
            }
            rows = self.rows_of(kind)
            if len(set(every.values())) > 1 and not all(row.each_player for row in rows):
                mark = next(filter(None, map(self.mark, rows)), "")
                found.append(
                    (
                        f"{words.capitalised(many)} in use",
                        {n: str(every[n]) for n in self.figures.counts},
                        mark,
                    )
                )
        return found

    def figure_tables(self) -> list[Table]:
        """What depends on the number of players, then what does not."""
        counts, found = self.figures.counts, self.figures_by_count()
        varying = [Row([t, *v.values()], mark) for t, v, mark in found if len(set(v.values())) > 1]
        fixed = [Row([t, v[counts[0]]], mark) for t, v, mark in found if len(set(v.values())) == 1]
        heading = f"With {player_counts(counts)}" if len(counts) == 1 else "In every game"
        tables = [Table(["Players", *map(str, counts)], varying), Table([heading, ""], fixed)]
        return [table for table in tables if table.rows]

    def setting_notes(self) -> list[Line]:
        lines = []
        for setting in self.writer.program.each(tree.Setting):
            text = " ".join(note.text for note in notes_in(setting.notes))
            changed = setting.name in self.amendments.figures
            if text and not (changed and self.amendments.verdict(text, setting.name) == "stale"):
                lines.append(headed(self.writer.title(setting), self.writer.prose(setting.notes)))
        return lines


def _distinct(values: Mapping[int, int]) -> list[str]:
    texts = [str(value) for value in values.values()]
    return texts if len(set(texts)) > 1 else texts[:1]
