"""The compiled loops that solve and measure very many legs.

The same solver runs here, in single precision and with a block of designs side by side, so that
each instruction works on eight of them. `i` is always a design's place in its block.

No inner loop reads one row of an array and writes another: only then does the compiler vectorise
them. That is why a pin is placed in `new_x` and `new_y` first, and copied from there.
"""

import numpy as np
from numpy.typing import NDArray

from strandbeest.compiled import compiled, inlined
from strandbeest.linkage import solver

Singles = NDArray[np.float32]

FIGURES = ("width_mm", "height_mm", "stance_fraction", "stride_mm", "leg_height_mm")
"""The rows of the figures that `foot_paths` fills in."""
_FIGURE_COUNT = len(FIGURES)
_WIDTH, _HEIGHT, _STANCE, _STRIDE, _LEG_HEIGHT = range(_FIGURE_COUNT)

START, END, SIDE, IS_RIGID = range(4)
"""The columns of a rule. Its side is 1 for left, -1 for right, or 0 if offsets place the pin."""
LEAST, MOST = range(2)
"""The two halves of the spans that `foot_paths` fills in."""

_BLOCK = 128
"""How many designs are solved side by side."""
_CRANK_SIZE = 0
_CRANK_PIN = 1
_FIRST_PIVOT = 2
"""Pins are numbered as in `Linkage.pin_names`, where the axis and the crank pin come first."""

_circles_meet = inlined(solver.circles_meet)
_offset_from = inlined(solver.offset_from)
_slackness = inlined(solver.slackness)
_is_in_line = inlined(solver.is_in_line)
_in_line = inlined(solver.in_line)


@inlined
def _size_row(pin: int) -> int:
    """The row of the first of a pin's two sizes. The other is in the next row."""
    return 1 + 2 * (pin - _FIRST_PIVOT)


@compiled
def foot_paths(
    sizes: Singles,
    rules: np.ndarray,
    foot: int,
    turn: Singles,
    band: float,
    figures: Singles,
    spans: Singles,
) -> None:
    """Turn each design's crank once, and measure the path of its foot.

    Args:
        sizes: (size, design) in mm: the crank, then two rows for each pivot and each rule.
        rules: A row for each moving pin: its two base pins, its side and whether it is rigid.
        foot: The number of the pin to measure.
        turn: (2, angle): the cosine and the sine of each crank angle.
        band: The foot is in stance within this many mm of its lowest point.
        figures: (figure, design), filled in.
        spans: (2, rule, design), filled in with the least and the greatest squared distance
            between each rule's base pins.
    """
    design_count = sizes.shape[1]
    angle_count = turn.shape[1]
    rule_count = len(rules)
    pin_count = _FIRST_PIVOT + (len(sizes) - 1) // 2
    first_moving = pin_count - rule_count

    own = np.empty((len(sizes), _BLOCK), np.float32)
    found = np.empty((_FIGURE_COUNT, _BLOCK), np.float32)
    x = np.zeros((pin_count, _BLOCK), np.float32)
    y = np.zeros((pin_count, _BLOCK), np.float32)
    new_x = np.empty(_BLOCK, np.float32)
    new_y = np.empty(_BLOCK, np.float32)
    least = np.empty((rule_count, _BLOCK), np.float32)
    most = np.empty((rule_count, _BLOCK), np.float32)
    along = np.empty((rule_count, _BLOCK), np.float32)
    across = np.empty((rule_count, _BLOCK), np.float32)
    foot_x = np.empty((angle_count, _BLOCK), np.float32)
    foot_y = np.empty((angle_count, _BLOCK), np.float32)

    for block_start in range(0, design_count, _BLOCK):
        _load_block(sizes, block_start, own)
        _place_pivots(own, first_moving, x, y)
        least.fill(np.inf)
        most.fill(0)

        for angle in range(angle_count):
            cosine = turn[0, angle]
            sine = turn[1, angle]
            for i in range(_BLOCK):
                crank = own[_CRANK_SIZE, i]
                x[_CRANK_PIN, i] = crank * cosine
                y[_CRANK_PIN, i] = crank * sine

            for rule in range(rule_count):
                start = rules[rule, START]
                end = rules[rule, END]
                side = np.float32(rules[rule, SIDE])
                is_rigid = rules[rule, IS_RIGID]
                pin = first_moving + rule
                row = _size_row(pin)

                # Each loop below runs for the whole block, or not at all.
                solved = _BLOCK if angle == 0 or not is_rigid else 0

                # A pin on a rigid link stays where the first angle found it, along and across its
                # base.
                carried = _BLOCK - solved
                for i in range(carried):
                    dx = x[end, i] - x[start, i]
                    dy = y[end, i] - y[start, i]
                    new_x[i] = x[start, i] + along[rule, i] * dx - across[rule, i] * dy
                    new_y[i] = y[start, i] + along[rule, i] * dy + across[rule, i] * dx

                by_distances = solved if side else 0
                for i in range(by_distances):
                    dx = x[end, i] - x[start, i]
                    dy = y[end, i] - y[start, i]
                    squared = dx * dx + dy * dy
                    least[rule, i] = np.minimum(squared, least[rule, i])
                    most[rule, i] = np.maximum(squared, most[rule, i])
                    first = own[row, i]
                    second = own[row + 1, i]
                    right, up = _circles_meet(dx, dy, first, second, side)
                    new_x[i] = x[start, i] + right
                    new_y[i] = y[start, i] + up

                maybe_in_line = solved if side and is_rigid else 0
                for i in range(maybe_in_line):
                    dx = x[end, i] - x[start, i]
                    dy = y[end, i] - y[start, i]
                    first = own[row, i]
                    second = own[row + 1, i]
                    slack = _slackness(dx, dy, first, second)
                    if _is_in_line(slack, first + second):
                        right, up = _in_line(dx, dy, first, second)
                        new_x[i] = x[start, i] + right
                        new_y[i] = y[start, i] + up

                by_offsets = 0 if side else solved
                for i in range(by_offsets):
                    dx = x[end, i] - x[start, i]
                    dy = y[end, i] - y[start, i]
                    least[rule, i] = dx * dx + dy * dy
                    right, up = _offset_from(dx, dy, own[row, i], own[row + 1, i])
                    new_x[i] = x[start, i] + right
                    new_y[i] = y[start, i] + up

                # At the first angle, `least` is the squared length of the base.
                noted = 0 if angle else _BLOCK
                for i in range(noted):
                    dx = x[end, i] - x[start, i]
                    dy = y[end, i] - y[start, i]
                    right = new_x[i] - x[start, i]
                    up = new_y[i] - y[start, i]
                    along[rule, i] = (right * dx + up * dy) / least[rule, i]
                    across[rule, i] = (up * dx - right * dy) / least[rule, i]

                for i in range(_BLOCK):
                    x[pin, i] = new_x[i]
                    y[pin, i] = new_y[i]

            for i in range(_BLOCK):
                foot_x[angle, i] = x[foot, i]
                foot_y[angle, i] = y[foot, i]

        _measure(foot_x, foot_y, band, found)
        for i in range(min(_BLOCK, design_count - block_start)):
            design = block_start + i
            for figure in range(_FIGURE_COUNT):
                figures[figure, design] = found[figure, i]
            for rule in range(rule_count):
                spans[LEAST, rule, design] = least[rule, i]
                spans[MOST, rule, design] = most[rule, i]


