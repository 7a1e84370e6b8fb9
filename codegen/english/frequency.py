"""How often something may happen: "once a game", "the first time", "in a row"."""

from dataclasses import replace
from typing import NamedTuple

from rulewright.codegen.english import bookkeeping, nouns
from rulewright.codegen.english.guards import Statements, Tests
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Phrase,
    Thing,
    noun,
    words,
)
from rulewright.codegen.english.sentences import Item, Told, under
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.syntax import tree


class Once(NamedTuple):
    """`whose` is empty if each player has their own, and `None` if all share one count."""

    ration: bookkeeping.Ration
    whose: str | None

    @property
    def is_optional(self) -> bool:
        return self.ration.is_optional

    @property
    def is_a_race(self) -> bool:
        """Whether only the first player to come to it has it."""
        return (self.whose, self.ration.period, self.ration.times) == (
            None,
            "game",
            1,
        ) and not self.is_optional

    @property
    def aside(self) -> str:
        is_shared = self.whose is None and self.ration.period != "turn"
        return "(for all players together)" if is_shared else self.whose or ""

    @property
    def opening(self) -> Phrase:
        return words("up to" * (self.ration.times > 1), self.often)

    @property
    def often(self) -> Phrase:
        times = self.ration.times
        often = {1: "once", 2: "twice"}.get(times, f"{nouns.spelled(times)} times")
        return words(often, "a", self.ration.period, self.aside)


def once_only(voice: Voice, tests: Tests, block: Statements) -> tuple[Voice, Tests, Once | None]:
    """Takes out a test and a line that together let the block run only once, or a few times."""
    for test in tests:
        if ration := bookkeeping.ration(voice.usage, test, block):
            whose, flag = None, ration.use.target
            if isinstance(flag, typed.Field):
                keeper = voice.thing(flag.subject)
                is_role = isinstance(keeper, Thing) and keeper.owner  # "the ship's owner"
                one = getattr(keeper if is_role else voice.noun(flag.subject.type), "one", "")
                whose = f"(counting each {one} separately)" * (keeper is not YOU)
            voice = voice.but(implied=voice.implied | {ration.use.span})
            return voice, [other for other in tests if other is not test], Once(ration, whose)
    return voice, tests, None


def rationed(once: Once | None, told: list[Item]) -> list[Item]:
    """`once a game, you may ...`, if there is such a limit."""
    if once is None:
        return told
    first, *rest = under(once.opening, (), told, is_condition=False)
    assert isinstance(first, Told)
    return [replace(first, lead=text_of(once.opening)), *rest]


def of_luck(once: Once) -> Told:
    """A roll that fails uses up nothing, so the limit is on those that succeed."""
    return Told(words("this can take effect only", once.often), (), link="aside", follows=True)


def first_time(once: Once, holding: Phrase | None) -> Phrase:
    times, period = once.ration.times, once.ration.period
    first = "the first time" if times == 1 else f"the first {nouns.spelled(times)} times"
    span = "in the game" if period == "game" else f"in each {period}"
    if (
        once.is_a_race
        and isinstance(holding, Clause)
        and holding.subject is YOU
        and not (holding.denied or holding.modal)
    ):
        return words("if you are the first player to", holding.but(subject=None))
    if holding:
        return words(first, span, once.aside, "that", holding)
    return words("only", first, span, once.aside)


def in_a_row(voice: Voice, streak: bookkeeping.Streak) -> Phrase:
    """`if the dice show doubles for your third turn in a row`."""
    nth, whose = nouns.ordinal(streak.length), getattr(streak.counter, "subject", None)
    rise = next(n for n in tree.walk(*streak.lines) if isinstance(n, typed.Set))
    home = voice.usage.home_of[rise.span]
    host = home.laid_on if isinstance(home, typed.Trigger) else home
    loops = (n for n in tree.walk(voice.usage.holder_of(host.path)) if isinstance(n, typed.Loop))
    is_repeated = any(n is host or n is rise for n in tree.walk(*loops))
    is_once_a_turn = not (is_repeated or isinstance(host, typed.Option))
    unit = "turn" if host.path.partition(".")[0] == "turn" and is_once_a_turn else "time"
    count = noun(unit, before=(nth,), owner=whose and voice.thing(whose), abstract=True)
    return words("if", voice.claim(streak.test), "for", count, "in a row")
