"""What depends on a force, and so cannot be written into a model: it is set as a run goes on."""

from collections.abc import Iterable, Sequence

import mujoco
import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.formats.writers import shoe_solref
from strandbeest.robot.holes import PIN_DAMPING_N_S_M
from strandbeest.robot.robot import Joint, Robot
from strandbeest.sim.engines.mujoco.play import Play

_UPDATE_S = 0.002
"""How often the forces are read."""
_NEWEST_SHARE = 0.5
"""Each reading counts for this much of a pin's force, so that one step's jolt cannot lock it."""
_FORCE = slice(3, 6)
"""In MuJoCo's spatial vectors."""
_WALL = int(mujoco.mjtConstraint.mjCNSTR_LIMIT_TENDON)
_BASE = 1
"""The number of its body. The world is 0."""


class Loads:
    """Each hinge's friction, the steadying of loose pins, and the stiffness of each shoe."""

    def __init__(
        self, robot: Robot, plays: Sequence[Play], model: mujoco.MjModel, data: mujoco.MjData
    ) -> None:
        self._model = model
        self._data = data
        self._every = max(1, round(_UPDATE_S / model.opt.timestep))
        hinges = [hinge for hinge in robot.hinges if hinge.pin]
        in_tree = [hinge for hinge in hinges if isinstance(hinge, Joint)]
        closing = hinges[len(in_tree) :]
        self._hinge_dofs = _numbers(model.joint(hinge.name).dofadr[0] for hinge in in_tree)
        self._tendons = _numbers(model.tendon(hinge.name).id for hinge in closing)
        self._drags = np.array([hinge.pin.drag for hinge in hinges if hinge.pin])
        self._arms = np.array([hinge.pin.friction_arm for hinge in hinges if hinge.pin])

        carried = [play.body for play in plays] + [hinge.child for hinge in in_tree]
        self._bodies = _numbers(model.body(name).id for name in carried)
        self._body_of_wall = np.zeros(model.ntendon, int)
        for play in plays:
            self._body_of_wall[model.tendon(play.wall).id] = model.body(play.body).id
        self._on_bodies = np.zeros(model.nbody)
        slides = [name for play in plays for name in play.slides]
        self._slide_dofs = _numbers(model.joint(name).dofadr[0] for name in slides).reshape(-1, 2)
        rooms = np.array([play.room for play in plays])
        # A pin that a force F holds to a wall of radius r swings round it as on a spring of F / r,
        # which MuJoCo takes explicitly. A damper of F / r × step makes that implicit.
        self._damping_per_newton = model.opt.timestep / rooms

        self._shoe = None if robot.feet[0].flex else robot.shoe
        is_ball = model.geom_type == mujoco.mjtGeom.mjGEOM_SPHERE
        self._balls = np.flatnonzero(is_ball)
        self._forces = np.zeros(len(plays) + len(hinges))
        self._steps = 0

    def reset(self) -> None:
        self._forces[:] = 0
        self._steps = 0
        self._set_pins()
        self._inverse_masses = self._model.body_invweight0[self._model.geom_bodyid, 0]
        self._set_shoes(np.zeros(self._model.ngeom))

    def after_a_step(self) -> None:
        self._steps += 1
        if self._steps % self._every:
            return
        if len(self._forces):
            self._forces += _NEWEST_SHARE * (self._forces_across_pins() - self._forces)
            self._set_pins()
        if self._shoe:
            self._set_shoes(self._read_contacts())

    def _forces_across_pins(self) -> Floats:
        data = self._data
        mujoco.mj_rnePostConstraint(self._model, data)
        in_tree = data.cfrc_int[self._bodies, _FORCE]
        closing = data.efc_force[: 3 * len(self._tendons)].reshape(-1, 3)
        in_base = np.concatenate([in_tree, closing]) @ data.xmat[_BASE].reshape(3, 3)
        forces = np.hypot(in_base[:, 0], in_base[:, 2])
        if len(self._slide_dofs):
            # MuJoCo counts a tendon's pull apart from the joint's. What is left lies across it.
            is_wall = data.efc_type == _WALL
            self._on_bodies[:] = 0
            self._on_bodies[self._body_of_wall[data.efc_id[is_wall]]] = data.efc_force[is_wall]
            count = len(self._bodies)
            forces[:count] = np.hypot(forces[:count], self._on_bodies[self._bodies])
        return forces

    def _set_pins(self) -> None:
        model = self._model
        play_count = len(self._slide_dofs)
        damping = PIN_DAMPING_N_S_M + self._forces[:play_count] * self._damping_per_newton
        model.dof_damping[self._slide_dofs] = damping[:, None]
        torques = self._drags + self._arms * self._forces[play_count:]
        tree_count = len(self._hinge_dofs)
        model.dof_frictionloss[self._hinge_dofs] = torques[:tree_count]
        model.tendon_frictionloss[self._tendons] = torques[tree_count:]

    def _read_contacts(self) -> Floats:
        """How far each shape is pressed into the ground. It also learns their inverse masses.

        MuJoCo scales a contact's spring by one that varies with the dampers, and gives it only
        within the row's softness, divided by the implicit spring's own terms.
        """
        data = self._data
        step = self._model.opt.timestep
        is_active = data.contact.efc_address >= 0
        rows = data.contact.efc_address[is_active]
        shapes = data.contact.geom[is_active]
        stiffness, damping, impedance, _ = data.efc_KBIP[rows].T
        implicit = 1 + step * damping + step**2 * stiffness * impedance
        inverse_masses = data.efc_R[rows] * implicit * impedance / (1 - impedance)
        self._inverse_masses[shapes] = inverse_masses[:, None]
        depths = np.zeros(self._model.ngeom)
        np.maximum.at(depths, shapes, -data.contact.dist[is_active, None])
        return depths

    def _set_shoes(self, depths: Floats) -> None:
        if self._shoe is None:
            return
        balls = self._balls
        stiffness = self._shoe.secant_at(depths[balls])
        solref = shoe_solref(stiffness, self._shoe.damping, self._inverse_masses[balls])
        self._model.geom_solref[balls] = solref


def _numbers(values: Iterable[int]) -> np.ndarray:
    return np.fromiter(values, int)
