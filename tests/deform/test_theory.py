"""The finite elements against textbook solutions."""

import sys
from itertools import product

import cadquery as cq
import numpy as np
import pytest
import skfem
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from strandbeest.deform import Box, DeformableModel, HalfSpace, Material, RigidBody
from strandbeest.errors import CheckError
from strandbeest.fem import laws
from strandbeest.fem.contact import pressing_forces
from strandbeest.fem.elements import Elements
from strandbeest.fem.mesh import TetMesh
from strandbeest.fem.meshing import mesh_solid
from strandbeest.fem.solvers import held_solver

PLA = Material.named("pla")
LENGTH, WIDTH, DEPTH = 100, 8, 4
BENDING = 2300 * WIDTH * DEPTH**3 / 12
FIRST_HZ = 1.8751**2 / (2 * np.pi) * np.sqrt(BENDING / (1240e-12 * WIDTH * DEPTH * LENGTH**4))


@pytest.fixture(scope="module")
def beam():
    return mesh_solid(cq.Solid.makeBox(LENGTH, WIDTH, DEPTH), 4)


def cantilever(mesh, force=(0, 0, 0), material=PLA):
    model = DeformableModel()
    model.register(mesh, material, name="beam")
    model.add_wall("beam", (1e-3, 0, 0), (1, 0, 0))
    model.add_force(force)
    return model.finalize()


def tip(state):
    return state.displacements_mm("beam")[
        state.model["beam"].mesh.points[:, 0] > LENGTH - 1e-6
    ].mean(axis=0)


def test_a_cantilever_bends_and_rings_as_beam_theory_says(beam):
    state = cantilever(beam, (0, 0, -1e5))
    assert state.frequencies_hz()[0] == pytest.approx(FIRST_HZ, rel=0.03)
    state.solve_static()
    assert -tip(state)[2] == pytest.approx(
        1e-4 * WIDTH * DEPTH * LENGTH**4 / (8 * BENDING), rel=0.03
    )


def test_it_bends_the_same_without_metis_as_on_windows(beam, monkeypatch):
    usual, without = cantilever(beam, (0, 0, -1e5)), cantilever(beam, (0, 0, -1e5))
    usual.solve_static()
    monkeypatch.setitem(sys.modules, "pymetis", None)
    without.solve_static()
    assert tip(without) == pytest.approx(tip(usual), abs=1e-7)


def test_linear_elements_fail_that_test():
    state = cantilever(mesh_solid(cq.Solid.makeBox(LENGTH, WIDTH, DEPTH), 4, order=1), (0, 0, -1e5))
    assert state.frequencies_hz()[0] > 1.2 * FIRST_HZ


@pytest.mark.parametrize("damping_s", [0, 1e-4])
def test_a_released_cantilever_rings_at_that_frequency_and_dies_away_as_damped(beam, damping_s):
    bent = cantilever(beam, (0, 0, -1e5))
    bent.solve_static()
    state = cantilever(beam, material=Material(2300, 0.35, 1240, stiffness_damping_s=damping_s))
    state.set_positions("beam", bent.positions_mm("beam"))
    step_s, heights = 1 / FIRST_HZ / 30, []
    for _ in range(42):
        state.step(step_s, check=False)
        heights.append(tip(state)[2])
    heights = np.array(heights)
    before = np.flatnonzero(heights[:-1] * heights[1:] < 0)
    crossings = before + heights[before] / (heights[before] - heights[before + 1])
    assert 1 / ((crossings[2] - crossings[0]) * step_s) == pytest.approx(FIRST_HZ, rel=0.03)
    kept = np.exp(-2 * np.pi * damping_s * np.pi * FIRST_HZ)
    assert heights[20:].min() / tip(bent)[2] == pytest.approx(kept, rel=0.03)


def test_a_large_deflection_follows_the_elastica(beam):
    """At q L³ / EI = 3 the tip drops 0.3396 of the length (Rohde, 1953), not the linear 0.375."""
    state = cantilever(beam, (0, 0, -3e9 * BENDING / LENGTH**3 / (WIDTH * DEPTH)))
    state.solve_static(check=False)
    assert -tip(state)[2] / LENGTH == pytest.approx(0.3396, rel=0.025)


def test_a_column_past_greenhills_load_is_not_reported_as_standing(beam):
    critical = 7.837e9 * BENDING / LENGTH**3 / (WIDTH * DEPTH)
    cantilever(beam, (-0.95 * critical, 0, 0)).solve_static()
    with pytest.raises(
        CheckError, match=r"past (8|9)\d% of the load: it buckles|outside the model's range"
    ):
        cantilever(beam, (-1.1 * critical, 0, 0)).solve_static()


