"""Keeping a moment as an example: the least that passes with a house rule and fails without it."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph import nodes
from rulewright.dsl.graph.model import POSITION, STATUS
from rulewright.dsl.source import Span
from rulewright.interpreter.examples import Rehearsal, rehearsed
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.narrator import Narrator
from rulewright.interpreter.options import Offer
from rulewright.workbench.builder.moments import Moment
from rulewright.workbench.builder.positions import Position, Unnameable

Loader = Callable[[str], Rules]
"""Gives the rules with these examples added."""

_RULES_TRIED = 5
_MOST_ANSWERS, _MOST_TRIMMED = 24, 80
_ANSWERS_TO_FINISH = 200


@dataclass
class _Call:
    """A rule from its start to its end. `lines` are the example's answers and rolls.

    It began after `logged` lines of the log, and was last seen `still_running` after so many.
    """

    name: str
    memory: list[int]
    logged: int
    still_running: int = 0
    lines: list[tuple[str, str]] = field(default_factory=list)


class _Calls(Narrator):
    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__(None, names)
        self.every, self._running = list[_Call](), dict[str, _Call]()

    def entered(self, machine: Machine, node: nodes.Mark) -> None:
        super().entered(machine, node)
        logged = sum(not entry.minor for entry in self.entries)
        if node.role in ("rule", "event", "phase"):
            self._running[node.path] = call = _Call(node.path, list(machine.memory), logged)
            self.every.append(call)
        for call in self._under_way(machine):
            call.still_running = logged

    def _under_way(self, machine: Machine) -> list[_Call]:
        routines = machine.executable.graph.routines
        return [c for c in self._running.values() if machine.memory[routines[c.name].frame]]

    def note(self, machine: Machine, opening: str, word: str) -> None:
        for call in self._under_way(machine):
            call.lines.append((opening, word))

    def answering(self, machine: Machine, offer: Offer, index: int) -> None:
        super().answering(machine, offer, index)
        self.note(machine, f"answer p{offer.seat} with", offer.names[index])

    def rolled(self, machine: Machine, span: Span, sides: int, result: int) -> None:
        super().rolled(machine, span, sides, result)
        self.note(machine, "dice show", str(result))


def example_of(moment: Moment, players: int, name: str, new: Loader, old: Loader) -> str | None:
    """`None` if no rule near the moment can be set up so, as when it turns on a shuffle."""
    executable = compiled_game(new("")).built(Executable, players)
    keeper = _Keeper(players, name, new, old)
    opening = keeper.after([], new)
    for call in _calls_near(moment, executable):
        with suppress(Unnameable, RulesError):
            position, routine = (
                Position(executable.table, call.memory),
                executable.graph.routines[call.name],
            )
            given = (position.held(executable.graph.variables[each]) for each in routine.parameters)
            replies = groupby(call.lines, itemgetter(0))
            play = [f"{head} {', '.join(word for _, word in group)}" for head, group in replies]
            play.append(f"do {call.name}({', '.join(given)})")
            if opening and (lines := keeper.proved(list(position.rigging(opening[0])), play)):
                return keeper.text(name, lines)
    return None


def _calls_near(moment: Moment, executable: Executable) -> list[_Call]:
    """Rules that began before the games parted: first those under way then, from the inside."""
    calls, choose = _Calls(executable.graph.seats), random.Random(moment.seed).choice
    machine = Machine(executable, executable.opening(moment.seed), None, calls)
    machine.run(machine.memory[POSITION])
    for seat, option in moment.answers:
        offer = next(offer for offer in machine.offers() if offer.seat == seat)
        machine.answer(offer, offer.names.index(option))
    begun = {call.name: call for call in calls.every if call.logged <= moment.common}
    wanted = moment.new_options
    for option in moment.lost_options[:1]:
        calls.note(machine, f"expect p{machine.offers()[0].seat} cannot choose", option)
    with suppress(RulesError):
        for _ in range(_ANSWERS_TO_FINISH):
            if not machine.memory[STATUS]:
                offer, wanted = machine.offers()[0], wanted or machine.offers()[0].names
                machine.answer(offer, offer.names.index(choose(wanted)))
                wanted = ()
    near = [call for call in calls.every[::-1] if begun.get(call.name) is call]
    near.sort(key=lambda call: call.still_running < moment.common)
    return [call for call in near if len(call.lines) <= _MOST_ANSWERS][:_RULES_TRIED]


class _Keeper:
    def __init__(self, players: int, name: str, new: Loader, old: Loader) -> None:
        self._players, self._name, self._new, self._old = players, name, new, old

    def text(self, name: str, lines: Sequence[str]) -> str:
        head = f'example {name} "A moment from a game" for {self._players} players:'
        return "\n  ".join([head, *lines])

    def after(self, lines: Sequence[str], load: Loader) -> tuple[Position, dict[str, str]] | None:
        """Where those lines lead, whether they go wrong or not, and all that could be expected."""
        game = compiled_game(load(self.text(self._name, [*lines, "do nothing"])))
        if (example := game.program.examples[self._name]).problems:
            return None
        rehearsal = Rehearsal(executable := Executable(game.example_graph([example])), example)
        rehearsal.run()
        position, machine = Position(executable.table, rehearsal.machine.memory), rehearsal.machine
        scores = {f"score(p{n})": str(v) for n, v in enumerate(machine.by_seat("$score"), 1)}
        is_over = machine.memory[executable.table.slots["$ended"].origin]
        return position, {"game_over": "yes" if is_over else "no"} | position.facts() | scores

    def proved(self, rigging: list[str], play: list[str]) -> list[str] | None:
        with_it = self.after([*rigging, *play], self._new)
        usable = [line for line in play if not line.startswith("expect")]
        usual = self.after([*rigging, *usable], self._old) or self.after(rigging, self._new)
        if not (with_it and usual):
            return None
        changed = [
            (fact, value) for fact, value in with_it[1].items() if usual[1].get(fact) != value
        ]
        changed = [] if usable != play else changed[:1]
        ending = [*play, *(f"expect {fact} is {value}" for fact, value in changed)]
        if not self._holding([[*rigging, *ending]])[0]:
            return None
        return [*self._trimmed(rigging, ending), *ending]

    def _holding(self, trials: Sequence[Sequence[str]]) -> list[bool]:
        """For each, whether it passes with the house rule and fails without it."""
        names = [f"{self._name}_{n}" for n in range(len(trials))]
        text = "\n\n".join(map(self.text, names, trials))
        new, old = (
            rehearsed(compiled_game(load(text)), set(names)) for load in (self._new, self._old)
        )
        return [new[name].passed and not old[name].passed for name in names]

    def _trimmed(self, rigging: list[str], ending: list[str]) -> list[str]:
        """Lines that are each needless may be needed as a group, so they go a stretch at a time."""
        for size in (16, 4, 1, 1):
            stretches = list(_stretches(len(rigging), size))[:_MOST_TRIMMED]
            if not stretches:
                break

            def lacking(gone: Sequence[range], lines: list[str] = rigging) -> list[str]:
                return [x for at, x in enumerate(lines) if not any(at in each for each in gone)]

            holds = self._holding([[*lacking([each]), *ending] for each in stretches])
            spare = [each for each, is_spare in zip(stretches, holds, strict=True) if is_spare]
            if spare:
                counts = range(1, len(spare) + 1)
                holds = self._holding([[*lacking(spare[:n]), *ending] for n in counts])
                rigging = lacking(spare[: max(n for n in counts if holds[n - 1])])
        return rigging


def _stretches(length: int, size: int) -> Iterator[range]:
    return (range(start, start + size) for start in range(0, length, size))