@inlined
def _load_block(sizes: Singles, block_start: int, own: Singles) -> None:
    """A short last block is padded, so a design's figures never depend on its place in a sweep."""
    last = sizes.shape[1] - 1
    for row in range(len(sizes)):
        for i in range(_BLOCK):
            design = min(block_start + i, last)
            own[row, i] = sizes[row, design]


@inlined
def _place_pivots(own: Singles, first_moving: int, x: Singles, y: Singles) -> None:
    for pivot in range(_FIRST_PIVOT, first_moving):
        row = _size_row(pivot)
        for i in range(_BLOCK):
            x[pivot, i] = own[row, i]
            y[pivot, i] = own[row + 1, i]


@compiled
def _measure(x: Singles, y: Singles, band: float, found: Singles) -> None:
    """As `path.measure_path` does, from (angle, design) positions of the foot."""
    angle_count = len(x)
    west = np.full(_BLOCK, np.inf, np.float32)
    east = np.full(_BLOCK, -np.inf, np.float32)
    low = west.copy()
    high = east.copy()
    for angle in range(angle_count):
        for i in range(_BLOCK):
            foot_x = x[angle, i]
            foot_y = y[angle, i]
            west[i] = np.minimum(foot_x, west[i])
            east[i] = np.maximum(foot_x, east[i])
            low[i] = np.minimum(foot_y, low[i])
            high[i] = np.maximum(foot_y, high[i])

    zero = np.float32(0)
    one = np.float32(1)
    steps_down = np.zeros(_BLOCK, np.float32)
    stance_west = east.copy()
    stance_east = west.copy()
    for angle in range(angle_count):
        before = angle - 1 if angle else angle_count - 1
        for i in range(_BLOCK):
            # Heights above the top of the band, at each end of this step.
            was = y[before, i] - low[i] - band
            now = y[angle, i] - low[i] - band
            touches = (was <= 0) | (now <= 0)

            # The part of the step that is in the band, as shares of the step and then along x.
            crossing = was / (was - now)
            enters = zero if was <= 0 else crossing
            leaves = one if now <= 0 else crossing
            from_x = x[before, i]
            step_x = x[angle, i] - from_x
            entry_x = from_x + enters * step_x
            exit_x = from_x + leaves * step_x

            steps_down[i] += leaves - enters if touches else zero
            step_west = np.minimum(entry_x, exit_x) if touches else stance_west[i]
            stance_west[i] = np.minimum(step_west, stance_west[i])
            step_east = np.maximum(entry_x, exit_x) if touches else stance_east[i]
            stance_east[i] = np.maximum(step_east, stance_east[i])

    for i in range(_BLOCK):
        found[_WIDTH, i] = east[i] - west[i]
        found[_HEIGHT, i] = high[i] - low[i]
        found[_STANCE, i] = steps_down[i] / angle_count
        found[_STRIDE, i] = stance_east[i] - stance_west[i]
        found[_LEG_HEIGHT, i] = -low[i]
