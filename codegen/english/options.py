"""What an option of a menu is called, and what a player does in taking it."""

from rulewright.codegen.english.noun_phrases import wording
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Figure,
    Phrase,
    Words,
)
from rulewright.codegen.english.punctuation import capitalised, in_mid_sentence, quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.inflection import spoken


def option_title(voice: Voice, option: typed.Option) -> str:
    """Its label, without any figures that mean nothing away from a position."""
    parts = option.label.parts if option.label else ()
    filled_in = [part for part in parts if not isinstance(part, str)]
    is_readable = len(filled_in) < 2 and all(
        part.type.base in ("piece", "player", "name") or isinstance(voice.thing(part), Figure)
        for part in filled_in
    )
    opening, comma, _ = (
        parts[0].partition(", ") if parts and isinstance(parts[0], str) else ("", "", "")
    )
    label = (
        text_of(wording(voice, option.label))
        if option.label and is_readable
        else opening * bool(comma)
    )
    return capitalised(label or spoken(option.name))


def taking(voice: Voice, chooser: Phrase, option: typed.Option) -> Clause:
    """`you buy a round`, or `you choose “Cannon”` if the label is no order."""
    title = option_title(voice, option)
    verb, *rest = in_mid_sentence(title).replace(", for ", " for ").split(" ")
    is_order = verbs.is_verb(verb) and (rest[:1] != ["or"] or verbs.is_verb(rest[-1]))
    if is_order and (chooser is YOU or "your" not in rest):
        said = wording(voice, option.label) if option.label else None
        if isinstance(said, Words) and capitalised(text_of(said)) == title:
            parts = (
                p.rstrip(",") if isinstance(p, str) and ", for " in title else p
                for p in said.parts[1:]
            )
            return Clause(chooser, verb, tuple(parts))
        return Clause(chooser, verb, tuple(rest))
    return Clause(chooser, "choose", (quoted(title),))
