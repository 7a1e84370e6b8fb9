"""From a tree of phrases to text: articles, agreement, pronouns and relative clauses."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from rulewright.codegen.english import phrases
from rulewright.codegen.english.phrases import (
    THERE,
    YOU,
    Agreeing,
    Bare,
    Clause,
    Count,
    Entity,
    Figure,
    Joined,
    Own,
    Part,
    Parts,
    Phrase,
    Subject,
    Test,
    Thing,
    Whose,
    Words,
    mentions,
)
from rulewright.codegen.english.punctuation import sentence
from rulewright.dsl import verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.inflection import indefinite

_Case = Literal["subject", "object", "owner"]
_PRONOUNS = {"subject": ("it", "they"), "object": ("it", "them"), "owner": ("its", "their")}
_ONE_OF = {"a": "one", "no": "none", "every": "each"}
_ANY_ONE = ("a", "any", "no", "at least one")
_SHORT_OWNER = 3  # words; a longer one follows, after "of"


class Speaker:
    """It remembers what it has said, so one serves a whole passage."""

    def __init__(self, met: Iterable[Entity] = ()) -> None:
        self._met = set(met)
        self._latest: dict[bool, Phrase] = {}  # what "they" and "it" would now mean
        self._newest: Phrase | None = None  # what "that player" would now mean
        self._counted: Thing | None = None  # what "of them" would now mean
        self._subject: Phrase | None = None
        self._topic: Phrase | None = None  # the subject of the last clause
        self._cast: set[Phrase] = set()  # all that a pronoun might be taken for
        self._place: Part = ""  # what "there" would now mean
        self._named: dict[str, list[Phrase]] = {}  # each mention, by its noun
        self._is_past = False
        self._is_denied = False
        self.is_strained = False
        self._heads: list[tuple[Entity | None, Thing]] = []

    def sentence(self, phrase: Part, ending: str = ".", *, follows: bool = False) -> str:
        """Only if it `follows` the last one can a pronoun mean what that introduced."""
        kept = self._latest.items() if follows else ()
        self._latest = {
            they: x for they, x in kept if x.person or (isinstance(x, Entity) and (x.first or they))
        }
        self._cast, self._place = (self._cast, self._place) if follows else (set(), "")
        self._topic = self._topic if self._topic and self._topic.person else None
        self._counted = None
        self._named = self._named if follows else {}
        return sentence(self.say(phrase), ending)

    def say(self, part: Part) -> str:
        match part:
            case str():
                return "could" if self._is_past and part in ("may", "can") else part
            case Words():
                return self._run(part.parts)
            case Figure():
                return self._run((part.text, part.aside))
            case Clause():
                return self._clause(part)
            case Joined():
                return self._joined(part)
            case Count():
                return self._count(part)
            case Whose():
                whose = self._whose(part.owner) or f"{self.say(part.owner)}'s"
                return f"{whose}s" if part.alone and whose in ("your", "their") else whose
            case Bare():
                return self._bare(part.phrase)
            case Subject():
                text, plural = self._noun(part.phrase, "subject")
                return self._run((text, part.verb and _finite(Clause(None, part.verb), plural)))
            case Own():
                self._heads.append((part.item, Thing("", "", person=part.person)))
                text = self.say(part.phrase)
                self._heads.pop()
                return text
            case Agreeing():
                return _finite(Clause(None, part.verb), self._heads[-1][1].plural)
        return self._noun(part, "object")[0]

    def _run(self, parts: Iterable[Part]) -> str:
        text = ""
        for part in parts:
            is_part = text.endswith(" of") or (
                text.endswith(" to")
                and not text.endswith(" it to")
                and getattr(part, "abstract", False)
            )
            if is_part and self._was_just_counted(part):
                text += " them"
                continue
            if text.endswith(" at") and not text.endswith(" secret at"):
                is_known = isinstance(part, Entity) and part is self._place and not part.person
                self._place = part
                if is_known or self._is_it(part):
                    text = f"{text.removesuffix('at')}there"
                    continue
            elif text.endswith(" to") and isinstance(part, Entity) and not part.person:
                self._place = ""  # "there" would now be where something went
            elif text.endswith((" of", " as")) and self._is_it(part):
                self._latest.pop(False, None)
            if piece := self.say(part):
                text = text.removesuffix(",") if piece[0] in ",;:.()" else text
                if text.endswith("(rounded down)") and piece.startswith("(but "):
                    text, piece = f"{text[:-1]},", piece[1:]
                text = text.removesuffix(" that") if piece.startswith("that ") else text
                is_glued = not text or piece[0] in ",;:.)”" or text[-1] in "(“"
                text += piece if is_glued else f" {piece}"
        return text

    def _was_just_counted(self, part: Part) -> bool:
        """Whether it is `the points at stake`, after "there are at least 5 points at stake"."""
        counted = self._counted
        things = part.things if isinstance(part, Count) and part.things.abstract else part
        if not (counted and isinstance(things, Thing) and things.holder is counted.holder):
            return False
        is_rate = isinstance(part, Count) and not phrases.tally(part)
        return not is_rate and text_of(phrases.unowned(things)) == text_of(counted.several())

    def _is_it(self, part: Part) -> bool:
        return isinstance(part, Phrase) and self._pronoun(part, "object") is False

    def _noun(self, phrase: Phrase, case: _Case) -> tuple[str, bool]:
        """With whether a verb after it is plural."""
        if phrase is YOU:
            return "your" if case == "owner" else "you", True
        if (they := self._pronoun(phrase, case)) is not None:
            return _PRONOUNS[case][they], they
        shown = phrase
        if isinstance(phrase, Entity):
            shown = phrase.later if phrase in self._met or not phrase.first else phrase.first
            if shown is phrase.later and [*filter(_came_in_as_any, self._met)] == [phrase]:
                shown = shown.but(determiner="that")
            elif phrase is self._newest and _is_the_only_chosen(phrase, self._met):
                shown = shown.but(determiner="those" if shown.plural else "that", before=())
            if isinstance(shown, Thing) and shown.determiner == "that" and phrase in self._met:
                shown = self._told_apart(phrase, shown)
            self._met.add(phrase)
        if isinstance(shown, Entity):
            text, plural = self._noun(shown, case)
        else:
            text = self._thing(shown) if isinstance(shown, Thing) else self.say(shown)
            plural = shown.plural
            if case == "owner":
                text += "'" if plural and text.endswith("s") else "'s"
        if phrase.plural or phrase.person:
            self._counted = None
        if isinstance(phrase, Entity) or not phrase.abstract:
            self._newest = phrase
        self._note(phrase, shown, case)
        return text, plural

    def _told_apart(self, entity: Entity, that: Thing) -> Thing:
        """`the first-named team`, where `that team` would be taken for one named since."""
        named = self._named.get(that.one, [entity])
        if named[-1] is entity or any(item is entity for item, _ in self._heads):
            return that
        self.is_strained = True
        return that.but(determiner="the first-named") if named[0] is entity else that

    def _note(self, phrase: Phrase, shown: Phrase, case: _Case) -> None:
        """What is named only in a possessive or a denial is no antecedent, but hides the last."""
        they = phrase.person or phrase.plural
        if shown.team:
            self._latest.pop(True, None)
        if isinstance(shown, Thing) and not (shown.plural or shown.abstract):
            is_one = shown.determiner in ("the", "a", "that", "each")
            if is_one and (isinstance(phrase, Entity) or not self._is_denied):
                self._named.setdefault(shown.one, []).append(phrase)
        if not phrase.abstract:
            is_in_passing = case == "owner" or (self._is_denied and case == "object")
            is_known = self._latest.get(they) is phrase and (phrase.person or case != "owner")
            self._latest[they] = phrase
            if phrase.person or phrase.team or isinstance(phrase, Entity):
                self._cast.add(phrase)
            if is_in_passing and not is_known:
                del self._latest[they]
        elif isinstance(phrase, Entity) and not phrase.later.abstract:
            self._latest.pop(they, None)

    def _pronoun(self, phrase: Phrase, case: _Case) -> bool | None:
        """Whether it is "they" or "it", if either would be understood."""
        items = [(item, head) for item, head in self._heads if item]
        if phrase.abstract:
            return None
        if items and items[-1][0] is phrase:
            return phrase.person or items[-1][1].plural
        they = phrase.person or phrase.plural
        nearest = self._latest.get(they, phrase)
        if case == "object" and not (they or items) and _is_the_one_held(phrase, nearest):
            return False
        is_hidden = (
            isinstance(phrase, Entity) and nearest is not phrase and _is_like(phrase, nearest)
        )
        if case == "owner" and phrase is self._subject and not is_hidden:
            return they
        rivals = any((head.person or head.plural) == they for _, head in items)
        teams = [x for x in {phrase, *self._cast} if getattr(x, "later", x).team]
        rivals |= phrase in teams and (self._newest is not phrase or len(teams) > 1)
        if phrase is not self._topic:
            rivals |= any(_is_like(other, phrase) for other in self._cast - {phrase})
        return they if self._latest.get(they) is phrase and not rivals else None

    def _whose(self, owner: Phrase) -> str:
        """Empty if the owner is too long to stand in front."""
        if owner is not YOU and self._pronoun(owner, "owner") is None:
            text = Speaker(self._met).say(owner)
            is_amount = isinstance(owner, Thing) and owner.abstract and owner.plural
            is_described = (
                bool(getattr(getattr(owner, "later", owner), "after", ()))
                and not text[-1:].isupper()
            )
            if (
                is_described
                or len(text.split()) > _SHORT_OWNER
                or not text[-1:].isalnum()
                or is_amount
            ):
                return ""
        return self._noun(owner, "owner")[0]

    def _thing(self, thing: Thing) -> str:
        if thing.determiner in _ANY_ONE or thing.before[:1] == ("first",):
            thing = thing.but(before=tuple(x for x in thing.before if x is not phrases.DISTINCT))
        if thing.generic == thing.many and not (thing.tests or thing.after[2:] or thing.owner):
            if not thing.before and thing.determiner in ("the", "") and thing.plural:
                return self._run((thing.after[1], *thing.aside))
            if thing.before in ((), ("first",), ("last",)):
                part = _ONE_OF.get(determiner := self.say(thing.determiner), determiner)
                return self._run((part, *thing.before, "of", thing.after[1], *thing.aside))
        whose = self._whose(thing.owner) if thing.owner else ""
        determiner = self.say(thing.determiner)
        is_part = bool(whose) and determiner not in ("the", "")
        tested = thing.several() if is_part and determiner != "each" else thing
        if is_part:
            one_of = _ONE_OF.get(determiner, determiner)
            thing, determiner = thing.several(), f"{one_of} of {whose}"
        self._heads.append((None, thing))
        head = thing.many if thing.plural else thing.one
        before = [
            word for word in map(self.say, thing.before) if word not in (thing.one, thing.many)
        ]
        noun = self._run((*before, head))
        if determiner != "a":
            noun = self._run((determiner if is_part else whose or determiner, noun))
        else:
            noun = f"any {noun}" if thing.mass or thing.plural else indefinite(noun)
        of = ("of", thing.owner) if thing.owner and not whose else ()
        text = self._run((noun, *of, *thing.after))
        self._heads.pop()
        return self._run((text, self._tests(tested), *thing.aside))

    def _bare(self, phrase: Phrase) -> str:
        inner = phrase
        if isinstance(phrase, Entity):
            inner = phrase.later
            self._met.add(phrase)
        return self.say(inner.but(determiner="") if isinstance(inner, Thing) else inner)

    def _count(self, count: Count) -> str:
        things = count.things
        if count.rate or count.size:
            return self._run((count.rate or "1", *phrases.per(count)))
        if things.mass or things.abstract:
            return self.say(things)
        things = phrases.held(things)
        return self._run(("the number of", things.several("")))

    def _tests(self, head: Thing) -> str:
        texts = []
        for test in head.tests:
            self._heads.append((test.item, head))
            texts.append(self._relative(test, test.clause, head))
            self._heads.pop()
        has_or = any(isinstance(test.clause, Joined) for test in head.tests)
        if not has_or and all(getattr(x.clause, "subject", None) is x.item for x in head.tests):
            texts[1:] = [text.partition(" ")[2] for text in texts[1:]]  # one "that" will do
        return f"{',' * has_or} and ".join(texts)

    def _relative(self, test: Test, claim: Phrase, head: Thing) -> str:
        item, that = test.item, "who" if head.person else "that"
        if isinstance(claim, Joined) and all(mentions(part, item) for part in claim.parts):
            texts = [self._relative(test, part, head) for part in claim.parts]
            comma = "," * any(isinstance(part, Joined) for part in claim.parts)
            return f"{comma} {claim.word} ".join(texts)
        if isinstance(claim, Clause) and claim.verb and claim.subject:
            subject = claim.subject
            if subject is item:
                return self._run((that, self._predicate(claim, head.plural)))
            if isinstance(subject, Thing) and subject.owner is item:
                owned = subject.but(owner=None, determiner="")
                return self._run(("whose", claim.but(subject=owned)))
            match getattr(subject, "after", ()):
                case ("of", Whose(owner=owner), *owned_) if owner is item and claim.verb == "be":
                    measure = indefinite(getattr(subject, "one", ""))
                    if subject.abstract and not (subject.plural or claim.denied):
                        return self._run(("whose", *owned_, "has", measure, "of", *claim.rest))
            if (
                isinstance(last := (claim.rest or ("",))[-1], Thing)
                and last.owner is item
                and claim.rest[-2:-1] in (("in",), ("on",), ("among",))
                and mentions(claim, item) == 1
            ):
                if claim.rest[-2] == "in" and not head.person and not last.plural:
                    return self._run(
                        ("where", claim.but(rest=(*claim.rest[:-1], last.but(owner=None))))
                    )
                place = (claim.rest[-2], "whose", last.but(owner=None, determiner=""))
                return self._run((*place, claim.but(rest=claim.rest[:-2])))
            if fronted := _fronted(claim, item):
                return self._run(fronted)
            is_last = claim.rest[-1:] == (item,) and mentions(claim, item) == 1
            if is_last and subject is not THERE and (claim.rest[1:] or claim.verb != "be"):
                return self._run(
                    ("whom" if head.person else "that", claim.but(rest=claim.rest[:-1]))
                )
        text = self.say(claim)
        if text.endswith(" there") and mentions(claim, item) == 1:
            return f"where {text.removesuffix(' there')}"
        self.is_strained = True
        return f"for {'whom' if head.person else 'which'} {text}"

    def _clause(self, clause: Clause) -> str:
        if not clause.verb:
            return self._run(("it is not true that" * clause.denied, *clause.rest))
        if clause.order:
            clause = clause.but(rest=_long_part_last(clause.rest, self._met))
        if clause.subject is None or clause.is_imperative:
            return self._run(("do not" * clause.denied, clause.verb, *clause.rest))
        subject, plural = self._noun(clause.subject, "subject")
        self._topic = clause.subject if not clause.subject.abstract else self._topic
        if clause.subject is THERE:
            plural = isinstance(clause.rest[0], Phrase) and clause.rest[0].plural
        if clause.subject.loose == phrases.OPEN_ENDED:
            subject = f"({subject})"
        text = self._run((subject, self._predicate(clause, plural)))
        if clause.subject is THERE and isinstance(new := clause.rest[0], Thing) and new.abstract:
            self._latest.pop(new.person or new.plural, None)  # "there is a bid and it" is the bid
        if clause.subject is YOU and clause.verb == "be" and self._latest.get(True) in clause.rest:
            del self._latest[True]  # after "you are the dealer", the dealer is not "they"
        had = clause.rest[0] if clause.rest and clause.subject in (THERE, YOU) else None
        if isinstance(had, Thing) and had.plural and had.determiner not in ("no", "the"):
            self._counted = had if clause.verb in ("be", "have") and not clause.denied else None
        return text

    def _predicate(self, clause: Clause, plural: bool) -> str:
        outer, self._subject = self._subject, clause.subject
        is_past = any(part.past for part in phrases.walk(clause)) and not clause.order
        was_past, self._is_past = self._is_past, is_past
        was_denied, self._is_denied = self._is_denied, clause.denied and not clause.modal
        text = self._run((_finite(clause, plural, is_past), *clause.rest))
        self._subject, self._is_past, self._is_denied = outer, was_past, was_denied
        return text

    def _joined(self, joined: Joined) -> str:
        if pooled := _pooled(joined):
            return self._clause(pooled)
        texts, previous, plural = [], None, False
        joined = joined.but(parts=_addressed(joined.parts))
        for last, part in pairwise((None, *joined.parts)):
            assert part
            subject = part.subject if isinstance(part, Clause) and part.verb else None
            is_shared = subject is previous and subject not in (None, THERE)
            is_shared &= subject is not YOU or _is_a_pair_of_facts(joined)
            is_shared &= len(set(map(phrases.doer, joined.parts))) == 1
            if is_shared and subject and isinstance(part, Clause):
                is_beside = _is_placed(part, last)
                texts.append(self._run(part.rest) if is_beside else self._predicate(part, plural))
            elif isinstance(part, Joined):
                is_deep = any(isinstance(inner, Joined) for inner in part.parts)
                opening = "either " if part.word == "or" else ""
                texts.append(f"({self.say(part)})" if is_deep else opening + self.say(part))
            else:
                plural = subject is not None and self._is_plural(subject)
                outer = self._subject
                if previous and getattr(subject, "owner", None) is previous:
                    self._subject = previous  # "it has a dock and its hold is empty"
                texts.append(self.say(part))
                self._subject = outer
            is_plain = isinstance(part, Clause) and not part.modal
            is_plain &= not getattr(part, "denied", False) or getattr(part, "verb", "") == "be"
            previous = subject if is_plain else None
        texts = [text.removesuffix(",") for text in texts]
        doers = [phrases.doer(part) for part in joined.parts]
        if None in doers and any(doers):
            return _in_sequence(texts, doers)
        is_long = any(isinstance(part, Joined) for part in joined.parts) or any(
            re.search(r" (and|or|that|whose) |, with ", text.replace("(alone or tied)", ""))
            for text in texts[:-1]
        )
        is_long |= any(_has_a_pair_as_subject(part) for part in joined.parts[1:])
        if is_long and all(isinstance(part, Clause | Joined) for part in joined.parts):
            is_one_doer = len(set(doers)) == 1 and getattr(joined.parts[0], "order", False)
            between = ", " if None in doers or is_one_doer else f", {joined.word} "
            return f"{between.join(texts[:-1])}, {joined.word} {texts[-1]}"
        if any(f" {joined.word} " in text for text in texts[:-1]) and not texts[2:]:
            return f", {joined.word} ".join(texts)
        return series(texts, joined.word)

    def _is_plural(self, subject: Phrase) -> bool:
        if isinstance(subject, Entity) and subject.first and subject not in self._met:
            return subject.first.plural
        they = self._pronoun(subject, "subject")
        return subject.plural if they is None else they


def text_of(part: Part) -> str:
    """A phrase by itself, with nothing said before it."""
    return Speaker().say(part).removesuffix(",")


def is_strained(part: Part) -> bool:
    """Whether it needs a "for which", as no relative clause fits, or a "first-named"."""
    speaker = Speaker()
    speaker.say(part)
    return speaker.is_strained


def _fronted(claim: Clause, item: Entity) -> Parts:
    """`whose warden you are` or `in whose hand every card is red`."""
    some = getattr(claim.subject, "first", None) or claim.subject
    if mentions((some, claim.rest), item) != 1 or mentions(claim.rest, claim.subject or item):
        return ()
    match some, [part for part in claim.rest if part]:
        case _, [Thing(determiner="the") as role] if role.owner is item and claim.verb == "be":
            return "whose", role.but(owner=None, determiner=""), claim.but(rest=())
        case Thing(after=("in", Thing() as zone), tests=()) as some, _ if zone.owner is item:
            place = zone.but(owner=None, determiner="")
            return "in whose", place, claim.but(subject=some.but(after=()))
    return ()


def _facts(joined: Joined) -> list[Clause]:
    """Its parts, if all are plain statements about one subject."""
    facts = [
        part for part in joined.parts if isinstance(part, Clause) and part.verb in ("be", "have")
    ]
    facts = [
        x for x in facts if not (x.order or x.modal or x.denied) and x.subject is facts[0].subject
    ]
    return facts if len(facts) == len(joined.parts) else []


def _is_placed(*claims: Phrase | None) -> bool:
    """Whether each says where something is, so that "is in row 6 and in column 4" will do."""
    plain = (x for x in claims if isinstance(x, Clause) and x.verb == "be" and not x.denied)
    return sum(str(x.rest[0]).partition(" ")[0] == "in" for x in plain if x.rest) == len(claims)


def _has_a_pair_as_subject(claim: Phrase) -> bool:
    return any(isinstance(part, Joined) for part in phrases.walk(getattr(claim, "subject", None)))


def _is_a_pair_of_facts(joined: Joined) -> bool:
    return len(_facts(joined)) == 2


def _pooled(joined: Joined) -> Clause | None:
    """`you have an ace and a king in your hand`, for clauses of having or "there is"."""
    facts = _facts(joined)
    had = (x.rest[0] for x in facts if x.rest and (x.verb == "have" or x.subject is THERE))
    things = [x for x in had if isinstance(x, Thing) and not (x.tests or any(x.aside) or x.owner)]
    if len(things) < len(joined.parts):
        return None
    if joined.word == "or" and any(thing.determiner == "no" for thing in things):
        return None
    if any(x.determiner == "the" for x in things) and any(x.plural and x.after for x in things):
        return None  # "the queen and 4 cards" would seem to be five
    place, plural = things[-1].after, things[0].plural
    is_range = len(things) == 2 and joined.word == "and" and not any(x.rest[1:] for x in facts)
    is_range &= all(isinstance(thing.determiner, Words) for thing in things)
    if is_range and len({text_of(x.several()) for x in things}) == 1 and things[-1].plural:
        amounts = Words((things[0].determiner, "but", things[1].determiner))
        return facts[0].but(rest=(things[1].but(determiner=amounts),))
    is_shared = len({text_of(Words(x.after)) for x in things}) == 1
    if (
        place[:1] in (("in",), ("on",), ("at",))
        and is_shared
        and not any(x.rest[1:] for x in facts)
    ):
        bare = tuple(thing.but(after=()) for thing in things)
        return facts[0].but(rest=(Joined(joined.word, bare, plural=plural), *place))
    if place and not all(thing.after for thing in things):
        return None  # a place named only at the end would seem to be that of them all
    listed = (
        Words((_as_one_at_least(x), *fact.rest[1:])) for x, fact in zip(things, facts, strict=True)
    )
    whole = Joined(joined.word, tuple(listed), plural=plural)
    return facts[0].but(rest=(whole,))


def _as_one_at_least(things: Thing) -> Thing:
    """`any coins` will do only by itself."""
    if things.determiner != "any":
        return things
    return things.several("some") if things.mass else things.single("at least one")


def _long_part_last(rest: Parts, met: set[Entity]) -> Parts:
    """`return to the box a card that ...`, where the place would be lost after the clause."""
    match [part for part in rest if part]:
        case [Phrase() as what, "to" | "in" | "on" | "into" as joint, Phrase() as place]:
            said = what.first if isinstance(what, Entity) and what not in met else what
            if isinstance(said, Thing) and said.tests and not mentions(place, what):
                return (joint, place, what) if len(text_of(place).split()) <= 3 else rest
    return rest


def _is_the_only_chosen(entity: Entity, met: set[Entity]) -> bool:
    """Whether it is `the chosen card`, and nothing else has been called `that card`."""
    later = entity.later
    if not isinstance(later, Thing) or later.before != ("chosen",) or entity not in met:
        return False
    return all(getattr(other.later, "one", "") != later.one for other in met - {entity})


def _came_in_as_any(entity: Entity) -> bool:
    """What came in as `a board` comes back as `that board`, if it is the only such thing."""
    first, later = entity.first, entity.later
    if not (isinstance(first, Thing) and isinstance(later, Thing)):
        return False
    is_bare = later.determiner == "the" and not (later.before or later.after or later.plural)
    return is_bare and first.determiner == "a" and first.one == later.one


def _is_the_one_held(thing: Phrase, latest: Phrase) -> bool:
    """Whether it is `your mate`, just after "you have a mate"."""
    if not (isinstance(thing, Thing) and isinstance(latest, Thing) and thing.owner):
        return False
    is_bare = not any(x.before or x.after or x.tests or x.aside for x in (thing, latest))
    is_same = (thing.one, thing.owner) == (latest.one, latest.holder)
    return is_bare and is_same and (thing.determiner, latest.determiner) == ("the", "a")


def _is_like(one: Phrase, other: Phrase) -> bool:
    """Whether the same pronoun would fit them equally well."""
    if one.person or other.person:
        return one.person and other.person and one.plural == other.plural
    return isinstance(other, Entity) and one.plural == other.plural


def _addressed(acts: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
    """Straight after somebody else has acted, an order to the reader says "you"."""
    said = list(acts[:1])
    for act in acts[1:]:
        is_yours = isinstance(act, Clause) and act.subject is YOU
        said.append(act.but(order=False) if is_yours and phrases.doer(said[-1]) else act)
    return tuple(said)


def _in_sequence(texts: list[str], doers: list[Phrase | None]) -> str:
    """An order straight after "they draw a card and" would seem to be theirs."""
    said = texts[0]
    for at, text in enumerate(texts[1:], 1):
        is_last = at == len(texts) - 1
        if doers[at - 1] and not doers[at]:
            said += "; then "
        else:
            said += ", and " if is_last else "; " if doers[at] and not doers[at - 1] else ", "
        said += text
    return said


def _finite(clause: Clause, plural: bool, past: bool = False) -> str:
    verb, denial = clause.verb, " not" * clause.denied
    if clause.modal:
        return f"{clause.modal}{denial} {verb}".replace("can not", "cannot")
    following = clause.rest[0] if clause.rest else ""
    is_perfect = isinstance(following, str) and verbs.is_participle(following.partition(" ")[0])
    if verb == "be":
        return (("is", "are"), ("was", "were"))[past][plural] + denial
    if clause.denied and not (verb == "have" and is_perfect) and (verb != "do" or clause.rest):
        return f"{'did' if past else 'do' if plural else 'does'} not {verb}"
    return (
        "had" if past and verb == "have" else verb if plural else verbs.third_person(verb)
    ) + denial
