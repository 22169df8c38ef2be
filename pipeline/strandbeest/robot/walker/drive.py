"""A design's motors and battery, from their data sheets."""

import math

from strandbeest.catalogue.motors import RATED_V, Gearmotor
from strandbeest.design.design import Design
from strandbeest.errors import InputError
from strandbeest.kit.bodies import Body, Side
from strandbeest.linkage.definition import CRANK
from strandbeest.robot.actuators import Battery, Motor, Winding
from strandbeest.units import COULOMBS_PER_MAH, RAD_S_PER_RPM


def battery_of(design: Design) -> Battery:
    given = design.file.battery
    return Battery(
        voltage=given.voltage_v,
        resistance=given.resistance_ohm,
        charge=given.capacity_mah * COULOMBS_PER_MAH,
    )


def motors_of(design: Design) -> tuple[Motor, ...]:
    bearing = next(iter(design.linkage.joints))
    winding = _winding(design.motor)
    battery = battery_of(design)
    stall_torque, free_speed = winding.line_on(battery, motors=len(Side))
    if stall_torque <= 0:
        raise InputError(
            f"battery.voltage_v = {battery.voltage:g} with battery.resistance_ohm = "
            f"{battery.resistance:g} cannot turn two of the {design.motor.title}, even unloaded."
        )
    return tuple(
        Motor(
            name=side.value,
            joint=Body(CRANK, side).name_for(bearing),
            stall_torque=stall_torque,
            free_speed=free_speed,
            gear_ratio=design.motor.gear_ratio,
            rotor_inertia=design.motor.rotor_kg_m2,
            winding=winding,
        )
        for side in Side
    )


def _winding(motor: Gearmotor) -> Winding:
    resistance = RATED_V / motor.stall_current_a
    back_emf = RATED_V - resistance * motor.free_current_a
    return Winding(
        resistance=resistance,
        free_current=motor.free_current_a,
        torque_per_amp=motor.stall_nm / (motor.stall_current_a - motor.free_current_a),
        volts_per_speed=back_emf / (motor.free_rpm * RAD_S_PER_RPM),
        continuous_current=motor.continuous_share * motor.stall_current_a,
        gearbox_torque=motor.gearbox_nm or math.inf,
    )
