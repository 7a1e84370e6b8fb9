"""A game as a tree of unchanging positions, in which each call on chance is a position too."""

import hashlib
import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from rulewright.adapters.actions import Actions
from rulewright.adapters.episode import Episode
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.chance import ChanceRequest, Outcome
from rulewright.interpreter.game import IllegalAnswer, Rules, game_state

MOST_FACES = 10_000


@dataclass(frozen=True, eq=False)
class Settled:
    """A seat is to act, or the game is over. `action` led here from `parent`."""

    episode: Episode
    parent: "Settled | None"
    action: int
    memories: dict[int, tuple[str, str]] = field(default_factory=dict)

    def after(self, action: int) -> "Position":
        return _Attempt(self, action).run()

    def memory(self, seat: int) -> str:
        """A digest of every view that the seat has had, every menu, and each of its own actions.

        What repeats is left out, or it would count the sealed picks of the other seats.
        """
        line, position = list[Settled](), self
        while seat not in position.memories:
            line.append(position)
            if not position.parent:
                break
            position = position.parent
        for position in reversed(line):
            parent, episode = position.parent, position.episode
            digest, before = parent.memories[seat] if parent else ("", "")
            own = position.action if parent and parent.episode.seat == seat else None
            now = _digest(episode.game.view(seat), episode.decision_of(seat))
            unchanged = now == before and own is None
            position.memories[seat] = (digest if unchanged else _digest(digest, own, now), now)
        return self.memories[seat][0]


@dataclass(frozen=True, eq=False)
class Chance:
    """Chance is to act. A shuffle lays one piece at a time, from the top down.

    An action is a die's face less 1, or an index into the request's pieces. A die with more than
    `MOST_FACES` takes several actions, each of which picks one run of the `faces` that are left.
    """

    attempt: "_Attempt"
    request: ChanceRequest
    laid: tuple[int, ...] = ()
    faces: range | None = None

    @property
    def actions(self) -> list[int]:
        count, laid = len(self.runs) or len(self.request.pieces), set(self.laid)
        return [action for action in range(count) if action not in laid]

    @cached_property
    def runs(self) -> list[range]:
        """For a die, the faces that each action leaves."""
        return runs_of(self.faces or range(1, self.request.sides + 1))

    @property
    def odds(self) -> list[tuple[int, float]]:
        if faces := sum(map(len, self.runs)):
            return [(action, len(run) / faces) for action, run in enumerate(self.runs)]
        actions = self.actions
        return [(action, 1 / len(actions)) for action in actions]

    def after(self, action: int) -> "Position":
        request, left = self.request, self.actions
        if action not in left:
            raise IllegalAnswer(f"Action {action} is not an outcome of this {request.action}.")
        if self.runs and len(self.runs[action]) > 1:
            return replace(self, faces=self.runs[action])
        left.remove(action)
        outcome: Outcome
        if request.action != "shuffle":
            outcome = request.pieces[action] if request.pieces else self.runs[action][0]
        elif len(left) > 1:
            return replace(self, laid=(action, *self.laid))
        else:
            outcome = [request.pieces[at] for at in (*left, action, *self.laid)]
        outcomes = {**self.attempt.outcomes, request.number: outcome}
        return replace(self.attempt, outcomes=outcomes).run()


Position = Settled | Chance


def runs_of(faces: range) -> list[range]:
    size = max(1, math.ceil(len(faces) / MOST_FACES))
    return [faces[at : at + size] for at in range(0, len(faces), size)]


def opening(rules: Rules, players: int, actions: Actions) -> Position:
    return _Attempt((rules, players, actions)).run()


@dataclass(frozen=True)
class _Attempt:
    """An action, or the setup. The engine cannot pause for chance, so it is run again from the
    start with one more outcome each time, until it asks for none that is not known."""

    origin: Settled | tuple[Rules, int, Actions]  # or what `opening` was given
    action: int = 0
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    def run(self) -> Position:
        source = _KnownOutcomes(self.outcomes)
        try:
            settled = self._play(source)
        except RulesError:
            # A fault after an outcome that was only made up belongs to some later position.
            if not source.unknown:
                raise
        return Chance(self, source.unknown) if source.unknown else settled

    def _play(self, source: "_KnownOutcomes") -> Settled:
        origin = self.origin
        if not isinstance(origin, Settled):
            rules, players, actions = origin
            return Settled(Episode(rules.new_game(players, 0, chance=source), actions), None, 0)
        episode = replace(origin.episode, game=origin.episode.game.copy())
        game_state(episode.game).machine.source = source
        episode.act(self.action)
        return Settled(episode, origin, self.action)


@dataclass
class _KnownOutcomes:
    outcomes: dict[int, Outcome]
    unknown: ChanceRequest | None = None

    def outcome(self, request: ChanceRequest) -> Outcome | None:
        if request.number not in self.outcomes:
            self.unknown = self.unknown or request
        return self.outcomes.get(request.number)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()
