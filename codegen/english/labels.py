"""An author's quoted phrase, such as "{player}'s fleet at {board}", read into a tree."""

import re
from collections.abc import Mapping

from rulewright.codegen.english import nouns
from rulewright.codegen.english.phrases import (
    Agreeing,
    Bare,
    Clause,
    Count,
    Entity,
    Figure,
    Part,
    Parts,
    Phrase,
    Subject,
    Thing,
    Whose,
    Words,
    bracketed,
    noun,
    quantity,
)
from rulewright.dsl import verbs
from rulewright.dsl.inflection import has_plural_form, settled

Values = Mapping[str, Phrase]
SOME = Words(("some",), abstract=True)  # a number that is beside the point

_TOKEN = re.compile(r"\{\w+\}(?:'s)?|(?:\[[^\]]*\]|[^\s{])+|\{")
_NOT_A_UNIT = verbs.PREPOSITIONS | verbs.AUXILIARIES | verbs.word_set("and or more that if times")
_OPEN_A_CLAUSE = verbs.word_set("that what whom which when where while if as until")
_SIDES = verbs.word_set("left right side top bottom end rest front back north east south west")
_HARD_TO_DENY = verbs.word_set("and every all each some")


def tokens(label: str) -> list[str]:
    return _TOKEN.findall(settled(label, plural=True))


def filled(words: list[str], values: Values) -> Parts:
    parts: list[Part] = []
    waiting = words[::-1]
    while waiting:
        word, previous = waiting.pop(), parts[-1] if parts else ""
        value = values.get(word.removesuffix("'s")[1:-1]) if word.startswith("{") else None
        if value is None:
            parts.append(word)
        elif value is SOME:
            parts = parts[:-2] if parts[-2:] == ["up", "to"] else parts
            parts.append("" if waiting and _is_unit(waiting[-1]) else "some")
        elif word.endswith("'s"):
            parts.append(Whose(value))
        elif previous in _OPEN_A_CLAUSE and waiting and _can_be_a_verb(waiting[-1], value):
            agrees = waiting[-1].endswith("s")
            parts.append(Subject(value, verbs.base_of(waiting.pop()) if agrees else ""))
        elif _is_amount(value) and waiting and _is_unit(waiting[-1]):
            unit = waiting.pop()
            parts.append(quantity(value, noun(unit, mass=not nouns.is_plural(unit), abstract=True)))
        elif (
            isinstance(previous, Whose)
            and _typified(value)
            and not (waiting and _is_unit(waiting[-1]))
        ):
            parts += [_typified(value), "of", value]  # "your cards of that type"
        elif previous in ("a", "an") and isinstance(value, Thing):
            parts[-1] = value.single()
        elif (isinstance(previous, Whose) and isinstance(value, Entity) and not value.abstract) or (
            previous == "the" and getattr(value, "owner", None)
        ):
            parts[-1] = value
        elif isinstance(previous, Whose) or previous in verbs.DETERMINERS - {"that"}:
            parts.append(Bare(value))
        else:
            parts.append(bracketed(value, 1) if waiting else value)
    return _with_owner(parts)


def _typified(value: Part) -> str:
    return getattr(value.later, "typifies", "") if isinstance(value, Entity) else ""


def _can_be_a_verb(word: str, subject: Phrase) -> bool:
    return word.isalpha() and word not in verbs.PREPOSITIONS and not _is_amount(subject)


def _with_owner(parts: list[Part]) -> Parts:
    """`to the cannon rolls of {ship}` can then be `to its cannon rolls`."""
    start = max((at for at, part in enumerate(parts) if part == "the"), default=0)
    owned, owner = parts[start + 1 : -2], parts[-1] if parts else ""
    label = " ".join(word for word in owned if isinstance(word, str) and _is_unit(word))
    is_plain = start and 0 < len(owned) == len(label.split()) and _SIDES.isdisjoint(owned)
    if is_plain and parts[-2] == "of" and isinstance(owner, Entity) and not owner.abstract:
        return (*parts[:start], noun(label, owner=owner, abstract=True))
    return tuple(parts)


def _is_amount(value: Phrase) -> bool:
    return isinstance(value, Figure | Count) or (
        isinstance(value, Words) and value.abstract and not value.plural
    )


def _is_unit(word: str) -> bool:
    return word.isalpha() and word not in _NOT_A_UNIT and not verbs.is_participle(word)


