"""Worked examples, as a situation and an outcome taken from really running them."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rulewright.codegen.english import calls, things, words
from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.lists import joined_by
from rulewright.codegen.english.phrase import Phrase
from rulewright.codegen.english.prose import is_silent
from rulewright.codegen.english.voice import Voice
from rulewright.codegen.printing.amendments import encloses
from rulewright.codegen.printing.document import Line, Section
from rulewright.codegen.printing.writer import Writer
from rulewright.dsl.diagnostics import Diagnostic, series
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.types import NOTHING, NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import tree
from rulewright.dsl.typed import Example
from rulewright.interpreter import examples
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import Narrator
from rulewright.interpreter.options import Offer
from rulewright.interpreter.prompts import wording_for

SITUATION, PLAY, OUTCOME = "Situation", "What happens", "Outcome"
_MOST_EVENTS = 16
_ELIDED = {SITUATION: "(And so on, with {} more.)", PLAY: "({} more things happen.)"}


def worked_examples(writer: Writer) -> tuple[list[Section], list[Diagnostic]]:
    """The examples that hold, and a warning for each that does not. A bare `>` keeps one off."""
    rules, program = writer.rules, writer.figures.program
    sections: list[Section] = []
    warnings = []
    executables: dict[str, Executable] = {}
    results = examples.run_examples(rules)
    results = [r for r in results if not is_silent(program.examples[r.name].body)]
    passing = [program.examples[result.name] for result in results if result.passed]
    for result in results:
        example = program.examples[result.name]
        if not result.passed:
            warnings.append(_left_out(writer, example, result))
            continue
        if (key := _batch(example)) not in executables:
            batch = [other for other in passing if _batch(other) == key]
            executables[key] = Executable(compiled_game(rules).example_graph(batch))
        sections.append(_section(writer, example, executables[key], len(sections) + 1))
    return sections, warnings


def _batch(example: Example) -> str:
    return f"{example.players} {[f'{name}={value}' for name, value in example.overrides.items()]}"


def _left_out(writer: Writer, example: Example, result: examples.ExampleResult) -> Diagnostic:
    cause = f"`{result.broken_by}` breaks it" if result.broken_by else "it fails"
    if compiled_game(writer.rules).settings and not result.broken_by:
        cause += " with these settings"
    message = f"The example `{result.name}` is left out, because {cause}."
    hint = f"A variant can `replace example {result.name}` or `remove example {result.name}`."
    return Diagnostic("example-left-out", message, example.span, hint, (), "warning")


def _section(writer: Writer, example: Example, executable: Executable, number: int) -> Section:
    performance = _Performance(writer, executable, example)
    performance.run()
    settings = [
        f"{words.in_mid_sentence(writer.title(writer.declared['setting'][setting.name]))}: "
        f"{writer.figures.shown(executable.graph.constants[setting.name])}"
        for setting in example.settings
    ]
    opening = "; ".join([f"a game for {player_counts([example.players])}", *settings])
    lines = writer.prose(example.body)
    story = [(SITUATION, words.sentence(opening)), *performance.scribe.story]
    for title, group in groupby(story, key=lambda pair: pair[0]):
        texts = [text for _, text in group]
        if title in _ELIDED and len(texts) > _MOST_EVENTS:
            ends = _MOST_EVENTS // 2 - 1
            texts[ends:-ends] = [_ELIDED[title].format(len(texts) - 2 * ends)]
        lines.append(Line(" ".join(texts), title))
    mark = writer.amendments.of(example)
    return Section(f"example-{number}", writer.title(example), lines, house_rule=mark)


class _Scribe(Narrator):
    """Sorts the log into what the example arranges itself, and what the rules then do."""

    def __init__(self, example: Example) -> None:
        super().__init__(None, ())
        self.own = example.routine.name
        self.span = example.span
        self.story: list[tuple[str, str]] = []

    def is_staging(self, machine: Machine) -> bool:
        return machine.node.path.partition(".")[0] == self.own

    def _add(self, machine: Machine, *arguments: Any, **more: Any) -> None:
        super()._add(machine, *arguments, **more)
        if not self.entries[-1].minor:
            title = SITUATION if self.is_staging(machine) else PLAY
            self.story.append((title, self.entries[-1].text))

    def assigned(self, machine: Machine, node: nodes.Assign, holder: int, old: Any) -> None:
        if not self.is_staging(machine):
            return super().assigned(machine, node, holder, old)
        if not encloses(self.span, node.span):  # a state taking its usual first value
            return None
        variable, wording = machine.table.graph.variables[node.target.name], self._wording(machine)
        value = machine.table.read(machine.memory, variable, holder)
        if variable.type == YES_NO and variable.holder:
            template = f"{{holder}} {calls.as_predicate(variable.label)}"
            text = template if value else words.denied(template)
            text = text.replace("{holder}", wording.holder(variable, holder), 1)
        elif variable.type == YES_NO:
            claim = calls.as_claim(variable.label)
            text = claim if value else words.denied(claim)
        else:
            items = value if variable.type.many else [value]
            shown = series([wording.words(variable.type.element, item) for item in items])
            name = wording.variable(variable, holder)
            text = Phrase(name, words.is_plural(variable.label)).verb(f"is {shown or 'empty'}")
            if variable.type == NUMBER and variable.holder and words.is_plural(variable.label):
                counted = words.singular(variable.label) if value == 1 else variable.label
                text = f"{wording.holder(variable, holder)} has {value} {counted}"
        return self.story.append((SITUATION, words.sentence(text)))


class _Performance(examples.Rehearsal):
    def __init__(self, writer: Writer, executable: Executable, example: Example) -> None:
        super().__init__(executable, example)
        self.scribe = self.machine.listener = _Scribe(example)
        self.writer = writer
        self.wording = wording_for(self.machine, None, ())
        self.expectations: dict[Span, tree.Expression] = {}
        for node in tree.walk(example):
            if isinstance(node, tree.Expect):
                self.expectations[node.span] = node.condition
                self.expectations |= {test.span: test for test in joined_by(node.condition, "and")}

    def _put(self, stage: nodes.Stage) -> None:
        before, table, m = set(self.placed), self.machine.table, self.machine.memory
        super()._put(stage)
        if pieces := sorted(self.placed - before):
            zone = table.zone_of(m, pieces[0])
            owners = {m[table.owners + piece] for piece in pieces}
            what = self.wording.phrases(pieces, owned=owners != {zone.seat})
            place = self.wording.zone(zone)
            is_piece = zone.piece != NOTHING and place == self.wording.phrase(zone.piece)
            there = "at" if is_piece else things.inside(place)
            lie = "face down " if stage.action == "put face down" else ""
            text = f"{what} {'is' if len(pieces) == 1 else 'are'} {lie}{there} {place}"
            self.scribe.story.append((SITUATION, words.sentence(text)))

    def _act(self, stage: nodes.Stage) -> None:
        super()._act(stage)
        if stage.action == "expect":
            voice, test = self._voice(), self.expectations[stage.span]
            if voice.figures.fixed(test) is None:  # or it would read "4 is 4"
                self.scribe.story.append((OUTCOME, words.sentence(voice.claim(test))))

    def _reply_to(self, offer: Offer) -> int:
        for reply in self.replies[offer.seat]:
            if not reply.refused:
                break
            who, what = self.wording.player(offer.seat), self._refused(reply)
            self.scribe.story.append((PLAY, f"{who} cannot choose {what}."))
        return super()._reply_to(offer)

    def _refused(self, reply: examples._Reply) -> str:
        if reply.type.base == "nothing":
            row, _, number = reply.word.rpartition("_")
            known = self.writer.figures.program.rows.get(row) if number.isdigit() else None
            return f"{known.noun.label} {number}" if known else words.quoted(spoken(reply.word))
        if reply.type.base == "name":
            return things.row_phrase(
                self.writer.voice, self.wording.graph.rows[reply.value].name
            ).text
        return self.wording.words(reply.type, reply.value)

    def _voice(self) -> Voice:
        """Speaks of this game: its seats, its figures, and what the example's own names hold."""
        graph = self.wording.graph
        figures = self.writer.figures.at(graph, self.example.overrides)
        return Voice(figures, dict(self._names()), seats=graph.seats)

    def _names(self) -> Iterator[tuple[str, Phrase]]:
        table = self.machine.table
        for variable in table.members("", "local"):
            if variable.routine == self.scribe.own and variable.type != YES_NO:
                value = table.read(self.machine.memory, variable)
                name = variable.name.partition(":")[2].partition("#")[0]
                if variable.type.many or value != 0 or variable.type.base != "player":
                    text = self.wording.words(variable.type, value)
                    yield name, Phrase(text, plural=variable.type.many)
