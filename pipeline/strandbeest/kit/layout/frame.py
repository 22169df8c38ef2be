"""The frame: plates threaded on rods that run through the whole machine, with the deck and motors in the middle."""

from strandbeest_parts import crank, deck, hardware, motor, plate
from strandbeest_parts.spacer import tube

from strandbeest.design.design import SCREW_MM, Design
from strandbeest.kit.kit import Body, Fastener, Piece, Pieces
from strandbeest.kit.layout.stations import Stations
from strandbeest.kit.plan.plan import Plan, motor_case
from strandbeest.kit.plan.stack import Spacing, end_float, gaps_between
from strandbeest.linkage.definition import AXIS, FRAME

BODY = Body(FRAME)
_TIES = {"rear tie": -deck.HALF_WIDTH, "front tie": deck.HALF_WIDTH}


def rod_places(plan: Plan) -> dict[str, complex]:
    return plan.pivots | {name: complex(x, plan.tie_height) for name, x in _TIES.items()}


def lay_middle(kit: Pieces, design: Design, plan: Plan, stations: Stations) -> dict[str, Piece]:
    """What both sides share. Returns the rods by name."""
    length = round(2 * stations.half_deck, 6)
    kit.lay(deck.deck(plan.deck_underside, plan.tie_height, length), BODY, -length / 2)
    between_motors = length - 2 * (plate.MOTOR_FACE + design.motor.length_mm - plate.THICKNESS)
    stop = motor.motor_stop(motor_case(design), round(between_motors - 0.2, 3))
    kit.lay(stop, BODY, -stop.height / 2)
    floor = plan.deck_underside + deck.WALL + 0.05
    for name, mass_g in (
        ("battery", design.file.load.battery_g),
        ("payload", design.file.load.payload_g),
    ):
        if mass_g:
            block = deck.load(name, mass_g, length - 2)
            kit.lay(block, BODY, -block.height / 2, at=1j * floor)
            floor += block.footprint.bounds[3]
    rod = hardware.rod(stations.rod_length)
    return {
        name: kit.lay(rod, BODY, -rod.height / 2, at=at, on=(f"rod {name}",))
        for name, at in rod_places(plan).items()
    }


def lay_side_frame(
    kit: Pieces, spacing: Spacing, stations: Stations, rods: dict[str, Piece]
) -> None:
    """The legs must be in place already: the spacers fill what they leave of each rod."""
    design, case = spacing.design, motor_case(spacing.design)
    places = tuple((name, rod.at) for name, rod in rods.items())
    on = ("crank axis", *(f"rod {name}" for name in rods))
    inside = stations.half_deck + plate.THICKNESS
    gearmotor = motor.motor(design.motor.title, case, design.motor.length_mm, design.motor.mass_g)
    kit.lay(gearmotor, BODY, inside - plate.MOTOR_FACE - gearmotor.height, on=on[:1])
    mount = plate.motor_mount(places, case, design.motor.length_mm, design.motor.shaft_diameter_mm)
    kit.lay(mount, BODY, inside - mount.height, on=on, step=1)
    bearings = [station for station in stations.along_crank if station.bay is None]
    plates = [(station.start + spacing.gap, station.end - spacing.gap) for station in bearings]
    for station in bearings:
        middle = plate.bearing_plate(
            places, crank.PIN_DIAMETER + design.hole_clearances[FRAME, AXIS]
        )
        kit.lay(middle, BODY, station.start + spacing.gap, on=on, step=station.step)
    axle = spacing.gap + crank.WEB_THICKNESS - 0.4
    kit.lay(
        plate.outer_plate(places, axle),
        BODY,
        stations.outer_plate - axle,
        on=on,
        step=stations.last_step,
    )

    for name, rod in rods.items():
        axis, at = f"rod {name}", rod.at
        stack_float = 0 if name in _TIES else end_float(design.fits_at(name.rstrip("'")))
        for start, end, slack in gaps_between(
            inside, plates + kit.taken(axis, "link"), stations.outer_plate, stack_float
        ):
            if name in _TIES:
                # Pillars are clamped tight and set the frame's width. On a pivot rod the links must stay free.
                filling = iter(
                    [(tube("pillar", deck.EYE, SCREW_MM + 0.4, round(end - start, 2)), start)]
                )
            else:
                filling = spacing.fill(start, end, slack)
            for part, out in filling:
                step = next(
                    (each.step for each in stations.along_crank if each.end > end),
                    stations.last_step,
                )
                kit.lay(part, BODY, out, at=at, on=(axis,), step=step)
        out, step = stations.outer_plate + plate.THICKNESS, stations.last_step
        kit.lay(hardware.washer(), BODY, out, at=at, on=(axis,), step=step)
        nut = kit.lay(
            hardware.nut(),
            BODY,
            out + hardware.WASHER_THICKNESS,
            at=at,
            z_outward=True,
            on=(axis,),
            step=step,
        )
        kit.fasteners.append(Fastener(axis, rod, nut))
