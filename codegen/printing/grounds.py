"""All that a piece of prose rests on: whatever the logic under it reads, however indirectly."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from rulewright.codegen.english.usage import Key, Usage, key_of, logic_of
from rulewright.dsl import typed
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree


@dataclass
class Grounds:
    """`cells` are pairs of a row, or "" for any, and an attribute. `givers` made or set the names
    that it reads. `rules` are those that it calls: also through any that prints nothing.
    """

    declarations: dict[str, tree.Declaration] = field(default_factory=dict)
    cells: set[tuple[str, str]] = field(default_factory=set)
    givers: list[tuple[typed.Statement, Local]] = field(default_factory=list)
    rules: dict[str, typed.Routine] = field(default_factory=dict)
    filled: set[str] = field(default_factory=set)  # zones that it moves pieces into
    readers: dict[str, str] = field(default_factory=dict)  # by a name, the define that led to it

    def through(self, name: str) -> Iterator[str]:
        """The defines by way of which it reads this name."""
        while name := self.readers.get(name, ""):
            yield name


def grounds_of(
    logic: Iterable[tree.Node],
    usage: Usage,
    constants: Iterable[str],
    is_printed: Callable[[typed.Routine], bool],
    bearer: tuple[Key, str],
) -> Grounds:
    """A constant is not opened up, since it is its own value that prose would give."""
    found, seen = Grounds(), set[Key]()
    waiting = list(logic_of(*logic))
    for node in waiting:
        meaning = node.meaning if isinstance(node, typed.Reference) else None
        if isinstance(node, typed.Move):
            found.filled.update(zone.name for zone in typed.uses(node.zone))
        if isinstance(node, typed.Field) and getattr(meaning, "role", "") == "attribute":
            found.cells.add((_row_of(node.subject, bearer), node.meaning.name))
        if isinstance(node, typed.Do) and node.routine and node.routine.name not in found.rules:
            found.rules[node.routine.name] = node.routine
            if not is_printed(node.routine):
                waiting += logic_of(*node.routine.body, through_steps=True)
        elif isinstance(meaning, Local) and (key := key_of(meaning.code)) not in seen:
            seen.add(key)
            for giver in usage.givers.get(key, ()):
                found.givers.append((giver, meaning))
                is_formula = isinstance(giver, typed.Let) and not isinstance(giver.value, typed.Do)
                waiting += logic_of(giver) if is_formula else ()
        elif isinstance(meaning, tree.Declaration) and meaning.name not in found.declarations:
            found.declarations[meaning.name] = meaning
            if isinstance(meaning, typed.Define) and meaning.name not in constants:
                inside = list(logic_of(meaning, *meaning.modifiers))
                waiting += inside
                for used in typed.uses(*inside):
                    if used.name not in found.declarations:
                        found.readers.setdefault(used.name, meaning.name)
    return found


def _row_of(piece: typed.Expression, bearer: tuple[Key, str]) -> str:
    meaning = piece.meaning if isinstance(piece, typed.Name) else None
    if isinstance(meaning, Local):
        return bearer[1] if key_of(meaning.code) == bearer[0] else ""
    return meaning.name if isinstance(meaning, tree.Row) else ""
