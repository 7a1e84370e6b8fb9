"""What a decision offers, and what else could have been chosen."""

from rulewright.codegen.english.options import taking
from rulewright.codegen.english.phrases import (
    YOU,
    Figure,
    Phrase,
    Thing,
    Whose,
    quantity,
    words,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import (
    operands,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed, verbs
from rulewright.dsl.diagnostics import series
from rulewright.dsl.syntax import tree

_MOST_WORDS = 9


def offer(voice: Voice, node: typed.Choose) -> Phrase:
    """`a card from your hand`, `up to 3 coins`."""
    things = voice.but(actor=voice.thing(node.chooser)).items(node.source)
    at = next((at for at, part in enumerate(things.after[:2]) if part in ("in", "among")), None)
    if (
        at is not None
        and isinstance(things.after[at + 1], Phrase)
        and things.generic != things.many
    ):
        things = things.but(after=(*things.after[:at], "from", *things.after[at + 1 :]))
    if (
        not (node.least and node.most)
        or voice.figures.fixed(node.least) == voice.figures.fixed(node.most) == 1
    ):
        return things.single()
    least, most = voice.thing(node.least), voice.thing(node.most)
    held, kept = sides(node.most, "-") or (None, None)
    is_rest = node.least == node.most and operands(held, "count") == (node.source,)
    if is_rest and kept and isinstance(size := voice.thing(kept), Figure):
        return words("all but", size, "of", voice.items(node.source), plural=True)
    if node.least == node.most:
        return (
            quantity(most, things)
            if isinstance(most, Figure)
            else words("as many", things.several(""), "as", most, plural=True)
        )
    if isinstance(least, Figure) and operands(node.most, "count") == (node.source,):
        return things.several("any number of" if least.value == 0 else words(least, "or more"))
    if isinstance(least, Figure) and isinstance(most, Figure):
        start = "up" if least.value == 0 else least
        return things.several(words(start, "to", most))
    return words(
        things.several("some"), "(at least", least, ", and at most", most, ")", plural=True
    )


def if_able(node: typed.Choose) -> str:
    return ("(or as many as there are)" if node.most else "(if there is one)") * node.if_able


def of_choice(voice: Voice, node: typed.Choose, chooser: Phrase) -> Thing | None:
    """`a card of your choice from your hand`, if it is short enough to say in passing."""
    one = offer(voice, node)
    if isinstance(one, Thing) and isinstance(getattr(node.source, "meaning", None), tree.Choices):
        one = one.but(aside=())  # all of them need no listing
    if not isinstance(one, Thing) or one.tests or any(one.aside) or one.generic:
        return None
    one = one.but(aside=(if_able(node),))
    if one.owner is chooser:
        return one  # "one of your goods" leaves it to you
    is_plain = not (one.owner or one.after[2:]) and one.after[:1] in ((), ("from",))
    return one.but(after=("of", Whose(chooser), "choice", *one.after)) if is_plain else None


def alternatives(voice: Voice, menu: typed.Menu, option: typed.Option) -> Phrase | None:
    """`instead of rolling or holding`, if the menu's other options are a few short orders."""
    others = [taking(voice, YOU, other) for other in menu.options if other is not option]
    if not 0 < len(others) <= 3 or any(act.verb == "choose" for act in others):
        return None
    said = (text_of(words(verbs.gerund(act.verb), *act.rest)).partition(",")[0] for act in others)
    deeds = series(list(said), "or")
    return words("instead of", deeds) if len(deeds.split()) <= _MOST_WORDS else None
