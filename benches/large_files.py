"""Checks that ten times the rows of each file format cost about ten times as much, under 4 GB.

    cargo build --release && python benches/large_files.py

It then times the refusal of files past the limits, and exits with 1 if anything misses its bound.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

CAP_BYTES = 4 * 10**9
# Larger tables miss the processor's cache more often, and sorting takes a little over linear time.
MOST_GROWTH = 13
MOST_REFUSAL_SECONDS = 2
MOST_COLUMNS = 16_384
HEADER = ["person", "case", "condition", "decision", "reference", "output", "order", "seconds"]
CASES = 100
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
QUERIED = "CSV, through a query"
QUERY = f"""SELECT {", ".join(f'"{it}"' for it in HEADER[:-1])}, seconds + 1 AS seconds FROM data"""

Row = list[str | int | float]
Writer = Callable[[Path, int], None]


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_bytes: int
    printed: str


def study(rows: int) -> Iterator[Row]:
    rng = random.Random(1)
    for row in range(rows):
        person, case = divmod(row, CASES)
        condition = ["without", "with"][(person + case) % 2]
        reference = ["no", "yes"][case // 2 % 2]
        decision = reference if rng.random() < 0.5 else rng.choice(["no", "yes"])
        seconds = rng.randrange(10, 900) / 10
        yield [f"p{person}", f"c{case}", condition, decision, reference, "yes", case, seconds]


def csv_lines(rows: int, cell: str = "{}", separator: str = ",") -> Iterator[str]:
    line = separator.join([cell] * len(HEADER)) + "\n"
    yield line.format(*HEADER)
    yield from (line.format(*row) for row in study(rows))


def objects(rows: int, has_own_key: bool = False) -> Iterator[str]:
    for place, row in enumerate(study(rows)):
        own = {f"note{place}": 1} if has_own_key else {}
        yield json.dumps(dict(zip(HEADER, row, strict=True)) | own) + "\n"


def array(rows: int) -> Iterator[str]:
    yield from (("," if place else "[") + line for place, line in enumerate(objects(rows)))
    yield "]"


def own_raters(rows: int) -> Iterator[str]:
    for item in range(rows):
        yield json.dumps({"item": item, "ann": item % 2, f"rater{item}": item % 3 % 2}) + "\n"


def text(lines: Callable[[int], Iterable[str]], encoding: str = "utf-8") -> Writer:
    def write(path: Path, rows: int) -> None:
        with path.open("w", encoding=encoding) as file:
            file.writelines(lines(rows))

    return write


def packed(lines: Callable[[int], Iterable[str]], level: int) -> Writer:
    def write(path: Path, rows: int) -> None:
        with gzip.open(path, "wt", compresslevel=level) as file:
            file.writelines(lines(rows))

    return write


def write_workbook(path: Path, rows: int) -> None:
    def relationship(kind: str, target: str) -> str:
        link = f'<Relationship Id="r" Type="{OFFICE}/{kind}" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    def cell(value: str | float) -> str:
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="r"/></sheets>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", relationship("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/1.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{OFFICE}">{sheets}</workbook>')
        with book.open("xl/worksheets/1.xml", "w") as sheet:
            sheet.write(f"<worksheet><sheetData><row>{''.join(map(cell, HEADER))}</row>".encode())
            sheet.writelines(
                f"<row>{''.join(map(cell, row))}</row>".encode() for row in study(rows)
            )
            sheet.write(b"</sheetData></worksheet>")


def hollow(start: bytes) -> Writer:
    """A file of the given size in bytes, which takes no room on the disk."""

    def write(path: Path, size: int) -> None:
        path.write_bytes(start)
        os.truncate(path, size)

    return write


def many_cells(rows: int) -> Iterator[str]:
    yield json.dumps(dict.fromkeys(map(str, range(MOST_COLUMNS)), 1))
    yield '\n{"0":1}' * rows


# How each format is written, and the most rows that it is tried with.
FORMATS: dict[str, tuple[Writer, int]] = {
    "CSV": (text(csv_lines), sys.maxsize),
    QUERIED: (text(csv_lines), sys.maxsize),
    "CSV, all quoted": (text(lambda rows: csv_lines(rows, '"{}"')), sys.maxsize),
    "tabs, UTF-16": (text(lambda rows: csv_lines(rows, separator="\t"), "utf-16"), sys.maxsize),
    "CSV, gzip": (packed(csv_lines, 1), sys.maxsize),
    "JSON lines": (text(objects), sys.maxsize),
    "JSON array": (text(array), sys.maxsize),
    "workbook": (write_workbook, 1_000_000),
    "JSON, a key for each row": (text(lambda rows: objects(rows, has_own_key=True)), 16_000),
    "JSON, a rater for each row": (text(own_raters), 16_000),
}
# How a file past each limit is written, its size, and what the error says.
LIMITS: dict[str, tuple[Writer, int, str]] = {
    "long row": (hollow(b"a,b\n1,x"), 10**9, "16 MiB"),
    "open quote": (hollow(b'a,b\n1,"'), 10**9, "16 MiB"),
    "columns, CSV": (text(lambda rows: ["a," * 20_000 + "\n"] * rows), 1_000, "columns"),
    "columns, JSON": (text(own_raters), 1_000_000, "columns"),
    "cells, JSON": (text(many_cells), 1_000_000, "cells"),
    "nesting": (text(lambda depth: ['{"a":' * depth]), 1_000_000, "nest"),
    "packing ratio": (packed(lambda rows: ["1,2\n" * 10**6] * rows, 9), 50, "200 times"),
    "size": (hollow(b"a,b\n1,2\n"), 17 << 30, "16 GiB"),
    "size, workbook": (hollow(b"PK\x03\x04"), 3 << 30, "2 GiB"),
}


def measure(command: list[str], write: Writer, size: int, runs: int, status: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "file"
        # Another process writes the file, since a child's peak memory starts from its parent's.
        writer = multiprocessing.get_context("fork").Process(target=write, args=(path, size))
        writer.start()
        writer.join()
        return min(report([*command, str(path)], status) for _ in range(runs))


def report(command: list[str], expected_status: int) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as child:
        assert child.stdout is not None
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        sys.exit(f"aided {command[1]} did not exit with {expected_status}: {printed}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default="target/release/aided")
    parser.add_argument("--rows", type=int, default=2_000_000, help="of the larger file")
    parser.add_argument("--runs", type=int, default=5, help="the fastest counts")
    options = parser.parse_args()
    plain, missed = [str(options.binary.resolve()), "report"], []
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    print(f"{'format':<28}{'rows':>10}{'s':>7}{'CPU s':>7}{'MB':>6}  against a tenth: s, CPU s, MB")
    for name, (write, most_rows) in FORMATS.items():
        rows = min(options.rows, most_rows)
        command = [*plain, "--sql", QUERY] if name == QUERIED else plain
        small, large = (
            measure(command, write, size, options.runs, 0) for size in (rows // 10, rows)
        )
        growth = [more / less for more, less in zip(large[:3], small[:3], strict=True)]
        costs = f"{large.wall:>7.2f}{large.cpu:>7.2f}{large.peak_bytes / 1e6:>6.0f}"
        print(f"{name:<28}{rows:>10,}{costs}", *(f"{times:>8.1f}" for times in growth), flush=True)
        if max(growth) > MOST_GROWTH:
            missed.append(name)
    with tempfile.TemporaryDirectory() as scratch:
        policy = Path(scratch) / "policy.yaml"
        policy.write_text("rules: [{id: harmless, metric: accuracy_difference, minimum: -0.05}]")
        gate = [plain[0], "gate", "--policy", str(policy)]
        gated, reported = (
            measure(command, FORMATS["CSV"][0], options.rows, options.runs, 0)
            for command in (gate, plain)
        )
    print(f"gate takes {gated.cpu:.2f} CPU s on the CSV, against {reported.cpu:.2f} for report")
    print(f"\n{'refusal':<28}{'s':>7}{'MB':>6}")
    for name, (write, size, cause) in LIMITS.items():
        cost = measure(plain, write, size, options.runs, 2)
        print(f"{name:<28}{cost.wall:>7.2f}{cost.peak_bytes / 1e6:>6.0f}", flush=True)
        if cost.wall > MOST_REFUSAL_SECONDS or cause not in cost.printed:
            missed.append(f"{name} ({cost.printed.strip()})")
    if missed:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
