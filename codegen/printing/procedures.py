"""Bodies as lines: the author's prose where it holds, and generated English everywhere else.

Prose speaks for the plain statements of its block. Steps, options, triggers and restrictions
always speak for themselves.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rulewright.codegen.english import calls, instructions, lists, things, words
from rulewright.codegen.english.claims import event_name
from rulewright.codegen.english.prose import notes_in
from rulewright.codegen.english.voice import Voice
from rulewright.codegen.printing.document import Line, every_line, headed
from rulewright.codegen.printing.writer import Writer
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

_OWN_CONDITION = re.compile(r"(If|When|Whenever|Unless|Otherwise|With)\b")
_TIMINGS = {"before": "beforehand", "after": "afterwards", "instead of": "instead"}
_LOOPS = (tree.For, tree.Repeat, tree.TakeTurns, tree.AtOnce)


@dataclass(frozen=True)
class Place:
    """`owner` starts the paths of steps here. `covered` means that prose further out applies.

    Such prose also covers a step that has none, if it is `nested` in a loop or a condition.
    """

    owner: str
    voice: Voice
    covered: bool = False
    nested: bool = False


class Procedures:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.flow = writer.flow
        self.amendments = writer.amendments

    def place(self, holder: tree.Declaration) -> Place:
        voice = self.writer.voice
        if getattr(holder, "role", "") == "ability":
            row, _, name = holder.name.partition(".")
            event = self.writer.declared["event"][name]
            assert isinstance(event, tree.Routine)
            voice = replace(voice, bearer=(event.parameters[0].name, row))
        return Place(holder.name, voice)

    def routine(self, routine: tree.Routine) -> list[Line]:
        return numbered(self._hooked(routine, routine.name, self.place(routine)))

    def ability(self, ability: tree.Routine) -> Line:
        event = self.writer.declared["event"][ability.name.partition(".")[2]]
        title = words.capitalised(event_name(event))
        return headed(title, self.routine(ability), self.amendments.of(ability))

    def step(self, step: tree.Step, place: Place) -> Line:
        path = f"{place.owner}.{step.name}"
        mark = self.amendments.at("step", path)
        is_covered = (
            place.covered and place.nested and not (mark or self.amendments.changed_in(step.body))
        )
        lines = self._hooked(step, path, Place(place.owner, place.voice, is_covered))
        line = headed(calls.title_of(place.voice, step), lines, mark)
        return replace(line, style="step")

    def option(self, option: tree.Option, path: str, place: Place) -> Line:
        voice, mark = place.voice, self.amendments.at("option", f"{path}.{option.name}")
        parts = option.label.parts if option.label else ()
        filled_in = [part for part in parts if not isinstance(part, str)]
        is_readable = len(filled_in) < 2 and all(_reads_on_paper(voice, p) for p in filled_in)
        title = things.wording(voice, option.label) if option.label and is_readable else ""
        is_covered = place.covered and not (mark or self.amendments.changed_in([option]))
        lines, described = self._block(option, replace(place, covered=is_covered))
        if option.when and not (described or is_covered or voice.figures.fixed(option.when)):
            condition = self.writer.generated(f"only if {voice.claim(option.when)}", [option.when])
            lines = _run_on([condition, *lines])
        line = headed(words.capitalised(title or spoken(option.name)), lines, mark)
        if is_covered and not described:
            line.see = self.writer.references(option.body)
        return line

    def trigger(self, trigger: tree.Trigger, place: Place) -> Line:
        voice = place.voice
        lines, described = self._block(trigger, Place(trigger.name, voice))
        title = f"{calls.title_of(voice, trigger)} ({_TIMINGS[trigger.timing]})"
        if trigger.when and not described and not voice.figures.fixed(trigger.when):
            lines = [self._under(f"if {voice.claim(trigger.when)}", [trigger.when], lines)]
        return headed(title, lines, self.amendments.of(trigger))

    def restriction(self, ruling: tree.Restriction, place: Place) -> Line:
        voice, name = place.voice, ruling.target.name.rpartition(".")[2]
        lines = self.writer.described(ruling.notes, [ruling], voice)
        if lines is None:
            decision = self.writer.decision(ruling.target.name)
            type_ = voice.type_of(decision.name)
            one = voice.noun(type_)[0]
            inner, mark = voice.marking("it", *([] if type_.many else [name]))
            what = words.indefinite(one)
            if ruling.when and not voice.figures.fixed(ruling.when):
                what += f" {lists.relative(inner, ruling.when, mark, type_, False)}"
            role = "" if spoken(name) == one else f", as {voice.local(name, type_).text},"
            may = "may not choose" if ruling.role == "forbid" else "may also choose"
            unless = ", unless there is no other choice" * ruling.if_possible
            unless += ", even one that is usually ruled out" * (ruling.role == "allow")
            text = f"{voice.text(decision.chooser)} {may}{role} {what}{unless}"
            lines = [self.writer.generated(text, [ruling])]
        return headed(calls.title_of(voice, ruling), lines, self.amendments.of(ruling))

    def _hooked(self, holder: tree.Node, path: str, place: Place) -> list[Line]:
        before, instead, after = (
            [self.trigger(trigger, place) for trigger in self.flow.triggers(path, timing)]
            for timing in ("before", "instead of", "after")
        )
        before, instead, after = (
            [line for line in lines if line.text or line.lines]
            for lines in (before, instead, after)
        )
        if self.flow.is_superseded(path):
            return [*before, *instead, *after]
        own = self._block(holder, place)[0]
        # A reader needs to know what is usual before the exceptions to it make sense.
        opening = 1 if own and own[0].style == "paragraph" and not own[0].lines else 0
        if len(own) == opening:
            return [*own, *before, *instead, *after]
        return [*before, *instead, *own, *after]

    def _block(self, holder: tree.Node, place: Place) -> tuple[list[Line], bool]:
        """A body's lines, and whether its own prose stands in them."""
        body = self.flow.inside(holder)
        logic: list[tree.Node] = [*body]
        logic += filter(None, [getattr(holder, "when", None)])
        prose = None
        if not self.amendments.rewrote_part_of(holder):
            prose = self.writer.described(body, logic, place.voice)
        covered = place.covered or prose is not None
        lines: list[Line] = []
        lets: dict[int, str] = {}
        for is_note, group in groupby(body, key=_is_note):
            run = list(group)
            lines += self.writer.prose(run) if is_note and prose is not None else []
            for node in () if is_note else run:
                made = self._statement(node, replace(place, covered=covered), run)
                if isinstance(node, tree.Let) and made and not self.flow.callee(node):
                    lets[id(made[0])] = spoken(node.name.name).lower()
                lines += made
        if prose is not None:
            self.writer.annotate([line for line in lines if line.style == "paragraph"], prose)
            lines += [line for line in prose if line.style == "bullet"]
        else:
            lines = _run_on(_without_idle_names(lines, lets))
        if isinstance(holder, tree.Declaration | tree.Step | tree.Option):
            lines += self._removals(holder, place)
        return lines, prose is not None

    def _removals(self, holder: tree.Node, place: Place) -> Iterator[Line]:
        for change in self.amendments.removed_from(holder):
            assert isinstance(change.was, tree.Step | tree.Option)
            label = change.was.label if isinstance(change.was.label, str) else None
            name = words.capitalised(place.voice.figures.prose(label or spoken(change.was.name)))
            text = f"The {change.edit.category} {words.quoted(name)} is left out."
            yield Line(text, style="bullet", house_rule=self.amendments.title(change.variant))

    def _statement(
        self, node: tree.Statement, place: Place, run: Sequence[tree.Statement]
    ) -> list[Line]:
        if isinstance(node, tree.Step):
            line = self.step(node, place)
            is_idle = not (line.text or line.lines or line.house_rule)
            return [] if is_idle or (place.covered and self._is_bookkeeping(node, line)) else [line]
        if isinstance(node, tree.If):
            return list(self._branches(node, place))
        if isinstance(node, _LOOPS):
            return self._loop(node, place)
        if isinstance(node, tree.Menu):
            return [*self._menu(node, place), *self._restrictions(node, place)]
        rulings = self._restrictions(node, place) if isinstance(node, tree.Choose) else []
        is_commentary = isinstance(node, tree.Say) and not node.audience and len(run) > 1
        if place.covered or is_commentary:
            return rulings
        return [self.writer.generated(instructions.say(place.voice, node), [node]), *rulings]

    def _is_bookkeeping(self, step: tree.Step, line: Line) -> bool:
        """Whether a step has no words of its own, and only keeps notes that players do not."""
        if notes_in(tree.walk(step)) or any(part.house_rule for part in every_line([line])):
            return False
        return all(
            isinstance(node, tree.Set)
            and any(
                f.name == "quiet"
                for f in getattr(self.writer.voice.meaning(node.target), "flags", ())
            )
            for node in step.body
        )

    def _restrictions(self, node: tree.Choose | tree.Menu, place: Place) -> list[Line]:
        rulings = filter(self.flow.can_apply, self.writer.program.each(tree.Restriction))
        path = f"{place.owner}.{node.name.name}"
        return [self.restriction(ruling, place) for ruling in rulings if ruling.target.name == path]

    def _branches(self, node: tree.If, place: Place) -> Iterator[Line]:
        arms = self.flow.arms(node)
        blocks = [self._block(arm, replace(place, nested=True)) for _, arm in arms]
        for at, ((condition, _), (lines, described)) in enumerate(zip(arms, blocks, strict=True)):
            says_when = described and (not lines or _OWN_CONDITION.match(lines[0].text))
            is_guard = place.covered and len(arms) == 1 and not described
            only_asides = place.covered and all(line.style == "bullet" for line in lines)
            if (at == 0 and condition is None) or says_when or only_asides or is_guard:
                yield from lines
                continue
            opening = ["otherwise"] if at and not place.covered else []
            if place.covered and condition is None:
                earlier = (place.voice.claim(test, denied=True) for test, _ in arms[:at] if test)
                opening = [f"if {' and '.join(earlier)}"]
            opening += [f"if {place.voice.claim(condition)}"] if condition else []
            yield self._under(", ".join(opening), [condition] if condition else [], lines)

    def _loop(self, node: tree.Statement, place: Place) -> list[Line]:
        lines, described = self._block(node, replace(place, nested=True))
        if place.covered and not described:
            return lines
        heading = [part for part in tree.children(node) if not isinstance(part, tree.Statement)]
        return [self._under(instructions.say(place.voice, node), heading, lines)]

    def _menu(self, menu: tree.Menu, place: Place) -> list[Line]:
        path, inside = f"{place.owner}.{menu.name.name}", self.flow.inside(menu)
        options = [self.option(o, path, place) for o in inside if isinstance(o, tree.Option)]
        if opening := self.writer.prose(inside):
            return [*opening, *options]
        if place.covered:
            return options if any(x.text or x.house_rule for x in every_line(options)) else []
        return [Line(words.sentence(instructions.say(place.voice, menu), ":"), lines=options)]

    def _under(self, opening: str, logic: Sequence[tree.Node], lines: list[Line]) -> Line:
        """A condition or a loop. One short sentence follows a comma, and more are indented."""
        line = self.writer.generated(opening, logic, ending="")
        lines = lines or [Line("Do nothing.")]
        only = lines[0]
        if (
            len(lines) == 1
            and only.style == "paragraph"
            and only.made == "sentence"
            and ". " not in line.text
        ):
            line.text += f", {only.text[:1].lower()}{only.text[1:]}"
            line.see += [reference for reference in only.see if reference not in line.see]
            line.house_rule = line.house_rule or only.house_rule
        else:
            line.text += ":"
            line.lines = numbered(lines)
        line.made = "condition"
        return line


