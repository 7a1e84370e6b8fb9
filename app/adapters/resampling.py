"""Another line of play, in the game tree, that one seat cannot tell from the real one."""

import random
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from rulewright.adapters.game_tree import Chance, Position, Settled, runs_of
from rulewright.interpreter.game import game_state
from rulewright.interpreter.listener import Listener
from rulewright.interpreter.machine import Executable, Machine
from rulewright.interpreter.worlds import script
from rulewright.interpreter.worlds.script import Events


def resampled(
    root: Position, real: Settled, seat: int, seed: int
) -> Iterator[tuple[int, Position]]:
    """Each action from the root, and where it leads. Others' sealed answers so far are random."""
    state, rng = game_state(real.episode.game.sample(seat, seed)), random.Random(seed)
    line, position = Line(state.start.executable, state.start.past or []), root
    while True:
        if isinstance(position, Chance):
            action = line.chance.popleft()
        else:
            episode, answers = position.episode, line.answers[position.episode.seat]
            is_there = (episode.seat, episode.page) == (real.episode.seat, real.episode.page)
            if is_there and not any(line.answers.values()):
                return
            if not answers and episode.seat != real.episode.seat:
                answers.append(rng.choice(episode.game.decision.options))
            actions = {option: action for action, option in episode.menu.items()}
            action = actions[answers.popleft() if answers and answers[0] in actions else None]
        position = position.after(action)
        yield action, position


class Line(Machine):
    """It plays a script, and notes each seat's answers by name and chance's actions."""

    def __init__(
        self,
        executable: Executable,
        steps: Sequence[Events],
        listener: Listener[Machine] | None = None,
    ) -> None:
        super().__init__(executable, executable.opening(0), None, listener)
        self.answers: defaultdict[int, deque[str]] = defaultdict(deque)
        self.chance: deque[int] = deque()
        self._choices = deque(choice for step in steps for choice in script.choices(step))
        self.run(executable.graph.entry)
        while self._choices:
            sort, value = self._choices.popleft()
            offer = next(each for each in self.offers() if each.seat == script.answerer(sort))
            index = next(at for at, group in enumerate(offer.groups) if value in group)
            self.answers[offer.seat].append(offer.names[index])
            self.answer(offer, index)

    def _chance(self, action: Any, count: int, pieces: list[int]) -> list[int]:
        values = [self._choices.popleft()[1] for _ in range(count if action == "shuffle" else 1)]
        numbers = [pieces.index(value) if pieces else value - 1 for value in values]
        if action == "roll":
            self.chance += _actions_for(values[0], range(1, count + 1))
        else:
            self.chance += numbers[:0:-1] if action == "shuffle" else numbers
        return numbers


def _actions_for(face: int, faces: range) -> list[int]:
    action, left = next((at, run) for at, run in enumerate(runs_of(faces)) if face in run)
    return [action, *(_actions_for(face, left) if len(left) > 1 else ())]
