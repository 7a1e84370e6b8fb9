"""The tree that English is built as. Only `speaker` turns it into text.

Two phrases mean the same thing if they are the same object, which is what pronouns go by.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

from rulewright.codegen.english import nouns

# How loosely arithmetic binds. Nothing may follow an open-ended phrase without brackets.
PRODUCT, SUM, OPEN_ENDED = 1, 2, 3

Part: TypeAlias = "str | Phrase"
Parts: TypeAlias = "tuple[Part, ...]"


@dataclass(frozen=True, eq=False, kw_only=True)
class Phrase:
    """An `abstract` one, such as a number, is never what a later "it" could mean.

    A `past` one had its value earlier than the sentence speaks of. A `team` is "it", but a reader
    could take "they" for it too.
    """

    plural: bool = False
    person: bool = False
    abstract: bool = False
    past: bool = False
    team: bool = False
    loose: int = 0

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(frozen=True, eq=False)
class Words(Phrase):
    parts: Parts = ()


@dataclass(frozen=True, eq=False)
class Figure(Phrase):
    """A number known before play. `value` is `None` if it depends on the number of players."""

    text: str
    value: int | None = None
    aside: str = ""  # the other counts' values, which follow the noun that it counts


@dataclass(frozen=True, eq=False)
class Thing(Phrase):
    """`the 3 | face-down | cards | at the board | that you have seen | (in order)`.

    `determiner` is an article, or an amount such as "at least 3". `holder` is who can be said to
    have these. A `mass` is not counted one by one: "3 silver". While `many` is the `generic` noun,
    it adds nothing to what they are among: "each of those cards".
    """

    one: str
    many: str
    determiner: Part = "the"
    owner: Phrase | None = None
    before: Parts = ()
    after: Parts = ()
    tests: tuple["Test", ...] = ()
    aside: Parts = ()
    holder: Phrase | None = None
    mass: bool = False
    generic: str = ""
    sorted_by: str = ""  # the attribute that gave it its noun, as the suit does in "a spade"
    typifies: str = ""  # the pieces that it is a type of
    closed: bool = False  # picked by place or rank, which a narrower noun would seem to change

    def single(self, determiner: Part = "a") -> "Thing":
        return self.but(determiner=determiner, plural=False)

    def several(self, determiner: Part = "the") -> "Thing":
        return self.but(determiner=determiner, plural=not self.mass)

    def followed_by(self, *parts: Part) -> "Thing":
        """Relative clauses stay next to what they describe."""
        if self.tests or self.aside:
            return self.but(aside=(*self.aside, *parts))
        return self.but(after=(*self.after, *parts))


@dataclass(frozen=True, eq=False)
class Count(Phrase):
    """How many `things` there are, or `rate` for each full set of `size` of them."""

    things: Thing
    rate: Figure | None = None
    size: Figure | None = None


@dataclass(frozen=True, eq=False)
class Entity(Phrase):
    """What a name in the rules stands for. It is `first` once, and then `later` or a pronoun."""

    later: Phrase
    first: Phrase | None = None


@dataclass(frozen=True, eq=False)
class Whose(Phrase):
    """It is `alone` with no noun after it: "yours"."""

    owner: Phrase
    alone: bool = False


@dataclass(frozen=True, eq=False)
class Bare(Phrase):
    """Without its article, because an author wrote one before it."""

    phrase: Phrase


@dataclass(frozen=True, eq=False)
class Subject(Phrase):
    """Who acts in the middle of an author's phrase, with the `verb` if that has to agree."""

    phrase: Phrase
    verb: str = ""


@dataclass(frozen=True, eq=False)
class Own(Phrase):
    """Said of each `item` of a list, so that it can be "their" or "its"."""

    item: Entity
    phrase: Phrase


@dataclass(frozen=True, eq=False)
class Agreeing(Phrase):
    """A verb whose subject is the head of the `Thing` that it lies in."""

    verb: str


@dataclass(frozen=True, eq=False)
class Clause(Phrase):
    """With no `verb`, `rest` is all of it. An `order` to "you" or to nobody is an imperative."""

    subject: Phrase | None
    verb: str
    rest: Parts = ()
    modal: str = ""
    denied: bool = False
    order: bool = field(default=False, kw_only=True)

    @property
    def is_imperative(self) -> bool:
        is_told = self.order and self.subject is YOU and not self.modal and self.verb != "become"
        return is_told or self.subject is None


@dataclass(frozen=True, eq=False)
class Timely(Clause):
    """How far the game has come, which as an `opening` is "from round 3 on"."""

    opening: str = ""


@dataclass(frozen=True, eq=False)
class Joined(Phrase):
    word: str
    parts: tuple[Phrase, ...]


@dataclass(frozen=True, eq=False)
class Test(Phrase):
    """A relative clause, in which `item` is the head of the `Thing` that it lies in."""

    item: Entity
    clause: Phrase


def words(*parts: Part, **features: Any) -> Words:
    return Words(parts, **features)


def noun(label: str, **features: Any) -> Thing:
    """`the points at stake`. The label says whether it is plural."""
    all_words = label.removeprefix("the ").split(" ")
    end = nouns.head_at(all_words) + 1
    head, after = " ".join(all_words[:end]), " ".join(all_words[end:])
    alone = nouns.stands_alone(head)
    thing = Thing(nouns.singular(head), nouns.plural(head), "" if alone else "the")
    return thing.but(
        **{"plural": nouns.is_plural(head), "after": (after,) * bool(after)} | features
    )


YOU = Entity(words("you"), person=True, plural=True)
THERE = words("there", abstract=True)
IT = words("it", abstract=True)
DISTINCT = words("different")  # from one another, so it is not said of just any one of them


