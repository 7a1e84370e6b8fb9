"""Defines as a glossary, and the scoring."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulewright.codegen.english import calls, claims, things, words
from rulewright.codegen.english.figures import all_notes, by_count, placeholders
from rulewright.codegen.english.phrase import Phrase, filled
from rulewright.codegen.english.prose import is_silent, notes_in, paragraphs
from rulewright.codegen.english.voice import Voice
from rulewright.codegen.printing.document import Line, headed
from rulewright.codegen.printing.writer import SCORING, Writer
from rulewright.dsl.graph.types import TEXT, YES_NO
from rulewright.dsl.syntax import tree


class Terms:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.voice = writer.voice
        self.amendments = writer.amendments
        self._filled_in = {n for note in all_notes(writer.rules) for n in placeholders(note.text)}
        self.defines = {define.name: define for define in writer.program.each(tree.Define)}

    def glossary(self) -> list[Line]:
        """Each define that has prose, has changed, or was named by a line written so far."""
        entries: dict[str, Line] = {}
        while True:
            known = len(self.voice.mentioned)
            for define in self.defines.values():
                if define.name not in SCORING and (lines := self._needed(define)):
                    entries[define.name] = headed(self.writer.title(define), lines)
            if len(self.voice.mentioned) == known:
                return sorted(entries.values(), key=_alphabetical)

    def scoring(self) -> list[Line]:
        return [line for name in SCORING for line in self.meaning(self.defines[name])]

    def _needed(self, define: tree.Define) -> list[Line]:
        """Its meaning. Or, if prose elsewhere gives that, only what has been laid over it."""
        if self.voice.program.functions[define.name].body.type == TEXT and not paragraphs(
            define.notes
        ):
            return []
        if self._is_unexplained(define) or paragraphs(tree.walk(define)):
            return self.meaning(define)
        return [
            self.modifier(modifier)
            for modifier in self.modifiers(define)
            if paragraphs(modifier.notes)
            or (modifier.span.variant != define.span.variant and not is_silent(modifier.notes))
        ]

    def _is_unexplained(self, define: tree.Define) -> bool:
        if is_silent(define.notes):
            return False
        changes = self.writer.ruleset.changes
        edits = [change for change in changes if change.edit.path.partition(".")[0] == define.name]
        edited = any(change.was or change.edit.category == "part" for change in edits)
        settings = {change.edit.path for change in changes if change.edit.category == "setting"}
        unsaid = (self.amendments.changed_in([define]).keys() & settings) - self._filled_in
        return bool(define.name in self.voice.mentioned or edited or unsaid)

    def modifiers(self, define: tree.Define) -> Iterator[tree.Modifier]:
        every = filter(self.writer.flow.can_apply, self.writer.program.each(tree.Modifier))
        return (modifier for modifier in every if modifier.target.name == define.name)

    def meaning(self, define: tree.Define) -> list[Line]:
        lines = self._described(define) or [self._generated(define)]
        if mark := self.amendments.of(define):
            lines[0].house_rule = mark
        lines += [self.part(define, part) for part in define.parts]
        return lines + [self.modifier(modifier) for modifier in self.modifiers(define)]

    def _described(self, define: tree.Define) -> list[Line] | None:
        changes = self.writer.ruleset.changes
        edited = [c.was for c in changes if c.edit.path.startswith(f"{define.name}.") and c.was]
        parts = [was for was in edited if isinstance(was, tree.Part)]
        if any(not notes_in(was.notes) for was in parts):
            return None
        return self.writer.described(
            define.notes, [define.value] if define.value else [], self.voice
        )

    def _subject(self, define: tree.Define, given: list[Phrase] | None = None) -> Phrase:
        if define.name == "score":
            player = (
                given[0]
                if given
                else calls.values_for(self.voice, define)[define.parameters[0].name]
            )
            return Phrase(words.possessive(player.text, "score"))
        phrase = calls.defined(replace(self.voice, mentioned={}), define, given, inline=False)
        if phrase.many and not self.voice.program.functions[define.name].body.type.many:
            counted = f"number of {phrase.held[1]}"
            return Phrase(
                words.possessive(phrase.holder, counted) if phrase.holder else f"the {counted}"
            )
        return phrase

    def _generated(self, define: tree.Define) -> Line:
        voice, value = self.voice, define.value
        type_ = voice.program.functions[define.name].body.type
        if value is None:
            return Line(words.sentence(self._subject(define).verb("is the total of these"), ":"))
        if type_ == YES_NO:
            claim = filled(claims.define_claim(voice, define), calls.values_for(voice, define))
            return self.writer.generated(f"{claim} if {voice.claim(value)}", [value])
        known = voice.figures.known(value)
        shown = by_count({n: voice.figures.shown(v) for n, v in known.items()}) if known else ""
        phrase = voice.thing(value)
        text = self._subject(define).verb(
            f"is {shown or (phrase.items if type_.many else phrase.text)}"
        )
        return self.writer.generated(text, [value])

    def part(self, define: tree.Define, part: tree.Part) -> Line:
        lines = self.writer.described(part.notes, [part.value], self.voice)
        lines = lines or [self.writer.generated(self.voice.text(part.value), [part.value])]
        mark = self.amendments.at("part", f"{define.name}.{part.name}")
        return headed(words.capitalised(things.label_of(part)), lines, mark)

    def modifier(self, modifier: tree.Modifier) -> Line:
        lines = self.writer.described(modifier.notes, [modifier], self.voice)
        lines = lines or [self.writer.generated(self._adjustment(modifier), [modifier.value])]
        if modifier.when and not lines[0].house_rule:
            lines[0].house_rule = next(iter(self.amendments.changed_in([modifier]).values()), "")
        for line in lines:
            line.see = [
                r
                for r in line.see
                if r.title != self.writer.title(self.defines[modifier.target.name])
            ]
        return headed(self.writer.title(modifier), lines, self.amendments.of(modifier))

    def _adjustment(self, modifier: tree.Modifier) -> str:
        define, value = self.defines[modifier.target.name], modifier.value
        names = [parameter.name for parameter in modifier.parameters or define.parameters]
        types = (self.voice.written_type(parameter.type) for parameter in define.parameters)
        given = [self.voice.local(name, type_) for name, type_ in zip(names, types, strict=True)]
        if self.voice.program.functions[define.name].body.type == YES_NO:
            voice = self.voice.knowing({define.name: Phrase("the usual answer")})
            claim = filled(
                claims.define_claim(voice, define), calls.values_for(voice, define, given)
            )
            text = self._new_truth(voice, define, claim, value, given)
        else:
            subject = self._subject(define, given)
            voice = self.voice.knowing({define.name: Phrase("what it would otherwise be")})
            text = subject.verb(f"is instead {voice.text(value)}")
            adjusts = isinstance(value, tree.Binary) and value.operator in ("+", "-")
            if (
                adjusts
                and isinstance(value, tree.Binary)
                and getattr(value.left, "name", "") == define.name
            ):
                amount, takes = (
                    voice.text(value.right),
                    "leave out" if self.voice.type_of(value).many else "subtract",
                )
                text = (
                    f"add {amount} to {subject.text}"
                    if value.operator == "+"
                    else f"{takes} {amount} from {subject.text}"
                )
        if modifier.when and not voice.figures.fixed(modifier.when):
            return f"if {voice.claim(modifier.when)}, {text}"
        return text

    def _new_truth(
        self,
        voice: Voice,
        define: tree.Define,
        claim: str,
        value: tree.Expression,
        given: list[Phrase],
    ) -> str:
        settled = voice.figures.fixed(value)
        if settled is None:
            return f"{claim} if, and only if, {voice.claim(value)}"
        denial = words.denied(claims.define_claim(voice, define))
        return claim if settled else filled(denial, calls.values_for(voice, define, given))


def _alphabetical(line: Line) -> str:
    return re.sub(r"^(the|an?) ", "", line.title.casefold())
