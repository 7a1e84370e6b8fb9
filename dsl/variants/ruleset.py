"""A game with its variants merged in: the rules that run, and that are printed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar, cast

from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.inflection import plural_of
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.loading import Unit

_Sort = TypeVar("_Sort", bound=tree.Declaration)

CATEGORIES = (
    *("setting", "choices", "kind", "attribute", "state", "zone", "define", "pieces", "grid"),
    *("layout", "team"),
    *("phase", "rule", "event", "ability", "trigger", "modifier", "forbid", "allow"),
    *(
        "measure",
        "picture",
        "example",
        "limit",
        "seats",
        "requirement",
        "rounds",
        "aim",
        "reaction",
    ),
    *("strategy", "automa"),
)
# Those whose names a formula can use. Nothing is written as a `subkind`: see `subkinds.py`.
GLOBALS = (
    *("kind", "subkind", "choices", "setting", "state", "zone", "define", "pieces", "grid"),
    "rounds",
)
# The categories whose bodies hold steps, decisions and options.
FLOWS = ("phase", "rule", "event", "ability", "trigger", "reaction")


def each_of(declared: dict[str, dict[str, tree.Declaration]], sort: type[_Sort]) -> Iterator[_Sort]:
    for declarations in declared.values():
        # A category holds one sort of declaration, so its first speaks for all.
        if isinstance(next(iter(declarations.values()), None), sort):
            yield from cast("Iterable[_Sort]", declarations.values())


class Change(NamedTuple):
    """An edit that took effect. `variant` is `None` for a setting given by the user."""

    variant: str | None
    edit: tree.Edit
    was: tree.Node | None
    now: tree.Node | None


@dataclass
class Ruleset:
    """`declared` maps category, then name, to a declaration, in the order they take effect.

    Tables are held as their `Row`s, and kinds apart from their `Member`s. `removed` keeps the
    place of the edit that took each name away, for messages about what still uses it.
    """

    game: Unit
    variants: list[Unit]
    players: tuple[int, ...]
    declared: dict[str, dict[str, tree.Declaration]] = field(
        default_factory=lambda: {category: {} for category in (*CATEGORIES, "subkind")}
    )
    looks: dict[str, tree.Look] = field(default_factory=dict)
    displays: dict[str, tree.Display] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    removed: dict[str, Span] = field(default_factory=dict)
    outranked: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    problems: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def units(self) -> list[Unit]:
        return [self.game, *self.variants]

    @property
    def aim(self) -> list[tree.Note]:
        """The prose at the top of the game, unless an `aim` stands in for it."""
        stated = self.declared["aim"].get("aim")
        return [*stated.notes] if stated else [n for n in self.game.notes if not n.assumed]

    def icon_called(self, word: str) -> tree.Look | None:
        """The look that `{word}` stands for, in the singular or the plural."""
        forms = (word, f"{word}s", plural_of(word), word.removesuffix("s")) if self.looks else ()
        found = (self.looks[form] for form in forms if form in self.looks)
        return next((look for look in found if any(c.column == "icon" for c in look.cells)), None)

    def each(self, sort: type[_Sort]) -> Iterator[_Sort]:
        return each_of(self.declared, sort)

    def prose(self) -> Iterator[tuple[tree.Node, list[tree.Note]]]:
        """Each file's heading, declaration, part and block that has notes, but not an example."""
        yield from ((unit.header, list(unit.notes)) for unit in self.units)
        waiting: list[tree.Node] = [*self.each(tree.Declaration)]
        for node in waiting:
            if not isinstance(node, tree.Example):
                inside = [*getattr(node, "notes", ()), *body_of(node), *getattr(node, "parts", ())]
                waiting += (part for part in inside if not isinstance(part, tree.Note))
                if notes := [part for part in inside if isinstance(part, tree.Note)]:
                    yield node, notes

    def builds_on(self, upper: str | None, lower: str | None) -> bool:
        """Whether `upper` was written knowing `lower`. `None` is the game itself."""
        if upper is None or lower is None:
            return upper is not None
        return any(unit.name == upper and lower in unit.beneath for unit in self.variants)

    def knows(self, author: str | None, other: str | None) -> bool:
        """Whether the text of `other` was there for `author` to read: its own, or beneath it."""
        return author == other or self.builds_on(author, other)

    def outranks(self, one: str | None, other: str | None) -> bool:
        """Whether `one` wins a clash with `other`: by `prefer`, or by building on it."""
        return other in self.outranked.get(one or "", ()) or self.builds_on(one, other)
