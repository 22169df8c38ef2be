"""A sweep's finished chunks on disk, and the table that they become."""

import csv
import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from filelock import FileLock, Timeout

from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile
from strandbeest.files.spreadsheet import inert

_ROWS_AT_ONCE = 32_768


class Chunks:
    """Each chunk is a file that appears whole or not at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, index: int) -> bool:
        """A power cut can leave a renamed file short, so it is opened to see."""
        try:
            with pa.OSFile(str(self._path(index))) as file:
                pa.ipc.open_file(file)
        except (OSError, pa.ArrowInvalid):
            return False
        return True

    def add(self, index: int, table: pa.Table) -> None:
        partial = self.folder / "partial"
        with pa.OSFile(str(partial), "wb") as file, pa.ipc.new_file(file, table.schema) as writer:
            writer.write(table)
        partial.replace(self._path(index))

    def get(self, index: int) -> pa.Table:
        return pa.ipc.open_file(pa.memory_map(str(self._path(index)))).read_all()

    def tables(self, count: int) -> Iterator[pa.Table]:
        """In order, with small chunks joined."""
        held: list[pa.Table] = []
        for index in range(count):
            held.append(self.get(index))
            if len(held) * len(held[0]) >= _ROWS_AT_ONCE or index == count - 1:
                yield pa.concat_tables(held).unify_dictionaries().combine_chunks()
                held = []

    def write(self, count: int, out: OutputFile) -> None:
        partial = self.folder / "partial"
        (_write_parquet if out.path.suffix.lower() == ".parquet" else _write_csv)(
            self.tables(count), partial
        )
        out.move_in(partial)

    def _path(self, index: int) -> Path:
        return self.folder / f"{index}.arrow"


@contextmanager
def chunks_for(out: Path, fingerprint: str) -> Iterator[Chunks]:
    """The folder is named for all that decides the rows, so no other sweep's can get in. Success removes it."""
    folder = out.with_name(f".{out.name}.strandbeest-{fingerprint[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock", timeout=3).acquire()
    except Timeout:
        raise InputError(f"This same command is already running into {out}.") from None
    except OSError as error:
        raise InputError(
            f"Cannot write beside {out}: {error.strerror}. Choose another place."
        ) from None
    finished = False
    try:
        with lock:
            yield Chunks(folder)
        finished = True
    finally:
        if finished or not any(folder.glob("*.arrow")):
            shutil.rmtree(folder, ignore_errors=True)


def _write_parquet(tables: Iterator[pa.Table], path: Path) -> None:
    from pyarrow import parquet

    first = next(tables)
    texts = [field.name for field in first.schema if not pa.types.is_primitive(field.type)]
    # Measured numbers hardly compress, and trying costs more than measuring them did.
    options = {
        "use_dictionary": texts,
        "compression": "none",
        "write_statistics": False,
        "store_schema": False,
    }
    with parquet.ParquetWriter(path, first.schema, **options) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _write_csv(tables: Iterator[pa.Table], path: Path) -> None:
    from pyarrow import csv as arrow_csv

    with path.open("wb") as file:
        for index, table in enumerate(tables):
            if not index:
                csv.writer(header := io.StringIO(), lineterminator="\n").writerow(
                    map(inert, table.column_names)
                )
                file.write(header.getvalue().encode())
            columns = [
                column if pa.types.is_primitive(column.type) else _inert_text(column)
                for column in table.columns
            ]
            arrow_csv.write_csv(
                pa.table(columns, table.column_names),
                file,
                arrow_csv.WriteOptions(include_header=False),
            )


def _inert_text(column: pa.ChunkedArray) -> pa.Array:
    coded = column.dictionary_encode().combine_chunks()
    return pa.array(
        [inert(text) or None for text in coded.dictionary.to_pylist()], pa.string()
    ).take(coded.indices)
