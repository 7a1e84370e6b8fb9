"""Values that are said where they are used, with no sentence to name them."""

from collections.abc import Sequence
from itertools import takewhile

from rulewright.codegen.english import effects, lists
from rulewright.codegen.english.guards import Statements, Tests
from rulewright.codegen.english.phrases import (
    PRODUCT,
    Entity,
    Phrase,
    Thing,
)
from rulewright.codegen.english.usage import (
    built_in,
    head_of,
    is_use,
    key_of,
    locals_in,
    logic_of,
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.graph.expressions import Expr
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.syntax import tree

_LONGEST_INLINED = 16  # nodes


def singled_out(voice: Voice, tests: Tests, block: Statements) -> Voice:
    """Under `count(leaders) is 1`, `first(leaders)` is `that player`."""
    pairs = (pair for test in tests if (pair := sides(test, "is")))
    lone = [x for a, b in pairs if voice.figures.fixed(b) == 1 for x in operands(a, "count")]
    if len(lone) != 1:
        return voice
    listed = voice.items(lone[0])
    one = voice.noun(lone[0].type).single("that")
    one = one.but(one=listed.one) if listed.sorted_by else one
    firsts = [node for node in tree.walk(*block) if operands(node, "first") == (lone[0],)]
    using = [at for at, line in enumerate(block) if any(x in firsts for x in tree.walk(line))]
    if not using or effects.disturbs(voice.usage, block[: using[-1]], lone[0]):
        return voice
    earlier = (x for x in tree.walk(*block[: using[0]]) if isinstance(x, typed.Call | typed.Field))
    acts = [line for line in block if not isinstance(line, typed.Let)]
    if acts[2:] or any(x.type == lone[0].type.element for x in earlier):
        # It is too far for "that", but there is no tie to break.
        if not isinstance(lone[0], typed.Ranked) or effects.disturbs(voice.usage, block, lone[0]):
            return voice
        one = listed.single("the")
    return voice.but(stand_ins={**voice.stand_ins, **{node.span: one for node in firsts}})


def is_used_elsewhere(voice: Voice, code: Expr, here: Sequence[tree.Node]) -> bool:
    """By another step or a trigger, which will need a name for it."""
    spans = {node.span for node in logic_of(*here)}
    return any(span not in spans for span in voice.usage.readers[key_of(code)])


def needs_no_name(voice: Voice, node: typed.Let, rest: Statements) -> bool:
    """Whether it can be `the noted number`: its name is no noun, and it is the only such value."""
    has_rival = any(isinstance(n, typed.Let) and n.name.type == NUMBER for n in logic_of(*rest))
    has_rival |= any(isinstance(x, Entity) and x.abstract for x in voice.names.values())
    is_local = not is_used_elsewhere(voice, node.name.code, rest)
    return verbs.is_adjective(node.name.name) and is_local and not has_rival


def standing_for(voice: Voice, node: typed.Let, phrase: Phrase, rest: Statements) -> Voice:
    """A list that is first counted is described there, and is `those cards` from then on."""
    code, calls = node.name.code, (x for x in logic_of(*rest) if isinstance(x, typed.Call))
    first = next((x for x in logic_of(*rest) if is_use(x, code)), None)
    is_counted = any(
        x.arguments[0] is first for x in calls if built_in(x) in ("count", "any", "empty")
    )
    if first and is_counted and isinstance(node.value, typed.Where) and isinstance(phrase, Entity):
        voice = voice.but(stand_ins={**voice.stand_ins, first.span: voice.thing(node.value)})
        phrase = phrase.but(first=None)
    return voice.knowing(code, phrase)


def inlined(voice: Voice, node: typed.Let, rest: Statements) -> Phrase | None:
    """What a name can stand for with no sentence of its own, if nothing moves before its use."""
    code, value = node.name.code, node.value
    assert not isinstance(value, typed.Do)
    if voice.usage.writers[key_of(code)] or is_used_elsewhere(voice, code, rest):
        return None
    if value.span in voice.stand_ins:
        return voice.stand_ins[value.span]
    lets = list(
        takewhile(lambda n: isinstance(n, typed.Let) and not isinstance(n.value, typed.Do), rest)
    )
    pair = [line for line in rest[len(lets) : len(lets) + 2] if isinstance(line, typed.Set)]
    is_payment = len(pair) == 2 and pair[0].value == pair[1].value and code.type != NUMBER
    at_once = [part for line in rest[: len(lets) + 1 + is_payment] for part in head_of(line)]
    is_repeated = any(
        isinstance(line, typed.Repeat | typed.TakeTurns) for line in rest[: len(lets) + 1]
    )
    uses = voice.usage.readers[key_of(code)]
    early = sum(key_of(local.code) == key_of(code) for local in locals_in(*at_once))
    if not early or is_repeated or len(list(tree.walk(value))) > _LONGEST_INLINED:
        return None
    if code.type == YES_NO:
        return voice.claim(value) if early == len(uses) else None
    phrase = lists.whole(voice, value)
    if len(uses) == 1:
        return phrase
    has_rival = any(isinstance(n, typed.Let) and n.name.type == code.type for n in logic_of(*rest))
    if code.type == NUMBER:  # "that amount" would be taken for another that is spoken of
        has_rival |= bool(uses[2:])
        earlier = (voice.usage.makers.get(key) for key in voice.names)
        has_rival |= any(isinstance(x, typed.Let) and x.name.type == NUMBER for x in earlier)
    if has_rival or phrase.loose > PRODUCT:
        return None
    sort = (
        Thing("amount", "amounts", abstract=True) if code.type == NUMBER else voice.noun(code.type)
    )
    later = sort.several("those") if code.type.many and phrase.plural else sort.single("that")
    return Entity(later, phrase, plural=later.plural, person=sort.person, abstract=sort.abstract)
