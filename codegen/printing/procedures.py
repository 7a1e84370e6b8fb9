"""Bodies as lines: the author's prose where it holds, and generated English everywhere else.

Prose speaks for the plain statements of its block. Steps, options, triggers and restrictions
always speak for themselves.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rulewright.codegen.english import (
    callees,
    cast,
    frequency,
    guards,
    rulings,
    triggers,
)
from rulewright.codegen.english.flow import callee
from rulewright.codegen.english.options import option_title
from rulewright.codegen.english.passages import Holding, Passages
from rulewright.codegen.english.phrases import YOU, joined, words
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted
from rulewright.codegen.english.sentences import Handed, Item, Told, bridge, compact
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.english.usage import Holder, logic_of
from rulewright.codegen.english.voice import Voice
from rulewright.codegen.printing.amendments import targets_of
from rulewright.codegen.printing.corrections import Passage
from rulewright.codegen.printing.document import (
    Line,
    Reference,
    every_line,
    headed,
    latest,
    numbered,
)
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.dsl.variants.ruleset import Change

_OWN_CONDITION = re.compile(r"(If|When|Whenever|Unless|Otherwise|With)\b")
_TIMINGS = {"before": "beforehand", "after": "afterwards", "instead of": "instead"}


@dataclass(frozen=True)
class Place:
    """`covered` means that prose further out applies.

    Such prose also covers a step that has none, if it is `nested` in a loop or a condition.
    """

    holder: Holder
    voice: Voice
    covered: bool = False
    nested: bool = False


class Procedures:
    """`spliced` has each rule that is written out in the one step that calls it, and where."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.flow = writer.flow
        self.amendments = writer.amendments
        self.passages = Passages(
            writer.flow, lambda node: bool(paragraphs(writer.plain.trusted(node)))
        )
        self.spliced: dict[str, str] = {}
        self._answering: set[str] = set()

    def place(self, holder: Holder) -> Place:
        return Place(holder, cast.voice_in(self.writer.voice, holder))

    def routine(self, routine: typed.Routine) -> list[Line]:
        lines = numbered(self._hooked(routine, self.place(routine)))
        for line in lines:
            line.about = line.about or f"{routine.role} {routine.name}"
        return lines

    def ability(self, ability: typed.Routine) -> Line:
        event = self.writer.program.routines[ability.name.partition(".")[2]]
        lines = self.routine(ability) or [Line("Nothing happens.")]
        return headed(
            capitalised(callees.event_name(event)),
            lines,
            self.amendments.of(ability),
            f"ability {ability.name}",
        )

    def step(self, step: typed.Step, place: Place) -> Line:
        mark = self.amendments.at("step", step.path)
        is_covered = place.covered and not mark and (place.nested or self.writer.is_silent(step))
        lines = self._hooked(step, Place(place.holder, place.voice, is_covered))
        if mark and not lines:
            lines = [Line("Nothing happens.")]
        return replace(
            headed(self.writer.title(step), lines, mark, f"step {step.path}"), style="step"
        )

    def option(self, option: typed.Option, place: Place) -> Line:
        mark, voice = self.amendments.at("option", option.path), place.voice
        place = replace(place, covered=place.covered and not mark)
        lines = self._described(option, place)
        if lines is None:
            tests = typed.joined_by(option.when, "and") if option.when else []
            voice, tests, once = frequency.once_only(voice, tests, option.body)
            limits = [once.opening] if once else []
            if tests := [test for test in tests if not voice.figures.truth(test)]:
                limits.append(words("only if", joined("and", *map(voice.claim, tests))))
            allowed = words("you may do this" * (voice.actor is YOU), joined("and", *limits))
            told: list[Item] = [Told(allowed, (), link="aside")] if limits else []
            lines = self._generated(option, told + self.passages.tell(voice, option.body), place)
        return headed(option_title(voice, option), lines, mark, f"option {option.path}")

    def added_option(self, menu: typed.Menu, option: typed.Option, place: Place) -> list[Line]:
        """Apart from its menu, so with when it can be taken."""
        if (lines := self._described(option, place)) is None:
            told = triggers.added_option(self.passages, place.voice, menu, option)
            return self._generated(option, told, place)
        opening = triggers.occasion_of(place.voice, menu, option)[1]
        return [Line(Speaker().sentence(opening, ":"), lines=lines, made="condition")]

    def trigger(self, trigger: typed.Trigger, *, is_near: bool = True) -> Line:
        place, title = self.place(trigger), self.writer.title(trigger)
        host = trigger.reaction or trigger
        lines = self._described(host, place)
        if lines is None:
            told = triggers.trigger(self.passages, place.voice, trigger, is_near=is_near)
            lines = self._generated(host, told, place)
        elif is_near:
            cancels = any(isinstance(node, tree.Cancel) for node in trigger.body)
            timing = "exception" if cancels else _TIMINGS[trigger.timing]
            title = f"{title} ({'in answer' if trigger.reaction else timing})"
        lines += self._on_options(trigger)
        if trigger.reaction:
            lines += self._answers(trigger.reaction, place)
        about = f"reaction {host.name}" if trigger.reaction else f"trigger {trigger.name}"
        line = headed(title, lines, self.amendments.of(trigger), about)
        return replace(line, timing=trigger.timing)

    def _answers(self, reaction: typed.Reaction, place: Place) -> Iterator[Line]:
        """What limits a reaction, and what may answer it in turn. Each is written out once."""
        rule = self.writer.program.routines[reaction.name]
        if reaction.name in self._answering:
            return
        self._answering.add(reaction.name)
        if self.writer.plain.trusted(reaction):
            rulings = filter(self.flow.can_apply, reaction.decision.rulings)
            yield from (self.restriction(ruling, place, is_near=False) for ruling in rulings)
        for trigger in self.flow.triggers(rule):
            if trigger.name in self._answering:
                text = f"This can be answered in turn with {quoted(self.writer.title(trigger))}."
                yield Line(text, style="bullet", made="sentence")
            else:
                yield self.trigger(trigger)
        yield from self._lapsed(rule, place)
        self._answering.remove(reaction.name)

    def restriction(self, ruling: typed.Restriction, place: Place, *, is_near: bool = True) -> Line:
        lines = self.writer.described(ruling, [ruling], place.holder)
        if lines is None:
            told = Told(rulings.ruling(place.voice, ruling, is_near=is_near), ())
            lines = self._generated(ruling, [told], place)
        lines += (
            self.writer.assumptions(ruling, [ruling], place.holder)
            if self.writer.plain.trusted(ruling)
            else []
        )
        return headed(
            self.writer.title(ruling),
            lines,
            self.amendments.of(ruling),
            f"{ruling.role} {ruling.name}",
        )

    def instruction(self, node: tree.Node, holder: Holder) -> list[Line]:
        """One statement by itself, with all that is under it."""
        place = self.place(holder)
        if isinstance(node, typed.Arm):
            node = typed.If(node, body=(node,))
        assert isinstance(node, typed.Statement)
        return self._spoken(self.passages.one(place.voice, node), place, Speaker())

    def _hooked(self, target: typed.Step | typed.Routine, place: Place) -> list[Line]:
        before, instead, after = (
            [
                line
                for trigger in self.flow.triggers(target, timing)
                if (line := self.trigger(trigger))
            ]
            for timing in ("before", "instead of", "after")
        )
        after += [*self._on_options(target), *self._lapsed(target, place)]
        if self.flow.is_superseded(target):
            return [*before, *instead, *after]
        own = self._block(target, place)
        # A reader needs to know what is usual before the exceptions to it make sense.
        if not any(line.style == "step" for line in own):
            return [*own, *before, *instead, *after]
        at = next(at for at, line in enumerate(own) if line.style != "paragraph")
        return [*own[:at], *before, *instead, *own[at:], *after]

    def _on_options(self, host: typed.Step | typed.Routine | typed.Trigger) -> Iterator[Line]:
        """They stand apart, since a menu may be told in one sentence, or not at all."""
        options = (node for node in logic_of(*host.body) if isinstance(node, typed.Option))
        for option in filter(self.flow.can_apply, options):
            for trigger in self.flow.triggers(option):
                line = self.trigger(trigger, is_near=False)
                if line.made == "prose":
                    taken = quoted(option_title(self.place(trigger).voice, option))
                    line.title += f" ({trigger.timing} {taken})"
                yield from filter(None, [line])

    def _lapsed(self, target: typed.Step | typed.Routine, place: Place) -> Iterator[Line]:
        """What was laid on it, or on its decisions, and has been removed or switched off."""
        asked = [node for node in logic_of(*target.body) if isinstance(node, typed.Decision)]
        options = [each for menu in asked if isinstance(menu, typed.Menu) for each in menu.options]
        paths = {each.path for each in (target, *options)} | {d.question.path for d in asked}
        for change in self.amendments.lifted:
            if change.was and not paths.isdisjoint(targets_of(change)):
                text = self.writer.plain.left_out(change.was, change.edit.category)
                yield Line(text, style="bullet", house_rule=self.amendments.mark([change]))
        laid: list[typed.Trigger | typed.Restriction] = [
            r for decision in asked for r in decision.rulings
        ]
        for rule in laid + [t for each in (target, *options) for t in each.hooks.triggers]:
            if rule.when and not self.flow.can_apply(rule):
                passage = Passage(
                    "", rule.span.variant, rule, place.holder, self.writer.grounds([rule.when])
                )
                replaced = [
                    c
                    for c in self.amendments.changes
                    if c.was and c.now and c.now.span is rule.span
                ]
                if mark := self.writer.mark_of(
                    self.writer.corrections.of(passage)
                ) or self.amendments.mark(replaced):
                    yield Line(
                        self.writer.plain.left_out(rule, "trigger"), style="bullet", house_rule=mark
                    )

    def _block(self, host: typed.Step | typed.Routine | Holding, place: Place) -> list[Line]:
        lines = self._described(host, place)
        if lines is not None:
            return lines
        told = guards.worth_telling(self.flow, place.voice, host.body)
        routine = callee(told[0]) if len(told) == 1 and isinstance(told[0], typed.Do) else None
        if routine and isinstance(host, typed.Step) and self._is_only_for_this(routine):
            self.spliced[anchor_of(routine)] = anchor_of(cast.routine_of(place.voice, place.holder))
            return self.routine(routine) + self._closing(host, place)
        return self._generated(host, self.passages.tell(place.voice, host.body), place)

    def _is_only_for_this(self, routine: typed.Routine) -> bool:
        callers = len(self.writer.usage.calls[routine.name])
        is_described = bool(paragraphs(tree.walk(routine))) and not self.writer.plain.literal
        return (
            callers == 1
            and is_described
            and routine.role == "rule"
            and not self.amendments.edits("rule", routine.name)
        )

    # ---- Prose

    def _logic(self, host: tree.Node, *, nested: bool = False) -> list[tree.Node]:
        """What its prose speaks for: all but the parts that have prose of their own."""
        found: list[tree.Node] = [
            part
            for part in tree.children(host)
            if isinstance(part, typed.Value) and part is not getattr(host, "label", None)
        ]
        for node in body_of(host):
            is_apart = paragraphs(self.writer.plain.trusted(node)) or (
                isinstance(node, typed.Step) and not (nested or self.writer.is_silent(node))
            )
            if not is_apart:
                found += self._logic(node, nested=True) if body_of(node) else [node]
        return found

    def _described(self, host: tree.Node, place: Place) -> list[Line] | None:
        """A block under its own prose or prose from further out, if either applies."""
        writer, logic = self.writer, self._logic(host)
        if place.covered and not paragraphs(writer.plain.trusted(host)):
            prose: list[Line] | None = []
        elif (prose := writer.described(host, logic, place.holder)) is None:
            return None
        inner, lines = replace(place, covered=True), list[Line]()
        waiting = list(prose or ())
        for is_note, group in groupby(
            self.flow.inside(host), key=lambda n: isinstance(n, tree.Note)
        ):
            run = list(group)
            size = len(paragraphs(run)) if is_note else 0
            lines, waiting = lines + waiting[:size], waiting[size:]
            lines += [line for node in run if not is_note for line in self._parts(node, inner)]
        return lines + self._closing(host, place)

    def _closing(self, host: tree.Node, place: Place) -> list[Line]:
        lines = self.writer.assumptions(host, self._logic(host), place.holder)
        if not isinstance(host, tree.Declaration | tree.Step | tree.Option):
            return lines
        parts = [n for n in tree.walk(*body_of(host)) if isinstance(n, tree.Step | tree.Option)]
        for change in self.amendments.removals("step", "option"):
            is_its_rule = host is self.writer.corrections.holder_of(change.edit.path)
            if (
                change.was
                and (is_its_rule or self.amendments.stood_in(host, change))
                and not any(self._holds_now(part, change) for part in parts)
            ):
                text = self.writer.plain.left_out(change.was, change.edit.category)
                lines.append(Line(text, style="bullet", house_rule=self.amendments.mark([change])))
        return lines

    def _holds_now(self, part: tree.Node, removal: Change) -> bool:
        """Whether it is a nearer place to tell of a removal, or the removed thing come back."""
        is_back = getattr(part, "path", "") == removal.edit.path
        return is_back or self.amendments.stood_in(part, removal)

    def _parts(self, node: tree.Node, place: Place) -> list[Line]:
        """What has words of its own inside a statement that prose has spoken for."""
        if isinstance(node, typed.Step):
            line = self.step(node, place)
            if (
                place.nested
                and not (line.text or line.house_rule)
                and all(x.style == "bullet" for x in line.lines)
            ):
                return line.lines
            return [line] if line and not self._is_bookkeeping(node, line) else []
        if isinstance(node, typed.If):
            return list(self._branches(node, place))
        if isinstance(node, Holding) and not isinstance(node, typed.Arm):
            lines = self._block(node, replace(place, nested=True))
            if not paragraphs(self.writer.plain.trusted(node)):
                return lines
            (opening,) = [
                t for t in self.passages.tell(place.voice, [node]) if isinstance(t, Told)
            ][-1:]
            return [self._under(Speaker().sentence(opening.phrase, ""), lines)]
        if not isinstance(node, typed.Choose | typed.Menu):
            return []
        rulings = [
            self.restriction(r, place, is_near=False)
            for r in node.rulings
            if self.flow.can_apply(r)
        ]
        if isinstance(node, typed.Choose):
            return list(filter(None, rulings))
        options = [
            self.option(option, place) for option in node.options if self.flow.can_apply(option)
        ]
        opening_ = self.writer.described(node, self._logic(node), place.holder) or []
        is_worth_listing = opening_ or any(x.text or x.house_rule for x in every_line(options))
        return [*opening_, *(options if is_worth_listing else []), *filter(None, rulings)]

    def _is_bookkeeping(self, step: typed.Step, line: Line) -> bool:
        """Whether a step has no words of its own, and only keeps notes that players do not."""
        if paragraphs(tree.walk(step)) or any(part.house_rule for part in every_line([line])):
            return False
        changed = [
            [*typed.uses(node.target)] if isinstance(node, typed.Set) else [] for node in step.body
        ]
        return all(
            found and isinstance(found[0], typed.Member) and found[0].variable.quiet
            for found in changed
        )

    def _branches(self, node: typed.If, place: Place) -> Iterator[Line]:
        arms = self.flow.arms(node)
        for at, (condition, arm) in enumerate(arms):
            lines = self._block(arm, replace(place, nested=True))
            described = bool(paragraphs(self.writer.plain.trusted(arm)))
            says_when = described and (not lines or _OWN_CONDITION.match(lines[0].text))
            is_guard = len(arms) == 1 and not described
            if (
                (at == 0 and not condition)
                or says_when
                or is_guard
                or all(x.style == "bullet" for x in lines)
            ):
                yield from lines
                continue
            tests = [place.voice.claim(test, denied=True) for test, _ in arms[:at] if test]
            tests = [place.voice.claim(condition)] if condition else tests
            yield self._under(Speaker().sentence(words("if", joined("and", *tests)), ""), lines)

    @staticmethod
    def _under(opening: str, lines: list[Line]) -> Line:
        return Line(f"{opening}:", lines=numbered(lines), made="condition")

    # ---- Generated English

    def _generated(self, host: tree.Node, told: list[Item], place: Place) -> list[Line]:
        """It is marked if it follows a change, or stands in for prose that a change made untrue."""
        writer, lines = self.writer, self._spoken(told, place, Speaker())
        grounds = writer.grounds(self._logic(host) if body_of(host) else [host], place.holder)
        prose = " ".join(paragraphs(writer.plain.trusted(host)))
        found = [
            correction._replace(text="") if text else correction
            for text in dict.fromkeys(["", prose])
            for correction in writer.corrections.of(
                Passage(text, host.span.variant, host, place.holder, grounds)
            )
        ]
        mark = self.amendments.of(host) * (host.span in self.amendments.stale)
        if not lines and (found or mark):
            lines = [Line("Nothing happens.", made="sentence")]
        own = [line for line in lines if line.made != "prose" and line.style == "paragraph"]
        writer.annotate(own, found, grounds, host.span.variant)
        for line in own:
            line.house_rule = latest(line.house_rule, mark)
        return lines + self._closing(host, place)

    def _spoken(self, items: list[Item], place: Place, speaker: Speaker) -> list[Line]:
        lines: list[Line] = []
        previous: Told | None = None
        for item in compact(items):
            if isinstance(item, Handed):
                lines += self._handed(item.node, Place(place.holder, item.voice))
                previous = None
                continue
            opening = bridge(previous, item)
            text = speaker.sentence(
                words(opening or "", item.phrase), ":" if item.below else ".", follows=item.follows
            )
            below = numbered(self._spoken(item.below, place, speaker))
            if opening is not None:
                lines[-1].text += f" {text}"
                lines[-1].lines = below
            else:
                lines.append(Line(text, lines=below, made="sentence", lead=capitalised(item.lead)))
            lines[-1].see += [to for to in self._cited(item.sources) if to not in lines[-1].see]
            previous = item
        return lines

    def _cited(self, sources: Sequence[tree.Node]) -> Iterator[Reference]:
        for routine in filter(None, map(callee, sources)):
            is_plain = routine.label and (
                self.writer.is_silent(routine) or not self.writer.is_printed(routine)
            )
            if routine.name in self.flow.routines and routine.role == "rule" and not is_plain:
                self.writer.cited.add(routine.name)
                yield self.writer.reference(routine, sources[0].span.variant)

    def _handed(self, node: tree.Node, place: Place) -> list[Line]:
        if isinstance(node, typed.Step):
            return list(filter(None, [self.step(node, place)]))
        if isinstance(node, typed.Option):
            return [self.option(node, place)]
        if isinstance(node, typed.Restriction):
            return list(filter(None, [self.restriction(node, place)]))
        assert isinstance(node, Holding)
        return self._block(node, place)
