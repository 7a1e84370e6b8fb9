"""What defines mean, and the scoring."""

from itertools import takewhile

from rulewright.codegen.english import names
from rulewright.codegen.english.modifiers import depends_on_order
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.punctuation import capitalised, quoted
from rulewright.codegen.printing.corrections import Passage
from rulewright.codegen.printing.document import Line, headed, latest
from rulewright.codegen.printing.writer import SCORING, Writer
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.types import TEXT


class Terms:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.amendments = writer.amendments
        self.defines = writer.corrections.defines

    def explained(self) -> dict[str, list[Line]]:
        """Each define that has prose, has changed, or was named by a line written so far."""
        found: dict[str, list[Line]] = {}
        while True:
            known = self._named()
            for name, define in self.defines.items():
                if name not in SCORING and (lines := self._needed(define)):
                    found[name] = lines
            if self._named() == known:
                return found

    def _named(self) -> set[str]:
        return {*self.writer.voice.terms, *self.writer.corrections.glossary}

    def scoring(self) -> list[Line]:
        return [line for name in SCORING for line in self.meaning(self.defines[name])]

    def _needed(self, define: typed.Define) -> list[Line]:
        """Its meaning. Or, if prose elsewhere gives that, only what has been laid over it."""
        writer, edits = self.writer, self.amendments.edits("define", define.name)
        has_prose = paragraphs(
            note for node in (define, *define.parts) for note in writer.plain.trusted(node)
        )
        if define.type == TEXT and not (has_prose or any(c.was for c in edits)):
            return []
        is_rewritten = any(
            c.edit.category == "part" or (c.edit.category == "define" and c.was) for c in edits
        )
        is_named = define.name in writer.voice.terms and not writer.is_silent(define)
        if has_prose or is_rewritten or (is_named and self._needs_explaining(define)):
            return self.meaning(define)
        told = [
            m
            for m in self.modifiers(define)
            if paragraphs(m.notes) or m.span.variant != define.span.variant
        ]
        return [
            *map(self.modifier, told),
            *self._removed(define),
            *self.writer.assumptions(define, [define]),
        ]

    def _needs_explaining(self, define: typed.Define) -> bool:
        """Players know a game's own terms from its prose, but not those that a variant makes up."""
        is_described = any(paragraphs(notes) for _, notes in self.writer.ruleset.prose())
        return bool(
            define.span.variant or not define.label or not is_described or self.writer.plain.literal
        )

    def modifiers(self, define: typed.Define) -> list[typed.Modifier]:
        return list(filter(self.writer.flow.can_apply, define.modifiers))

    def meaning(self, define: typed.Define) -> list[Line]:
        logic = (
            [define.value]
            if define.value
            else [p.value for p in define.parts if not paragraphs(p.notes)]
        )
        lines = self._told(define, define, logic)
        if not lines and self.writer.is_silent(define) and define.name in SCORING:
            lines = [Line(self.writer.plain.generated(define, define), made="sentence")]
        for line in lines[:1]:
            line.house_rule = latest(line.house_rule, self.amendments.of(define))
        for line in lines:
            line.about = f"define {define.name}"
        parts = [self.part(define, part) for part in define.parts]
        is_sum = bool(lines and lines[0].text.endswith(":"))
        if is_sum and define.name == "score" and not parts[1:] and not lines[0].house_rule:
            lines[:1] = parts
        elif is_sum and define.name not in SCORING:
            lines[0].lines += parts
        else:
            lines += parts
        lines += filter(None, map(self.modifier, self.modifiers(define)))
        return lines + self._removed(define)

    def part(self, define: typed.Define, part: typed.Part) -> Line:
        path, lines = f"{define.name}.{part.name}", self._told(part, define, [part.value])
        mark = self.amendments.at("part", path)
        return headed(capitalised(names.label_of(part)), lines, mark, f"part {path}")

    def modifier(self, modifier: typed.Modifier) -> Line:
        lines = self._told(modifier, modifier.define, [modifier])
        if lines and (order := self._order(modifier)):
            lines[0].text += f" {order}"
        return headed(
            self.writer.title(modifier),
            lines,
            self.amendments.of(modifier),
            f"modifier {modifier.name}",
        )

    def _order(self, modifier: typed.Modifier) -> str:
        """Which others it comes after, where that matters and not both have prose to say it."""
        writer = self.writer
        earlier = [
            quoted(writer.title(other))
            for other in takewhile(lambda m: m is not modifier, self.modifiers(modifier.define))
            if not (writer.plain.trusted(modifier) and writer.plain.trusted(other))
            and depends_on_order(writer.voice, other, modifier)
        ]
        return f"Apply this after {series(earlier)}." if earlier else ""

    def _told(
        self,
        node: typed.Define | typed.Part | typed.Modifier,
        whole: typed.Define,
        logic: list[typed.Expression] | list[typed.Modifier],
    ) -> list[Line]:
        writer = self.writer
        lines = writer.described(node, logic)
        if lines is None:
            lines, grounds = (
                [Line(writer.plain.generated(node, whole), made="sentence")],
                writer.grounds(logic),
            )
            found = writer.corrections.of(Passage("", node.span.variant, node, None, grounds))
            writer.annotate(lines, found, grounds, node.span.variant)
        return lines + writer.assumptions(node, logic)

    def _removed(self, define: typed.Define) -> list[Line]:
        gone = self.amendments.removals("part", "modifier")
        return [
            Line(
                self.writer.plain.left_out(c.was, c.edit.category),
                style="bullet",
                house_rule=self.amendments.mark([c]),
            )
            for c in self.amendments.edits("define", define.name)
            if c.was and any(c is other for other in gone)
        ]
