"""Comparisons of numbers, as people say them: who has more, the most, or how many more."""

import re
from collections.abc import Iterator

from rulewright.codegen.english import lists, names, nouns
from rulewright.codegen.english.phrases import (
    IT,
    Clause,
    Count,
    Figure,
    Phrase,
    Thing,
    Timely,
    Whose,
    bracketed,
    clause,
    denial,
    having,
    joined,
    tally,
    uncounted,
    unowned,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import built_in, is_use, key_of, nearest, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_MEASURES = {"<": "less than", ">": "more than", "<=": "at most", ">=": "at least"}
_HEIGHTS = {"<": "lower than", ">": "higher than"}
_IS_TIE: dict[tuple[str, int | None], bool] = {("is", 1): False, (">", 1): True, (">=", 2): True}
_LIKENESS = {"<": "fewer", ">": "more", "<=": "no more", ">=": "at least as many"}


def comparison(
    voice: Voice, left: typed.Expression, operator: str, right: typed.Expression
) -> Phrase:
    subject, other = voice.thing(left), voice.thing(right)
    if isinstance(subject, Figure) and not isinstance(other, Figure):
        return comparison(voice, right, _MIRRORED.get(operator, operator), left)
    if isinstance(other, Figure) and (each := _field(left)) and _is_outward(left, operator):
        anyone, _ = voice.with_item(each.name.code, voice.items(each.source).single("any"))
        return comparison(anyone, each.value, operator, right)
    if operator.startswith("is") and (told := _sort_of_number(voice, left, right)):
        return denial(told) if operator == "is not" else told
    is_tie = _IS_TIE.get((operator, voice.figures.fixed(right)))
    if is_tie is not None and (told := _at_the_top(voice, left, is_tie=is_tie)):
        return told
    if (operator, voice.figures.fixed(right)) == ("is", 1) and (told := _all_alike(voice, left)):
        return told
    if told := _standing(voice, left, operator, right):
        return told
    if isinstance(left, typed.Field) and (rank := names.rank_noun(voice, left, right, operator)):
        return clause(voice.thing(left.subject), "be", rank)
    if (place := operands(left, "position")) and (nth := lists.placing(voice, operator, right)):
        return clause(voice.thing(place[0]), "be", nth, *lists.within(voice.thing(place[1])))
    things = tally(subject) or names.in_a_purse(voice, left, subject)
    if things and not tally(subject) and (operator, voice.figures.fixed(right)) == ("is", 0):
        return clause(subject, "be", "empty")
    if things and isinstance(other, Figure):
        return _has(things, operator, other, is_report=bool(voice.seats))
    others = tally(other)
    if things and others and things.holder and others.holder and things.many == others.many:
        return (
            _as_many(things, operator, others.holder)
            if _is_alike(left, right)
            else _measured(subject, operator, other)
        )
    if things and things.holder and tally(subject) and not (others or other.loose):
        return _as_many(things, operator, other)
    if (period := _period(voice, left)) and isinstance(other, Figure) and other.value is not None:
        return _in_time(period, operator, other.value)
    parts = [
        bracketed(voice.thing(part)) for part in sides(left, "+") and typed.joined_by(left, "+")
    ]
    is_sum = parts[1:] and not any(isinstance(part, Figure) for part in parts)
    if is_sum and isinstance(other, Figure) and operator in _MEASURES:
        both = words(joined("and", *parts), plural=True, abstract=True)
        return clause(both, "add", "up to", _MEASURES[operator], other)
    return _measured(subject, operator, other)


def _in_time(period: str, operator: str, bound: int) -> Clause:
    number = nearest(operator, bound)
    reach, opening = "", f"in {period} {number}"
    if ">" in operator:
        reach, opening = "or later", f"from {period} {number} on"
    elif "<" in operator and number > 1:
        reach, opening = (
            "or earlier",
            f"in the first {nouns.spelled(number)} {nouns.plural(period)}",
        )
    rest = (f"{period} {number}", reach)
    return Timely(IT, "be", rest, denied=operator == "is not", opening=opening)


def _at_the_top(voice: Voice, count: typed.Expression, *, is_tie: bool) -> Phrase | None:
    """`exactly one player has the most chests`, or `two or more players tie for` them."""
    listed = next(iter(operands(count, "count")), None)
    if isinstance(listed, typed.Name) and isinstance(listed.meaning, Local):
        key = key_of(listed.meaning.code)
        is_unsaid = getattr(voice.names.get(key), "first", None)
        listed = getattr(voice.usage.makers.get(key), "value", None) if is_unsaid else None
    if not (isinstance(listed, typed.Ranked) and listed.best_only and not listed.keys[1:]):
        return None
    best = lists.superlative(voice, listed.item, listed.keys[0])
    if is_tie:
        return clause(voice.items(listed.subject).several("two or more"), "tie", "for", best)
    return clause(voice.items(listed.subject).single("exactly one"), "have", best)


def _all_alike(voice: Voice, count: typed.Expression) -> Phrase | None:
    """`the bids all have the same rank`, where it counts their different ranks."""
    different = next(iter(operands(count, "count")), None)
    each = next(iter(operands(different, "unique")), None)
    if not (isinstance(each, typed.Each) and isinstance(each.value, typed.Field)):
        return None
    shared = voice.with_item(each.name.code)[0].thing(each.value)
    if not (is_use(each.value.subject, each.name.code) and isinstance(shared, Thing)):
        return None
    same = shared.but(owner=None, before=("same",), abstract=True, person=False)
    return clause(words(voice.items(each.source), "all", plural=True), "have", same)


def _terms(node: typed.Expression, sign: int) -> Iterator[tuple[typed.Expression, int]]:
    if pair := sides(node, "+", "-"):
        yield from _terms(pair[0], sign)
        yield from _terms(pair[1], -sign if sides(node, "-") else sign)
    else:
        yield node, sign


def _standing(
    voice: Voice, left: typed.Expression, operator: str, right: typed.Expression
) -> Phrase | None:
    """One amount against another, however the sum is arranged: `ahead >= behind + gap`."""
    if operator in ("<", "<="):
        left, operator, right = right, _MIRRORED[operator], left
    terms = [*_terms(left, 1), *_terms(right, -1)]
    gap = (operator == ">") - sum(sign * (voice.figures.fixed(n) or 0) for n, sign in terms)
    open_ = {sign: n for n, sign in terms if voice.figures.fixed(n) is None}
    if len(open_) != 2 or sum(voice.figures.fixed(n) is None for n, _ in terms) != 2:
        return None
    ahead, behind = open_[1], open_[-1]
    if _field(ahead) or _field(behind):
        return _against_the_field(voice, ahead, behind, gap, operator)
    has_margin = operator in _MEASURES and terms[2:] and gap > 0
    return _lead(voice, ahead, behind, gap) if has_margin else None


def _field(node: typed.Expression) -> typed.Each | None:
    """What `max` or `min` is taken of, if that is something of each of the players."""
    each, *more = operands(node, "max") or operands(node, "min") or (None,)
    is_all = isinstance(each, typed.Each) and built_in(each.source) in ("players", "players_after")
    return each if is_all and isinstance(each, typed.Each) and not more else None


def _is_outward(fold: typed.Expression, operator: str) -> bool:
    """Whether the test holds of the highest or lowest just when it holds of any of them."""
    return operator[0] == (">" if built_in(fold) == "max" else "<")


def _against_the_field(
    voice: Voice, ahead: typed.Expression, behind: typed.Expression, gap: int, operator: str
) -> Phrase | None:
    """`you have the most chests`, `another player has at least 5 more chests than you`."""
    fold, own = (ahead, behind) if _field(ahead) else (behind, ahead)
    each, is_highest = _field(fold), built_in(fold) == "max"
    player = next((n for n in tree.walk(own) if getattr(n, "type", None) == PLAYER), None)
    if not each or _field(own) or not isinstance(player, typed.Name | typed.Field | typed.Call):
        return None
    who, is_everyone = voice.thing(player), built_in(each.source) == "players"
    theirs = voice.knowing(each.name.code, who)
    if text_of(theirs.thing(each.value)) != text_of(voice.thing(own)):
        return None
    if not is_everyone and operands(each.source, "players_after") != (player,):
        return None
    is_every = is_highest == (fold is behind)
    if gap == 0 and (is_everyone if operator.startswith("is") else is_every):
        best = lists.extreme(theirs, who, each.value, is_highest=is_highest)
        return Clause(who, "have", (best, "(alone or tied)"), denied=operator == "is not")
    if operator.startswith("is") or (gap < 0 and not is_every):
        return None
    if is_everyone and (gap > 0 if is_every else gap == 0):
        return None  # the player is one of the field, so it is never or always so
    rival = voice.noun(PLAYER).but(before=("other",)).single("every")
    if not is_every:
        rival = voice.noun(PLAYER).single("another")
    ahead, behind = (each.value if side is fold else side for side in (ahead, behind))
    if gap < 0:
        ahead, behind, gap, rival = behind, ahead, 1 - gap, rival.single("no")
    inner, _ = voice.with_item(each.name.code, rival)
    if gap > 1:
        return _lead(inner, ahead, behind, gap)
    return comparison(inner, ahead, ">" if gap else ">=", behind)


def _lead(
    voice: Voice, ahead: typed.Expression, behind: typed.Expression, gap: int
) -> Phrase | None:
    """`you have at least 5 more chests than they`."""
    leader, other, margin = voice.thing(ahead), voice.thing(behind), f"at least {gap} more"
    if isinstance(leader, Figure) or isinstance(other, Figure):
        return None
    things = tally(leader) or names.in_a_purse(voice, ahead, leader)
    others = tally(other) or names.in_a_purse(voice, behind, other)
    is_alike = things and others and things.many == others.many and _is_alike(ahead, behind)
    if is_alike and things and others and things.holder and others.holder:
        return clause(things.holder, "have", unowned(things).several(margin), "than", others.holder)
    return clause(leader, "be", margin, "than", _counterpart(leader, other))


def _counterpart(subject: Phrase, other: Phrase) -> Phrase:
    """`yours`, for `your score` after `their score`."""
    if not (isinstance(subject, Thing) and isinstance(other, Thing) and subject.owner):
        return other
    is_same = text_of(subject.but(owner=None)) == text_of(other.but(owner=None))
    is_brief = other.owner and other.owner.person and len(text_of(other.owner).split()) < 4
    return Whose(other.owner, alone=True) if is_same and is_brief and other.owner else other


def _sort_of_number(voice: Voice, left: typed.Expression, right: typed.Expression) -> Phrase | None:
    """`it is an eight`, `it has the same rank as yours`, `the round is even`."""
    if isinstance(left, typed.Field) and (rank := names.rank_noun(voice, left, right)):
        return clause(voice.thing(left.subject), "be", rank)
    if (division := operands(left, "mod")) and (rest := voice.figures.fixed(right)) is not None:
        number, gap = voice.thing(division[0]), voice.figures.fixed(division[1]) or 0
        if rest == 0 and gap > 2 and (period := _period(voice, division[0])):
            every = f"in every {nouns.ordinal(gap)} {period}"
            return Timely(number, "be", (f"a multiple of {gap}",), opening=every)
        if voice.figures.fixed(division[1]) == 2 and rest in (0, 1):
            return clause(_as_number(number), "be", "odd" if rest else "even")
        if rest == 0:
            return clause(_as_number(number), "be", "a multiple of", voice.thing(division[1]))
    return likeness(voice, left, right) if not tally(voice.thing(left)) else None


def _as_number(amount: Phrase) -> Phrase:
    things = tally(amount)
    if things and things.abstract and things.owner:
        return things  # "your points are even"
    return words(Count(things.but(abstract=False))) if things and things.plural else amount


def likeness(voice: Voice, left: typed.Expression, right: typed.Expression) -> Phrase | None:
    if not (isinstance(left, typed.Field) and isinstance(right, typed.Field)):
        return None
    own, other = voice.thing(left), voice.thing(right)
    if left.meaning is not right.meaning or not (
        isinstance(own, Thing) and isinstance(other, Thing)
    ):
        return None
    same = own.but(owner=None, before=("same",), abstract=True, person=False)
    return clause(own.owner, "have", same, "as", other.owner) if own.owner and other.owner else None


def _measured(subject: Phrase, operator: str, other: Phrase) -> Clause:
    if operator in _HEIGHTS and isinstance(other, Thing) and not (subject.plural or other.plural):
        return clause(subject, "be", _HEIGHTS[operator], _counterpart(subject, other))
    if operator in _MEASURES:
        return clause(subject, "be", _MEASURES[operator], _counterpart(subject, other))
    verb = "be" if isinstance(other, Figure) else "equal"
    return Clause(subject, verb, (_counterpart(subject, other),), denied=operator != "is")


def _is_alike(left: typed.Expression, right: typed.Expression) -> bool:
    """Whether they are one formula of two holders: `count(it.hand)` and `count(player.hand)`."""
    shapes = [
        [
            getattr(getattr(n, "meaning", None), "name", type(n))
            for n in tree.walk(side)
            if not isinstance(n, tree.Name)
        ]
        for side in (left, right)
    ]
    return shapes[0] == shapes[1] and not any(
        isinstance(n, tree.Where) or getattr(n, "arguments", ())[1:] for n in tree.walk(left)
    )


def _as_many(things: Thing, operator: str, other: Phrase) -> Clause:
    amount = _LIKENESS.get(operator, "exactly as many")
    amount = uncounted(amount) if things.mass else amount
    joint = "as" if " as " in amount else "than"
    return clause(things.holder, "have", unowned(things).several(amount), joint, other).but(
        denied=operator == "is not"
    )


def _has(things: Thing, operator: str, bound: Figure, *, is_report: bool) -> Clause:
    """`there are no cards at the board`, or `you have at least 2 chests`."""
    if (operator, bound.value) in (("is", 0), ("<=", 0), ("<", 1)):
        return having(things.several("no"))
    if (operator, bound.value) in ((">", 0), (">=", 1), ("is not", 0)):
        is_bulk = things.mass or (things.abstract and not things.holder)
        return having(things.several("any") if is_bulk else things.single("at least one"))
    limit = (
        "fewer than"
        if operator == "<" and not things.mass
        else _MEASURES.get(operator, "exactly" * (not is_report))
    )
    amount = words(limit, "one" if bound.value == 1 and not things.mass else bound.text)
    things = things.single(amount) if bound.value == 1 else things.several(amount)
    return having(things.but(aside=(*things.aside, bound.aside))).but(denied=operator == "is not")


def _period(voice: Voice, node: typed.Expression) -> str:
    """What a number counts the passing of: `round`, or `trick` in "play trick {round}"."""
    meaning = node.meaning if isinstance(node, typed.Name) else None
    if isinstance(meaning, Local):
        routine = voice.program.routines.get(meaning.code.name.partition(":")[0])
        found = re.search(rf"(\w+) \{{{meaning.name}\}}$", (routine and routine.label) or "")
        name = found[1] if found and found[1] in nouns.PERIODS else meaning.name
    else:
        name = names.label_of(meaning) if isinstance(meaning, tree.Member) else ""
    return name if name in nouns.PERIODS else ""
