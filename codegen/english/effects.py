"""Whether instructions can change what a formula gives, so that it matters when it is read."""

from collections.abc import Iterator, Sequence

from rulewright.codegen.english.usage import (
    Key,
    Usage,
    built_in,
    is_use,
    key_of,
    logic_of,
    operands,
)
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

# Built-ins that read nothing but what they are given. Any other may follow from any change.
_PURE = verbs.word_set(
    "count empty first last top sum min max any all abs mod position unique reverse players "
    "players_after p1 seat name team members row column cell nothing yes no"
)


def disturbs(
    usage: Usage, block: Sequence[tree.Node], formula: tree.Node, own: Expr | None = None
) -> bool:
    """It errs towards yes.

    With `own`, the name in a loop over players, it is whether the pass for one can change what the
    formula gives for another. That leaves out what each holds, if the block keeps to that player.
    """
    read = _reach(usage, formula)
    if any(map(_is_unaccountable, read)):
        return any(isinstance(node, typed.Effect) for node in _reach(usage, *block))
    names = {_stored(node) for node in read}
    if own and _keeps_to(usage, block, own) and not any(map(_is_a_crowd, read)):
        names -= {m.name for m in usage.program.each(typed.Member) if m.variable.holder == "Player"}
    return not names.isdisjoint(changes(usage, block))


def shifts(usage: Usage, line: tree.Node, place: typed.Expression) -> bool:
    """Whether a line can change whose zone or state is meant, as in `richest.purse`."""
    return isinstance(place, typed.Field) and disturbs(usage, [line], place.subject)


def is_a_chain(usage: Usage, block: Sequence[tree.Node]) -> bool:
    """Whether, in a loop over players, one may work with what the pass for another has changed."""
    lines = list(logic_of(*block))
    parts = (
        getattr(line, name, None) for line in lines for name in ("pieces", "value", "condition")
    )
    used = {name for part in parts if isinstance(part, typed.Value) for name in reads(usage, part)}
    theirs = {m.name for m in usage.program.each(typed.Member) if m.variable.holder == "Player"}
    return any(map(_is_a_crowd, lines)) and bool(used & theirs & changes(usage, block))


def may_be_negative(usage: Usage, amount: typed.Expression) -> bool:
    """Whether anything is taken away in working it out."""
    read = _reach(usage, *usage.values_of(amount))
    return any(
        getattr(x, "operator", "") == "-" and not x.type.many
        for x in read
        if isinstance(x, typed.Value)
    )


def reads(usage: Usage, formula: tree.Node) -> set[Key]:
    """The names, states and zones in it, or in the defines that it leads to."""
    return {_stored(node) for node in _reach(usage, formula)} - {""}


def is_fixed(usage: Usage, define: typed.Define) -> bool:
    """Whether it gives the same all game, for the same values."""
    read = _reach(usage, define)
    is_stored = (getattr(used, "role", "") in ("state", "zone") for used in typed.uses(*read))
    return not (any(is_stored) or any(_is_unaccountable(x) or built_in(x) == "owner" for x in read))


def changes(usage: Usage, block: Sequence[tree.Node]) -> set[Key]:
    """The names, states and zones that it may change."""
    lines = (node for node in _reach(usage, *block) if isinstance(node, typed.Effect))
    return {name for line in lines for name in _changed(usage, line)}


def _reach(usage: Usage, *roots: tree.Node) -> list[tree.Node]:
    """With all that is in the defines, rules, abilities and triggers that they lead to."""
    found, seen = list(logic_of(*roots, through_steps=True)), set[int]()
    for node in found:
        more: list[tree.Node] = [
            used for used in typed.uses(node) if isinstance(used, typed.Define | typed.Routine)
        ]
        more += getattr(node, "modifiers", ())
        more += node.hooks.triggers if isinstance(node, typed.Hookable) else ()
        if isinstance(node, typed.Routine) and node.role == "event":
            more += (x for name, x in usage.holders.items() if name.endswith(f".{node.name}"))
        found += logic_of(*(x for x in more if id(x) not in seen), through_steps=True)
        seen |= set(map(id, more))
    return found


def _keeps_to(usage: Usage, block: Sequence[tree.Node], player: Expr) -> bool:
    named = (n for n in logic_of(*block) if getattr(n, "type", None) == PLAYER)
    is_alone = all(is_use(node, player) for node in named)
    return is_alone and not any(map(_is_a_crowd, _reach(usage, *block)))


def _is_a_crowd(node: tree.Node) -> bool:
    """Whether it finds players otherwise than by a name that a rule was given."""
    is_given = isinstance(getattr(node, "meaning", None), Local)
    return isinstance(node, typed.Value) and node.type.base == "player" and not is_given


def _is_unaccountable(node: tree.Node) -> bool:
    operator = getattr(node, "operator", "")
    return built_in(node) not in {"", "owner", *_PURE} or operator.startswith(("is face", "knows"))


def _stored(node: tree.Node) -> Key:
    """The name, state or zone that it stands for, or else an empty name."""
    meaning = node.meaning if isinstance(node, typed.Reference) else None
    return key_of(meaning.code) if isinstance(meaning, Local) else getattr(meaning, "name", "")


def _changed(usage: Usage, line: typed.Effect) -> Iterator[Key]:
    members = usage.program.each(typed.Member)
    if isinstance(line, typed.Set):
        yield _stored(line.target.subject if isinstance(line.target, typed.Index) else line.target)
    elif isinstance(line, typed.Pay):
        yield from (member.name for member in members if member.each)
    elif isinstance(line, typed.Move | typed.Shuffle):
        yield _stored(line.zone)
    if isinstance(line, typed.Move):
        pile = next(iter(operands(line.pieces, "top")), line.pieces)
        kinds = (line.zone.type.of, line.pieces.type.of)  # the box has no kind
        zones = [m.name for m in members if m.role == "zone" and m.variable.type.of in kinds]
        yield from [_stored(pile)] if _stored(pile) in zones else zones
