"""What the search bot makes do with on the interpreter: random playouts, and no tree or network."""

from collections.abc import Sequence

from rulewright.bots.mind import Mind
from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.graph.model import STATUS, Status
from rulewright.interpreter.chance import RandomStream, seed_generator
from rulewright.interpreter.engines.outcomes import share_of_win
from rulewright.interpreter.machine import Machine
from rulewright.interpreter.worlds.sampling import World

HORIZON = 300  # decisions, after which the score decides
_LEAD_WORTH = 0.5  # of a usual lead in score, beside a win


class PlainPlayouts:
    def __init__(self, mind: Mind, seat: int, worlds: Sequence[World], seed: int) -> None:
        self._mind, self._seat, self._worlds, self._seed = mind, seat, worlds, seed

    def worths(self, options: Sequence[int], playouts: range) -> list[float]:
        return [sum(self._worth(option, number) for number in playouts) for option in options]

    def _worth(self, option: int, number: int) -> float:
        words = self._worlds[number % len(self._worlds)].image.tolist()
        seed_generator(words, self._seed + number)
        machine, stream = Machine(self._mind.executable, words), RandomStream(self._seed + number)
        try:
            machine.answer(next(o for o in machine.offers() if o.seat == self._seat), option)
            for _ in range(HORIZON):
                if offers := machine.offers():
                    machine.answer(offers[0], stream.pick(len(offers[0].names)))
            return self._judged(machine)
        except RulesError:
            return -1

    def _judged(self, machine: Machine) -> float:
        sides, seat, scoring = machine.executable.graph.sides, self._seat, self._mind.scoring
        scores = [-score if scoring.lowest_wins else score for score in machine.by_seat("$score")]
        rivals = [score for at, score in enumerate(scores, 1) if not sides[seat] >> at & 1]
        winners = machine.winners() if machine.memory[STATUS] == Status.FINISHED else []
        wins = share_of_win(sum(1 << winner for winner in winners), seat, sides)
        return wins + _LEAD_WORTH * (scores[seat - 1] - max(rivals, default=0)) / scoring.usual_lead
