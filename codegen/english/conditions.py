"""Tests as clauses. A negation is worked into the verb rather than put in front."""

from rulewright.codegen.english import callees, comparisons, filters, goods, lists, names, nouns
from rulewright.codegen.english.figures import player_counts
from rulewright.codegen.english.noun_phrases import form, given
from rulewright.codegen.english.phrases import (
    IT,
    THERE,
    YOU,
    Clause,
    Entity,
    Phrase,
    Test,
    Thing,
    Timely,
    clause,
    denial,
    having,
    joined,
    mentions,
    noun,
    walk,
    words,
)
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import as_one_of, built_in, key_of, locals_in, operands, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.builtins import FUNCTIONS
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.model import Choice
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

_OPPOSITES = {"is": "is not", "is in": "is not in", "<": ">=", ">": "<=", "and": "or"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_IS_ANY: dict[tuple[str, int | None], bool] = {("is", 0): False, (">", 0): True, (">=", 1): True}
_CLASSES = verbs.word_set("sort kind type suit class category")


def claim(voice: Voice, node: typed.Expression, deny: bool) -> Phrase:
    if known := voice.figures.known(node):
        counts = [count for count, value in known.items() if bool(value.value) != deny]
        if 0 < len(counts) < len(known):
            return clause(THERE, "be", words(player_counts(counts), plural=counts != [1]))
    if node.span in voice.stand_ins:
        return denial(voice.stand_ins[node.span]) if deny else voice.stand_ins[node.span]
    node = as_one_of(node)
    if isinstance(node, typed.Unary):
        if node.operator == "not":
            return claim(voice, node.operand, not deny)
        up = (node.operator == "is face up") != deny
        return clause(voice.thing(node.operand), "be", "face up" if up else "face down")
    if isinstance(node, typed.Binary):
        return _binary(voice, node, deny)
    if isinstance(node, typed.Given):
        return given(voice, node, lambda inner, result: claim(inner, result, deny))
    if isinstance(node, typed.Conditional):
        settled = voice.figures.truth(node.condition)
        if settled is not None:
            return claim(voice, node.value if settled else node.otherwise, deny)
        arms = ((False, node.value), (True, node.otherwise))
        cases = (
            joined("and", claim(voice, node.condition, no), claim(voice, arm, deny))
            for no, arm in arms
        )
        return joined("or", *cases)
    if isinstance(node, typed.Call) and built_in(node) in QUANTIFIERS:
        return _quantified(voice, built_in(node), node.arguments[0], deny)
    if isinstance(node, typed.Call | typed.Name) and isinstance(
        define := node.meaning, typed.Define
    ):
        values = callees.values_of(voice, define, getattr(node, "arguments", ()))
        if define.value and (inner := callees.inlined(voice, define, values)):
            return claim(inner, define.value, deny)
        voice.terms[define.name] = define
        holds = _located(callees.term(voice, define, values))
    else:
        holds = _named(voice, node)
        if isinstance(getattr(node, "meaning", None), Local) and _is_quantified(holds):
            holds = words(holds)  # to be denied as a whole
    return denial(holds) if deny else holds


QUANTIFIERS = ("empty", "any", "all")


def _is_quantified(holds: Phrase) -> bool:
    """Whether a "not" on its verb would fail to deny it, as after "any player"."""
    subject = getattr(holds, "subject", None)
    firsts = (getattr(x, "first", None) for x in (subject, getattr(subject, "owner", None)))
    return any(getattr(x, "determiner", "") in ("any", "every", "some", "no") for x in firsts)


def _named(voice: Voice, node: typed.Expression) -> Phrase:
    """A yes/no that is a state, an attribute, a setting or a name of the rule."""
    meaning = node.meaning if isinstance(node, typed.Reference) else None
    if isinstance(node, typed.Has):
        ability = noun(f"{callees.event_name(node.meaning)} ability", determiner="a", abstract=True)
        return clause(voice.thing(node.subject), "have", ability)
    if isinstance(meaning, tree.Member):
        holder = voice.thing(node.subject) if isinstance(node, typed.Field) else None
        return names.flag(names.label_of(meaning), holder)
    if isinstance(meaning, tree.Setting):
        return clause(words("the", quoted(names.label_of(meaning)), "rule"), "be", "in use")
    if isinstance(meaning, Local):
        return _local(voice, meaning)
    if built_in(node) == "game_over":
        return clause(noun("game", abstract=True), "be", "over")
    if built_in(node) in ("yes", "no"):
        return clause(words("this"), "be", "always so" if built_in(node) == "yes" else "never so")
    return clause(form(voice, node), "be", "yes")


def _local(voice: Voice, local: Local) -> Phrase:
    key, label = key_of(local.code), spoken(local.name)
    maker = voice.usage.makers.get(key)
    if told := voice.names.get(key):
        return clause(told, "be", "yes") if isinstance(told, Entity | Thing) else told
    if isinstance(maker, typed.Let) and not voice.usage.writers[key]:
        value = maker.value
        if isinstance(value, typed.Do) and value.routine and value.routine.result_label:
            given = callees.values_of(voice, value.routine, value.arguments)
            return callees.outcome(voice, value.routine, given)
        if voice.looks_back and not isinstance(value, typed.Do) and not value.code.rolls:
            return voice.claim(value).but(past=True)
    verb, rest = verbs.predicate(label)
    is_deed = verb == "have" and verbs.is_participle(rest.partition(" ")[0])
    is_about_actor = label.endswith("ing") or is_deed or verb in verbs.MODALS
    return names.flag(label, voice.actor if is_about_actor else None)


def _quantified(voice: Voice, function: str, source: typed.Expression, deny: bool) -> Phrase:
    if isinstance(source, typed.Where) and built_in(source.subject) == "players":
        is_none = (function == "empty") != deny
        if told := _of_anyone(voice, source.item, source.condition, is_none):
            return told
    if isinstance(source, typed.Each) and source.value.type.many:  # as with several `for`s
        if function == "empty" and source.type.element != YES_NO:
            function, deny = "any", not deny
        source = _asked_of_each(source, function) if function != "empty" else source
    if function == "empty" or source.type.element != YES_NO:
        things, is_empty = voice.items(source), (function == "empty") != deny
        whole = voice.thing(source)
        is_place = isinstance(whole, Thing) and whole.one != things.one
        is_long = bool(getattr(getattr(things.holder, "first", None), "after", ()))
        if is_place and things.after and lists.is_pile(source) and not is_long:
            return clause(whole, "be", "empty").but(denied=not is_empty)
        if is_place and isinstance(whole, Thing) and whole.plural and lists.is_zone(source):
            things = whole  # "you have no tricks"
        things = filters.markers(voice, source) or things
        one = things.several("any") if things.one == things.many else things.single()
        return having(things.but(determiner="no") if is_empty else one)
    exists = (function == "any") != deny
    if isinstance(source, typed.Each):
        things, code = voice.items(source.source), source.name.code
        inner, item = voice.with_item(code, things.single("every"))
        holds = inner.claim(source.value)
        if (function == "all") != deny and (told := _of_none(voice, things, source, deny)):
            return told
        if function == "all" and not deny and _reads_with_every(holds, item):
            return holds
        is_anyone = function == "any" and built_in(source.source) == "players"
        if is_anyone and (told := _of_anyone(voice, code, source.value, deny)):
            return told
        if function == "any":
            tests = typed.joined_by(source.value, "and")
            if (one := filters.narrowed(voice, things.single(), code, tests)).determiner != "a":
                return having(one).but(denied=deny)  # "the queen of spades"
            things = filters.narrowed(voice, things, code, tests)
        else:
            inner, item = voice.with_item(code)
            things = things.but(
                tests=(*things.tests, Test(item, inner.claim(source.value, denied=True)))
            )
            exists = deny
        return having(things.single() if exists else things.but(determiner="no"))
    if isinstance(source, typed.ListOf) and source.items:
        return joined("or" if exists else "and", *(claim(voice, i, deny) for i in source.items))
    some = {"any": ("at least one", "none"), "all": ("each", "not every one")}[function][deny]
    return clause(words(some, "of", voice.thing(source)), "be", "yes")


def _asked_of_each(each: typed.Each, function: str) -> typed.Each:
    """`any(hand for ...)` as `any(any(hand) for ...)`."""
    call = tree.Call(each.span, tree.Name(each.span, function), (each.value,))
    asked = typed.Call(call, meaning=FUNCTIONS[function], code=each.value.code, type=YES_NO)
    return typed.Each(each, value=asked, type=YES_NO.listed)


def _of_anyone(voice: Voice, code: Expr, test: typed.Expression, deny: bool) -> Phrase | None:
    """`any player has 3 chests`, or `no player's hand is empty`."""
    inner, item = voice.with_item(code, voice.noun(code.type).single("no" if deny else "any"))
    holds = inner.but(actor=item).claim(test)
    if _is_said_of(holds, item):
        return holds
    inner, item = voice.with_item(code, voice.noun(code.type).single("some"))
    holds = inner.claim(test)  # "every card in some player's hand is a nine"
    is_plain = isinstance(holds, Clause) and not (deny or holds.denied)
    subject = getattr(holds, "subject", None)
    return holds if is_plain and mentions(getattr(subject, "first", subject), item) else None


def _of_none(voice: Voice, things: Thing, each: typed.Each, is_any: bool) -> Clause | None:
    """`no cell has a stone`, for a test of having that none passes, or of lacking that all do."""
    inner, item = voice.with_item(each.name.code, things.single("no"))
    holds = inner.claim(each.value, denied=not is_any)
    if not (isinstance(holds, Clause) and holds.subject is item and holds.verb == "have"):
        return None
    had = holds.rest[0] if holds.rest else None
    if holds.denied or things.tests or not isinstance(had, Thing) or had.determiner == "no":
        return None
    had = had.several("any") if had.determiner == "at least one" else had
    return (
        holds.but(rest=(had, *holds.rest[1:])) if is_any or had.determiner in ("a", "any") else None
    )


def _is_said_of(holds: Phrase, item: Entity) -> bool:
    """Whether it is the subject, or owns the subject, of a clause with no "not" in it."""
    if not isinstance(holds, Clause) or holds.denied:
        return False
    return item in (holds.subject, getattr(holds.subject, "owner", None))


def _reads_with_every(holds: Phrase, item: Entity) -> bool:
    """Not with a "no" or an "or", after which "every player" could mean two things."""
    if not isinstance(holds, Clause) or holds.subject is item:
        return isinstance(holds, Clause) and not holds.denied
    some = getattr(getattr(holds.subject, "first", None), "determiner", "the")
    if holds.subject is THERE or some != "the":
        return False  # it would seem to be the same one for them all
    is_negative = any(getattr(part, "determiner", "") in ("no", "no more") for part in walk(holds))
    return mentions(holds, item) == 1 and not (holds.denied or is_negative)


def _binary(voice: Voice, node: typed.Binary, deny: bool) -> Phrase:
    if node.operator == "knows":
        return clause(voice.thing(node.left), "have", "seen", voice.thing(node.right)).but(
            denied=deny
        )
    if node.operator == "can pay":
        return goods.can_pay(voice, node).but(denied=deny)
    if node.operator == "or else":
        return words(
            claim(voice, node.left, deny), "(or failing that,", claim(voice, node.right, deny), ")"
        )
    operator = _OPPOSITES[node.operator] if deny else node.operator
    if operator in ("and", "or"):
        parts = typed.joined_by(node, node.operator)
        open_ = [p for p in parts if voice.figures.truth(p) != (node.operator == "and")] or parts
        return joined(operator, *(claim(voice, part, deny) for part in open_))
    if isinstance(sort := getattr(node.right, "meaning", None), tree.Subkind):
        holds: Phrase = clause(
            voice.thing(node.left), "be", names.sort_noun(voice, sort).but(abstract=True)
        )
    elif operator.endswith("in"):
        holds = _membership(voice, node)
    elif NUMBER in (node.left.type, node.right.type) and built_in(node.right) != "nothing":
        counted = next(iter(operands(node.left, "count")), None)
        is_any = _IS_ANY.get((operator, voice.figures.fixed(node.right)))
        if counted and is_any is not None and _is_better_uncounted(counted):
            return _quantified(voice, "empty", counted, is_any)
        return comparisons.comparison(voice, node.left, operator, node.right)
    else:
        holds = _identity(voice, node.left, node.right)
    return denial(_located(holds)) if "not" in operator else _located(holds)


def _is_better_uncounted(listed: typed.Expression) -> bool:
    """`you have no tricks` or `any player has a chest`, rather than how many there are."""
    if isinstance(listed, typed.Where):
        return built_in(listed.subject) == "players"
    return lists.is_zone(listed) and not lists.is_pile(listed)


def _located(holds: Phrase) -> Phrase:
    """`you are at a port` for `your position is a port`, and the like for the current day."""
    first, _, period = getattr(getattr(holds, "subject", None), "one", "").partition(" ")
    if (
        isinstance(holds, Clause)
        and first == "current"
        and period in nouns.PERIODS
        and holds.verb == "be"
    ):
        opening = text_of(words("on" if period == "day" else "in", *holds.rest))
        return Timely(IT, "be", holds.rest, denied=holds.denied, opening=opening)
    if isinstance(holds, Clause) and holds.verb == "be" and (who := names.placed(holds.subject)):
        is_place = isinstance(holds.rest[-1], Thing | Entity) and holds.rest[:-1] in ((), ("",))
        if is_place or holds.rest[0] in ("a", "an"):
            past = bool(holds.subject and holds.subject.past)
            return holds.but(subject=who, rest=("at", *holds.rest), past=past)
    return holds


def _membership(voice: Voice, node: typed.Binary) -> Phrase:
    item, right = voice.thing(node.left), node.right
    if (
        isinstance(right, typed.ListOf)
        and right.items
        and not any(i.type.many for i in right.items)
    ):
        rank = names.rank_noun(voice, node.left, right)
        if what := (rank,) if rank else filters.whereabouts(voice, node.left, "is in", right):
            return clause(voice.thing(getattr(node.left, "subject", node.left)), "be", *what)
        alike = [_identity(voice, node.left, option) for option in right.items]
        clauses = [
            one for one in alike if isinstance(one, Clause) and one.verb == "be" and not one.denied
        ]
        if len(clauses) == len(alike) and not any(built_in(option) for option in right.items):
            return clauses[0].but(rest=(joined("or", *(words(*one.rest) for one in clauses)),))
        return clause(item, "be", joined("or", *map(voice.thing, right.items)))
    if ends := sides(right, "to"):
        return clause(item, "be", "from", voice.thing(ends[0]), "to", voice.thing(ends[1]))
    is_best = isinstance(right, typed.Ranked) and right.best_only and not right.keys[1:]
    if is_best and isinstance(right, typed.Ranked) and built_in(right.subject) == "players":
        best = lists.superlative(voice, right.item, right.keys[0], item)
        return clause(item, "have", best, "(alone or tied)")
    if isinstance(item, Thing) and isinstance(next(typed.uses(node.left), None), tree.Row):
        things = voice.items(right) if right.type.many else None
        if things and things.holder and things.after:
            return having(things.but(one=item.one, many=item.many).single(item.determiner))
        if item.determiner == "the" and voice.figures.copies(lists.pile_of(node.left).name) > 1:
            item = item.single()  # each player has one
    return clause(item, "be", *lists.within(voice.thing(right)))


def _identity(voice: Voice, left: typed.Expression, right: typed.Expression) -> Phrase:
    truth = voice.figures.fixed(right)
    if left.type == YES_NO and truth is not None:
        return claim(voice, left, not truth)
    if built_in(right) == "nothing":
        return _absence(voice, left)
    if isinstance(right, typed.ListOf) and left.type.many:
        return _consists_of(voice, left, right)
    if told := _at_an_end(voice, left, right) or _at_an_end(voice, right, left):
        return told
    if told := comparisons.likeness(voice, left, right):
        return told
    if isinstance(left, typed.Field) and (told := _property(voice, left, right)):
        return told
    subject, value, meaning = voice.thing(left), voice.thing(right), getattr(right, "meaning", None)
    if isinstance(meaning, Choice) and "." in left.type.of:
        return clause(noun("choice", abstract=True), "be", quoted(meaning.label))
    maker = voice.usage.makers.get(next((key_of(x.code) for x in locals_in(left)), ""))
    if (
        isinstance(meaning, Choice)
        and isinstance(left, typed.Name)
        and isinstance(maker, typed.Choose)
        and voice.looks_back
    ):
        return clause(voice.thing(maker.chooser), "have", "chosen", quoted(meaning.label))
    if value is YOU:
        subject, value = value, subject
    value = value.but(abstract=True) if isinstance(meaning, tree.Row) else value
    return clause(subject, "be", "the same as" * (left.type.many or left.type == YES_NO), value)


def _consists_of(voice: Voice, left: typed.Expression, right: typed.ListOf) -> Phrase:
    if not right.items:
        return _quantified(voice, "empty", left, False)
    if not (right.items[1:] or right.items[0].type.many):
        only = voice.items(left).single("the").but(before=("only",))
        return clause(only, "be", voice.thing(right))
    return clause(voice.items(left), "be", voice.thing(right))


def _at_an_end(voice: Voice, end: typed.Expression, item: typed.Expression) -> Phrase | None:
    """`you are first in the fleet order`."""
    which = built_in(end) if built_in(end) in ("first", "last") else ""
    source = next(iter(operands(end, which)), None) if which else None
    if isinstance(next(typed.uses(item), None), tree.Row):
        return None
    if not (source and any(isinstance(used, tree.Member) for used in typed.uses(source))):
        return None
    sort = voice.noun(item.type)
    place = words(which) if sort.person else sort.but(before=(which,), abstract=True)
    return clause(voice.thing(item), "be", place, *lists.within(voice.thing(source)))


def _property(voice: Voice, field: typed.Field, right: typed.Expression) -> Phrase | None:
    """Said of the piece itself: `it is a heart`, `it belongs to you`, `it has your counter`."""
    piece, value, meaning = (
        voice.thing(field.subject),
        voice.thing(right),
        getattr(right, "meaning", None),
    )
    if built_in(field) in ("name", "owner"):
        return (
            clause(piece, "be", value)
            if built_in(field) == "name"
            else clause(piece, "belong", "to", value)
        )
    label = names.label_of(field.meaning) if isinstance(field.meaning, tree.Member) else ""
    if label.split(" ")[-1] in verbs.PREPOSITIONS:
        return clause(piece, "be", label, value)
    if isinstance(meaning, Choice) and label in _CLASSES and field.subject.type.base != "player":
        return clause(piece, "be", noun(meaning.label, abstract=True).single())
    if label in _CLASSES and names.is_called(value, label):
        return clause(piece, "be", "of", value)
    if label in names.MARKERS and field.type.base == "player":
        return clause(piece, "have", noun(label, owner=value, abstract=True))
    return None


def _absence(voice: Voice, node: typed.Expression) -> Phrase:
    meaning = getattr(node, "meaning", None)
    maker = voice.usage.makers.get(key_of(meaning.code)) if isinstance(meaning, Local) else None
    if isinstance(maker, typed.Choose) and not voice.usage.writers[key_of(maker.name.code)]:
        picked = voice.noun(node.type).single().but(abstract=True)
        return clause(voice.thing(maker.chooser), "have", "chosen", picked).but(denied=True)
    if isinstance(node, typed.Field) and built_in(node) == "owner":
        return clause(
            voice.thing(node.subject), "have", noun("owner", determiner="no", abstract=True)
        )
    phrase = voice.thing(node)
    if getattr(phrase, "one", "") == "result":
        return clause(THERE, "be", voice.noun(node.type).but(determiner="no such", abstract=True))
    thing = phrase.later if isinstance(phrase, Entity) and not phrase.first else phrase
    if not isinstance(thing, Thing):
        sort = voice.noun(node.type).but(determiner="no", abstract=True)
        return clause(
            THERE, "be", sort, *(("in your role",) if phrase is YOU else ("that is", phrase))
        )
    label = names.label_of(next(typed.uses(node))) if any(typed.uses(node)) else ""
    if thing.owner and label.split(" ")[-1] in verbs.PREPOSITIONS:
        nobody = "anybody" if node.type.base == "player" else "anything"
        return clause(thing.owner, "be", label, nobody).but(denied=True)
    return having(thing.but(determiner="no", holder=thing.owner))
