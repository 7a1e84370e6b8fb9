"""Applying one edit to a ruleset. Whether it may be applied is `overlay`'s business."""

from collections.abc import Iterable
from typing import Any

from rulewright.dsl.diagnostics import (
    RulesError,
    fault,
    suggestion,
    used_twice,
    warning,
)
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants import bodies
from rulewright.dsl.variants.ruleset import CATEGORIES, FLOWS, Change, Ruleset
from rulewright.dsl.variants.subkinds import lineage

Outcome = tuple[tree.Node | None, tree.Node | None]  # what was there, and what is now
_DEPENDANTS = {"pieces": ["ability"], "kind": ["attribute", "state", "zone"], "event": ["ability"]}

_PLURALS = {"pieces": "row of pieces", "priorities": "list of priorities"}


class Editor:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.declared = ruleset.declared
        self._added_after: dict[tuple[str, str], str] = {}  # by category and path, the anchor

    def apply(self, edit: tree.Edit, *, record: bool = True) -> None:
        was, now = self._outcome(self._behind_earlier_additions(edit))
        if edit.verb == "add" and edit.anchor and edit.anchor.after:
            self._added_after[edit.category, edit.path] = edit.anchor.name
        elif edit.anchor or edit.verb == "remove":
            self._forget_place(edit)
        if not record:
            return
        if edit.verb == "remove":
            self.ruleset.removed[edit.path] = edit.span
        if was is not None and was == now and edit.verb != "move":
            self._warn_no_effect(edit, f"`{edit.path}` is already like this")
        else:
            self.ruleset.changes.append(Change(edit.span.variant, edit, was, now))

    def _behind_earlier_additions(self, edit: tree.Edit) -> tree.Edit:
        """Things added `after` the same one run in the order they were added."""
        if edit.verb != "add" or not (edit.anchor and edit.anchor.after):
            return edit
        prefix, last = edit.path.rpartition(".")[0], edit.anchor.name
        followers = {
            anchor: path.rpartition(".")[2]
            for (category, path), anchor in self._added_after.items()
            if (category, path.rpartition(".")[0]) == (edit.category, prefix)
            and path in (self.declared.get(category) or self._paths(category))
        }
        while last in followers:
            last = followers.pop(last)
        return edit.replaced(anchor=edit.anchor.replaced(name=last))

    def _forget_place(self, edit: tree.Edit) -> None:
        """What was added after a thing does not go with it to a new place."""
        prefix, _, name = edit.path.rpartition(".")
        for (category, path), anchor in list(self._added_after.items()):
            near = (category, path.rpartition(".")[0]) == (edit.category, prefix)
            if near and (path == edit.path or anchor == name):
                del self._added_after[category, path]

    def _outcome(self, edit: tree.Edit) -> Outcome:
        if edit.verb == "move" and edit.category not in ("step", "option", "phase"):
            raise fault("cannot-move", "Only a step, an option or a phase can move.", edit.span)
        if edit.category in ("step", "option"):
            return self._edit_body(edit)
        if edit.category == "part":
            return self._edit_part(edit)
        if edit.category == "priorities":
            return self._edit_priorities(edit)
        if edit.category == "choice":
            return self._remove_choice(edit)
        if edit.category not in CATEGORIES:
            known = (*CATEGORIES, "step", "option", "part", "choice", "priorities")
            hint = suggestion(edit.category, known, "A variant can remove:")
            message = f"There is no such thing as `{edit.category}`."
            raise fault("unknown-category", message, edit.span, hint)
        if edit.category == "aim" and edit.new and not self.declared["aim"]:
            return self._add(edit)  # every game has one, if only in the prose at its top
        verbs = {"add": self._add, "set": self._set, "change": self._change_row}
        return verbs.get(edit.verb, self._replace_or_remove)(edit)

    def _add(self, edit: tree.Edit) -> Outcome:
        new, peers = edit.new, self.declared[edit.category]
        assert isinstance(new, tree.Declaration)
        old, key = peers.get(new.name), new.name
        if isinstance(old, tree.Choices) and isinstance(new, tree.Choices):
            fresh = tuple(member for member in new.members if member not in old.members)
            peers[key] = old.replaced(members=old.members + fresh, notes=old.notes + new.notes)
            return old, peers[key]
        if isinstance(old, tree.Grid) and old.when:
            key = f"{key} {len(peers)}"  # one grid may be drawn several ways
        elif old and edit.category not in ("limit", "seats"):
            hint = f"To change the existing one, write `replace {edit.category} {edit.path}`."
            raise used_twice(edit.path, edit.span, old.span, hint if edit.span.variant else "")
        peers[key] = new
        self._place_phase(edit)
        return old, new

    def _replace_or_remove(self, edit: tree.Edit) -> Outcome:
        peers = self.declared[edit.category]
        old = self._existing(edit, edit.path)
        for twin in [key for key, peer in peers.items() if peer.name == old.name != key]:
            del peers[twin]
        if edit.verb == "remove":
            del peers[edit.path]
            self._remove_dependants(edit)
            return old, None
        new = edit.new or old
        assert isinstance(new, tree.Declaration)
        peers[edit.path] = new = new.replaced(label=new.label or old.label)
        self._place_phase(edit)
        for _, path, _, _ in bodies.named_parts(old) if edit.new else ():
            self.ruleset.removed[f"{edit.path}.{path}"] = edit.span
        return old, new

    def _remove_dependants(self, edit: tree.Edit) -> None:
        """What is named after a row, a kind or an event goes with it."""
        side = -1 if edit.category == "event" else 0
        for category in _DEPENDANTS.get(edit.category, ()):
            peers = self.declared[category]
            for name in [name for name in peers if name.split(".")[side] == edit.path]:
                del peers[name]

    def _place_phase(self, edit: tree.Edit) -> None:
        if edit.anchor is None:
            return
        phases = self.declared["phase"]
        moved = phases.pop(edit.path)
        self._existing(edit, edit.anchor.name)
        order = list(phases.items())
        order.insert(list(phases).index(edit.anchor.name) + edit.anchor.after, (edit.path, moved))
        self.declared["phase"] = dict(order)

    def _set(self, edit: tree.Edit) -> Outcome:
        old = self._existing(edit, edit.path)
        assert isinstance(old, tree.Setting)
        assert isinstance(edit.new, tree.Expression)
        if edit.new == old.value:
            return old, old
        new = old.replaced(span=edit.span, value=edit.new, original=old.original or old.value)
        self.declared["setting"][edit.path] = new
        return old, new

    def _change_row(self, edit: tree.Edit) -> Outcome:
        old, new = self._existing(edit, edit.path), edit.new
        assert isinstance(old, tree.Row)
        assert isinstance(new, tree.Row)
        kinds = self.declared["kind"]
        if new.kind.name not in lineage(kinds, old.kind.name):
            message = f"`{old.name}` is a row of {old.kind.name}, not of {new.kind.name}."
            raise fault("row-of-other-kind", message, edit.span)
        cells = {cell.column: cell for cell in (*old.cells, *new.cells)}
        changed = old.replaced(cells=tuple(cells.values()))
        self.declared["pieces"][old.name] = changed
        return old, changed

    def _remove_choice(self, edit: tree.Edit) -> Outcome:
        paths = {
            f"{choices.name}.{member.name}": (choices, member)
            for choices in self.ruleset.each(tree.Choices)
            for member in choices.members
        }
        if edit.path not in paths:
            raise self._missing(edit, edit.path, paths)
        choices, gone = paths[edit.path]
        rest = tuple(member for member in choices.members if member is not gone)
        self.declared["choices"][choices.name] = choices.replaced(members=rest)
        self.ruleset.removed[gone.name] = edit.span
        return gone, None

    def _edit_part(self, edit: tree.Edit) -> Outcome:
        totals = {d.name: d for d in self.ruleset.each(tree.Define) if d.value is None}
        owner, _, name = edit.path.rpartition(".")
        paths = [f"{total.name}.{part.name}" for total in totals.values() for part in total.parts]
        if owner not in totals and (whole := self.declared["define"].get(owner)):
            message = f"`{owner}` has no parts, since it is not a `total of`."
            hint = f"Adjust it instead: `modifier {name} of {owner}(...) = {owner} + ...`."
            raise fault("missing-target", message, edit.span, hint, [("it is here", whole.span)])
        if owner not in totals or (edit.verb != "add" and edit.path not in paths):
            raise self._missing(edit, edit.path, paths)
        parts = {part.name: part for part in totals[owner].parts}
        old = parts.get(name)
        if old and edit.verb == "add":
            hint = f"To change it, write `replace part {edit.path}`."
            raise used_twice(edit.path, edit.span, old.span, hint)
        if isinstance(edit.new, tree.Part):
            parts[name] = edit.new.replaced(name=name, label=edit.new.label or (old and old.label))
        else:
            del parts[name]
        self.declared["define"][owner] = totals[owner].replaced(parts=tuple(parts.values()))
        return old, parts.get(name)

    def _edit_priorities(self, edit: tree.Edit) -> Outcome:
        owner, _, decision = edit.path.partition(".")
        strategy = self._existing(edit.replaced(category="strategy"), owner)
        assert isinstance(strategy, tree.Strategy)
        plans = {plan.name: plan for plan in strategy.plans}
        old = plans.get(decision)
        if old and edit.verb == "add":
            hint = f"To change them, write `replace priorities {edit.path}`."
            raise used_twice(edit.path, edit.span, old.span, hint)
        if not decision or (not old and edit.verb != "add"):
            raise self._missing(edit, edit.path, [f"{owner}.{path}" for path in plans])
        if isinstance(edit.new, tree.Priorities):
            plans[decision] = edit.new
        else:
            del plans[decision]
        self.declared["strategy"][owner] = strategy.replaced(plans=tuple(plans.values()))
        return old, plans.get(decision)

    def _edit_body(self, edit: tree.Edit) -> Outcome:
        holder, path = self._holder(edit)
        prefix, dot, name = path.rpartition(".")
        old = self._part(holder, edit.category, path)
        if edit.verb == "add" and old:
            hint = f"To change it, write `replace {edit.category}`."
            raise used_twice(edit.path, edit.span, old.span, hint)
        if edit.verb != "add" and not old:
            raise self._missing(edit, edit.path, self._paths(edit.category))
        new: Any = old if edit.verb == "move" else edit.new
        if new is not None:
            new = new.replaced(name=name, label=new.label or getattr(old, "label", None))
        edited = holder
        if old:
            in_place = [new] if new and not edit.anchor else []
            edited = bodies.splice(holder, old, lambda _: in_place)
        if edit.anchor:
            edited = self._beside_anchor(edit, edited, prefix + dot + edit.anchor.name, new)
        elif not old:
            edited = self._at_end(edit, edited, prefix, new)
        if edit.verb == "move" and edited == holder:
            self._warn_no_effect(edit, f"`{edit.path}` is already there")
        for _, inner, _, _ in bodies.named_parts(old) if old and edit.verb != "move" else ():
            self.ruleset.removed[f"{holder.name}.{inner}"] = edit.span
        category = next(c for c in FLOWS if self.declared[c].get(holder.name) is holder)
        self.declared[category][holder.name] = edited
        return old, new

    def _beside_anchor(
        self, edit: tree.Edit, holder: tree.Declaration, path: str, new: tree.Statement
    ) -> tree.Declaration:
        assert edit.anchor
        after = edit.anchor.after
        anchor = self._part(holder, edit.category, path)
        if anchor is None and edit.verb == "move" and f"{holder.name}.{path}" == edit.path:
            raise fault("beside-itself", "Nothing can move before or after itself.", edit.span)
        if anchor is None:
            raise self._missing(edit, f"{holder.name}.{path}", self._paths(edit.category))
        return bodies.splice(holder, anchor, lambda old: [old, new] if after else [new, old])

    def _at_end(
        self, edit: tree.Edit, holder: tree.Declaration, decision: str, new: tree.Statement
    ) -> tree.Declaration:
        if edit.category == "step" and not decision:
            return holder.replaced(body=(*bodies.body_of(holder), new))
        menu = self._part(holder, "decision", decision)
        if edit.category == "step" or not isinstance(menu, tree.Menu):
            hint = "Write `add step RULE.NAME:`, or `add option RULE.DECISION.NAME:`."
            message = f"`{edit.path}` is not a place for a new {edit.category}."
            raise fault("no-place", message, edit.span, hint)
        return bodies.splice(holder, menu, lambda _: [menu.replaced(body=(*menu.body, new))])

    def _holder(self, edit: tree.Edit) -> tuple[tree.Declaration, str]:
        """The rule that an edit's path leads into, and the rest of the path."""
        holders = {name: found for c in FLOWS for name, found in self.declared[c].items()}
        words = edit.path.split(".")
        for length in range(len(words) - 1, 0, -1):
            if holder := holders.get(".".join(words[:length])):
                return holder, ".".join(words[length:])
        if edit.verb == "add" and len(words) > 1:
            raise self._missing(edit.replaced(category="rule"), words[0], holders)
        raise self._missing(edit, edit.path, self._paths(edit.category))

    @staticmethod
    def _part(holder: tree.Node, category: str, path: str) -> tree.Statement | None:
        parts = bodies.named_parts(holder)
        return next((node for sort, at, _, node in parts if (sort, at) == (category, path)), None)

    def _paths(self, category: str) -> list[str]:
        return [
            f"{name}.{path}"
            for flow in FLOWS
            for name, holder in self.declared[flow].items()
            for sort, path, _, _ in bodies.named_parts(holder)
            if sort == category
        ]

    def _existing(self, edit: tree.Edit, name: str) -> tree.Declaration:
        peers = self.declared[edit.category]
        if name not in peers:
            raise self._missing(edit, name, peers)
        return peers[name]

    def _missing(self, edit: tree.Edit, path: str, known: Iterable[str]) -> RulesError:
        what = _PLURALS.get(edit.category, edit.category)
        message = f"There is no {what} `{path}` in {self.ruleset.game.name}."
        if gone := self.ruleset.removed.get(path):
            return fault("missing-target", message, edit.span, "", [("it is removed here", gone)])
        if others := [c for c in CATEGORIES if path in self.declared[c] and c != edit.category]:
            hint = f"`{path}` is declared with `{others[0]}`."
        elif completed := [name for name in known if name.endswith(f".{path}")]:
            hint = f"Did you mean `{completed[0]}`?"
        else:
            hint = suggestion(path, known, "There are:")
        return fault("missing-target", message, edit.span.narrowed(path), hint)

    def _warn_no_effect(self, edit: tree.Edit, reason: str) -> None:
        if edit.span.variant:
            message = f"This edit changes nothing: {reason}."
            self.ruleset.warnings.append(warning("no-effect", message, edit.span))
