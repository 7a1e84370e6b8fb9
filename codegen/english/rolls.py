"""Each roll of a die gets a sentence of its own, and a name for the sentences after it."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from rulewright.codegen.english import lists, nouns
from rulewright.codegen.english.built_ins import die
from rulewright.codegen.english.phrases import Phrase, Thing, clause, joined, order, words
from rulewright.codegen.english.sentences import Item, Told
from rulewright.codegen.english.usage import (
    as_one_of,
    built_in,
    head_of,
    is_use,
    key_of,
    logic_of,
    nearest,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.diagnostics import series
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.inflection import indefinite
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

THE_ROLL = Thing("roll", "rolls", abstract=True)
_THE_TOTAL = Thing("total", "totals", abstract=True)
_MOST_FACES = 3
_REACHES = ("<", "<=", ">", ">=")


def told_first(
    voice: Voice, node: tree.Node, rest: Sequence[tree.Node]
) -> tuple[Voice, list[Item]]:
    """The rolls that an instruction or a test is sure to make. `rest` follows it in its block."""
    rolls = [roll for roll in _sure_rolls(voice, node) if roll.span not in voice.stand_ins]
    if not rolls:
        return voice, []
    if together := _pair(voice, node, rest):
        return together
    if isinstance(node, typed.Let) and rolls == [node.value]:
        alike = takewhile(lambda line: isinstance(line, typed.Let) and line.value == rolls[0], rest)
        rolls += [roll for line in alike for roll in _sure_rolls(voice, line)]
    earlier = sum(isinstance(told, Thing) and told.abstract for told in voice.stand_ins.values())
    is_alone = (
        len(rolls) == 1 and not earlier and not any(r for n in rest for r in _sure_rolls(voice, n))
    )
    is_alone &= not _is_read_after_another(node, rest)
    named = {
        roll.span: THE_ROLL if is_alone else THE_ROLL.but(before=(nouns.ordinal(earlier + at),))
        for at, roll in enumerate(rolls, 1)
    }
    dice: Phrase = joined("and", *(die(voice, roll) for roll in rolls))
    if rolls[1:] and all(roll == rolls[0] for roll in rolls):
        count = nouns.spelled(len(rolls))
        dice = die(voice, rolls[0]).several(count)
    whole = next((n for n in tree.walk(node) if _is_made_of(n, rolls)), None) if rolls[1:] else None
    if isinstance(whole, typed.ListOf):
        named = {whole.span: THE_ROLL.several("those")}
    elif whole:
        named = {whole.span: _THE_TOTAL}
    elif rolls[1:]:
        dice = words(dice, ", one after the other,")
    elif earlier and not rolls[1:]:
        dice = die(voice, rolls[0]).single("another")
    told = Told(order(voice.actor, "roll", dice), ())
    return voice.but(stand_ins={**voice.stand_ins, **named}), [told]


def _is_read_after_another(node: tree.Node, rest: Sequence[tree.Node]) -> bool:
    """Whether "the roll" could by then be taken for a later one."""
    later = dropwhile(lambda part: not operands(part, "roll"), logic_of(*rest))
    return isinstance(node, typed.Let) and any(is_use(part, node.name.code) for part in later)


def _pair(
    voice: Voice, one: tree.Node, rest: Sequence[tree.Node]
) -> tuple[Voice, list[Item]] | None:
    """Two like dice that are given names, if nothing depends on which of them is which."""
    other = rest[0] if rest else None
    if not (isinstance(one, typed.Let) and isinstance(other, typed.Let)):
        return None
    keys = [key_of(let.name.code) for let in (one, other)]
    if not (isinstance(one.value, typed.Call) and operands(one.value, "roll")):
        return None
    if one.value != other.value or any(voice.usage.writers[key] for key in keys):
        return None
    said = {
        node.span: phrase
        for node in logic_of(*rest[1:])
        if (phrase := _of_both(voice, node, one.name.code, other.name.code))
    }
    is_alone = not voice.stand_ins and not any(
        operands(node, "roll") for node in tree.walk(*rest[1:])
    )
    if not is_alone or any(len(voice.usage.readers[key]) != len(said) for key in keys):
        return None
    said |= {let.value.span: THE_ROLL for let in (one, other)}
    for node in (n for n in logic_of(*rest[1:]) if n.span in said):  # a test may be told in parts
        for which, test in zip(("one die", "the other"), sides(node, "and", "or"), strict=False):
            face = indefinite(str(voice.figures.fixed(sides(test, "is")[1])))
            said[test.span] = clause(words(which, abstract=True), "show", face)
    told = Told(order(voice.actor, "roll", die(voice, one.value).several("two")), ())
    return voice.but(stand_ins=said), [told]


def _of_both(voice: Voice, node: tree.Node, one: Expr, other: Expr) -> Phrase | None:
    """`the total`, `the dice match` or `either die shows a 1`."""

    def are_both(pair: Sequence[tree.Node]) -> bool:
        return len(pair) == 2 and all(any(is_use(x, code) for x in pair) for code in (one, other))

    if are_both(sides(node, "+")):
        return _THE_TOTAL
    if are_both(sides(node, "is")):
        return clause(words("the dice", plural=True, abstract=True), "match")
    tests = [sides(test, "is") for test in sides(node, "and", "or")]
    if not (tests and all(tests) and are_both([left for left, _ in tests])):
        return None
    face, *others = {voice.figures.fixed(right) for _, right in tests}
    if others or face is None:
        return None
    # "Either" has no plain denial, so this is a clause only as a whole.
    dice = "either die shows" if sides(node, "or") else "both dice show"
    return words(dice, indefinite(str(face)))


def _is_made_of(node: tree.Node, rolls: list[typed.Call]) -> bool:
    """Whether it is the list or the sum of just those rolls."""
    if not isinstance(node, typed.ListOf | typed.Binary):
        return False
    parts = node.items if isinstance(node, typed.ListOf) else typed.joined_by(node, "+")
    return [part.span for part in parts] == [roll.span for roll in rolls]


def _sure_rolls(voice: Voice, node: tree.Node) -> Iterator[typed.Call]:
    if lists.is_random_pick(voice, node):
        return
    inner = head_of(node) if isinstance(node, tree.Statement) else list(tree.children(node))
    if isinstance(node, typed.Each | typed.Conditional) or sides(node, "and", "or", "or else"):
        inner = [getattr(node, "source", None) or getattr(node, "condition", None) or inner[0]]
    for part in inner:
        yield from _sure_rolls(voice, part)
    if isinstance(node, typed.Call) and built_in(node) == "roll":
        yield node


def outcome(voice: Voice, test: typed.Expression) -> Phrase | None:
    """`on a 6`, `on 5 or more`, if the test is of the only roll so far."""
    test = as_one_of(test)
    left, right = sides(test, "is", "is in", *_REACHES) or (None, None)
    if not (left and right and isinstance(test, typed.Binary)):
        return None
    rolled = voice.stand_ins.get(left.span)
    if isinstance(left, typed.Name) and isinstance(left.meaning, Local):
        rolled = voice.names.get(key_of(left.meaning.code))
    given = right.items if isinstance(right, typed.ListOf) else (right,)
    faces = [face for item in given if (face := voice.figures.fixed(item)) is not None]
    if rolled is not THE_ROLL or not faces or len(faces) < len(given):
        return None
    if test.operator in _REACHES:
        reach = "or less" if "<" in test.operator else "or more"
        bound, most = nearest(test.operator, faces[0]), _sides_of(voice, left)
        faces = list((range(1, bound + 1) if "<" in test.operator else range(bound, most + 1))[:4])
        if not (0 < len(faces) <= _MOST_FACES and 0 < faces[0] <= faces[-1] <= most):
            return words("on", indefinite(str(bound)), reach)
    return words("on", indefinite(series([str(face) for face in faces], "or")))


def _sides_of(voice: Voice, roll: typed.Expression) -> int:
    """Of the die that it is the roll of, or 0 if that is not known."""
    sizes = (operands(value, "roll") for value in voice.usage.values_of(roll))
    return next((voice.figures.fixed(size[0]) or 0 for size in sizes if size), 0)
