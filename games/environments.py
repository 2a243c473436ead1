"""Every game as a PettingZoo environment. It needs the extra `pettingzoo`; docs/python.md is the guide."""

from random import Random
from typing import Any

import numpy as np
import orjson
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from games.contract import Game, Move
from games.encoding import Encoder
from games.errors import unknown
from games.play import Match, Player

Observation = dict[str, Any]
REWARDS = ("result", "score")


class Seats:
    """What both kinds of environment share. Each open seat of a `Match` is an agent."""

    def __init__(
        self,
        game: str | Game,
        /,
        *players: Player,
        reward: str | None = None,
        render_mode: str | None = None,
        **settings: float,
    ) -> None:
        self._players = players or (None, None)
        self.match = Match(game, *self._players, seed=None, **settings)
        self._reward = reward or ("score" if self.match.game.ranked_by_score else "result")
        if self._reward not in REWARDS:
            raise unknown("reward", reward, REWARDS)
        self._encoder = Encoder(self.match.game, self.match.settings, len(self._players))
        self._seeds: Random | None = None
        """Without one, each match draws a new seed, so that copies of the environment play different matches."""
        self._seats = {f"player_{seat}": seat for seat in self.match.open_seats}
        self._scores = self.match.scores
        self.moves = self._encoder.moves
        """The move that each action stands for."""
        drop_out = self.match.game.rules.seats_drop_out and len(self._players) > 2
        self.metadata = {
            "name": f"{self.match.game.slug}_v{self.match.game.version}",
            "render_modes": ["ansi"],
            # PettingZoo's word for a game in which every agent acts in every round.
            "is_parallelizable": not (self.match.game.seat_matters or drop_out),
        }
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def observe(self, agent: str) -> Observation:
        referee, seat = self.match.referee, self._seats[agent]
        mask = np.zeros(len(self.moves), np.int8)
        mask[self._encoder.actions(referee, seat)] = 1
        return {
            "observation": np.array(self._encoder.features(referee, seat), np.float32),
            "action_mask": mask,
        }

    def render(self) -> str:
        return orjson.dumps(self.match.referee.recent_frames()[-1], option=orjson.OPT_INDENT_2).decode()

    def close(self) -> None:
        pass

    def _new_observation_space(self) -> spaces.Dict:
        largest = float(np.finfo(np.float32).max)
        features = spaces.Box(-largest, largest, (self._encoder.size,), np.float32)
        return spaces.Dict(observation=features, action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8))

    def _begin(self, seed: int | None) -> None:
        if seed is not None:
            self._seeds = Random(int(seed))
        old, seed = self.match, self._seeds.getrandbits(63) if self._seeds else None
        self.match = Match(old.game, *self._players, seed=seed, **old.settings)
        self._scores = self.match.scores
        self.match.play_on()
        self.agents = list(self._seats)

    def _to_move(self) -> list[str]:
        return [f"player_{seat}" for seat in self.match.to_move]

    def _move_of(self, action: int) -> Move:
        if not 0 <= int(action) < len(self.moves):
            raise ValueError(f"An action is a number from 0 to {len(self.moves) - 1}, not {action}.")
        return self.moves[int(action)]

    def _play(self, actions: dict[str, int]) -> dict[str, float]:
        """Plays on until an agent is to move again, and gives the rewards. An illegal action is a fault."""
        match = self.match
        if not match.over:
            match.step(*(self._move_of(actions[agent]) for agent in self._to_move()), strict=False)
            match.play_on()
        before, self._scores = self._scores, match.scores
        if self._reward == "score":
            return {agent: float(self._scores[seat] - before[seat]) for agent, seat in self._seats.items()}
        if not match.over:
            return dict.fromkeys(self._seats, 0.0)
        ranks = match.ranks
        first = 1.0 if ranks.count(1) < len(ranks) else 0.0
        return {agent: first if ranks[seat] == 1 else -1.0 for agent, seat in self._seats.items()}

    def _infos(self) -> dict[str, dict[str, Any]]:
        match, asked = self.match, self.match.to_move
        return {
            agent: {"question": match.question(seat) if seat in asked else None, "report": match.report(seat)}
            for agent, seat in self._seats.items()
        }


class Parallel(Seats, ParallelEnv):  # type: ignore[misc]
    """All agents act in each step. The action of one whose turn it is not is ignored."""

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], ...]:
        self._begin(seed)
        return {agent: self.observe(agent) for agent in self.agents}, self._infos()

    def step(self, actions: dict[str, int]) -> tuple[dict[str, Any], ...]:
        rewards, agents, over = self._play(actions), self.agents, self.match.over
        self.agents = [] if over else agents
        observations = {agent: self.observe(agent) for agent in agents}
        return observations, rewards, dict.fromkeys(agents, over), dict.fromkeys(agents, False), self._infos()


class InTurn(Seats, AECEnv):  # type: ignore[misc]
    """Agents act one at a time. Moves of one round stay unseen until all are in."""

    agent_selection: str

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        self._begin(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._open_round()

    def step(self, action: int) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self._move_of(action)
        self._actions[agent], self._cumulative_rewards[agent] = action, 0.0
        if waiting := [each for each in self._to_move() if each not in self._actions]:
            self._clear_rewards()
            self.agent_selection = waiting[0]
        else:
            self.rewards = self._play(self._actions)
            self._accumulate_rewards()
            self._open_round()

    def _open_round(self) -> None:
        self._actions: dict[str, int] = {}
        self.terminations = dict.fromkeys(self.agents, self.match.over)
        self.infos = self._infos()
        self.agent_selection = (self._to_move() or self.agents)[0]


# The names that PettingZoo's own games use.
env, parallel_env = InTurn, Parallel
