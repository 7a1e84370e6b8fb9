"""Comparisons of numbers, as people say them: who has more, the most, or how many more."""

import re

from rulewright.codegen.english import effects, filters, lists, names, nouns
from rulewright.codegen.english.meanings import in_points, valued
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
    noun,
    tally,
    uncounted,
    unowned,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    built_in,
    is_use,
    key_of,
    nearest,
    operands,
    terms_of,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import PLAYER
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_MEASURES = {"<": "less than", ">": "more than", "<=": "at most", ">=": "at least"}
_HEIGHTS = {"<": "lower than", ">": "higher than"}
_IS_TIE: dict[tuple[str, int | None], bool] = {("is", 1): False, (">", 1): True, (">=", 2): True}
_SOME = ((">", 0), (">=", 1))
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
    if where := filters.whereabouts(voice, left, operator.removesuffix(" not"), right):
        square = voice.thing(getattr(left, "subject", left))
        return Clause(square, "be", where, denied=operator == "is not")
    if isinstance(left, typed.Field) and (rank := names.rank_noun(voice, left, right, operator)):
        return clause(voice.thing(left.subject), "be", rank)
    if (place := operands(left, "position")) and (nth := filters.placing(voice, operator, right)):
        return clause(voice.thing(place[0]), "be", nth, *lists.within(voice.thing(place[1])))
    if told := _of_what_is_had(voice, left, operator, right):
        return told
    if (piece := valued(subject)) and isinstance(other, Figure):
        is_any = subject.plural and (operator, other.value) in _SOME
        worth = words(_MEASURES.get(operator, ""), in_points(subject, other))
        rest = ("worth", "any points" if is_any else worth)
        return Clause(piece, "be", rest, denied=operator == "is not")
    if (period := _period(voice, left)) and isinstance(other, Figure) and other.value is not None:
        if not effects.disturbs(voice.usage, voice.upcoming, left):
            return _in_time(period, operator, other.value)
        # The count is about to go up, so the period that the reader would think of is the next.
        some = _has(noun(period, abstract=True), operator, other, is_report=False)
        return some.but(subject=some.rest[0], verb="have", rest=("begun so far",))
    parts = [bracketed(voice.thing(part)) for part in typed.joined_by(left, "+")]
    if subject.loose and parts[1:] and not any(isinstance(part, Figure) for part in parts):
        both = words(joined("and", *parts), plural=True, abstract=True)
        rest_ = ("up to", _MEASURES.get(operator, ""), other)
        return Clause(both, "add", rest_, denied=operator == "is not")
    return _measured(subject, operator, other)


def _of_what_is_had(
    voice: Voice, left: typed.Expression, operator: str, right: typed.Expression
) -> Clause | None:
    """`you have 3 chests`, `you have more chests than they`, `the pot is empty`."""
    subject, other = voice.thing(left), voice.thing(right)
    things, others = tally(subject) or names.in_a_purse(voice, left, subject), tally(other)
    bound = (operator, voice.figures.fixed(right))
    if names.is_a_purse(subject) and (bound == ("is", 0) or (bound in _SOME and not things)):
        return clause(subject, "be", "empty").but(denied=bound in _SOME)
    lowered = (w.operator == "-" for w in voice.usage.writers[key_of(left.code)])
    may_be_a_debt = bound == ("is not", 0) and any(lowered)
    if things is None or may_be_a_debt:
        return None
    if isinstance(other, Figure):
        return _has(things, operator, other, is_report=bool(voice.seats))
    if others and bool(things.holder) == bool(others.holder):
        if others.holder and things.many == others.many and _is_alike(left, right):
            return _as_many(things, operator, others.holder)
        return _against_others(things, operator, others)
    if not (things.holder and tally(subject)):
        return None
    limit = others or other
    if isinstance(limit, Thing) and limit.after[:1] == ("that",):
        is_bare = not (limit.before or limit.tests or limit.aside or limit.owner)
        if is_bare and limit.many in things.many.split():
            return _as_many(things, operator, words(*limit.after[1:]))  # "than you may collect"
    return None if others or other.loose else _as_many(things, operator, other)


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


