"""A game's flow at the level of phases, steps and triggers. Every drawing is made from this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rulewright.codegen.english.callees import title_of
from rulewright.codegen.english.flow import Flow, callee
from rulewright.codegen.english.generator import English
from rulewright.codegen.english.names import step_title
from rulewright.dsl import typed
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree


@dataclass
class Call:
    """`manner` is empty if the call happens exactly once. It comes `after` so many steps."""

    rule: str
    manner: str = ""
    after: int = 0


@dataclass
class Box:
    """`steps` run in order. `calls` are the rules that it runs outside those steps."""

    path: str
    title: str
    role: Literal["phase", "rule", "step", "trigger"]
    house_rule: str = ""
    manner: str = ""
    steps: list["Box"] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    triggers: list["Box"] = field(default_factory=list)

    def walk(self) -> Iterator["Box"]:
        yield self
        for inner in (*self.steps, *self.triggers):
            yield from inner.walk()


@dataclass
class Outline:
    """`rules` holds those with steps, triggers or a variant's edit. Calls pass through others."""

    title: str
    phases: list[Box]
    rules: dict[str, Box]


def outline_of(flow: Flow) -> Outline:
    return _Outliner(flow).outline()


class _Outliner:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.voice = English(flow.figures)
        self.ruleset = ruleset = flow.figures.program.ruleset
        self.titles = {unit.name: unit.title for unit in ruleset.variants}
        self.edited = {
            change.edit.path: self.titles.get(change.variant or "", "")
            for change in ruleset.changes
            if change.edit.category in ("phase", "rule", "event", "ability", "step", "trigger")
        }

    def outline(self) -> Outline:
        routines = [*self.flow.routines.values(), *self.flow.abilities]
        every = {routine.name: self._box(routine, routine.name, "rule") for routine in routines}
        for ability in self.flow.abilities:
            row, _, event = ability.name.partition(".")
            box = every[ability.name]
            box.title = f"{self.voice.program.rows[row].noun.label}: {box.title.lower()}"
            if event in every:
                every[event].calls.append(Call(ability.name, "sometimes"))
        shown = {
            n: b for n, b in every.items() if b.steps or b.triggers or b.house_rule or n == "turn"
        }
        phases = [self._box(phase, phase.name, "phase") for phase in self.flow.phases]
        for box in [inner for top in (*phases, *shown.values()) for inner in top.walk()]:
            calls = {c.rule: c for c in reversed(list(_through(box.calls, every, shown, set())))}
            box.calls = list(reversed(calls.values()))
        return Outline(self.ruleset.game.title, phases, shown)

    def _box(
        self,
        node: typed.Routine | typed.Trigger | typed.Step,
        path: str,
        role: Literal["phase", "rule", "step", "trigger"],
        owner: str = "",
    ) -> Box:
        title = (
            step_title(self.voice, node)
            if isinstance(node, typed.Step)
            else title_of(self.voice, node)
        )
        box = Box(path, title, role, self.edited.get(path, ""))
        if not self.flow.is_superseded(node):
            self._fill(box, node, owner or path, "")
        self._add_triggers(box, node)
        box.house_rule = box.house_rule or self._edit_inside(node, owner or path, box)
        return box

    def _add_triggers(self, box: Box, target: tree.Node) -> None:
        """An option has no box of its own, so its triggers hang on the one that holds it."""
        for trigger in self.flow.triggers(target):
            option = f" {spoken(target.name)}" if isinstance(target, typed.Option) else ""
            box.triggers.append(self._box(trigger, trigger.name, "trigger"))
            box.triggers[-1].manner = trigger.timing + option

    def _edit_inside(self, node: tree.Node, owner: str, box: Box) -> str:
        """The variant that removed a step here, or edited a decision that this box holds."""
        paths = [f"{owner}.{name}" for name in _decisions(node)]
        for change in self.ruleset.changes:
            edit, new = change.edit, change.now
            target = (
                new.target.name
                if isinstance(new, tree.Restriction)
                else edit.path.rpartition(".")[0]
            )
            is_decision = isinstance(new, tree.Restriction) or edit.category == "option"
            lost_step = edit.category == "step" and new is None and target == box.path
            if lost_step or (is_decision and target in paths):
                return self.titles.get(change.variant or "", "")
        return ""

    def _fill(self, box: Box, node: tree.Node, owner: str, manner: str) -> None:
        for inner in self.flow.inside(node):
            if isinstance(inner, typed.Step):
                box.steps.append(self._box(inner, f"{owner}.{inner.name}", "step", owner))
                box.steps[-1].manner = manner
            elif routine := callee(inner):
                box.calls.append(Call(routine.name, manner, len(box.steps)))
            else:
                self._fill(box, inner, owner, _stronger(manner, self._manner(inner)))
                self._add_triggers(box, inner)

    def _manner(self, node: tree.Node) -> str:
        if isinstance(node, tree.TakeTurns):
            return "in turns"
        if isinstance(node, tree.AtOnce):
            return "all at once"
        if isinstance(node, tree.For | tree.Repeat):
            return "repeated"
        is_open = isinstance(node, typed.If) and any(test for test, _ in self.flow.arms(node))
        return "sometimes" if is_open or isinstance(node, tree.Menu) else ""


def _stronger(outer: str, inner: str) -> str:
    return inner if outer in ("", "sometimes") and inner else outer


def _decisions(node: tree.Node) -> Iterator[str]:
    for inner in getattr(node, "body", ()):
        if isinstance(inner, tree.Choose | tree.Menu):
            yield inner.name.name
        if not isinstance(inner, tree.Step):
            yield from _decisions(inner)


def _through(
    calls: list[Call], every: dict[str, Box], shown: dict[str, Box], seen: set[str]
) -> Iterator[Call]:
    for call in calls:
        if call.rule in shown:
            yield call
        elif call.rule in every and call.rule not in seen:
            seen.add(call.rule)
            for onward in _through(every[call.rule].calls, every, shown, seen):
                yield Call(onward.rule, _stronger(call.manner, onward.manner), call.after)