def as_noun(label: str, values: Values) -> Phrase:
    words = tokens(label)
    owner = values.get(words[0][1:-3]) if words[0].endswith("}'s") else None
    is_phrase = owner or words[0] == "the" or words[0].isalpha()
    words = words[1:] if owner or (words[0] == "the" and words[1:]) else words
    end = nouns.head_at(words) + 1
    if not (is_phrase and words and words[end - 1].isalpha()) or nouns.stands_alone(
        " ".join(words)
    ):
        parts = filled(tokens(label), values)
        return Words(parts, plural=bool(owner and len(words) == 1 and _typified(parts[-1])))
    after = list(filled(words[end:], values))
    if after[:1] == ["of"] and isinstance(whose := after[1], Phrase) and not owner:
        is_whole = not after[2:] or (whose.person and after[2] == "that")
        owner, after = (whose, after[2:]) if is_whole else (None, after)
    if after[:1] in (["that"], ["who"]) and after[1:] and isinstance(verb := after[1], str):
        after[1] = Agreeing(verbs.base_of(verb)) if verb == "are" or verbs.is_verb(verb) else verb
    before: list[Part] = []
    for part in _plain(words[: end - 1], values):
        if isinstance(part, Phrase) and not _can_describe(part):
            after[:0] = ["of", part]  # "your tokens of its type"
        else:
            before.append(Bare(part) if isinstance(part, Phrase) else part)
    thing = noun(
        words[end - 1], owner=owner, holder=owner, before=tuple(before), after=tuple(after)
    )
    if "and" in before and thing.plural and all(isinstance(word, str) for word in before):
        many = " ".join(words[:end])
        one = " or ".join(map(nouns.singular, many.split(" and ")))
        return thing.but(one=one, many=many, before=())
    if has_plural_form(label) and len(ones := _TOKEN.findall(settled(label, plural=False))) == len(
        tokens(label)
    ):
        thing = thing.but(
            one=ones[tokens(label).index(words[end - 1])], many=words[end - 1], plural=True
        )
    return thing


def _can_describe(value: Phrase) -> bool:
    """Whether it can stand in front of a noun, as `cannon` can in `the cannon cards`."""
    return isinstance(value, Figure) or (isinstance(value, Thing) and not value.owner)


def _plain(words: list[str], values: Values) -> list[Part]:
    return [values.get(word[1:-1], word) if word.startswith("{") else word for word in words]


def as_claim(label: str, values: Values) -> Clause:
    """Its verb is the first auxiliary, or else the word after a subject in braces."""
    words = tokens(settled(label, plural=False).removeprefix("whether "))
    at = next((i for i, word in enumerate(words) if i and word in verbs.AUXILIARIES), None)
    if words[0].endswith("}") and words[1:] and words[1].endswith("s"):
        at = 1
    if at is None:
        at = next((i for i, w in enumerate(words) if i > 1 and verbs.is_verb(verbs.base_of(w))), 0)
    joins = not _HARD_TO_DENY.isdisjoint(words) or not {"that", "who"}.isdisjoint(words[:at])
    if not at or joins:
        return Clause(None, "", filled(words, values))
    subject = values.get(words[0][1:-1]) if at == 1 else None
    return predicated(subject or _subject(words[:at], words[at], values), words[at:], values)


def _subject(words: list[str], verb: str, values: Values) -> Phrase:
    if words[0] == "the" or words[0].endswith("}'s"):
        return as_noun(" ".join(words), values)
    return Words(filled(words, values), plural=verb in ("are", "have", "do"), abstract=True)


def predicated(subject: Phrase | None, words: list[str], values: Values) -> Clause:
    """`words` start with a verb in any person, or with a modal."""
    verb, *rest = ["can", "not", *words[1:]] if words[0] == "cannot" else words
    denied = rest[:1] == ["not"]
    modal, rest = verb if verb in verbs.MODALS and rest[denied:] else "", rest[denied:]
    if modal or (verb in ("do", "does") and denied and rest):
        verb, *rest = rest
    if rest[:1] == ["never"]:
        return Clause(subject, "never", filled([verb, *rest[1:]], values), modal)
    # "{player} pays {demand} or suffers a mutiny"
    for at, word in enumerate(rest[1:], 1):
        if (
            rest[at - 1] in ("or", "and")
            and verb.endswith("s")
            and word.endswith("s")
            and not modal
        ):
            rest[at] = verbs.base_of(word) if subject is None or subject.plural else word
    if subject and subject.person:
        rest = ["{_self}'s" if word == "their" else word for word in rest]
        values = {**values, "_self": subject}
    parts = filled(rest, values)
    if (
        verb in ("has", "have")
        and len(rest) == 2
        and rest[0] in ("a", "an", "no")
        and rest[1].isalpha()
    ):
        parts = (noun(rest[1], determiner="no" if rest[0] == "no" else "a"),)
    return Clause(subject, verbs.base_of(verb), parts, modal, denied)