def _standing(
    voice: Voice, left: typed.Expression, operator: str, right: typed.Expression
) -> Phrase | None:
    """One amount against another, however the sum is arranged: `ahead >= behind + gap`."""
    if operator in ("<", "<="):
        left, operator, right = right, _MIRRORED[operator], left
    terms = [*terms_of(left), *terms_of(right, -1)]
    gap = (operator == ">") - sum(sign * (voice.figures.fixed(n) or 0) for n, sign in terms)
    open_ = {sign: n for n, sign in terms if voice.figures.fixed(n) is None}
    if len(open_) != 2 or sum(voice.figures.fixed(n) is None for n, _ in terms) != 2:
        return None
    ahead, behind = open_[1], open_[-1]
    if _field(ahead) or _field(behind):
        return _against_the_field(voice, ahead, behind, gap, operator)
    if not (terms[2:] and gap) or operator == "is not":
        return None
    if gap < 0:
        return _lead(voice, behind, ahead, f"{'exactly' if operator == 'is' else 'at most'} {-gap}")
    return _lead(voice, ahead, behind, f"{'exactly' if operator == 'is' else 'at least'} {gap}")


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
    if operator.startswith("is") or (gap < 0 and is_everyone and not is_every):
        return None
    if is_everyone and (gap > 0 if is_every else gap == 0):
        return None  # the player is one of the field, so it is never or always so
    rival = voice.noun(PLAYER).but(before=("other",)).single("every")
    if not is_every:
        rival = voice.noun(PLAYER).single("another")
    ahead, behind = (each.value if side is fold else side for side in (ahead, behind))
    if gap < 0 and not is_every:
        return _lead(voice.with_item(each.name.code, rival)[0], behind, ahead, f"at most {-gap}")
    if gap < 0:
        ahead, behind, gap, rival = behind, ahead, 1 - gap, rival.single("no")
    inner, _ = voice.with_item(each.name.code, rival)
    if gap > 1:
        return _lead(inner, ahead, behind, f"at least {gap}")
    return comparison(inner, ahead, ">" if gap else ">=", behind)


def _lead(
    voice: Voice, ahead: typed.Expression, behind: typed.Expression, gap: str
) -> Phrase | None:
    """`you have at least 5 more chests than they`."""
    leader, other, margin = voice.thing(ahead), voice.thing(behind), f"{gap} more"
    if isinstance(leader, Figure) or isinstance(other, Figure):
        return None
    things = tally(leader) or names.in_a_purse(voice, ahead, leader)
    others = tally(other) or names.in_a_purse(voice, behind, other)
    is_alike = things and others and things.many == others.many and _is_alike(ahead, behind)
    if is_alike and things and others and things.holder and others.holder:
        more = (
            unowned(things).single(margin)
            if gap.endswith(" 1")
            else unowned(things).several(margin)
        )
        return clause(things.holder, "have", more, "than", others.holder)
    return clause(leader, "be", margin, "than", _counterpart(leader, other))


def _counterpart(subject: Phrase, other: Phrase) -> Phrase:
    """`yours`, for `your score` after `their score`."""
    if not (isinstance(subject, Thing) and isinstance(other, Thing) and subject.owner):
        return other
    is_same = text_of(subject.but(owner=None)) == text_of(other.but(owner=None))
    is_brief = other.owner and other.owner.person and len(text_of(other.owner).split()) < 4
    if not (is_same and other.owner):
        return other
    if is_brief:
        return Whose(other.owner, alone=True)
    return words("those of" if other.plural else "that of", other.owner, abstract=True)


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
            if (things := tally(number)) and things.holder and things.plural:
                return having(things.several(f"an {'odd' if rest else 'even'} number of"))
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
    joint = {"team": "on", "row": "in", "column": "in"}.get(built_in(left), "")
    if not (own.owner and other.owner):
        return None
    return clause(own.owner, "be" if joint else "have", joint, same, "as", other.owner)


def _measured(subject: Phrase, operator: str, other: Phrase) -> Clause:
    if operator in _HEIGHTS and isinstance(other, Thing) and not (subject.plural or other.plural):
        return clause(subject, "be", _HEIGHTS[operator], _counterpart(subject, other))
    if subject.plural and isinstance(other, Figure):
        amount = (_MEASURES.get(operator, "exactly"), other)
        return Clause(subject, "come", ("to", *amount), denied=operator == "is not")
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


def _against_others(things: Thing, operator: str, others: Thing) -> Clause:
    """`more cannons than muskets at the board`, `more cards in your hand than in your deck`."""
    rest = unowned(others).several("")
    if things.holder is not others.holder:
        return _as_many(things, operator, clause(others.holder, "have", rest))
    if things.after and rest.after and not any(x.tests or x.aside for x in (things, rest)):
        if text_of(words(*things.after)) == text_of(words(*others.after)):
            return _as_many(things.but(after=()), operator, rest)
        if (things.many, things.before) == (rest.many, rest.before):
            return _as_many(things, operator, words(*rest.after))
    return _as_many(things, operator, rest)


def _as_many(things: Thing, operator: str, other: Phrase) -> Clause:
    amount = _LIKENESS.get(operator, "exactly as many")
    amount = uncounted(amount) if things.mass else amount
    joint = "as" if " as " in amount else "than"
    has = having(things.several(amount))
    return has.but(rest=(*has.rest, joint, other), denied=operator == "is not")


def _has(things: Thing, operator: str, bound: Figure, *, is_report: bool) -> Clause:
    """`there are no cards at the board`, or `you have at least 2 chests`."""
    if (operator, bound.value) in (("is", 0), ("<=", 0), ("<", 1)):
        return having(things.several("no"))
    if (operator, bound.value) in (*_SOME, ("is not", 0)):
        is_bulk = things.mass or (things.abstract and things.plural and not things.holder)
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
