"""Each roll of a die gets a sentence of its own, and a name for the sentences after it."""

from collections.abc import Iterator, Sequence

from rulewright.codegen.english import lists, nouns
from rulewright.codegen.english.built_ins import die
from rulewright.codegen.english.phrases import Figure, Phrase, Thing, joined, order, words
from rulewright.codegen.english.sentences import Item, Told
from rulewright.codegen.english.usage import built_in, head_of, key_of, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.inflection import indefinite
from rulewright.dsl.scopes import Local
from rulewright.dsl.syntax import tree

THE_ROLL = Thing("roll", "rolls", abstract=True)
_REACHES = {">=": (0, "or more"), ">": (1, "or more"), "<=": (0, "or less"), "<": (-1, "or less")}


def told_first(
    voice: Voice, node: tree.Node, rest: Sequence[tree.Node]
) -> tuple[Voice, list[Item]]:
    """The rolls that an instruction or a test is sure to make. `rest` follows it in its block."""
    rolls = list(_sure_rolls(voice, node))
    if not rolls:
        return voice, []
    earlier = sum(isinstance(told, Thing) and told.abstract for told in voice.stand_ins.values())
    is_alone = (
        len(rolls) == 1 and not earlier and not any(r for n in rest for r in _sure_rolls(voice, n))
    )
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
        named = {whole.span: Thing("total", "totals", abstract=True)}
    elif rolls[1:]:
        dice = words(dice, ", one after the other,")
    elif earlier and not rolls[1:]:
        dice = die(voice, rolls[0]).single("another")
    told = Told(order(voice.actor, "roll", dice), ())
    return voice.but(stand_ins={**voice.stand_ins, **named}), [told]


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
    left, right = sides(test, "is", *_REACHES) or (None, None)
    if not (left and right and isinstance(test, typed.Binary)):
        return None
    rolled = voice.stand_ins.get(left.span)
    if isinstance(left, typed.Name) and isinstance(left.meaning, Local):
        rolled = voice.names.get(key_of(left.meaning.code))
    bound = voice.thing(right)
    if rolled is not THE_ROLL or not isinstance(bound, Figure) or bound.value is None:
        return None
    if test.operator == "is":
        return words("on", indefinite(bound.text))
    shift, reach = _REACHES[test.operator]
    return words("on", indefinite(str(bound.value + shift)), reach)
