"""Times the answers of many participants at once, beside a bare SQLite commit on the same disk.

    cargo build --release && python benches/serve.py

It exits with 1 if any request fails, or if the store lacks an answer that was acknowledged.
"""

import argparse
import asyncio
import csv
import random
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

CASES = 20


async def take_part(link: str, pause: float, latencies: list[float]) -> None:
    """An answer's latency runs from sending it until the next page has arrived."""
    address = urlsplit(link)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)

    async def request(form: str = "") -> str:
        head = f"{'POST' if form else 'GET'} {address.path} HTTP/1.1\r\nHost: {address.netloc}\r\n"
        head += "Content-Type: application/x-www-form-urlencoded\r\n"
        writer.write(f"{head}Content-Length: {len(form)}\r\n\r\n{form}".encode())
        reply = (await reader.readuntil(b"\r\n\r\n")).decode()
        if int(reply.split()[1]) != (303 if form else 200):
            sys.exit(f"a request failed: {reply}")
        (length,) = re.findall(r"content-length: (\d+)", reply)
        return (await reader.readexactly(int(length))).decode()

    await request("consent=on")
    page = await request()
    while step := re.search(r'name="step" value="(\d+)"', page):
        await asyncio.sleep(random.uniform(0, 2 * pause))
        start = time.perf_counter()
        await request(f"step={step[1]}&answer=yes")
        page = await request()
        latencies.append(time.perf_counter() - start)
    writer.close()


async def crowd(links: list[str], pause: float) -> list[float]:
    latencies: list[float] = []
    await asyncio.gather(*(take_part(link, pause, latencies) for link in links))
    return latencies


def bare_commits(folder: Path) -> list[float]:
    database = sqlite3.connect(folder / "bare.db", isolation_level=None)
    database.executescript("PRAGMA synchronous = FULL; CREATE TABLE answers (step, answer)")
    latencies = []
    for step in range(1_000):
        start = time.perf_counter()
        database.execute("INSERT INTO answers VALUES (?, 'yes')", [step])
        latencies.append(time.perf_counter() - start)
    return latencies


def serve(binary: Path, folder: Path, people: int, pause: float) -> list[float]:
    labels = ["yes", "no"]
    rows = (f"c{case},{'A long ticket. ' * 60},{labels[case % 2]},yes\n" for case in range(CASES))
    (folder / "cases.csv").write_text("case,text,reference,output\n" + "".join(rows))
    (folder / "policy.yaml").write_text("rules: [{id: r, metric: accuracy_difference, minimum: 0}]")
    words = f"serve cases.csv --people {people} --policy policy.yaml --listen 127.0.0.1:0".split()
    with subprocess.Popen(
        [binary, *words], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            organiser = next(line.strip() for line in server.stdout or [] if "/o/" in line)
            links = re.findall(r"http\S+", (folder / "links.csv").read_text())
            latencies = asyncio.run(crowd(links, pause))
            decisions = urlopen(f"{organiser}/decisions.csv").read().decode().splitlines()
        finally:
            server.kill()
    if sum(row["decision"] == "yes" for row in csv.DictReader(decisions)) != people * CASES:
        sys.exit("the store lacks an answer")
    return latencies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default="target/release/aided")
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--pause", type=float, default=0.5, help="mean seconds before an answer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        served = serve(options.binary.resolve(), Path(scratch), options.people, options.pause)
        bare = bare_commits(Path(scratch))
    for name, latencies in [("an answer and the next page", served), ("a bare commit", bare)]:
        cuts = [1e3 * it for it in statistics.quantiles(latencies, n=100)]
        print(f"{name}: median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f} ms")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"the server's peak: {peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
