"""What can run at the player counts and settings of a sheet, in the order of play."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulewright.codegen.english.figures import Figures
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of


class Flow:
    """`routines` are the rules and events that play can reach, each after its first caller."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        self.phases = [r for r in figures.program.each(tree.Routine) if r.role == "phase"]
        self.abilities = [r for r in figures.program.each(tree.Routine) if r.role == "ability"]
        self.abilities = [a for a in self.abilities if self.is_in_play(a.name.partition(".")[0])]
        self._triggers: defaultdict[str, list[tree.Trigger]] = defaultdict(list)
        self.live_triggers = list(filter(self.can_apply, figures.program.each(tree.Trigger)))
        for trigger in self.live_triggers:
            self._triggers[trigger.target.name].append(trigger)
        self.routines: dict[str, tree.Routine] = {}
        for holder in (*self.phases, *self.abilities):
            self._follow(holder, holder.name, holder.name)

    def is_in_play(self, row: str) -> bool:
        graphs = self.figures.graphs.values()
        return any(r.name == row and r.copies for graph in graphs for r in graph.rows)

    def can_apply(self, node: tree.Node) -> bool:
        return self.figures.fixed(getattr(node, "when", None)) != 0

    def triggers(self, path: str, timing: str = "") -> list[tree.Trigger]:
        return [t for t in self._triggers.get(path, ()) if timing in ("", t.timing)]

    def is_superseded(self, path: str) -> bool:
        """Whether something always runs instead of a rule or step, and never runs it after all."""
        return any(
            (trigger.when is None or self.figures.fixed(trigger.when))
            and all(callee.name != path for callee in self.called_in(trigger.body))
            for trigger in self.triggers(path, "instead of")
        )

    def arms(self, node: tree.If) -> list[tuple[tree.Expression | None, tree.Arm]]:
        """The branches that can be taken. One that is sure to be has no condition, and is last."""
        found: list[tuple[tree.Expression | None, tree.Arm]] = []
        for arm in node.body:
            settled = self.figures.fixed(arm.condition) if arm.condition else 1
            if settled != 0:
                found.append((None if settled else arm.condition, arm))
            if settled:
                break
        return found

    def inside(self, node: tree.Node) -> list[tree.Statement]:
        if isinstance(node, tree.If):
            return [arm for _, arm in self.arms(node)]
        return list(filter(self.can_apply, body_of(node)))

    def callee(self, node: tree.Node) -> tree.Routine | None:
        call = node.value if isinstance(node, tree.Let | tree.Set) else node
        return call.routine if isinstance(call, typed.Do) else None

    def called_in(self, block: Sequence[tree.Statement]) -> Iterator[tree.Routine]:
        for node in block:
            if callee := self.callee(node):
                yield callee
            yield from self.called_in(self.inside(node))

    def _follow(self, node: tree.Node, owner: str, path: str = "") -> None:
        for trigger in (*self.triggers(path, "before"), *self.triggers(path, "instead of")):
            self._follow(trigger, trigger.name)
        for inner in () if self.is_superseded(path) else self.inside(node):
            if (callee := self.callee(inner)) and callee.name not in self.routines:
                self.routines[callee.name] = callee
                self._follow(callee, callee.name, callee.name)
            self._follow(
                inner, owner, f"{owner}.{inner.name}" if isinstance(inner, tree.Step) else ""
            )
        for trigger in self.triggers(path, "after"):
            self._follow(trigger, trigger.name)