def _reads_on_paper(voice: Voice, part: tree.Expression) -> bool:
    """Whether a part of a label means something away from a position: `{ship}`, not `{ship.x}`."""
    if voice.type_of(part).base in ("piece", "player", "name"):
        return True
    return voice.text(part)[:1].isdigit()


def _without_idle_names(lines: list[Line], lets: dict[int, str]) -> list[Line]:
    """Drops each `let` whose name no generated sentence goes on to use."""
    kept: list[Line] = []
    for line in reversed(lines):
        name = lets.get(id(line))
        later = (x.text.lower() for x in every_line(kept) if x.made != "prose")
        is_described = any(x.made == "prose" and x.text for x in every_line(kept))
        if not (name and is_described) or any(name in text for text in later):
            kept.insert(0, line)
    return kept


def _is_note(node: tree.Node) -> bool:
    return isinstance(node, tree.Note)


def _run_on(lines: list[Line]) -> list[Line]:
    """Joins generated sentences that follow one another into a paragraph."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if last and {last.style, line.style} == {"paragraph"} and _continues(last, line):
            see = last.see + [reference for reference in line.see if reference not in last.see]
            mark = last.house_rule or line.house_rule
            made = line.made if line.made == "condition" else "sentences"
            joined[-1] = Line(f"{last.text} {line.text}", house_rule=mark, see=see, made=made)
        else:
            joined.append(line)
    return joined


def _continues(last: Line, line: Line) -> bool:
    """After a condition only its "otherwise" may run on: anything else would seem part of it."""
    if last.lines or line.lines or "prose" in (last.made, line.made) or last.title or line.title:
        return False
    return last.made != "condition" or line.text.startswith("Otherwise")


def is_around(line: Line) -> bool:
    """Whether it tells of a trigger that runs before or after its target."""
    return line.title.endswith((f"({_TIMINGS['before']})", f"({_TIMINGS['after']})"))


def numbered(lines: list[Line]) -> list[Line]:
    """Numbers the steps at each level. A step that is alone there becomes a paragraph."""
    steps = [line for line in lines if line.style == "step"]
    for number, step in enumerate(steps, 1):
        step.number = number
    if len(steps) == 1:
        steps[0].style, steps[0].number = "paragraph", 0
    for line in lines:
        numbered(line.lines)
    return lines
