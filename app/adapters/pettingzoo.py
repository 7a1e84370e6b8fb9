"""Any ruleset as a PettingZoo environment in which agents take turns (an AEC environment)."""

import random
from typing import Any, SupportsIndex

from rulewright.adapters.extras import needing
from rulewright.interpreter.game import compiled_game

with needing("pettingzoo"):
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]

from rulewright.adapters.actions import NUMBERS, SPARES, Actions
from rulewright.adapters.episode import Episode, payoff_named
from rulewright.adapters.observations import Observations
from rulewright.dsl.graph.types import LARGEST
from rulewright.interpreter.game import Game, Rules

__all__ = ["RulewrightEnv", "env"]

_RENDER_MODES = ("ansi", "human")


def env(rules: Rules, players: int | None = None, **options: Any) -> Any:
    """A `RulewrightEnv`, in PettingZoo's wrapper that refuses any use before `reset`."""
    return OrderEnforcingWrapper(RulewrightEnv(rules, players, **options))


class RulewrightEnv(AECEnv):  # type: ignore[misc]
    """The agent `player_0` is seat 1. Rewards come at the end."""

    def __init__(
        self,
        rules: Rules,
        players: int | None = None,
        *,
        payoff: str = "outcome",
        numbers: int = NUMBERS,
        spares: int = SPARES,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"There is no render mode {render_mode!r}. Use 'ansi' or 'human'.")
        graph = compiled_game(rules).graph(players)
        self.metadata = {
            "name": "_".join(("rulewright", rules.name, *rules.variants)),
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self._rules, self._payoff, self._seeds = rules, payoff_named(payoff), random.Random()
        self._actions = Actions(graph, numbers, spares)
        self._observations = Observations(graph, self._actions)
        self._seats = {f"player_{n}": n + 1 for n in range(graph.players)}
        self.action_names = self._actions.names
        self.observation_names = self._observations.names
        self.possible_agents = list(self._seats)
        self.action_spaces = {a: spaces.Discrete(len(self.action_names)) for a in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}

    @property
    def game(self) -> Game:
        """The game in play, with all its secrets: for saving or study, and not for an agent."""
        return self._episode.game

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """A seed gives the same game as in `Rules.new_game`, and fixes the later ones too."""
        if seed is not None:
            self._seeds.seed(int(seed))
        seed = self._seeds.getrandbits(32) if seed is None else int(seed)
        self._episode = Episode(self._rules.new_game(len(self._seats), seed), self._actions)
        self._printed = 0
        self.agents = list(self._seats)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._update()

    def step(self, action: SupportsIndex | None) -> None:
        """An action outside the mask raises `IllegalAnswer`, and changes nothing."""
        if self.game.over:
            self._was_dead_step(action)
            return
        self._episode.act(action)  # type: ignore[arg-type]
        self._update()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, mask = self._seats[agent], np.zeros(len(self.action_names), np.int8)
        if decision := self._episode.decision_of(seat):
            mask[list(decision.menu)] = 1
        vector = self._observations.vector(self.game.view(seat), decision)
        return {"observation": vector, "action_mask": mask}

    def render(self) -> str | None:
        """The log as all seats know it. In `human` mode, its new lines are printed instead."""
        lines = [entry.text for entry in self.game.log(0)]
        if self.render_mode != "human":
            return "\n".join(lines)
        for line in lines[self._printed :]:
            print(line)
        self._printed = len(lines)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        """What is made from the graph is made again."""
        return {name: value for name, value in vars(self).items() if name != "_observations"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        graph = compiled_game(self._rules).graph(len(self._seats))
        self._observations = Observations(graph, self._actions)

    def _new_observation_space(self) -> spaces.Dict:
        vector = spaces.Box(-LARGEST, LARGEST, (len(self.observation_names),), np.float32)
        mask = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return spaces.Dict({"observation": vector, "action_mask": mask})

    def _update(self) -> None:
        game, episode, agents = self.game, self._episode, self.possible_agents
        paid = self._payoff(game) if game.over else [0.0] * len(agents)
        self.agent_selection = agents[max(episode.seat - 1, 0)]
        self.rewards = dict(zip(agents, paid, strict=True))
        self.terminations = dict.fromkeys(agents, game.finished)
        self.truncations = dict.fromkeys(agents, game.over and not game.finished)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        if not game.over:
            options = {action: option or "next page" for action, option in episode.menu.items()}
            self.infos[self.agent_selection] = {"decision": game.decision.path, "options": options}
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()
