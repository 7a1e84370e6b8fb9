"""Sentences that are yet to be spoken, and how they fold into one another."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Joined,
    Part,
    Phrase,
    Words,
    doer,
    joined,
    mentions,
    order,
    words,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl.syntax import tree

Link = Literal["act", "aside", "offer", "case", "loop", "list"]
_MOST_IN_A_SENTENCE = 3
_CHORES = ("shuffle", "put", "move", "return")


class Handed(NamedTuple):
    """A part of the rules that speaks for itself."""

    node: tree.Node
    voice: Voice


@dataclass(frozen=True)
class Told:
    """One sentence about `sources`, or the opening of the list that is `below` it.

    An `act` can be joined to the next with "and". An `offer` may be declined, and a `case` holds
    only sometimes. A `loop` is done several times, so nothing that comes after may join it.
    One that `follows` leans on the sentence before it: "If you do, ...". Its `lead` is the text
    of a start that says how often it may happen.
    """

    phrase: Phrase
    sources: tuple[tree.Node, ...]
    below: "list[Item]" = field(default_factory=list)
    link: Link = "act"
    follows: bool = False
    lead: str = ""


Item: TypeAlias = Told | Handed


def under(
    opening: Phrase,
    sources: tuple[tree.Node, ...],
    body: list[Item],
    *,
    is_condition: bool = True,
    follows: bool = False,
) -> list[Item]:
    """`body` after an opening: in the same sentence if its reach is then plain, else in a list."""
    body = compact(body, is_tight=True) or [Told(order(None, "do", "nothing"), ())]
    first, *rest = body
    is_one_thought = all(isinstance(item, Told) and item.follows for item in rest)
    is_flat = isinstance(first, Told) and first.link != "aside"
    # An "otherwise" after two conditions could belong to either.
    is_ambiguous = is_condition and isinstance(first, Told) and first.link == "case"
    if (
        not (is_flat and is_one_thought and isinstance(first, Told))
        or (is_ambiguous and (rest or first.below))
        or (is_condition and any(_first_word(item) == "otherwise" for item in rest))
    ):
        return [Told(opening, sources, body, "list", follows)]
    link = "case" if is_condition and first.link in ("act", "loop") else first.link
    phrase = words(opening, ",", first.phrase)
    match _spoken(opening), _spoken(first.phrase):
        case ["if", Phrase() as one], [Words() as inner, ",", *act] if is_ambiguous:
            match _spoken(inner):
                case ["if", Phrase() as other]:
                    phrase = words(words("if", joined("and", one, other)), ",", *act)
    return [Told(phrase, (*sources, *first.sources), first.below, link, follows), *rest]


def _spoken(phrase: Part) -> list[Part]:
    """Its parts, without blanks or any wrapping."""
    parts = [part for part in phrase.parts if part] if isinstance(phrase, Words) else [phrase]
    return _spoken(parts[0]) if len(parts) == 1 and isinstance(parts[0], Words) else parts


def _first_word(item: Item) -> object:
    part: Part = item.phrase if isinstance(item, Told) else ""
    while isinstance(part, Words) and part.parts:
        part = part.parts[0]
    return part


def looped(body: list[Item]) -> list[Item]:
    """Marks where a loop's sentences end."""
    *earlier, last = compact(body, is_tight=True)
    is_open = isinstance(last, Told) and not last.below
    return [*earlier, replace(last, link="loop") if is_open and isinstance(last, Told) else last]


def bridge(previous: Told | None, item: Told) -> str | None:
    """What opens a sentence that runs on from another. It is `None` if it needs a new line."""
    if previous is None or previous.below:
        return None
    if item.follows or not (previous.link in ("case", "offer") or previous.follows):
        return ""
    if item.link != "act":
        return None
    return "after all that," if previous.link == "loop" else "either way,"


def compact(items: list[Item], *, is_tight: bool = False) -> list[Item]:
    """Joins acts that come one after another, a few to a sentence.

    Unless it `is_tight`, as under a condition, a change of subject starts a new sentence.
    """
    runs: list[list[Item]] = []
    for item in items:
        last = runs[-1][-1] if runs else None
        acts = [act for act in (*(runs[-1] if runs else ()), item) if isinstance(act, Told)]
        size = sum(len(act.phrase.parts) if isinstance(act.phrase, Joined) else 1 for act in acts)
        is_alike = is_tight or len({doer(act.phrase) for act in acts}) == 1
        if _is_act(item) and _is_act(last) and is_alike and size <= _MOST_IN_A_SENTENCE:
            runs[-1].append(item)
        else:
            runs.append([item])
    return [
        _as_one([item for item in run if isinstance(item, Told)]) if run[1:] else run[0]
        for run in runs
    ]


def _is_act(item: Item | None) -> bool:
    return isinstance(item, Told) and item.link == "act" and not item.below


def _as_one(acts: list[Told]) -> Told:
    sources = tuple(source for act in acts for source in act.sources)
    deeds = [acts[0].phrase]
    for act in acts[1:]:
        deeds.append(_carried_on(doer(deeds[-1]), act.phrase))
    return replace(acts[0], phrase=joined("and", *deeds), sources=sources)


def _carried_on(player: Phrase | None, act: Phrase) -> Phrase:
    """Whoever has just acted also sees to a chore that is nobody's, such as shuffling."""
    is_chore = isinstance(act, Clause) and act.verb in _CHORES and act.order and not act.subject
    is_free = player is not None and player.person and not mentions(act, YOU)
    return act.but(subject=player) if is_chore and is_free else act
