"""Which variant is behind each part of the merged rules, and whose prose it has left behind."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from rulewright.codegen.english.figures import Figures, placeholders
from rulewright.codegen.english.prose import logic_of, notes_in, numbers_in
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.ruleset import Change
from rulewright.interpreter.game import compiled_game

OWN_SETTINGS = "Tonight's settings"

# Words such as "a", "half" and "both" can hide these numbers in prose.
_LARGEST_HIDDEN_NUMBER = 2


class Amendments:
    """`figures` maps each changed setting, constant define and `row.cell` to its variant."""

    def __init__(self, figures: Figures) -> None:
        self.program = figures.program
        self.ruleset = ruleset = compiled_game(figures.rules).ruleset
        self._titles = {unit.name: unit.title for unit in ruleset.variants}
        self._constants = figures.graph.constants
        self._known = figures.known
        self.figures: dict[str, str] = {}
        self.replaced = {change.edit.path for change in ruleset.changes if change.was}
        self._originals: dict[str, tree.Expression] = {}
        self._by_path: dict[tuple[str, str], str] = {}
        for change in ruleset.changes:
            self._note(change)
        constants = [d for d in self.program.each(tree.Declaration) if d.name in self._constants]
        for modifier in ruleset.each(tree.Modifier):
            if modifier.span.variant:
                self._by_path["define", modifier.target.name] = self.of(modifier)
        for _ in constants:
            for constant in constants:
                title = self.at("define", constant.name) if not constant.span.variant else ""
                titles = (self.figures.get(d.name, "") for d in self.named_in([constant]))
                if title := title or next(filter(None, titles), ""):
                    self.figures.setdefault(constant.name, title)

    def _note(self, change: Change) -> None:
        edit, title = change.edit, self.title(change.variant)
        self._by_path[edit.category, edit.path] = title
        if edit.category == "part":
            self._by_path["define", edit.path.partition(".")[0]] = title
        if isinstance(change.was, tree.Setting | tree.Define) and change.now:
            self.figures[edit.path] = title
            if change.was.value:
                self._originals.setdefault(edit.path, change.was.value)
        if isinstance(change.was, tree.Row) and isinstance(change.now, tree.Row):
            for cell in (*change.was.cells, *change.now.cells):
                if change.was.cell(cell.column) != change.now.cell(cell.column):
                    self.figures[f"{edit.path}.{cell.column}"] = title

    def title(self, variant: str | None) -> str:
        return self._titles.get(variant or "", OWN_SETTINGS)

    def of(self, node: tree.Node) -> str:
        return self.title(node.span.variant) if node.span.variant else ""

    def at(self, category: str, path: str) -> str:
        return self._by_path.get((category, path), "")

    def named_in(self, nodes: Iterable[tree.Node]) -> Iterator[tree.Declaration]:
        for part in logic_of(*nodes):
            yield from [part.define] if isinstance(part, typed.Modifier) else typed.uses(part)

    def changed_in(self, nodes: Sequence[tree.Node], row: str = "") -> dict[str, str]:
        """The changed figures that this logic uses. In an ability, those include its `row`'s."""
        names = [
            f"{row}.{used.name.partition('.')[2]}" if isinstance(used, tree.Member) else used.name
            for used in self.named_in(nodes)
            if isinstance(used, tree.Setting | tree.Member) or used.name in self._constants
        ]
        return {name: self.figures[name] for name in names if name in self.figures}

    def behind(self, prose: str) -> str:
        """The variant that changed a figure which this prose fills in."""
        return next(
            (self.figures[name] for name in placeholders(prose) if name in self.figures), ""
        )

    def verdict(self, prose: str, name: str) -> Literal["follows", "silent", "stale"]:
        """How prose stands to a changed figure that its logic uses."""
        if name in placeholders(prose):
            return "follows"
        constant, original = self._constants.get(name), self._originals.get(name)
        if constant is None or constant.type != NUMBER:
            return "stale"
        spelled = {number for number, _ in numbers_in(prose)}
        were = {value.value for value in self._known(original).values()} if original else set()
        if not were:
            return "stale" if spelled else "silent"
        return "stale" if min(were) <= _LARGEST_HIDDEN_NUMBER or were & spelled else "silent"

    def rewrote_part_of(self, holder: tree.Node) -> bool:
        """Whether a variant edited a step or option that only `holder`'s prose described."""
        described = [part for part in _parts_within(holder) if notes_in(body_of(part))]
        return any(
            isinstance(change.was, tree.Step | tree.Option)
            and not notes_in(change.was.body)
            and encloses(holder.span, change.was.span)
            and change.was.span != holder.span
            and not any(encloses(part.span, change.was.span) for part in described)
            for change in self.ruleset.changes
        )

    def removed_from(self, holder: tree.Node) -> Iterator[Change]:
        inner = list(_parts_within(holder))
        for change in self.ruleset.changes:
            gone = change.was
            if isinstance(gone, tree.Step | tree.Option) and change.now is None:
                nested = any(encloses(part.span, gone.span) for part in inner)
                if encloses(holder.span, gone.span) and not nested:
                    yield change


def _parts_within(holder: tree.Node) -> Iterator[tree.Step | tree.Option]:
    inside = tree.walk(*body_of(holder))
    return (node for node in inside if isinstance(node, tree.Step | tree.Option))


def encloses(outer: Span, inner: Span) -> bool:
    start, end = (outer.line, outer.column), (outer.end_line, outer.end_column)
    return outer.source is inner.source and start <= (inner.line, inner.column) < end
