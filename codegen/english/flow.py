"""What can run at the player counts and settings of a sheet, in the order of play."""

from collections.abc import Iterator, Sequence

from rulewright.codegen.english import bookkeeping
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.usage import built_in, key_of
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of


class Flow:
    """`routines` are the rules and events that play can reach, each after its first caller."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        program, routines = figures.program, figures.program.routines.values()
        self.phases = [routine for routine in routines if routine.role == "phase"]
        abilities = (routine for routine in routines if routine.role == "ability")
        self.abilities = [a for a in abilities if figures.copies(a.name.partition(".")[0])]
        given = {name for row in program.rows.values() for name in row.values}
        blank = {
            member.name
            for member in program.each(typed.Member)
            if member.role == "state"
            and (member.initial is None or built_in(member.initial) in ("no", "nothing"))
            and (member.variable.type.base != "number" and not member.variable.type.many)
        }
        usage, added = figures.usage, [m for m in program.each(typed.Member) if m.span.variant]
        self._upkeep = {x.span for state in added if (x := bookkeeping.upkeep(usage, state))}
        blank -= {state.name for state in added if bookkeeping.remembered(usage, state)}
        self.routines: dict[str, typed.Routine] = {}
        self._written: set[str | int] = set()
        # What only a rule that cannot apply would change stays blank, and may rule out another.
        while True:
            self.routines, self._written = {}, set()
            for routine in (*self.phases, *self.abilities):
                self._follow(routine)
            found = {name for name in blank - given if name not in self._written}
            if found <= figures.blank_states:
                break
            figures.blank_states |= found

    def can_apply(self, node: tree.Node) -> bool:
        """A trigger that "once a turn" tells in passing has nothing left to say."""
        is_told = node.span in self._upkeep
        return not is_told and self.figures.truth(getattr(node, "when", None)) is not False

    def triggers(self, target: tree.Node, timing: str = "") -> list[typed.Trigger]:
        laid = target.hooks.triggers if isinstance(target, typed.Hookable) else []
        return [t for t in laid if timing in ("", t.timing) and self.can_apply(t)]

    def is_superseded(self, target: tree.Node) -> bool:
        """Whether something always runs instead of a rule or step, and never runs it after all."""
        return any(
            self.figures.truth(trigger.when)
            and all(callee is not target for callee in self.called_in(trigger.body))
            for trigger in self.triggers(target, "instead of")
        )

    def arms(self, node: typed.If) -> list[tuple[typed.Expression | None, typed.Arm]]:
        """The branches that can be taken. One that is sure to be has no condition, and is last."""
        found: list[tuple[typed.Expression | None, typed.Arm]] = []
        for arm in node.body:
            settled = self.figures.truth(arm.condition)
            if settled is not False:
                found.append((None if settled else arm.condition, arm))
            if settled:
                break
        return found

    def inside(self, node: tree.Node) -> list[tree.Node]:
        if isinstance(node, typed.If):
            return [arm for _, arm in self.arms(node)]
        return list(filter(self.can_apply, body_of(node)))

    def called_in(self, block: Sequence[tree.Node]) -> Iterator[typed.Routine]:
        for node in block:
            if routine := callee(node):
                yield routine
            yield from self.called_in(self.inside(node))

    def _follow(self, node: tree.Node) -> None:
        for trigger in (*self.triggers(node, "before"), *self.triggers(node, "instead of")):
            self._follow(trigger)
        for inner in () if self.is_superseded(node) else self.inside(node):
            if (routine := callee(inner)) and routine.name not in self.routines:
                self.routines[routine.name] = routine
                self._follow(routine)
            if isinstance(inner, typed.Set):
                self._written.add(key_of(inner.target.code))
            self._follow(inner)
        for trigger in self.triggers(node, "after"):
            self._follow(trigger)


def callee(node: tree.Node) -> typed.Routine | None:
    call = node.value if isinstance(node, typed.Let | typed.Set) else node
    return call.routine if isinstance(call, typed.Do) else None
