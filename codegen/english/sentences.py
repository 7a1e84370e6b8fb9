"""Sentences that are yet to be spoken, and how they fold into one another."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Joined,
    Part,
    Phrase,
    Thing,
    Words,
    doer,
    joined,
    mentions,
    order,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl.syntax import tree

Link = Literal["act", "aside", "offer", "case", "loop", "list"]
_MOST_IN_A_SENTENCE = 3
_CHORES = ("shuffle", "put", "move", "return", "reveal", "discard")
# These can be said once of two things: "gain 2 coins and 1 card".
_OF_SEVERAL = ("gain", "lose", "shuffle", "reveal", "discard", "score", "remove")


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
    is_sole: bool = False,
    has_else: bool = False,
) -> list[Item]:
    """`body` after an opening: in the same sentence if its reach is then plain, else in a list.

    A condition `is_sole` if it has no "otherwise" of its own. If it `has_else`, no condition
    in its body may seem to be the one that is meant.
    """
    body = compact(body, is_tight=True) or [Told(order(None, "do", "nothing"), ())]
    first, *rest = body
    is_one_thought = all(isinstance(item, Told) and item.follows for item in rest)
    is_flat = isinstance(first, Told) and first.link != "aside"
    # An "otherwise" after two conditions could belong to either.
    is_ambiguous = is_condition and isinstance(first, Told) and first.link == "case"
    if (
        not (is_flat and is_one_thought and isinstance(first, Told))
        or (is_ambiguous and (rest or first.below))
        or (has_else and any(getattr(item, "link", "") == "case" for item in body))
        or (is_condition and "otherwise" in map(_first_word, rest[: 1 if is_sole else None]))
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


def chained(body: list[Item], *, is_conditional: bool) -> list[Item]:
    """A few sentences made into one thought with "then", so that they need no list.

    Under a condition they become one sentence, or the later ones would seem to be free of it.
    """
    items = compact(body, is_tight=True)
    told = [item for item in items if isinstance(item, Told) and not item.below]
    starts = [at for at, item in enumerate(told) if at and not item.follows]
    if len(told) < len(items) or not 0 < len(starts) <= 2 - is_conditional:
        return body
    if is_conditional and any(_first_word(item) == "otherwise" for item in told):
        return body
    if is_conditional and any(map(_changes_hands, told)):
        return body  # it has semicolons already
    for at in reversed(starts):
        last, item = told[at - 1], told[at]
        is_done = last.link == "act" or (last.link == "loop" and isinstance(last.phrase, Clause))
        if is_conditional and item.link == "case":
            return body  # only a list shows that one condition lies inside the other
        if item.link == "aside" or not (is_done and not last.follows):
            if is_conditional or bridge(last, item) != "either way,":
                return body
            told[at] = replace(item, phrase=words("either way,", item.phrase), follows=True)
            continue
        then = words("then", "," * (item.link == "case"), item.phrase)
        then = then if last.sources or is_conditional else words(item.phrase)  # after a roll
        if not is_conditional:
            told[at] = replace(item, phrase=then, follows=True)
            continue
        sources, phrase = (*last.sources, *item.sources), words(last.phrase, ";", then)
        told[at - 1 : at + 1] = [replace(item, phrase=phrase, sources=sources)]
    return [*told]


def _changes_hands(told: Told) -> bool:
    doers = [doer(act) for act in told.phrase.parts] if isinstance(told.phrase, Joined) else []
    return None in doers and any(doers)


def addressed(body: list[Item]) -> list[Item]:
    """With "you" in each order to the reader."""
    return [
        replace(x, phrase=x.phrase.but(order=False))
        if isinstance(x, Told) and isinstance(x.phrase, Clause) and x.phrase.subject is YOU
        else x
        for x in body
    ]


def carried_out_by(player: Phrase, body: list[Item]) -> list[Item]:
    """Where another player is acting, chores are theirs, and an order to the reader says "you"."""
    if body[1:] or not any(isinstance(x, Told) and mentions(x.phrase, player) for x in body):
        body = addressed(body)
    return [
        replace(x, phrase=_carried_on(player, x.phrase)) if isinstance(x, Told) else x for x in body
    ]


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
        deeds[-1:] = _in_fewer_words(deeds[-1], _carried_on(doer(deeds[-1]), act.phrase))
    return replace(acts[0], phrase=joined("and", *deeds), sources=sources)


def _in_fewer_words(one: Phrase, other: Phrase) -> list[Phrase]:
    """Two acts with the same verb as one, or with the same object, the second with "it"."""
    if not (isinstance(one, Clause) and isinstance(other, Clause) and one.order and other.order):
        return [one, other]
    (first, *more), (second, *rest) = ([x for x in act.rest if x] or [""] for act in (one, other))
    if doer(one) is not doer(other) or one.modal or other.modal or one.denied or other.denied:
        return [one, other]
    had, has = (_spoken(words(*act.rest)) for act in (one, other))
    is_bare = all(x == "all" or _is_bare(x) for x in (*had, *has))
    if one.verb == other.verb and one.verb in _OF_SEVERAL and had and has and is_bare:
        return [one.but(rest=(joined("and", words(*had), words(*has)),))]
    is_same = _is_bare(first) and _is_bare(second) and text_of(first) == text_of(second)
    if is_same and isinstance(first, Thing) and first.determiner == "the" and not more:
        return [one, other.but(rest=("them" if first.plural else "it", *rest))]
    return [one, other]


def _is_bare(part: Part) -> bool:
    return isinstance(part, Thing) and not (part.after or part.tests or any(part.aside))


def _carried_on(player: Phrase | None, act: Phrase) -> Phrase:
    """Whoever has just acted also sees to a chore that is nobody's, such as shuffling."""
    is_chore = isinstance(act, Clause) and act.verb in _CHORES and act.order and not act.subject
    is_free = player is not None and player.person and not mentions(act, YOU)
    return act.but(subject=player) if is_chore and is_free else act
