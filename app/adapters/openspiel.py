"""Any ruleset as an OpenSpiel game. Importing this registers the game `rulewright`."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote

from rulewright.adapters.extras import needing
from rulewright.interpreter.game import compiled_game
from rulewright.interpreter.worlds.sight import has_secrets

with needing("openspiel"):
    import numpy as np
    import pyspiel  # type: ignore[import-not-found]

from rulewright.adapters import survey
from rulewright.adapters.actions import NUMBERS, SPARES, Actions
from rulewright.adapters.episode import payoff_named
from rulewright.adapters.game_tree import MOST_FACES, Chance, Position, Settled, opening
from rulewright.adapters.observations import Observations
from rulewright.adapters.resampling import resampled
from rulewright.api import load
from rulewright.dsl import limits
from rulewright.dsl.graph.model import Graph
from rulewright.dsl.graph.types import LARGEST
from rulewright.interpreter.game import Rules

__all__ = ["RulewrightGame", "game"]

_LONGEST_GAME = 2**30 - 1  # OpenSpiel doubles it, in 32 bits
_PARAMETERS: dict[str, Any] = {
    "rules": "",
    "variants": "",
    "settings": "",
    "players": 0,
    "payoff": "outcome",
    "max_payoff": LARGEST,
    "zero_sum": False,
    "numbers": NUMBERS,
    "spares": SPARES,
}


def game(
    rules: Rules,
    players: int | None = None,
    *,
    payoff: str = "outcome",
    max_payoff: int = LARGEST,
    zero_sum: bool = False,
    numbers: int = NUMBERS,
    spares: int = SPARES,
) -> "RulewrightGame":
    """`max_payoff` and `zero_sum` are promises about the scores, which some algorithms need."""
    game = compiled_game(rules)
    parameters = {
        "rules": quote(game.game),
        "variants": "+".join(map(quote, game.variants)),
        "settings": "+".join(f"{key}:{quote(value)}" for key, value in game.settings.items()),
        "players": game.graph(players).players,
        "payoff": payoff,
        "max_payoff": max_payoff,
        "zero_sum": zero_sum,
        "numbers": numbers,
        "spares": spares,
    }
    return RulewrightGame(parameters, rules)


class RulewrightGame(pyspiel.Game):  # type: ignore[misc]
    """Player 0 is seat 1. Sealed decisions are put to one player at a time, in secret."""

    def __init__(self, params: Mapping[str, Any] | None = None, rules: Rules | None = None) -> None:
        given = {**_PARAMETERS, **(params or {})}
        self.rules = rules or _load(given)
        self.payoff = payoff_named(given["payoff"])
        self._graph = graph = compiled_game(self.rules).graph(given["players"] or None)
        self.actions = Actions(graph, given["numbers"], given["spares"])
        by_outcome = given["payoff"] == "outcome"
        zero_sum = (by_outcome and not graph.together) or given["zero_sum"]
        most = 1 if by_outcome else given["max_payoff"]
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.actions.names),
            max_chance_outcomes=_most_outcomes(graph),
            num_players=graph.players,
            min_utility=-float(most),
            max_utility=float(most),
            utility_sum=0.0 if zero_sum else None,
            max_game_length=_longest_game(graph, self.actions),
        )
        chance, secrets = survey.has_chance(graph), has_secrets(graph)
        super().__init__(_game_type(chance, secrets, zero_sum), info, given)

    @cached_property
    def observations(self) -> Observations:
        return Observations(self._graph, self.actions)

    @cached_property
    def root(self) -> Position:
        return opening(self.rules, self._graph.players, self.actions)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer | None":
        """`None`, as OpenSpiel expects, for any kind but one player's own."""
        if params:
            raise ValueError(f"Observations take no parameters, and were given {params}.")
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if wanted.public_info and wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return _Observer(self.observations, wanted.perfect_recall)
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        return RulewrightGame, (self.get_parameters(),)


