"""What the environments have in common on the outside: spaces, cloning and rendering."""

from typing import Any, Self

import numpy as np
from gymnasium import logger, spaces

from arena.config.arguments import choice
from arena.envs.episodes import Episodes
from arena.envs.infos import Columns, situation, state_size
from arena.envs.render.text import scene_of

RENDER_MODES = ["human", "ansi", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 2}
CONTAINERS = {dict, list, np.ndarray}


class Base:
    render_mode: str | None

    def _set_up(self, episodes: Episodes, render_mode: str | None) -> None:
        self._episodes = episodes
        self.layout = episodes.layout
        self.opponent_names = [player.name for player in episodes.driver.opponents]
        self.state_space = spaces.Box(0, 1, (state_size(self.layout),), np.float32)
        self.render_mode = (
            None if render_mode is None else choice("render_mode", render_mode, RENDER_MODES)
        )

    def _observation_space(self) -> spaces.Space[Any]:
        numbers = spaces.Box(0, 1, (self.layout.size,), np.float32)
        if self._episodes.options.flat:
            return numbers
        mask = spaces.Box(0, 1, (self.layout.actions,), np.int8)
        return spaces.Dict(observation=numbers, action_mask=mask)

    def _observation(self, numbers: Any, mask: Any) -> Any:
        """Return an observation, or a batch of them, in the form that the options ask for."""
        if self._episodes.options.flat:
            return numbers
        return {"observation": numbers, "action_mask": mask.copy()}

    def _situation(self, observations: Any) -> Columns:
        """Return what `info` says of these observations. It has the masks of flat ones."""
        columns = situation(self._episodes, observations)
        if self._episodes.options.flat:
            columns["action_mask"] = self._episodes.masks.copy()
        return columns

    def clone(self) -> Self:
        """Return a copy that plays on exactly as this one would. Only the spaces are shared."""
        twin = object.__new__(type(self))
        for key, value in vars(self).items():
            vars(twin)[key] = value.copy() if type(value) in CONTAINERS else value
        twin._episodes = self._episodes.clone()
        return twin

    def _render(self, env: int) -> Any:
        if self.render_mode is None:
            logger.warn("render() needs a render_mode, given when the environment is made")
            return None
        scene = scene_of(self._episodes, env)
        if self.render_mode == "rgb_array":
            from arena.envs.render.image import draw

            return draw(scene)
        if self.render_mode == "human":
            print(scene.text(), end="\n\n")
            return None
        return scene.text()
