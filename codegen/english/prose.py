"""An author's `>` lines, the logic that they describe, and the numbers that they spell out."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rulewright.codegen.english.figures import Figures, placeholders
from rulewright.codegen.english.words import NUMBER_WORDS, ORDINAL_WORDS
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import Diagnostic, in_reading_order
from rulewright.dsl.graph.types import NUMBER
from rulewright.dsl.syntax import tree
from rulewright.dsl.syntax.expression_builder import PLACEHOLDER
from rulewright.dsl.variants.bodies import body_of
from rulewright.interpreter.game import Rules, compiled_game

_WORDING = ("saying", "asking", "labelled", "label", "original")
_SPELLED = {word: n for names in (NUMBER_WORDS, ORDINAL_WORDS) for n, word in enumerate(names)}
_TOKEN = re.compile(
    r"(?<![\w.,'-])(?:(\d{1,3}(?:,\d{3})+|\d{1,10})(?:st|nd|rd|th)?|[^\W\d]+)(?![\w-]|[.,]\d)"
)
# These are far more often a pronoun or a place in order than an amount.
_EVERYDAY = ("one", "first", "second")
_FILLER = frozenset({"the", "a", "an", "of", "to", "in", "for", "at", "and", "or", "that", "is"})


def notes_in(nodes: Iterable[tree.Node]) -> list[tree.Note]:
    return [node for node in nodes if isinstance(node, tree.Note) and not node.assumed]


def paragraphs(notes: Iterable[tree.Node]) -> list[str]:
    """Lines run on. A bare `>` starts a new paragraph."""
    text = "\n".join(note.text for note in notes_in(notes))
    return [part.replace("\n", " ").strip() for part in re.split(r"\n{2,}", text) if part.strip()]


def is_silent(notes: Sequence[tree.Node]) -> bool:
    """Whether the only prose is a bare `>`, which keeps something off the page."""
    return bool(notes_in(notes)) and not paragraphs(notes)


def logic_of(*roots: tree.Node, stop: type = tree.Step) -> Iterator[tree.Node]:
    """Everything inside but texts for the log and the screen, named steps, and any `stop`."""
    for node in roots:
        if not isinstance(node, tree.Say | tree.Step) and not isinstance(node, stop):
            yield node
            for name, value in node.content().items():
                items = value if isinstance(value, tuple) else (value,)
                if name not in _WORDING:
                    inner = (item for item in items if isinstance(item, tree.Node))
                    yield from logic_of(*inner, stop=stop)


def numbers_in(prose: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each number written as digits or as a word, outside braces."""
    blanked = PLACEHOLDER.sub(lambda match: " " * len(match[0]), prose)
    for match in _TOKEN.finditer(blanked):
        if match[1]:
            yield int(match[1].replace(",", "")), match
        elif match[0].lower() in _SPELLED:
            yield _SPELLED[match[0].lower()], match


def spelled_out_numbers(rules: Rules, players: int | None = None) -> tuple[Diagnostic, ...]:
    """Warnings for prose that writes a setting's number, and so would not follow a change of it.

    A number counts if the logic under that prose uses the setting and the prose never fills it
    in, or if the words after the number are those of the setting's name or label.
    """
    figures, ruleset = Figures(rules, players), compiled_game(rules).ruleset
    held = {
        setting.name: (setting, _values(figures, setting))
        for setting in ruleset.each(tree.Setting)
        if figures.program.settings[setting.name].type == NUMBER
    }
    declarations = [
        d for d in figures.program.each(tree.Declaration) if not isinstance(d, tree.Example)
    ]
    blocks: list[tuple[list[tree.Note], list[tree.Node]]] = [
        (notes_in(unit.notes), []) for unit in ruleset.units[:1]
    ]
    for node in tree.walk(*declarations):
        notes = notes_in([*getattr(node, "notes", ()), *body_of(node)])
        blocks.append((notes, list(node.body) if isinstance(node, tree.Step) else [node]))
    found = []
    for notes, logic in (block for block in blocks if block[0]):
        used = {d.name for d in typed.uses(*logic_of(*logic))}
        used |= {node.name for node in logic if isinstance(node, tree.Setting)}
        used -= {name for note in notes for name in placeholders(note.text)}
        for note in notes:
            for number, match in numbers_in(note.text):
                holding = [s for s, values in held.values() if number in values]
                fitting = [s for s in holding if s.name in used or _is_about(s, match)]
                if fitting and match[0].lower() not in _EVERYDAY:
                    found.append(_warning(note, match, fitting[0].name))
    return in_reading_order(found)


def _values(figures: Figures, setting: tree.Setting) -> set[int]:
    values = {graph.constants[setting.name].value for graph in figures.graphs.values()}
    return values | (
        {setting.original.value} if isinstance(setting.original, tree.Number) else set()
    )


def _is_about(setting: tree.Setting, number: re.Match[str]) -> bool:
    """Whether every telling word of the setting's name is close by, one of them just after."""
    after = re.findall(r"[a-z]+", number.string[number.end() :].lower())
    nearby = " ".join([*number.string[: number.start()].lower().split()[-6:], *after[:6]])
    stems = [word[:4] for word in setting.name.lower().split("_") if word not in _FILLER]
    leads = any(word.startswith(stem) for word in after[:1] for stem in stems)
    return leads and all(stem in nearby for stem in stems)


def _warning(note: tree.Note, number: re.Match[str], name: str) -> Diagnostic:
    column = note.span.source_line.find(note.text) + number.start() + 1
    return Diagnostic(
        "spelled-out-number",
        f"This text spells out `{number[0]}`, which the setting `{name}` holds.",
        note.span.source.span(note.span.line, column, len(number[0])),
        f"Write `{{{name}}}`, so that the printed rules follow the setting.",
        severity="warning",
    )