class _Held:
    """Clones share the position. A pickle drops it, and the state finds it again by its history."""

    def __init__(self, position: Position | None = None) -> None:
        self.position = position
        self.next: Position | None = None

    def __deepcopy__(self, _memo: object) -> "_Held":
        return _Held(self.position)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Held, ()


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, owner: RulewrightGame) -> None:
        super().__init__(owner)
        self._held = _Held()

    @property
    def position(self) -> Position:
        if self._held.position is None:
            position: Position = self.get_game().root
            for action in self.history():
                position = position.after(action)
            self._held.position = position
        return self._held.position

    @property
    def settled(self) -> Settled | None:
        """The position that chance set out from, if it is to act. `None` during the setup."""
        position = self.position
        origin = position.attempt.origin if isinstance(position, Chance) else position
        return origin if isinstance(origin, Settled) else None

    def current_player(self) -> int:
        if isinstance(position := self.position, Chance):
            return int(pyspiel.PlayerId.CHANCE)
        seat = position.episode.seat
        return seat - 1 if seat else int(pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return isinstance(position := self.position, Settled) and position.episode.game.over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return position.odds if isinstance(position := self.position, Chance) else []

    def returns(self) -> list[float]:
        if isinstance(position := self.position, Settled) and position.episode.game.over:
            return list(self.get_game().payoff(position.episode.game))
        return [0.0] * int(self.num_players())

    def resample_from_infostate(self, player: int, probability: Callable[[], float]) -> "_State":
        """For the player to act: a state with the same information, and all else drawn afresh."""
        owner, real = self.get_game(), self.position
        if not isinstance(real, Settled) or real.episode.seat != player + 1:
            raise ValueError(f"Only the player to act can be resampled for, and {player} is not.")
        if not has_secrets(compiled_game(owner.rules).graph(owner.num_players())):
            clone: _State = self.clone()
            return clone
        state = _State(owner)
        for action, position in resampled(owner.root, real, player + 1, int(probability() * 2**53)):
            state.follow(action, position)
        return state

    def follow(self, action: int, position: Position) -> None:
        """Apply an action whose result is known."""
        self._held.next = position
        self.apply_action(action)

    def _legal_actions(self, _player: int) -> list[int]:
        position = self.position
        return position.actions if isinstance(position, Chance) else list(position.episode.menu)

    def _apply_action(self, action: int) -> None:
        held = self._held
        held.position, held.next = held.next or self.position.after(action), None

    def _action_to_string(self, player: int, action: int) -> str:
        position = self.position
        if player != pyspiel.PlayerId.CHANCE:
            option = isinstance(position, Settled) and position.episode.menu.get(action)
            return option or str(self.get_game().actions.names[action])
        if isinstance(position, Chance) and action < len(position.request.pieces):
            return f"{position.request.action} {position.request.pieces[action]}"
        if isinstance(position, Chance) and action < len(position.runs):
            run = position.runs[action]
            return f"roll {run[0]}" + f" to {run[-1]}" * (len(run) > 1)
        return f"roll {action + 1}"

    def __str__(self) -> str:
        """The host's log, with every secret in it."""
        lines = [entry.text for entry in self.settled.episode.game.log()] if self.settled else []
        return "\n".join([*lines, f"history {self.history_str()}"])


class _Observer:
    """An observation is the view now. With `recall` it is the information state, as text only."""

    def __init__(self, observations: Observations, recall: bool) -> None:
        self._observations, self._recall = observations, recall
        self.tensor = np.zeros(0 if recall else len(observations.names), np.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor.fill(0)
        if not self._recall and (settled := state.settled):
            episode, seat = settled.episode, player + 1
            view = episode.game.view(seat)
            self.tensor[:] = self._observations.vector(view, episode.decision_of(seat))

    def string_from(self, state: _State, player: int) -> str:
        if not (settled := state.settled):
            return f"I am p{player + 1}"
        episode, seat = settled.episode, player + 1
        if self._recall:
            lines = [entry.text for entry in episode.game.log(seat)]
            return "\n".join([f"I am p{seat}", *lines, f"memory {settled.memory(seat)}"])
        features = self._observations.features(episode.game.view(seat), episode.decision_of(seat))
        return "\n".join(f"{name}: {value}" for name, value in features.items())


def _load(given: Mapping[str, Any]) -> Rules:
    if not given["rules"]:
        raise ValueError("Name the game, as in `rulewright(rules=NAME)`.")
    variants = [unquote(name) for name in given["variants"].split("+") if name]
    pairs = (setting.partition(":") for setting in given["settings"].split("+") if setting)
    return load(unquote(given["rules"]), variants, {key: unquote(text) for key, _, text in pairs})


def _most_outcomes(graph: Graph) -> int:
    if not survey.has_chance(graph):
        return 0
    foreseen = (survey.possible_numbers(graph, die) or {MOST_FACES} for die in survey.dice(graph))
    faces = min(max(map(max, foreseen), default=1), MOST_FACES)
    return max([1, faces, *(kind.count for kind in graph.kinds.values())])


def _longest_game(graph: Graph, actions: Actions) -> int:
    """Page turns count. OpenSpiel holds a game in Python to as many chance nodes again, so there
    is also room for every piece to be shuffled, and each die rolled ten times, at each decision.
    """
    chance = sum(kind.count for kind in graph.kinds.values()) + 10 * len(survey.dice(graph))
    each = max(actions.most_pages, chance * survey.has_chance(graph))
    return min((graph.decision_limit + survey.has_chance(graph)) * each, _LONGEST_GAME)


def _game_type(chance: bool, secrets: bool, zero_sum: bool) -> Any:
    kinds = pyspiel.GameType
    modes, information = kinds.ChanceMode, kinds.Information
    return kinds(
        short_name="rulewright",
        long_name="A game written in Rulewright",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=modes.EXPLICIT_STOCHASTIC if chance else modes.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION
        if secrets
        else information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=limits.PLAYERS,
        min_num_players=1,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
        default_loadable=False,
    )


pyspiel.register_game(_game_type(chance=True, secrets=True, zero_sum=False), RulewrightGame)
