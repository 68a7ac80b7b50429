"""The parts of the benchmark that need no peers: its jobs, verdicts, chart and scaling runs."""

import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bench import cluster
from bench.chart import chart
from bench.error import BenchmarkError
from bench.process import Timing
from bench.race import Result
from bench.report import markdown_table
from bench.scaling import measure_growth
from bench.scaling_targets import Figure, growth_figures, start_figures
from bench.verdict import misses
from bench.workloads import WORKLOADS
from harness import Workspace
from jobkit import to_dsx

SVG = "{http://www.w3.org/2000/svg}"


def results(usual: float, **others: float) -> list[Result]:
    def result(name: str, ratio: float) -> Result:
        return Result(WORKLOADS[name], Timing(1, 0), Timing(ratio, 0), Timing(2 * ratio, 0), Timing(1, 0))

    return [result(name, others.get(name, usual)) for name in WORKLOADS]


def missed(figures: list[Figure]) -> list[str]:
    return [f"{figure.name}: {figure}" for figure in figures if figure.is_missed]


def mock_job(workspace: Workspace, output: str, profile: str) -> Path:
    """An executable that writes the value of `output`, and with --profile adds `profile` to its stats."""
    script = f"""#!{sys.executable}
import json, pathlib, sys
options = dict(zip(sys.argv, sys.argv[1:]))
pathlib.Path("dsxc.csv").write_text({output})
if "--stats" in options:
    pathlib.Path(options["--stats"]).write_text(json.dumps({profile} if "--profile" in options else {{}}))
"""
    workspace.put("job", script.encode())
    (workspace.folder / "job").chmod(0o755)
    return workspace.folder / "job"


@pytest.mark.parametrize("name", WORKLOADS)
def test_the_job_compiles_and_the_polars_script_parses(workspace: Workspace, name: str) -> None:
    workspace.put("job.dsx", to_dsx(WORKLOADS[name].job()))
    checked = workspace.dsxc("check", "job.dsx")
    assert "warning" not in checked.stdout + checked.log
    assert "result" in compile(WORKLOADS[name].polars_script(), name, "exec").co_names


def test_half_of_the_wide_columns_are_nullable() -> None:
    nullable = [column.nullable for column in WORKLOADS["wide"].tables[0].columns]
    assert (len(nullable), sum(nullable)) == (200, 100)


def test_the_ratio_is_to_the_faster_peer() -> None:
    result = replace(results(3)[0], dsxc=Timing(0.5, 0))
    assert (result.ratio, replace(result, polars=Timing(2, 0)).ratio) == (6, 4)


@pytest.mark.parametrize(
    ("suite", "expected"),
    [
        (results(2.3, transform=4, lookup=3.5, funnel=1.3), []),
        (results(4, transform=3.9), ["transform: a ratio of 3.900 is under 4"]),
        (results(4, lookup=3.4), ["lookup: a ratio of 3.400 is under 3.5"]),
        (results(4, wide=1.29), ["wide: a ratio of 1.290 is under 1.3"]),
        (results(2, transform=4, lookup=4), ["the geometric mean of 2.245 is under 2.3"]),
    ],
)
def test_the_verdict_names_what_is_missed(suite: list[Result], expected: list[str]) -> None:
    assert misses(suite) == expected


def test_the_table_is_markdown() -> None:
    assert markdown_table(["Job", "Ratio"], [["lookup", "3.5"]]).splitlines() == [
        "| Job    | Ratio |",
        "| ------ | ----: |",
        "| lookup |   3.5 |",
    ]


@pytest.mark.parametrize("largest", [4, 57.3])
def test_the_charts_bars_are_in_proportion_and_fit(largest: float) -> None:
    picture = ElementTree.fromstring(chart(results(2, transform=largest)))
    bars = [(float(bar.attrib["x"]), float(bar.attrib["width"])) for bar in picture.iter(f"{SVG}rect")]
    assert [width / bars[-1][1] for _, width in bars] == pytest.approx([largest / 2] + [1] * 11, rel=0.01)
    assert sum(bars[0]) < float(picture.attrib["width"])
    assert {*WORKLOADS, f"{largest:.1f}×"} <= {text.text for text in picture.iter(f"{SVG}text")}


def test_a_sort_may_grow_faster_and_hold_more_than_a_stream() -> None:
    timings = Timing(13, 60_000_000), Timing(26, 0), Timing(13, 0), Timing(1, 0)
    assert missed(growth_figures(WORKLOADS["dedupe-int"], *timings, 0.1)) == []
    assert missed(growth_figures(WORKLOADS["transform"], *timings, 0.1)) == [
        "Time over a tenth: 13.0 (≤ 12)",
        "Peak MB: 60 (≤ 50)",
    ]


def test_threads_nodes_and_start_up_have_targets() -> None:
    timings = Timing(10, 0), Timing(16, 0), Timing(14, 0), Timing(1, 0)
    assert missed(growth_figures(WORKLOADS["transform"], *timings, 0.1)) == [
        "Speed over 1 thread: 1.60 (≥ 1.7)",
        "Time on 4 nodes: 1.40 (≤ 1.3)",
    ]
    assert missed(start_figures(0.004, 0.4)) == ["dsxc run on 10 rows, s: 0.40 (≤ 0.3)"]
    assert missed(start_figures(0.006, 0.3)) == ["Executable on 10 rows, ms: 6.0 (≤ 5)"]


def grow(executable: Path) -> dict[str, float]:
    small = executable.parent / "small" / executable.name
    small.parent.mkdir()
    small.symlink_to(executable)
    return {each.name: each.value for each in measure_growth(WORKLOADS["funnel"], executable, small, 2, 1)}


def test_the_serial_share_is_from_a_profile_on_one_thread(workspace: Workspace) -> None:
    profile = '{"busy_seconds": 4, "serial_seconds": int(options["--threads"])}'
    assert grow(mock_job(workspace, '"rows"', profile))["Serial %"] == 25


@pytest.mark.parametrize(
    ("output", "profile", "message"),
    [
        ('options["--threads"]', '{"busy_seconds": 4, "serial_seconds": 1}', "other bytes than .*one-thread"),
        ('"rows"', '{"busy_seconds": 4}', "lacks busy_seconds or serial_seconds"),
    ],
)
def test_scaling_refuses_a_faulty_job(workspace: Workspace, output: str, profile: str, message: str) -> None:
    with pytest.raises(BenchmarkError, match=message):
        grow(mock_job(workspace, output, profile))


def test_the_shares_of_a_run_on_ranks() -> None:
    def entry(work: str, place: str, busy: float, serial: float) -> dict:
        return {"work": work, "place": place, "busy_seconds": busy, "serial_seconds": serial}

    profile = [
        entry("read", "every rank", 1, 0.1),
        entry("ordered pipeline", "rank by rank", 0.4, 0.4),
        entry("tail", "rank 0", 0.5, 0.2),
        entry("write", "every rank", 3, 1.5),
    ]
    ranks = [{"sent_bytes": 2e6, "exchange_seconds": 1}] * 2
    result = cluster.Result("job", 4, 5, 7_000_000, {"busy_seconds": 10, "ranks": ranks, "profile": profile})
    assert result.row() == ["job", "4.00", "5.00", "1.25", "7.0", "4.0", "10.00", "20.0", "10.0", "30.0"]
