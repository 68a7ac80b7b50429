"""Races two ranks of one thread against one process of two threads, whole launch against whole process."""

import argparse
import filecmp
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.error import BenchmarkError, exit_status
from bench.options import FULL_ROWS, add_suite_options, open_site
from bench.process import Contender, run
from bench.report import cpu_model, insist_on_targets, markdown_table
from bench.site import EXPORT, Site
from bench.table import OUTPUT
from bench.workloads import WORKLOADS

JUDGED = ("transform", "join-small", "join-large", "group-few", "group-many")
MOST_RATIO = 1.4
_HEADING = (
    "Workload",
    "Process s",
    "Ranks s",
    "Time ratio",
    "Input MB",
    "Sent MB",
    "Busy s",
    "Exchange %",
    "Serial %",
    "Write %",
)


@dataclass(frozen=True)
class Result:
    name: str
    process_seconds: float
    ranks_seconds: float
    input_bytes: int
    # Of one run on the ranks, with --profile.
    stats: dict[str, Any]

    @property
    def ratio(self) -> float:
        return self.ranks_seconds / self.process_seconds

    def row(self) -> list[str]:
        busy, ranks, profile = self.stats["busy_seconds"], self.stats["ranks"], self.stats["profile"]
        # Rank 0 also finds where each turn of a file ends.
        serial = sum(
            entry["busy_seconds"] if entry["place"] in ("rank 0", "rank by rank") else entry["serial_seconds"]
            for entry in profile
            if entry["place"] in ("rank 0", "rank by rank") or entry["work"] == "read"
        )
        exchange = sum(rank["exchange_seconds"] for rank in ranks)
        writing = sum(entry["busy_seconds"] for entry in profile if entry["work"] == "write")
        return [
            self.name,
            *(f"{value:.2f}" for value in (self.process_seconds, self.ranks_seconds, self.ratio)),
            *(f"{size / 1e6:,.1f}" for size in (self.input_bytes, sum(rank["sent_bytes"] for rank in ranks))),
            f"{busy:.2f}",
            *(f"{100 * seconds / busy:.1f}" for seconds in (exchange, serial, writing)),
        ]


def _race(site: Site, name: str, options: argparse.Namespace) -> Result:
    print(f"Measuring {name}", file=sys.stderr)
    executable = site.prepare(WORKLOADS[name], options.rows)
    folder, output = executable.parent, executable.with_name(OUTPUT)
    run([site.dsxc, "build", EXPORT, "--cluster", "-o", "cluster"], folder)
    nodes = ["--nodes", str(options.nodes)]
    launch: list[str | Path] = ["mpiexec", "-n", str(options.threads), f"cluster/{executable.name}"]
    process = Contender([executable, "--threads", str(options.threads), *nodes], output)
    ranks = Contender([*launch, "--threads", "1", *nodes], output)
    # Untimed, this also brings the inputs into the page cache.
    run(process.command, folder)
    expected = output.replace(folder / "one-process.csv")
    run(ranks.command, folder)
    if not filecmp.cmp(expected, output, shallow=False):
        raise BenchmarkError(f"{name}: {output} has other bytes than {expected}")
    expected.unlink()
    for _ in range(options.runs):
        process.run_once()
        ranks.run_once()
    output.unlink()
    run([*ranks.command, "--profile", "--stats", "stats.json"], folder)
    output.unlink()
    return Result(
        name,
        process.timing().seconds,
        ranks.timing().seconds,
        sum((folder / table.file).stat().st_size for table in WORKLOADS[name].tables),
        json.loads((folder / "stats.json").read_text()),
    )


def _report(options: argparse.Namespace) -> None:
    if options.threads < 2:
        raise BenchmarkError("--threads is also the number of ranks, so give at least 2")
    site = open_site(options)
    results = [_race(site, name, options) for name in options.workload or JUDGED]
    print(markdown_table(_HEADING, [result.row() for result in results]))
    print(f"\n{options.rows:,} rows, --nodes {options.nodes}, median of {options.runs}, {cpu_model()}.")
    print(f"{options.threads} ranks and one process of as many threads wrote the same bytes.")
    if (options.rows, options.threads) != (FULL_ROWS, 2):
        print(f"Not judged: the target is for {FULL_ROWS:,} rows and 2 ranks.")
        return
    missed = (result for result in results if result.name in JUDGED and result.ratio > MOST_RATIO)
    insist_on_targets(
        [f"{result.name}: {result.ratio:.2f} should be at most {MOST_RATIO}" for result in missed]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_suite_options(parser)
    parser.add_argument("--nodes", type=int, default=2, help="partitions of both (default: %(default)s)")
    options = parser.parse_args()
    return exit_status(lambda: _report(options))
