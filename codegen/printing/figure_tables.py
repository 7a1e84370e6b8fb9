"""The settings, and the figures that depend on the number of players, as tables."""

from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.punctuation import capitalised
from rulewright.codegen.printing.components import Components
from rulewright.codegen.printing.document import Row, Table, latest
from rulewright.codegen.printing.writer import Writer
from rulewright.dsl.graph.expressions import Op
from rulewright.dsl.syntax import tree


def figure_tables(components: Components) -> list[Table]:
    """What depends on the number of players, then what does not."""
    counts, found = components.figures.counts, _by_count(components)
    varying = [Row([t, *v.values()], *more) for t, v, *more in found if len(set(v.values())) > 1]
    fixed = [Row([t, v[counts[0]]], *more) for t, v, *more in found if len(set(v.values())) == 1]
    heading = f"With {player_counts(counts)}" if len(counts) == 1 else "In every game"
    tables = [Table(["Players", *map(str, counts)], varying), Table([heading, ""], fixed)]
    return [table for table in tables if table.rows]


def _by_count(components: Components) -> list[tuple[str, dict[int, str], str, str]]:
    """Each setting, and each kind whose number varies: its label, values, variant and name."""
    writer, game = components.writer, components.game
    figures, amendments, abandoned = writer.figures, writer.amendments, _abandoned(writer)
    found = [
        (
            writer.title(s),
            figures.named(s.name),
            amendments.mark(amendments.figures.get(s.name, ())) or amendments.of(s),
            f"setting {s.name}",
        )
        for s in writer.program.each(tree.Setting)
        if s.name not in abandoned
    ]
    for kind, many in ((k.name, k.plural) for k in writer.program.kinds.values()):
        every = {n: game.graph(n).kinds[kind].count for n in game.players}
        rows = components.rows_of(kind)
        if len(set(every.values())) > 1 and not all(row.each_player for row in rows):
            mark = latest(*map(components.mark, rows))
            found.append(
                (
                    f"{capitalised(many)} in use",
                    {n: str(every[n]) for n in figures.counts},
                    mark,
                    f"kind {kind}",
                )
            )
    return found


def _abandoned(writer: Writer) -> set[str]:
    """The names that only logic which variants have replaced or removed ever read."""

    def read_by(*logic: tree.Node) -> set[str]:
        inside = tree.walk(*(node for node in logic if not isinstance(node, tree.Example)))
        return {node.name for node in inside if isinstance(node, tree.Name)}

    gone = read_by(*(change.was for change in writer.amendments.changes if change.was))
    cells = (part for r in writer.program.rows.values() for part in (r.copies, *r.values.values()))
    in_tables = {part.name for cell in cells for part in cell.walk() if part.op is Op.SETTING}
    return gone and gone - in_tables - read_by(*writer.ruleset.each(tree.Declaration))