@pytest.mark.parametrize("order", [1, 2])
def test_the_error_falls_at_the_theoretical_rate(order):
    """u = (sin πx sin πy sin πz, 0, 0), under the body force that makes it exact."""
    (lam, mu), errors = PLA.lame, []
    for cuts in (4, 8) if order == 2 else (10, 20):
        cube = skfem.MeshTet.init_tensor(*[np.linspace(0, 1, cuts + 1)] * 3)
        basis = skfem.Basis(cube, skfem.ElementTetP2() if order == 2 else skfem.ElementTetP1())
        mesh = TetMesh.oriented(basis.doflocs.T, basis.element_dofs.T)
        elements = Elements.of(mesh, 5)
        (sx, sy, sz), (cx, cy, cz) = (
            f(np.pi * elements.at_points(mesh.points)).transpose(2, 0, 1) for f in (np.sin, np.cos)
        )
        force = np.pi**2 * np.stack(
            [(lam + 4 * mu) * sx * sy * sz, -(lam + mu) * cx * cy * sz, -(lam + mu) * cx * sy * cz],
            -1,
        )
        held = (abs(mesh.points - 0.5) > 0.499).any(axis=1)
        moved = held_solver(elements.stiffness(laws.hooke(PLA)), held)(
            elements.load(force).ravel()
        ).reshape(-1, 3)
        error = elements.at_points(moved) - (sx * sy * sz)[..., None] * [1, 0, 0]
        errors.append(np.sqrt((elements.weights * (error**2).sum(axis=2)).sum()))
    assert np.log2(errors[0] / errors[1]) == pytest.approx(order + 1, abs=0.3)


def test_the_stress_at_a_hole_is_howlands():
    """A hole of a fifth of the width: 2.51 times the net stress."""
    model, pull = DeformableModel(), RigidBody(lambda time_s: (0, 0, 0.01 * time_s))
    plate = model.register(
        cq.Workplane("XZ").box(20, 70, 1).faces(">Y").workplane().hole(4), PLA, 2
    )
    model.add_fixed_constraint(plate, HalfSpace(), (0, 0, -35))
    model.add_fixed_constraint(plate, Box(30, 30, 2), (0, 0, 36), pull)
    state = model.finalize()
    state.time_s = 1
    state.solve_static()
    stress, points = state.stress_mpa(plate)[:, 2, 2], model[plate].mesh.points
    elements = Elements.of(model[plate].mesh)
    force = (elements.at_points(stress[:, None])[..., 0] * elements.weights).sum() / 70
    assert stress[abs(points[:, 2]) < 5].max() / (force / 16) == pytest.approx(2.51, rel=0.05)


def test_a_sphere_on_the_ground_follows_hertz():
    radius, depth = 10, 0.005
    half = cq.Solid.makeSphere(radius, angleDegrees1=-90, angleDegrees2=0)
    mesh = mesh_solid(
        half, 4, finer=[(x, y, z - radius, 0.1) for x, y, z in product((-0.3, 0, 0.3), repeat=3)]
    )
    (force,) = pressing_forces(mesh, PLA, mesh.points[:, 2] > -1e-6, np.array([[0, 0, -1]]), depth)
    hertz = 4 / 3 * 2300 / (1 - 0.35**2) * radius**0.5 * depth**1.5
    assert force == pytest.approx(hertz, rel=0.03)


@pytest.mark.parametrize("law", ["corotated", "neo-hookean", "linear"])
def test_a_rigid_rotation_gives_no_stress_but_in_the_linear_law_which_says_so(beam, law):
    state = cantilever(beam, material=Material(2300, 0.35, 1240, law=law))
    state.set_positions("beam", Rotation.from_rotvec([1, 2, 0.5]).apply(beam.points) + 30)
    assert (state.von_mises_mpa("beam").max() < 1e-8) == (law != "linear") == (state.faults() == [])


@given(st.sampled_from(["corotated", "neo-hookean", "linear"]), st.integers(0, 1000))
def test_the_tangent_is_the_derivative_of_the_stress(law, seed):
    material, random = Material(10, 0.3, 1000, law=law), np.random.default_rng(seed)
    f = Rotation.random(rng=random).as_matrix() @ (np.eye(3) + random.uniform(-0.2, 0.2, (1, 3, 3)))
    nudge = random.normal(size=(3, 3)) * 1e-6
    change = (laws.piola(material, f + nudge) - laws.piola(material, f - nudge)) / 2
    assert (laws.tangent(material, f) * nudge).sum(axis=(-1, -2)).ravel() == pytest.approx(
        change.ravel(), abs=1e-11
    )
    assert laws.tangent(material, np.eye(3)[None]).ravel() == pytest.approx(
        laws.hooke(material).ravel()
    )
