"""Folding each subkind into its kind, once all edits are made.

Its rows and members become those of the kind, and remember whose they were.
"""

from collections.abc import Mapping

from rulewright.dsl.diagnostics import fault, suggestion, used_twice
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.ruleset import Ruleset


def lineage(kinds: Mapping[str, tree.Declaration], name: str) -> list[str]:
    """A kind, then each that it is part of, as far as they exist and do not repeat."""
    found = [name]
    while (above := getattr(kinds[found[-1]], "parent", None) if name in kinds else None) and (
        above.name in kinds and above.name not in found
    ):
        found.append(above.name)
    return found


def merge_subkinds(ruleset: Ruleset) -> None:
    declared, kinds = ruleset.declared, ruleset.declared["kind"]
    chains = {}
    for kind in [kind for kind in ruleset.each(tree.Kind) if kind.parent]:
        chain = lineage(kinds, kind.name)
        if (beyond := getattr(kinds[chain[-1]], "parent", None)) is None:
            chains[kind.name] = chain
        elif beyond.name in chain:
            message, hint = f"`{kind.name}` is a sort of itself.", "Leave out one `is`."
            ruleset.problems += fault("subkind-circle", message, beyond.span, hint).diagnostics
        else:
            message = f"There is no kind of piece called `{beyond.name}`."
            hint = suggestion(beyond.name, kinds.keys() - chain, "The kinds are")
            ruleset.problems += fault("unknown-kind", message, beyond.span, hint).diagnostics
    if not chains:
        return
    for grid in ruleset.each(tree.Grid):
        if chain := chains.get(grid.kind.name, []):
            message, hint = "A grid is of a whole kind.", f"Write `of {chain[-1]}`."
            ruleset.problems += fault("grid-of-subkind", message, grid.kind.span, hint).diagnostics
    for row in [*ruleset.each(tree.Row)]:
        if chain := chains.get(row.kind.name, []):
            root = row.kind.replaced(name=chain[-1])
            declared["pieces"][row.name] = row.replaced(kind=root, subkinds=tuple(chain[:-1]))
    for member in [*ruleset.each(tree.Member)]:
        holder, _, name = member.name.rpartition(".")
        if holder in chains:
            del declared[member.role][member.name]
            _share(ruleset, member.replaced(name=f"{chains[holder][-1]}.{name}"), holder)
    for name, chain in chains.items():
        rows = tuple(row.name for row in ruleset.each(tree.Row) if name in row.subkinds)
        written = vars(kinds.pop(name))
        declared["subkind"][name] = tree.Subkind(**written, root=chain[-1], rows=rows)


def _share(ruleset: Ruleset, member: tree.Member, subkind: str) -> None:
    """Several subkinds may have one member, if they declare it alike."""
    peers = ruleset.declared[member.role]
    other = peers.get(member.name, member)
    assert isinstance(other, tree.Member)
    alike = all(
        getattr(other, f) == getattr(member, f) for f in ("type", "each", "initial", "flags")
    )
    if other is member or (alike and other.subkinds):
        peers[member.name] = other.replaced(subkinds=(*other.subkinds, subkind))
    else:
        hint = "Declare it alike in each subkind, or only in their kind."
        ruleset.problems += used_twice(member.name, member.span, other.span, hint).diagnostics
