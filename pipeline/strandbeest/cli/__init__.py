"""The command line: one file a command. Each parses, calls the library and prints."""

import gc
import io
import os
import sys

import typer

from strandbeest.cli import (
    build,
    climb,
    deform,
    gait,
    init,
    mobility,
    optimize,
    path,
    simulate,
    stress,
    sweep,
    terrain,
    tolerance,
)
from strandbeest.cli.flags import as_option
from strandbeest.errors import InputError, StrandbeestError

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's own 700, a tenth of a short command goes on searching the libraries as they load."""

app = typer.Typer(
    help=(
        "From Jansen's holy numbers to a printable walking machine, "
        "its robot model and a simulation."
    ),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    init.init,
    build.build,
    path.path,
    mobility.mobility,
    simulate.simulate,
    terrain.terrain,
    climb.climb,
    sweep.sweep,
    optimize.optimize,
    tolerance.tolerance,
    stress.stress,
    deform.deform,
):
    # The list of commands would keep the line break in a wrapped docstring.
    words = (command.__doc__ or "").split()
    app.command(help=" ".join(words))(command)
app.add_typer(gait.app, name="gait")


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Our matrices are tiny, and idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe is cp1252, and a user's path may not be.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="strandbeest")
    except StrandbeestError as error:
        print(f"Error: {error.spelled(as_option)}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(InputError.exit_status)
    finally:
        # Or Python would search every library's objects for cycles on its way out.
        gc.freeze()
