"""A sweep's finished chunks on disk, and the table that they become."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from filelock import FileLock, Timeout

from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile
from strandbeest.files.spreadsheet import csv_bytes, inert

_ROWS_AT_ONCE = 32_768
"""Small chunks are joined into tables of about this many rows."""
_DIGEST_DIGITS = 16
_LOCK_WAIT_S = 3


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
        file = pa.memory_map(str(self._path(index)))
        return pa.ipc.open_file(file).read_all()

    def tables(self, count: int) -> Iterator[pa.Table]:
        """In order, with small chunks joined."""
        held: list[pa.Table] = []
        for index in range(count):
            held.append(self.get(index))
            is_full = len(held) * len(held[0]) >= _ROWS_AT_ONCE
            is_last = index == count - 1
            if is_full or is_last:
                yield pa.concat_tables(held).unify_dictionaries().combine_chunks()
                held = []

    def write(self, count: int, out: OutputFile) -> None:
        partial = self.folder / "partial"
        if out.path.suffix.lower() == ".parquet":
            _write_parquet(self.tables(count), partial)
        else:
            _write_csv(self.tables(count), partial)
        out.move_in(partial)

    def _path(self, index: int) -> Path:
        return self.folder / f"{index}.arrow"


@contextmanager
def chunks_for(out: Path, fingerprint: str) -> Iterator[Chunks]:
    """The chunks of one sweep, in a folder beside `out` that success removes.

    The folder is named for all that decides the rows, so no other sweep's can get in.
    """
    folder = out.with_name(f".{out.name}.strandbeest-{fingerprint[:_DIGEST_DIGITS]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock", timeout=_LOCK_WAIT_S).acquire()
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
    with parquet.ParquetWriter(
        path,
        first.schema,
        use_dictionary=texts,
        compression="none",
        write_statistics=False,
        store_schema=False,
    ) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _write_csv(tables: Iterator[pa.Table], path: Path) -> None:
    from pyarrow import csv as arrow_csv

    rows_only = arrow_csv.WriteOptions(include_header=False)
    with path.open("wb") as file:
        for index, table in enumerate(tables):
            if index == 0:
                file.write(csv_bytes([table.column_names]))
            columns = [_inert_column(column) for column in table.columns]
            arrow_csv.write_csv(pa.table(columns, names=table.column_names), file, rows_only)


def _inert_column(column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Each distinct text is made inert once. Empty text becomes null, which gets no quotes."""
    if pa.types.is_primitive(column.type):
        return column
    coded = column.dictionary_encode().combine_chunks()
    texts = [inert(text) or None for text in coded.dictionary.to_pylist()]
    return pa.array(texts, pa.string()).take(coded.indices)
