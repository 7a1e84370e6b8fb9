"""What the builder's page asks of a worker. Each answer follows from the request alone."""

from contextlib import suppress
from functools import lru_cache

from pydantic import Field

from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.game import Rules
from rulewright.workbench.builder import blocks
from rulewright.workbench.builder.accounts import Accounts
from rulewright.workbench.builder.blocks import Block
from rulewright.workbench.builder.forms import OPTIONAL, TYPED_IN, Form, Scope
from rulewright.workbench.builder.grammar import SENTENCE, Filled, Grammar, Phrase, typed_words
from rulewright.workbench.builder.reading import read
from rulewright.workbench.builder.sentences import EXAMPLES
from rulewright.workbench.messages import Json, Message, Refusal
from rulewright.workbench.selection import Draft, Selection


class Work(Message):
    """The selection's draft is the file being written. `line` is in the block that is meant.

    Requests with one `sitting` share what was read from the disk, as a sentence takes many.
    """

    selection: Selection
    line: int | None = None
    sitting: str = ""

    @property
    def draft(self) -> Draft:
        if self.selection.draft is None:
            raise Refusal(422, "Open a house rule first.")
        return self.selection.draft

    @property
    def block(self) -> Block | None:
        return blocks.block_at(self.draft.text, self.line) if self.line else None

    def with_text(self, text: str) -> Rules:
        """What the text sets counts, though the page has another value on trial."""
        draft, own = Draft(name=self.draft.name, text=text), blocks.settings_in(text)
        settings = {n: value for n, value in self.selection.settings.items() if n not in own}
        return self.selection.model_copy(update={"draft": draft, "settings": settings}).load()

    def others(self) -> Rules:
        """The rules without the block, unless the rest of the file needs it."""
        with suppress(RulesError):
            if self.block:
                return self.with_text(blocks.without(self.draft.text, self.block))
        return self.with_text(self.draft.text)


class Building(Work):
    """With a `line` and no `phrase`, the block is read. `sentence` is the author's own."""

    phrase: Phrase | None = None
    sentence: str = Field(default="", max_length=1_000)


def build(asked: Building) -> Json:
    """Every slot with what it may hold. Once all are filled, the new file and what it does."""
    grammar, block, sentence = grammar_of(asked), asked.block, asked.sentence
    if asked.phrase or not block:
        whole = grammar.filled(SENTENCE, grammar.words.outermost, asked.phrase)
    elif found := read(grammar, block.logic):
        whole, sentence = found, block.sentence
    else:
        raise Refusal(422, "The builder has no words for all of this rule. Change it as text.")
    answer: Json = {"slot": _shown(grammar, whole), "sentence": sentence, "whole": whole.is_whole}
    if whole.is_whole:
        code = blocks.with_sentence(whole.code(), sentence)
        answer |= outcome(asked, code, block)
    return answer


def outcome(asked: Work, code: str, old: Block | None) -> Json:
    text, line = blocks.placed(asked.draft.text, code, old)
    found: Json = {"code": code, "text": text, "line": line, "does": [], "problems": []}
    try:
        rules = asked.with_text(text)
    except RulesError as error:
        return found | {"problems": [each.message for each in error.diagnostics]}
    new = Block(line, line + code.count("\n"), code)
    warned = (w for w in rules.warnings if w.file == asked.draft.name)
    cautions = [w.message for w in warned if new.first <= w.span.line <= new.last]
    return found | {"does": Accounts(rules, asked.draft.name).of(new), "cautions": cautions}


def account(asked: Work) -> Json:
    """Each block of the file: the author's sentence, what it does, and the file without it."""
    text = asked.draft.text
    accounts = Accounts(asked.with_text(text), asked.draft.name)
    told = ((block, accounts.of(block)) for block in blocks.blocks_of(text) if not block.is_example)
    return {
        "rules": [
            {"line": block.first, "sentence": block.sentence, "does": does, "code": block.text}
            for block, does in told
        ]
    }


def remove(asked: Work) -> Json:
    return {
        "text": blocks.without(asked.draft.text, asked.block) if asked.block else asked.draft.text
    }


def keep_settings(asked: Work) -> Json:
    """The file, with the settings that are on trial written into it."""
    text = asked.draft.text
    for name, value in asked.selection.settings.items():
        text, _ = blocks.placed(text, f"set {name} = {' '.join(value.split())}", None)
    return {"text": text}


def grammar_of(asked: Work) -> Grammar:
    return _kept_grammar(asked.model_dump_json(include=set(Work.model_fields)))


@lru_cache(maxsize=4)
def _kept_grammar(work: str) -> Grammar:
    return Grammar(Work.model_validate_json(work).others())


def _shown(grammar: Grammar, filled: Filled) -> Json:
    slot, form = filled.slot, filled.form
    found: Json = {"role": slot.role, "hint": slot.hint, "optional": slot.role in OPTIONAL}
    if slot.role in TYPED_IN:
        return found | {"text": typed_words(filled)}
    forms = grammar.forms(slot, filled.scope).values()

    def said(each: Form) -> str:
        return EXAMPLES[each.group] if slot is SENTENCE else menu_words(grammar, each, filled.scope)

    return found | {
        "form": form and form.id,
        "words": form.words if form else (),
        "parts": [_shown(grammar, part) for part in filled.parts],
        "options": [(f.id, said(f), f.group) for f in forms],
        "note": grammar.note(filled),
    }


def menu_words(grammar: Grammar, form: Form, scope: Scope) -> str:
    """With the thing that each slot would start with, if that is a plain name, or else its hint."""

    def said(number: int) -> str:
        slot = form.slots[number]
        is_thing = slot.role == "value" and slot.of is not None
        likely = grammar.likely(slot, scope) if is_thing else None
        if likely and not likely.slots:
            return "".join(map(str, likely.words))
        return "" if slot.role in OPTIONAL else f"[{slot.hint}]"

    words = "".join(part if isinstance(part, str) else said(part) for part in form.words)
    return words.partition("\n")[0].strip()
