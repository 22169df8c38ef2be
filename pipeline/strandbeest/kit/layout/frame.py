"""The frame: plates on rods that run through the whole machine, round the deck and the motors."""

from strandbeest_parts import crank, deck, hardware, motor, plate
from strandbeest_parts.family import Family
from strandbeest_parts.part import Part
from strandbeest_parts.spacer import LOOSE_BORE_MM, tube

from strandbeest.design.design import Design
from strandbeest.kit.axes import CRANK_AXIS, PivotRod, Rod, TieRod
from strandbeest.kit.bodies import Body
from strandbeest.kit.kit import Piece
from strandbeest.kit.layout.pieces import Pieces
from strandbeest.kit.layout.stations import Stations, bearing_bore
from strandbeest.kit.plan.plan import Plan, motor_case
from strandbeest.kit.plan.stack import Spacing, end_float, gaps_between
from strandbeest.linkage.definition import FRAME

_BODY = Body(FRAME)
_STOP_PLAY_MM = 0.2
"""How much shorter the stop is than the room between the motors."""
_AXLE_SHORT_MM = 0.4
"""Of the last web's far face."""
_LOAD_LIFT_MM = 0.05
"""Off the deck, so that their meshes never overlap."""
_LOAD_END_ROOM_MM = 1.0
"""Between a load and each end of the deck."""


def lay_middle(kit: Pieces, design: Design, plan: Plan, stations: Stations) -> dict[Rod, Piece]:
    """Lay what both sides share, and return the rods."""
    length = round(2 * stations.half_deck, 6)
    tray = deck.deck(
        design.hardware, underside=plan.deck_underside, tie_height=plan.tie_height, length=length
    )
    kit.lay(tray, _BODY, out=-length / 2)

    motor_reach = plate.MOTOR_FACE + design.motor.length_mm - plate.THICKNESS
    between_motors = length - 2 * motor_reach
    stop_length = round(between_motors - _STOP_PLAY_MM, 3)
    stop = motor.motor_stop(motor_case(design), stop_length)
    kit.lay(stop, _BODY, out=-stop.height / 2)

    _lay_loads(kit, design, plan, deck_length=length)

    rod = hardware.rod(design.hardware, stations.rod_length)
    rods = {}
    for axis, at in rod_places(plan).items():
        rods[axis] = kit.lay(rod, _BODY, out=-rod.height / 2, at=at, on=[axis])
    return rods


def _lay_loads(kit: Pieces, design: Design, plan: Plan, deck_length: float) -> None:
    """The battery lies on the deck, and the payload on top of it."""
    load = design.file.load
    masses_g = {Family.BATTERY: load.battery_g, Family.PAYLOAD: load.payload_g}
    length = deck_length - 2 * _LOAD_END_ROOM_MM
    floor = plan.deck_underside + deck.WALL + _LOAD_LIFT_MM
    for family, mass_g in masses_g.items():
        if mass_g:
            block = deck.load(family, mass_g=mass_g, length=length)
            kit.lay(block, _BODY, out=-block.height / 2, at=1j * floor)
            _, _, _, top = block.footprint.bounds
            floor += top


def lay_side_frame(
    kit: Pieces, spacing: Spacing, stations: Stations, rods: dict[Rod, Piece]
) -> None:
    """The legs must be in place already: the spacers fill what they leave of each rod."""
    _lay_plates(kit, spacing, stations, rods)
    for axis, rod in rods.items():
        _fill_rod(kit, spacing, stations, axis, rod.at)
        _lay_nut(kit, spacing.design, stations, axis, rod)


def rod_places(plan: Plan) -> dict[Rod, complex]:
    places: dict[Rod, complex] = dict(plan.pivots.items())
    places[TieRod(is_front=False)] = complex(-deck.HALF_WIDTH, plan.tie_height)
    places[TieRod(is_front=True)] = complex(deck.HALF_WIDTH, plan.tie_height)
    return places


def _labelled(places: dict[Rod, complex]) -> plate.Rods:
    return tuple((axis.label, at) for axis, at in places.items())


def motor_mount(design: Design, places: dict[Rod, complex]) -> Part:
    return plate.motor_mount(
        design.hardware,
        _labelled(places),
        motor_case(design),
        motor_length=design.motor.length_mm,
        shaft_diameter=design.motor.shaft_diameter_mm,
    )


def _lay_plates(kit: Pieces, spacing: Spacing, stations: Stations, rods: dict[Rod, Piece]) -> None:
    design = spacing.design
    sizes = design.hardware
    case = motor_case(design)
    rod_at = {axis: rod.at for axis, rod in rods.items()}
    places = _labelled(rod_at)
    through = [CRANK_AXIS, *rods]
    inside = stations.half_deck + plate.THICKNESS

    gearmotor = motor.motor(
        design.motor.title, case, length=design.motor.length_mm, mass_g=design.motor.mass_g
    )
    motor_back = inside - plate.MOTOR_FACE - gearmotor.height
    kit.lay(gearmotor, _BODY, motor_back, on=[CRANK_AXIS])
    mount = motor_mount(design, rod_at)
    kit.lay(mount, _BODY, inside - mount.height, on=through)

    for station in stations.bearings:
        middle = plate.bearing_plate(sizes, places, bearing_bore(design))
        kit.lay(middle, _BODY, station.start + spacing.gap, on=through, stage=station.stage)

    axle = spacing.gap + crank.WEB_THICKNESS - _AXLE_SHORT_MM
    outer = plate.outer_plate(sizes, places, axle)
    kit.lay(outer, _BODY, stations.outer_plate - axle, on=through, stage=stations.closing)


def _fill_rod(kit: Pieces, spacing: Spacing, stations: Stations, axis: Rod, at: complex) -> None:
    """Pillars are clamped tight and set the frame's width. On a pivot rod the links stay free."""
    design = spacing.design
    inside = stations.half_deck + plate.THICKNESS
    taken = [bearing.plate_span(spacing) for bearing in stations.bearings]
    taken += kit.links_on(axis)
    stack_float = end_float(design.fits_at(axis.pin)) if isinstance(axis, PivotRod) else 0
    openings = gaps_between(
        start=inside, taken=taken, end=stations.outer_plate, stack_float=stack_float
    )
    for start, end, slack in openings:
        if isinstance(axis, PivotRod):
            filling = list(spacing.fill(start, end, slack))
        else:
            bore = design.hardware.thread.diameter + LOOSE_BORE_MM
            pillar = tube(Family.PILLAR, outside=deck.EYE, bore=bore, length=round(end - start, 2))
            filling = [(pillar, start)]
        stage = stations.stage_that_covers(end)
        for part, out in filling:
            kit.lay(part, _BODY, out, at=at, on=[axis], stage=stage)


def _lay_nut(kit: Pieces, design: Design, stations: Stations, axis: Rod, rod: Piece) -> None:
    sizes = design.hardware
    out = stations.outer_plate + plate.THICKNESS
    kit.lay(hardware.washer(sizes), _BODY, out, at=rod.at, on=[axis], stage=stations.closing)
    nut = kit.lay(
        hardware.nut(sizes),
        _BODY,
        out=out + sizes.washer.thickness,
        at=rod.at,
        z_outward=True,
        on=[axis],
        stage=stations.closing,
    )
    kit.fasten(axis, rod, nut)
