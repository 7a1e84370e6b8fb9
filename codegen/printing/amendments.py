"""Which variant is behind each part of the merged rules."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from rulewright.codegen.english.figures import Figures, placeholders
from rulewright.codegen.english.prose import notes_of, paragraphs
from rulewright.codegen.printing.document import Mark
from rulewright.dsl import typed
from rulewright.dsl.graph.expressions import Op
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import Change

OWN_SETTINGS = "Tonight's settings"


class Amendments:
    """`figures` has the changes behind each setting, constant define and `row.cell`."""

    def __init__(self, figures: Figures) -> None:
        self.program = figures.program
        self.ruleset = ruleset = figures.program.ruleset
        self.changes = ruleset.changes
        self.figures: defaultdict[str, list[Change]] = defaultdict(list)
        self._order = {id(change): at for at, change in enumerate(self.changes)}
        titles = [*((unit.name, unit.title) for unit in ruleset.variants), ("", OWN_SETTINGS)]
        self._titles = {name: Mark(title) for name, title in titles}
        for height, title in enumerate(self._titles.values()):
            title.height = height
        self._by_path: defaultdict[tuple[str, str], list[Change]] = defaultdict(list)
        for change in ruleset.changes:
            self._note(change)
        self._behind: dict[str, list[Change]] = {}
        takes_inputs = {define.name for define in self.program.each(typed.Define) if define.inputs}
        self.constants = {name for name in figures.graph.constants if figures.named(name)}
        self.constants -= takes_inputs
        self.figures.update({name: self._derive(name) for name in sorted(self.constants)})
        for row in self.program.rows.values():
            for member, value in {"row.copies": row.copies, **row.values}.items():
                used = (part.name for part in value.walk() if part.op in (Op.SETTING, Op.CALL))
                causes = [change for name in used for change in self._derive(name)]
                causes += self.edits("attribute", member) * (not row.cell(member.partition(".")[2]))
                if causes:
                    self.figures[f"{row.name}.{member.partition('.')[2]}"] += causes

    def _note(self, change: Change) -> None:
        edit, was, now = change.edit, change.was, change.now
        self._by_path[edit.category, edit.path].append(change)
        if edit.category in ("part", "choice"):
            whole = "define" if edit.category == "part" else "choices"
            self._by_path[whole, edit.path.partition(".")[0]].append(change)
        for target in {node.target.name for node in (was, now) if isinstance(node, tree.Modifier)}:
            self._by_path["define", target].append(change)
        if isinstance(was, tree.Row) and isinstance(now, tree.Row):
            for column in {cell.column for cell in (*was.cells, *now.cells)}:
                if was.cell(column) != now.cell(column):
                    self.figures[f"{edit.path}.{column}"].append(change)

    def _derive(self, name: str) -> list[Change]:
        """A figure changes with any that it is worked out from."""
        if name not in self._behind:
            category = "setting" if name in self.program.settings else "define"
            declaration = self.program.declared[category].get(name)
            if declaration is None:
                return []
            found = [c for c in self.edits(category, name) if c.was or c.edit.path != name]
            for used in typed.uses(*tree.walk(declaration, *getattr(declaration, "modifiers", ()))):
                if isinstance(used, typed.Setting | typed.Define):
                    found += self._derive(used.name)
            self._behind[name] = list({id(change): change for change in found}.values())
        return self._behind[name]

    @cached_property
    def stale(self) -> set[Span]:
        """The blocks whose prose a variant copied along with the logic, which it then changed."""
        found = set()
        for change in self.changes:
            if change.was and change.now and change.edit.verb == "replace":
                older = [(paragraphs(notes_of(node)), node) for node in tree.walk(change.was)]
                for node in tree.walk(change.now):
                    prose = paragraphs(notes_of(node))
                    sources = [_logic(old) for text, old in older if prose and text == prose]
                    if sources and _logic(node) not in sources:
                        found.add(node.span)
        return found

    def edits(self, category: str, path: str) -> list[Change]:
        return self._by_path.get((category, path), [])

    def places(self, category: str, path: str) -> list[Span]:
        """Where each earlier version of a thing was written, from the first."""
        return [change.was.span for change in self.edits(category, path) if change.was]

    def stood_in(self, host: tree.Node, change: Change) -> bool:
        """Whether what it edits was written in this block, before any variant replaced that."""
        places = self.places(change.edit.category, change.edit.path)
        return any(encloses(host.span, place) for place in places)

    def unknown_to(self, author: str | None, changes: Iterable[Change]) -> list[Change]:
        """Those that were not there for an author to read. `None` is the game's own author."""
        return [c for c in changes if not (c.variant and self.ruleset.knows(author, c.variant))]

    def title(self, variant: str | None) -> str:
        return self._titles.get(variant or "", self._titles[""])

    def mark(self, changes: Iterable[Change]) -> str:
        """The title of the variant behind the latest of them, if there are any."""
        latest = max(changes, key=lambda change: self._order[id(change)], default=None)
        return self.title(latest.variant) if latest else ""

    def of(self, node: tree.Node) -> str:
        return self.title(node.span.variant) if node.span.variant else ""

    def at(self, category: str, path: str) -> str:
        return self.mark(self.edits(category, path))

    def behind(self, prose: str) -> str:
        """The variant that changed a figure which this prose fills in."""
        return self.mark(c for name in placeholders(prose) for c in self.figures.get(name, ()))

    def removals(self, *categories: str) -> list[Change]:
        """Those of things that the game had, and that stay away."""
        last = {(c.edit.category, c.edit.path): c for c in self.changes}
        gone = (c for c in last.values() if c.now is None and c.edit.category in categories)
        return list(gone)

    @cached_property
    def lifted(self) -> list[Change]:
        """The removals of what was laid on a rule, a step or a decision."""
        return self.removals("trigger", "reaction", "forbid", "allow")


def targets_of(lifted: Change) -> list[str]:
    """The paths that it had been laid on."""
    if isinstance(was := lifted.was, tree.Reaction):
        return [target.name for target in was.targets]
    return [was.target.name] if isinstance(was, tree.Trigger | tree.Restriction) else []


def _logic(part: object) -> object:
    """What a node does, in a form that compares equal whatever its notes and label say."""
    if isinstance(part, tree.Node):
        fields = part.content().items()
        return type(part), [_logic(value) for name, value in fields if name != "label"]
    if isinstance(part, tuple):
        return [_logic(item) for item in part if not isinstance(item, tree.Note)]
    return part


def encloses(outer: Span, inner: Span) -> bool:
    start, end = (outer.line, outer.column), (outer.end_line, outer.end_column)
    return outer.source is inner.source and start <= (inner.line, inner.column) < end
