"""The wording of loops: how many times, in what order, and of whom."""

from rulewright.codegen.english.phrases import (
    Clause,
    Count,
    Entity,
    Figure,
    Phrase,
    mentions,
    noun,
    per,
    quantity,
    words,
)
from rulewright.codegen.english.sentences import Item, Told, compact
from rulewright.codegen.english.usage import (
    built_in,
    is_use,
    negated,
    sides,
)
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.inflection import spoken


def laps(voice: Voice, node: typed.TakeTurns) -> Phrase | None:
    """`12 rounds`, for `counting round until round > 12`."""
    counter, most = sides(node.until, ">") or (None, None)
    if not (node.counting and most and is_use(counter, node.counting.code)):
        return None
    amount = voice.thing(most)
    if not isinstance(amount, Figure):
        return None
    lap = noun(spoken(node.counting.name), abstract=True)
    return words(quantity(amount, lap), "of one turn each")


def is_distributive(told: list[Item], item: Entity) -> bool:
    """Whether a loop's body reads right with `each card` in the place of its first mention."""
    if not told:
        return False
    first, *rest = compact(told, is_tight=True)
    if not (isinstance(first, Told) and first.link in ("act", "offer") and not first.below):
        return False
    if not all(isinstance(sequel, Told) and sequel.follows for sequel in rest):
        return False
    opening = told[0].phrase if isinstance(told[0], Told) else None
    if not isinstance(opening, Clause):
        return False
    is_only_act = len(told) == 1 and (mentions(opening, item) == 1 or item in opening.rest[:1])
    acts = [act.phrase for act in told if isinstance(act, Told) and not act.follows]
    return is_only_act or all(isinstance(act, Clause) and act.subject is item for act in acts)


def seat_order(voice: Voice, source: typed.Expression) -> str:
    while isinstance(source, typed.Where) or (
        isinstance(source, typed.Ranked) and source.best_only
    ):
        source = source.subject
    return {"players": "in seat order", "players_after": "going clockwise"}.get(
        built_in(source), "one after another"
    )


def repeating(voice: Voice, node: typed.Repeat) -> Phrase:
    if node.times:
        times = voice.thing(node.times)
        if isinstance(times, Count) and times.rate is None and not times.things.mass:
            return words("once", *per(times))
        if isinstance(times, Figure):
            return words(
                {1: "once", 2: "twice"}.get(times.value or 0)
                or words(times.text, "times", times.aside)
            )
        return words("as many times as", times)
    if going := negated(node.until):
        return words("for as long as", voice.claim(going))
    return words("again and again", *(("until", voice.claim(node.until)) if node.until else ()))
