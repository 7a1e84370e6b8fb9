"""The forms for what a house rule makes happen."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.dsl.graph.types import NUMBER, PLAYER, YES_NO
from rulewright.workbench.builder.forms import Form, Item, Level, Scope, Slot, form, pick
from rulewright.workbench.builder.values import Values, number, player, some, test
from rulewright.workbench.builder.vocabulary import Vocabulary

ACTIONS = Slot("actions", "do something")
_ACTION, _MORE = Slot("action", "do something"), Slot("more", "and then…")
SEQUENCE = (form("{0}{1}", "{0}{1}", _ACTION, _MORE),)
MORE = (form("", ""), form("\n{0}{1}", "{0}{1}", _ACTION, _MORE))
WHEN = (form("", ""), form(" when {0}", "if {0}", test(calm=True)))
OTHERWISE = (form("", ""), form("\nelse:\n  {0}", "otherwise: {0}", ACTIONS))

_YES_OR_NO = pick("yes or no", ("yes", "yes"), ("no", "no"))


def offered(who: str, question: str, name: str, body: str) -> str:
    """The code that asks a player whether to do something."""
    asking = f'{who} chooses {name} asking "{question}":'
    return f'{asking}\n  option pass "No":\n    do nothing\n  option go "Yes":\n    {body}'


class Actions:
    def __init__(self, words: Vocabulary, values: Values) -> None:
        self._words, self._values = words, values

    def each(self, scope: Scope) -> Iterator[Form]:
        yield from self._numbers()
        yield from self._pieces(scope)
        yield from self._rules()
        yield from self._turns(scope)
        yield from self._control(scope)

    def _numbers(self) -> Iterator[Form]:
        words, group = self._words, "Numbers"
        states = [member for member in words.members if member.role == "state"]
        if own := [m for m in states if m.holder == "Player" and m.type == NUMBER]:
            purses = tuple(form(m.short_name, words.amount_words(m), type=NUMBER) for m in own)
            purse = Slot("pick", "of what", forms=purses)  # no one of several is the likely one
            gain = (player(), number(), purse)
            yield form("add {1} to {0}.{2}", "{0} gains {1} {2}", *gain, group=group)
            yield form("subtract {1} from {0}.{2}", "{0} loses {1} {2}", *gain, group=group)
        if any(member.type == NUMBER for member in states):
            counter = Slot("counter", "a counter", NUMBER)
            yield form("add {0} to {1}", "add {0} to {1}", number(), counter, group=group)
            yield form("subtract {0} from {1}", "take {0} from {1}", number(), counter, group=group)
            yield form("set {0} = {1}", "{0} becomes {1}", counter, number(), group=group)
        if any(member.type == YES_NO for member in states):
            flag = Slot("counter", "something", YES_NO)
            yield form("set {0} = {1}", "whether {0} becomes {1}", flag, _YES_OR_NO, group=group)
        if any(member.type == PLAYER for member in states):
            role = Slot("counter", "a role", PLAYER)
            yield form("set {0} = {1}", "{1} becomes {0}", role, player(Level.LIST), group=group)

    def _pieces(self, scope: Scope) -> Iterator[Form]:
        if not any(member.role == "zone" for member in self._words.members):
            return
        pieces, group = Slot("pieces", "some pieces"), "Pieces"
        pile, place = Slot("zone", "a pile"), Slot("zone", "a place", like=0)
        yield form("move {0} to {1}", "move {0} to {1}", pieces, place, group=group)
        yield form("move {0} to {1} at 1", "put {0} under {1}", pieces, place, group=group)
        yield form("move {0} to box", "put {0} back in the box", pieces, group=group)
        held = scope.fresh("held")
        swap = f"let {held} = {{0}}\nmove {{1}} to {{0}}\nmove {held} to {{1}}"
        yield form(swap, "swap {0} with {1}", pile, place, group=group, claims=(held,))
        yield form("shuffle {0}", "shuffle {0}", pile, group=group)
        yield form("reveal {0}", "show {0} to everyone", pieces, group=group)

    def _rules(self) -> Iterator[Form]:
        for routine in self._words.routines:
            if routine.role == "rule":
                slots = [self._values.slot_for(local.code.type) for local in routine.inputs]
                given = ", ".join(f"{{{n}}}" for n in range(len(slots)))
                words = self._words.phrase(routine, routine.inputs)
                yield form(f"do {routine.name}({given})", words, *slots, group="The game's rules")

    def _turns(self, scope: Scope) -> Iterator[Form]:
        group = "The course of play"
        if scope.timing == "before":
            yield form("cancel", "it does not happen", group=group)
        if self._words.takes_turns:
            yield form("{0} misses a turn", "{0} misses a turn", player(), group=group)
            yield form(
                "{0} goes next", "{0} goes next (or takes another turn)", player(), group=group
            )
            yield form("reverse turns", "play goes the other way round", group=group)
        yield form("end game", "the game ends", group=group)
        yield form("do nothing", "nothing happens", group=group)

    def _control(self, scope: Scope) -> Iterator[Form]:
        group, otherwise = "Choices and conditions", Slot("otherwise", "otherwise…")
        yield form("if {0}:\n  {1}{2}", "if {0}: {1}{2}", test(), ACTIONS, otherwise, group=group)
        name = scope.fresh("each")
        body = replace(ACTIONS, item=Item(name, 0, "that {}"))
        yield form(
            f"for {name} in {{0}}:\n  {{1}}", "for each of {0}: {1}", some(), body, group=group
        )
        name, question = scope.fresh("answer"), Slot("text", "a question")
        code = offered("{0}", "{1}", name, "{2}")
        words = "{0} is asked {1}, and on a yes: {2}"
        yield form(code, words, player(), question, ACTIONS, group=group, claims=(name,))
        name = scope.fresh("chosen")
        body = replace(ACTIONS, item=Item(name, 1, "the chosen {}"))
        options = Slot("list", "a pile, a hand or some players", calm=True)
        for asking, said in (
            ("may choose {} from {}", "may choose"),
            ("chooses {} from {} if able", "chooses"),
        ):
            code = f"{{0}} {asking.format(name, '{1}')}\nif {name} is not nothing:\n  {{2}}"
            words = f"{{0}} {said} one of {{1}}, and then: {{2}}"
            yield form(code, words, player(), options, body, group=group, claims=(name,))