def clause(subject: Phrase | None, verb: str, *rest: Part) -> Clause:
    return Clause(subject, verb, rest)


def order(subject: Phrase | None, verb: str, *rest: Part) -> Clause:
    return Clause(subject, verb, rest, order=True)


def joined(word: str, *parts: Phrase, **features: Any) -> Phrase:
    flat: list[Phrase] = []
    for part in parts:
        flat += part.parts if isinstance(part, Joined) and part.word == word else [part]
    return flat[0] if len(flat) == 1 else Joined(word, tuple(flat), **features)


def timed(claims: Iterable[Phrase]) -> tuple[Phrase | None, list[Phrase]]:
    """`in round 1`, if one of the claims can open a sentence in that way, and the others."""
    claims = list(claims)
    time = next((c for c in claims if isinstance(c, Timely) and not c.denied), None)
    return time and words(time.opening), [claim for claim in claims if claim is not time]


def supposing(*claims: Phrase) -> Phrase:
    """`in round 1, if you have no chests`, or `unless you are the dealer`."""
    time, rest = timed(claims)
    if time:
        return words(time, ",", supposing(*rest)) if rest else time
    only = rest[0] if len(rest) == 1 and isinstance(rest[0], Clause) else None
    if only and only.denied and only.verb == "be" and only.subject is YOU:
        return words("unless", only.but(denied=False))
    return words("if", joined("and", *rest))


def bracketed(phrase: Phrase, allowed: int = 0) -> Phrase:
    return words("(", phrase, ")") if phrase.loose > allowed else phrase


def having(things: Thing) -> Clause:
    """`you have 3 chests`, or with no holder, `there are 3 chests`."""
    if things.holder is None:
        return clause(THERE, "be", things)
    own = unowned(things)
    if own.abstract and len(own.after) == 1 and nouns.is_a_deed_done(str(own.after[0])):
        return clause(things.holder, "have", own.after[0], own.but(after=()))  # "have lost 2 ships"
    return clause(things.holder, "have", own)


def unowned(things: Thing) -> Thing:
    """As it reads after "you have" or "the board has"."""
    match things.after:  # not "the day has a loot token in its loot"
        case ("in", Thing(owner=Phrase(person=False) as owner) as zone, *more):
            if owner is things.holder and zone.one in things.one.split():
                return things.but(after=tuple(more))
    for at in (0, 1):
        if things.after[at : at + 2] == ("at", things.holder):
            return things.but(after=things.after[:at] + things.after[at + 2 :])
    return things.but(owner=None) if things.owner is things.holder else things


def denial(claim: Phrase) -> Phrase:
    if isinstance(claim, Joined):
        return Joined("and" if claim.word == "or" else "or", tuple(map(denial, claim.parts)))
    if not isinstance(claim, Clause):
        return Clause(None, "", (claim,), denied=True)
    what = claim.rest[0] if claim.rest else ""
    owns = (claim.verb == "have" or claim.subject is THERE) and not (claim.modal or claim.denied)
    if owns and isinstance(what, Thing) and what.determiner in ("a", "no"):
        opposite = what.single("a") if what.determiner == "no" else what.but(determiner="no")
        return claim.but(rest=(opposite, *claim.rest[1:]))
    return claim.but(denied=not claim.denied)


def walk(*parts: object) -> Iterator[Phrase]:
    """Each phrase that would be spoken, however deep. What an entity stands for is left closed."""
    for part in parts:
        if isinstance(part, tuple):
            yield from walk(*part)
        elif isinstance(part, Phrase):
            yield part
            if not isinstance(part, Entity):
                spoken = (v for name, v in vars(part).items() if name not in ("holder", "item"))
                yield from walk(*spoken)


def mentions(phrase: object, wanted: Phrase) -> int:
    return sum(part is wanted for part in walk(phrase))


def quantity(amount: Phrase, unit: Thing) -> Phrase:
    """`3 doubloons`, `1 doubloon for each chest`, or `doubloons equal to your rank`."""
    if isinstance(amount, Figure):
        text = uncounted(amount.text) if unit.mass else amount.text
        counted = unit.single(text) if amount.value in (1, -1) else unit.several(text)
        return counted.but(aside=(*unit.aside, amount.aside))
    if isinstance(amount, Count) and not amount.things.mass:
        return words(quantity(amount.rate or Figure("1", 1), unit), *per(amount), abstract=True)
    return words(unit.several(""), "equal to", amount, abstract=True, loose=amount.loose)


def held(things: Thing) -> Thing:
    """`chests that you have`, which can follow a number as `your chests` cannot."""
    if things.holder and things.owner is things.holder and not (things.tests or things.after):
        return unowned(things).followed_by("that", clause(things.holder, "have"))
    return things


def doer(act: Phrase) -> Phrase | None:
    """The subject that a sentence starts with. It is `None` in an order to the reader."""
    if isinstance(act, Joined):
        return doer(act.parts[0])
    if isinstance(act, Clause) and act.verb:
        return None if act.is_imperative else act.subject
    first = act.parts[0] if isinstance(act, Words) and act.parts else ""
    return doer(first) if isinstance(first, Clause) else act


def per(count: Count) -> Parts:
    things = held(count.things)
    if count.size:
        is_plain = things.mass or count.size.value == 2
        return "for every" if is_plain else "for every full set of", quantity(count.size, things)
    return ("for", things.single("each"))


def tally(amount: Phrase) -> Thing | None:
    """What it is plainly the number of."""
    return amount.things if isinstance(amount, Count) and not (amount.rate or amount.size) else None


def uncounted(amount: str) -> str:
    """As it is said of a mass: `as much` for `as many`."""
    return amount.replace("many", "much").replace("fewer", "less")
