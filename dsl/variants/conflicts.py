"""Which edits of different variants cannot both stand."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulewright.dsl.diagnostics import RulesError, fault
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants import bodies
from rulewright.dsl.variants.ruleset import FLOWS, Ruleset

Key = tuple[str, ...]
Share = tuple[int, str, str, str]
# A move `leans` on its anchor, which must stay put. An `instead of` that always applies `bypasses`.
Effect = Literal["writes", "removes", "moves", "needs", "leans", "bypasses"]

_EFFECTS: dict[str, Effect] = {"remove": "removes", "move": "moves"}
_ALWAYS_CLASH = ({"moves", "leans"}, {"writes", "bypasses"})
# Even if both declare it alike, two variants would spoil each other's count by sharing one.
_NEVER_SHARED = ("state", "zone", "kind")


def share_of(edit: tree.Edit, column: str = "") -> Share:
    """Names what `prefer` can drop: an edit, or one cell of a `change pieces` row."""
    return (id(edit.span), edit.category, edit.path, column)


class Impact(NamedTuple):
    """What an edit does to one thing. A key extends the key of whatever holds the thing."""

    key: Key
    effect: Effect
    edit: tree.Edit
    content: object = None
    column: str = ""

    @property
    def variant(self) -> str:
        return self.edit.span.variant or ""

    def clashes_with(self, other: "Impact") -> bool:
        """`other` is the earlier. To edit what that brought in is to build on it."""
        outer, inner = sorted((self, other), key=lambda impact: len(impact.key))
        if inner.key[: len(outer.key)] != outer.key:
            return False
        if other.introduces and len(self.key) >= len(other.key) + self.introduces:
            return False
        if inner.key != outer.key:
            return outer.overrides(inner)
        effects = {self.effect, other.effect}
        if len(effects) == 2:
            return "removes" in effects or effects in _ALWAYS_CLASH
        return self.content != other.content

    @property
    def introduces(self) -> bool:
        return self.edit.verb == "add" and self.effect == "writes"

    def overrides(self, inner: "Impact") -> bool:
        if self.effect == "writes":
            return inner.effect not in ("needs", "leans") or not self._keeps(inner.key[-1])
        return self.effect in ("removes", "bypasses") and inner.effect != "removes"

    def _keeps(self, part: str) -> bool:
        parts = bodies.named_parts(self.edit.new) if self.edit.new else ()
        return any(part in (path, trail[-1]) for _, path, trail, _ in parts)


class Claimant:
    """Works out the impacts of an edit, against the ruleset as it stands before that edit."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._keys: dict[tuple[str, str], Key] = {}  # of every step, decision and option so far

    def impacts(self, edit: tree.Edit) -> Iterator[Impact]:
        new = edit.new
        key = self._key(edit.category, edit.path)
        if edit.verb == "change" and isinstance(new, tree.Row):
            yield from (
                Impact((*key, c.column), "writes", edit, c.text, c.column) for c in new.cells
            )
        elif (edit.verb, edit.category) == ("add", "choices") and self._extends(edit):
            yield Impact(key, "needs", edit)
        elif edit.verb == "add" and edit.category in _NEVER_SHARED:
            yield Impact(key, "writes", edit, edit.span.variant)
        else:
            yield Impact(key, _EFFECTS.get(edit.verb, "writes"), edit, (new, edit.anchor))
        if edit.anchor:
            neighbour = ".".join([*edit.path.split(".")[:-1], edit.anchor.name])
            effect: Effect = "leans" if edit.verb == "move" else "needs"
            yield Impact(self._key(edit.category, neighbour), effect, edit)
        if isinstance(new, tree.Trigger):
            effect = "bypasses" if bodies.bypasses_target(new) else "needs"
            yield Impact(self._target_key(new.target.name), effect, edit)
        elif isinstance(new, tree.Reaction):
            others = (target.name for target in new.targets if target.name != new.name)
            yield from (Impact(self._target_key(name), "needs", edit) for name in others)
        elif isinstance(new, tree.Restriction):
            yield Impact(self._key("decision", new.target.name), "needs", edit)
        elif isinstance(new, tree.Modifier):
            yield Impact(self._key("define", new.target.name), "needs", edit)

    def _target_key(self, path: str) -> Key:
        whole = any(path in self.ruleset.declared[flow] for flow in FLOWS)
        key = self._key("rule" if whole or "." not in path else "step", path)
        return self._keys.get(("option", path), key)

    def _extends(self, edit: tree.Edit) -> bool:
        """Whether it adds to a set of choices that its author knew of."""
        old = self.ruleset.declared["choices"].get(edit.path)
        return old is not None and self.ruleset.knows(edit.span.variant, old.span.variant)

    def _key(self, category: str, path: str) -> Key:
        if category in FLOWS:
            return ("flow", path)
        if category in ("part", "choice"):
            return ("define" if category == "part" else "choices", *path.split("."))
        if category == "priorities":
            return ("strategy", *path.split(".", 1))
        if category not in ("step", "option", "decision"):
            return (category, path)
        words = path.split(".")
        owner = next((o for o in (".".join(words[:2]), words[0]) if self._learn_keys(o)), words[0])
        inside = path.removeprefix(f"{owner}.")
        return self._keys.get((category, path), ("flow", owner, inside))

    def _learn_keys(self, owner: str) -> bool:
        """Note where the parts of a rule lie, so that they have keys after they are removed."""
        for flow in FLOWS:
            if holder := self.ruleset.declared[flow].get(owner):
                for category, path, trail, _ in bodies.named_parts(holder):
                    self._keys[category, f"{owner}.{path}"] = ("flow", owner, *trail)
                return True
        return False


def conflict(earlier: Impact, later: Impact) -> RulesError:
    first, second = earlier.variant, later.variant
    hint = (
        f"To play with both, add the line `prefer {second} over {first}` to either, "
        "or the other way round."
    )
    return conflict_between(earlier.edit.span, later.edit.span, _cause(earlier, later), hint)


def conflict_between(earlier: Span, later: Span, cause: str, hint: str) -> RulesError:
    message = f"`{earlier.variant}` and `{later.variant}` conflict: {cause}."
    return fault("conflict", message, later, hint, [(f"the edit in `{earlier.variant}`", earlier)])


def _cause(earlier: Impact, later: Impact) -> str:
    outer, inner = sorted((earlier, later), key=lambda impact: len(impact.key))
    thing = f"`{inner.key[-1].removeprefix('choice of ')}`"
    for one, other in ((outer, inner), (inner, outer)):
        if one.effect == "removes":
            return f"`{one.variant}` removes what `{other.variant}` needs: {thing}"
        if one.effect == "leans" and other.effect == "moves":
            return f"`{other.variant}` moves {thing}, and `{one.variant}` moves something beside it"
    for one, other in ((outer, inner), (inner, outer)):
        if one.effect == "bypasses" and len(one.key) <= len(other.key):
            skipped = f"`{one.variant}` always runs instead of `{one.key[-1]}`"
            return f"{skipped}, so the edit in `{other.variant}` would do nothing"
    if earlier.key != later.key:
        whole = f"`{outer.variant}` rewrites all of `{outer.edit.path}`"
        return f"{whole}, and `{inner.variant}` edits a part of it"
    if earlier.edit.verb == later.edit.verb == "add":
        return f"both add something called {thing}"
    return f"both change {thing}"
