"""A reaction, as what its players may do and what then follows."""

from rulewright.codegen.english import (
    actions,
    cast,
    decisions,
    lists,
    loops,
    names,
    occasions,
    offers,
)
from rulewright.codegen.english.passages import Passages
from rulewright.codegen.english.phrases import Clause, joined, words
from rulewright.codegen.english.sentences import Item, Told, under
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed


def window(passages: Passages, voice: Voice, node: typed.Trigger) -> list[Item]:
    """`node` is the trigger that a reaction is on one of its targets."""
    loop, choice, shown, effect = _parts(node)
    tests = typed.joined_by(node.when, "and") if node.when else []
    voice, opening, _ = occasions.before_it_happens(voice, node.laid_on, tests)
    claims = [voice.claim(test) for test in tests if not voice.figures.truth(test)]

    assert node.reaction
    manner = ""
    if node.reaction.among is None:
        actor = next(x for x in cast.routine_of(voice, node).inputs if x.code.type.base == "player")
        asked = lists.others_than(voice, names.local(voice, actor)).single("each")
        (inner, who), manner = voice.with_item(loop.name.code, asked), "going clockwise"
    elif loop.source.type.many:
        inner, who = voice.with_item(loop.name.code, voice.items(loop.source).single("each"))
        manner = loops.seat_order(voice, loop.source)
    else:
        inner = voice.knowing(loop.name.code, responder := voice.thing(loop.source))
    responder = who if manner else responder

    inner, answer = inner.with_item(choice.name.code, decisions.offer(inner, choice), "chosen")
    act = Clause(responder, "answer", ("with", answer))
    if isinstance(shown, typed.Move | typed.Reveal):
        deed = actions.action(inner, shown)
        act = deed if isinstance(deed, Clause) else act
    act = act.but(subject=responder, modal="may")
    following = passages.body(inner.but(actor=responder), effect)
    told = offers.offered(act, (), following)
    if passages.flow.triggers(voice.program.routines[node.name], "before"):
        stands = words(offers.if_so(responder), ", and that is not cancelled")
        told = [Told(act, (), link="offer"), *under(stands, (), following, follows=True)]
    told = under(words(manner), (), told, is_condition=False) if manner else told
    told = under(words("if", joined("and", *claims)), (), told) if claims else told
    return under(opening, (), told, is_condition=False) + passages.rulings(inner, choice)


def _parts(node: typed.Trigger) -> tuple[typed.For, typed.Choose, typed.Statement, typed.Arm]:
    """The asking, the choice, the showing of the answer, and what the author wrote."""
    match node.body:
        case (typed.For(body=(typed.Choose() as choice, typed.If(body=(answered, _)))) as loop,):
            shown, *_, stands = answered.body
            assert isinstance(stands, typed.If)
            return loop, choice, shown, stands.body[0]
    raise AssertionError(node.name)
