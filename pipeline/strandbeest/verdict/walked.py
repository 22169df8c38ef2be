"""A kit in MuJoCo, with loose pins, once it has walked straight."""

from dataclasses import dataclass
from functools import cached_property

from strandbeest.kit.kit import Kit
from strandbeest.robot.walker.walker import outline_robot
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.engines.mujoco.engine import MujocoEngine
from strandbeest.sim.model import crank_speeds
from strandbeest.sim.rollout import Rollout
from strandbeest.strength.loads import has_loads
from strandbeest.verdict.checks import of_a_walk
from strandbeest.verdict.finding import failed
from strandbeest.verdict.walks import Straight, Turn, turn_on_the_spot, walk_straight


@dataclass(frozen=True)
class Walked:
    """A kit, its straight walk, and the engine as that left it."""

    kit: Kit
    straight: Straight
    engine: Engine

    @classmethod
    def of(cls, kit: Kit) -> "Walked":
        engine = MujocoEngine(outline_robot(kit))
        return cls(kit=kit, straight=walk_straight(kit.design, engine), engine=engine)

    @cached_property
    def turned_left(self) -> Turn:
        design = self.kit.design
        return turn_on_the_spot(design, self.engine, crank_speeds(design), to_left=True)

    @cached_property
    def turned_right(self) -> Turn:
        before = self.turned_left.speeds
        return turn_on_the_spot(self.kit.design, self.engine, before, to_left=False)

    @property
    def loadings(self) -> list[Rollout]:
        """The runs that the links must bear. A turn to the right is the other's mirror image."""
        turn = self.turned_left.rollout
        return [self.straight.rollout, turn] if has_loads(turn) else [self.straight.rollout]

    @property
    def drift_deg(self) -> float:
        return self.straight.walk.yaw_drift_deg_per_10s

    @property
    def failures(self) -> list[str]:
        return [finding.name for finding in failed(of_a_walk(self.straight))]
