"""Worked examples, as a situation and an outcome taken from really running them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulewright.codegen.english import names, nouns
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.flow import callee
from rulewright.codegen.english.generator import English
from rulewright.codegen.english.phrases import Phrase, clause, words
from rulewright.codegen.english.punctuation import in_mid_sentence, quoted, sentence
from rulewright.codegen.english.speaker import Speaker
from rulewright.codegen.english.usage import Key
from rulewright.codegen.printing.amendments import encloses
from rulewright.codegen.printing.document import Line
from rulewright.codegen.printing.writer import Writer, anchor_of
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import Diagnostic, series, warning
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.types import NOTHING, NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.pipeline import CompiledGame
from rulewright.dsl.syntax import tree
from rulewright.dsl.typed import Example
from rulewright.interpreter import examples
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import Narrator
from rulewright.interpreter.options import Offer
from rulewright.interpreter.words.prompts import wording_for

SITUATION, PLAY, OUTCOME = "Situation", "What happens", "Outcome"
_LONGEST = 520  # letters; a house rule's own example may be twice that


class WorkedExample(NamedTuple):
    """`anchors` are those of the rules that it runs, from the last."""

    anchors: list[str]
    line: Line


def worked_examples(writer: Writer, rules: Rules) -> tuple[list[WorkedExample], list[Diagnostic]]:
    """The short ones that hold, and a warning for each that fails. A bare `>` keeps one off."""
    game, found, warnings = compiled_game(rules), [], []
    executables: dict[str, Executable] = {}
    written = game.program.examples
    results = [r for r in examples.run_examples(rules) if not _is_silent(written[r.name])]
    passing = [written[result.name] for result in results if result.passed]
    for result in results:
        example = written[result.name]
        if not result.passed:
            warnings.append(_left_out(game, example, result))
        elif example.players in writer.figures.counts:
            if (key := _batch(example)) not in executables:
                batch = [other for other in passing if _batch(other) == key]
                executables[key] = Executable(game.example_graph(batch))
            line = _told(writer, _Performance(writer, game, executables[key], example))
            if len(line.text) <= _LONGEST * (2 if line.house_rule else 1):
                shown = [routine for node in example.body if (routine := callee(node))]
                found.append(WorkedExample([*map(anchor_of, reversed(shown))], line))
    return found, warnings


def _is_silent(example: Example) -> bool:
    notes = [note for note in example.body if isinstance(note, tree.Note) and not note.assumed]
    return bool(notes) and not any(note.text for note in notes)


def _batch(example: Example) -> str:
    return f"{example.players} {[f'{name}={value}' for name, value in example.overrides.items()]}"


def _left_out(game: CompiledGame, example: Example, result: examples.ExampleResult) -> Diagnostic:
    cause = f"`{result.broken_by}` breaks it" if result.broken_by else "it fails"
    if game.settings and not result.broken_by:
        cause += " with these settings"
    message = f"The example `{result.name}` is left out, because {cause}."
    hint = f"A variant can `replace example {result.name}` or `remove example {result.name}`."
    return warning("example-left-out", message, example.span, hint)


def _told(writer: Writer, performance: "_Performance") -> Line:
    """What was set out and what happened. The outcome is told only if that leaves it unsaid."""
    example, constants = performance.example, performance.wording.graph.constants
    performance.run()
    story = performance.scribe.story
    has_play = any(part == PLAY for part, _ in story)
    texts = [line.text for line in writer.prose(example.body)]
    for setting in example.settings:
        label = in_mid_sentence(writer.title(writer.declared["setting"][setting.name]))
        texts.append(sentence(f"here, {label} is {writer.figures.shown(constants[setting.name])}"))
    texts += [text for part, text in story if part != OUTCOME or not has_play]
    title = f"Example: {in_mid_sentence(writer.title(example))}"
    return Line(" ".join(texts), title, house_rule=writer.amendments.of(example), made="example")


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
        if variable.type == YES_NO:
            subject = words(wording.holder(variable, holder)) if variable.holder else None
            text = Speaker().say(names.flag(variable.label, subject).but(denied=not value))
        else:
            items = value if variable.type.many else [value]
            shown = series([wording.words(variable.type.element, item) for item in items])
            name = wording.variable(variable, holder)
            text = Speaker().say(
                clause(words(name, plural=nouns.is_plural(variable.label)), "be", shown or "empty")
            )
            if variable.type == NUMBER and variable.holder and nouns.is_plural(variable.label):
                counted = nouns.singular(variable.label) if value == 1 else variable.label
                text = f"{wording.holder(variable, holder)} has {value} {counted}"
        return self.story.append((SITUATION, sentence(text)))


class _Performance(examples.Rehearsal):
    def __init__(
        self, writer: Writer, game: CompiledGame, executable: Executable, example: Example
    ) -> None:
        super().__init__(executable, example)
        self.scribe = self.machine.listener = _Scribe(example)
        self.writer, self.game = writer, game
        self.wording = wording_for(self.machine, None, ())
        expects = (node for node in tree.walk(example) if isinstance(node, typed.Expect))
        self.expectations = {
            stage.span: test
            for node in expects
            for stage, test in zip(node.code, node.tests, strict=True)
        }

    def _put(self, stage: nodes.Stage) -> None:
        before, table, m = set(self.placed), self.machine.table, self.machine.memory
        super()._put(stage)
        if pieces := sorted(self.placed - before):
            zone = table.zone_of(m, pieces[0])
            owners = {m[table.owners + piece] for piece in pieces}
            what = self.wording.phrases(pieces, owned=owners != {zone.seat})
            place = self.wording.zone(zone)
            is_piece = zone.piece != NOTHING and place == self.wording.phrase(zone.piece)
            there = "at" if is_piece else nouns.inside(place)
            lie = "face down " if stage.action == "put face down" else ""
            text = f"{what} {'is' if len(pieces) == 1 else 'are'} {lie}{there} {place}"
            self.scribe.story.append((SITUATION, sentence(text)))

    def _act(self, stage: nodes.Stage) -> None:
        super()._act(stage)
        if stage.action == "expect":
            voice, test = self._voice(), self.expectations[stage.span]
            if voice.figures.fixed(test) is None:  # or it would read "4 is 4"
                self.scribe.story.append((OUTCOME, Speaker().sentence(voice.claim(test))))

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
            return f"{known.noun.label} {number}" if known else quoted(spoken(reply.word))
        if reply.type.base == "name":
            return Speaker().say(
                names.row_noun(self.writer.voice, self.wording.graph.rows[reply.value].name)
            )
        return self.wording.words(reply.type, reply.value)

    def _voice(self) -> English:
        """Speaks of this game: its seats, its figures, and what the example's own names hold."""
        graph = self.wording.graph
        figures = Figures(self.game, graph.players, graph, self.example.overrides)
        return English(figures, dict(self._names()), seats=graph.seats)

    def _names(self) -> Iterator[tuple[Key, Phrase]]:
        table = self.machine.table
        for variable in table.members("", "local"):
            if variable.routine == self.scribe.own and variable.type != YES_NO:
                value = table.read(self.machine.memory, variable)
                if variable.type.many or value != 0 or variable.type.base != "player":
                    text = self.wording.words(variable.type, value)
                    yield variable.name, words(text, plural=variable.type.many, abstract=True)
