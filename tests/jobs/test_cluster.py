"""Any number of ranks gives the bytes of one process. DSXC_SEEDS=300 tries more jobs and counts."""

import json
import os
from collections.abc import Callable

import pytest

from clusters import SMALL_TURNS, assert_same_on_ranks, build, on_ranks, places, sales, take_files
from databases import Database
from harness import PLAIN, Workspace, save
from jobkit import (
    Job,
    Link,
    Reference,
    aggregator,
    change_capture,
    copy,
    external_filter,
    funnel,
    head,
    join,
    lookup,
    peek,
    read,
    read_table,
    remove_duplicates,
    row_generator,
    sort,
    tail,
    transformer,
    write,
    write_table,
)
from random_jobs import RandomJob
from samples import EACH_SAMPLE, Sample

IS_THOROUGH = "DSXC_SEEDS" in os.environ


@EACH_SAMPLE
def test_a_sample(workspace: Workspace, sample: str) -> None:
    example = Sample(workspace, sample)
    workspace.build_export(*example.export, "--cluster", "--no-optimize")
    for ranks in (1, 2, 4) if IS_THOROUGH else (2,):
        example.check(example.executable, "--launcher", f"mpiexec -n {ranks}", "--turn-size", "64")


@pytest.mark.parametrize("seed", range(int(os.environ.get("DSXC_SEEDS", "6"))))
def test_a_random_job(workspace: Workspace, seed: int) -> None:
    model = RandomJob(workspace, seed)
    links = [result.link for result in (model.relation(3), *model.spare)]
    options = [
        "--nodes",
        "124"[seed % 3],
        "--memory",
        ["1G", "64K"][seed // 3 % 2],
        "--threads",
        "13"[seed % 2],
    ]
    options += ["--turn-size", ["2K", "1M", "16K", "512", "64K"][seed % 5]]
    outputs = [f"{link.name}.txt" for link in links]
    assert_same_on_ranks(workspace, save(*links), *options, ranks=(1, 2, 4), outputs=outputs)


def running_totals(rows: Link) -> Link:
    stage = transformer(
        "Run", rows, "total:int64 = total + in.amount", "last:string = Right(last : in.note, 9)"
    )
    return stage.output("out", "id", "total:int64 = total", "last:string = last", "p:int32 = @PARTITIONNUM")


def counted(rows: Link) -> Link:
    return transformer("Count", rows).output("out", "id", "row:int64 = @INROWNUM", "p:int32 = @PARTITIONNUM")


def shares_of_groups(rows: Link) -> Link:
    stage = transformer(
        "Share",
        rows.partitioned("hash", "shop").sorted_by("shop"),
        "saved:int32 = SaveInputRecord()",
        "due:int32 = If LastRowInGroup(in.shop) Then saved Else 0",
    ).loop("@ITERATION <= due", "number:int32 = GetSavedInputRecord()")
    return stage.output("out", "id", "due:int32 = due", "number:int32 = number")


def grouped(result: str, method: str = "hash", **options: str) -> Callable[[Link], Link]:
    def design(rows: Link) -> Link:
        thirds = transformer("Third", rows).output("thirds", "shop", f"amount:{result} = in.amount / 3")
        stage = aggregator(
            "Sum",
            thirds,
            "shop",
            reduce={"amount": {"sum": "s", "min": "m", "count": "c", **options}},
            method=method,
        )
        return stage.output(
            "out",
            "shop",
            f"s:{result} = Sum(thirds.amount)",
            f"m:{result} = Min(thirds.amount)",
            "c:int32 = Count(thirds.amount)",
        )

    return design


def with_own_totals(rows: Link) -> Link:
    """One branch of the fork has to wait until the other has ended."""
    fork = copy("Fork", rows)
    stream = fork.output("stream")
    totals = aggregator("Count", fork.output("all"), "shop", count="rows").output(
        "totals", "shop", "rows:int32 = RecCount()"
    )
    return lookup("Add", stream, Reference(totals, {"shop": "stream.shop"}, "continue")).output(
        "out", "id", "rows:int32 = totals.rows"
    )


def forked(rows: Link) -> list[Link]:
    fork = copy("Fork", rows)
    return [fork.output("a"), fork.output("b")]


def joined(rows: Link) -> Link:
    left, right = forked(sort("Sort", rows, "shop").output("sorted"))
    firsts = remove_duplicates("First", right, "shop").output("firsts", "shop", "first:int32 = b.id")
    return join("Match", [left, firsts], "shop").output("out", "id", "shop", "first")


def changes(rows: Link) -> Link:
    before, after = forked(rows)
    edited = transformer("Edit", after).output(
        "edited", "id", "shop", "amount:int32 = Abs(b.amount)", "note", constraint="Mod(b.id, 7) > 0"
    )
    return change_capture("Changes", before, edited, "id", values=["amount"]).output(
        "out", "id", "change_code:int8 = ChangeCode()"
    )


# A design, one of its operators, and where that runs.
DESIGNS: dict[str, tuple[Callable[[Link], Link], str, str]] = {
    "heavy state": (running_totals, "ordered pipeline", "by partition"),
    "light state": (counted, "ordered pipeline", "rank by rank"),
    "saved rows": (shares_of_groups, "mark last", "by partition"),
    "random numbers": (
        lambda rows: transformer("Draw", rows).output("out", "r:int32 = Rnd(99)"),
        "ordered pipeline",
        "by partition",
    ),
    "stable sort": (lambda rows: sort("Sort", rows, "shop desc").output("out"), "sort", "every rank"),
    "float sums": (grouped("dfloat"), "group", "every rank"),
    "exact sums": (grouped("int32", preserveType="preserveType"), "group", "every rank"),
    "many groups": (grouped("int32", "sort", preserveType="preserveType"), "group", "every rank"),
    "last of each": (
        lambda rows: remove_duplicates("Last", rows, "shop", keep="last").output("out"),
        "mark last",
        "every rank",
    ),
    "lookup of a fork": (with_own_totals, "lookup", "every rank"),
    "join of a fork": (joined, "join", "every rank"),
    "changes": (changes, "join", "every rank"),
    "sequence funnel": (
        lambda rows: funnel("All", forked(rows), kind="sequence").output("out"),
        "funnel",
        "every rank",
    ),
    "sort funnel": (
        lambda rows: funnel("All", forked(rows), "id", kind="sortfunnel").output("out"),
        "funnel",
        "every rank",
    ),
    "entire": (lambda rows: counted(rows.partitioned("entire")), "replicate", "every rank"),
    "ordered collector": (lambda rows: counted(rows).collected("ordered"), "sort", "every rank"),
    "head": (lambda rows: head("Head", rows, 700).output("out"), "ordered pipeline", "rank by rank"),
    "tail": (lambda rows: tail("Tail", rows, 700).output("out"), "tail", "rank 0"),
    "filter command": (lambda rows: external_filter("Turn", rows, "tac").output("out"), "read", "rank 0"),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_each_kind_of_work(workspace: Workspace, name: str) -> None:
    design, work, place = DESIGNS[name]
    job = save(design(sales(workspace)))
    assert place in places(
        assert_same_on_ranks(
            workspace, job, "--nodes", "4", "--memory", "64K", "--threads", "3", *SMALL_TURNS
        ),
        work,
    )
    if IS_THOROUGH:
        assert_same_on_ranks(workspace, job, "--nodes", "1", *SMALL_TURNS, ranks=(2, 4))
        assert_same_on_ranks(workspace, job, "--nodes", "3", "--threads", "3", ranks=(2, 4))


@pytest.mark.parametrize("name", ["head", "light state"])
def test_threads_that_are_idle_when_the_input_ends(workspace: Workspace, name: str) -> None:
    """A fault here depends on timing, so it takes many runs to show."""
    executable = build(workspace, save(DESIGNS[name][0](sales(workspace, 500))))
    for _ in range(20):
        assert on_ranks(workspace, 2, executable, "--nodes", "4", "--threads", "3").link_rows["out"] == 500


def test_the_work_spreads_within_each_ranks_budget(workspace: Workspace) -> None:
    rows = 200_000
    job = save(sort("Sort", sales(workspace, rows), "amount").output("out"))
    result = assert_same_on_ranks(workspace, job, "--memory", "1M", "--turn-size", "256K")
    ranks = result.stats["ranks"]
    assert [sum(counts) for counts in zip(*(rank["link_rows"] for rank in ranks), strict=True)] == [
        rows,
        rows,
    ]
    for rank in ranks:
        assert min(rank["link_rows"]) > rows / 5
        assert min(rank["spilled_bytes"], rank["sent_bytes"], rank["received_bytes"]) > rows
    assert sum(rank["sent_bytes"] for rank in ranks) == pytest.approx(
        sum(rank["received_bytes"] for rank in ranks), rel=0.01
    )
    assert len(result.log_lines("bytes received")) == 1


def test_ranks_read_and_write_their_own_part_of_a_file(workspace: Workspace) -> None:
    job = save(copy("Pass", sales(workspace, 200_000)).output("out"))
    ranks = assert_same_on_ranks(workspace, job, ranks=(2,)).stats["ranks"]
    assert sum(rank["sent_bytes"] for rank in ranks) < len(workspace.get("in.txt")) / 8
    assert min(rank["rows"] for rank in ranks) > 100_000


def test_a_part_of_a_sum_may_overflow(workspace: Workspace) -> None:
    most = 2**63 - 1
    rows = workspace.input(["k:int32", "v:int64"], [f"1,{most}"] * 150 + [f"1,{-most}"] * 150 + ["1,7"])
    stage = aggregator("Sum", rows, "k", reduce={"v": {"sum": "s", "preserveType": "preserveType"}})
    on_ranks(
        workspace, 3, build(workspace, save(stage.output("out", "s:int64 = Sum(in.v)"))), "--turn-size", "1K"
    )
    assert workspace.rows() == ["7"]


def with_places(log: str) -> list[str]:
    return [line for line in log.splitlines() if "in.txt:" in line or "error:" in line]


@pytest.mark.parametrize("options", [[], ["--csv", "Read_in"]], ids=["text", "csv"])
def test_the_log_is_that_of_one_process(workspace: Workspace, options: list[str]) -> None:
    lines = (
        "bad,1" if n % 83 == 82 else f'{n},"a\nb"' if options and n % 7 == 0 else f"{n},b"
        for n in range(9000)
    )
    rows = workspace.input(["n:int32", "s:string"], ["n,s", *lines])
    executable = build(workspace, save(copy("Pass", rows).output("out")), *options)
    for more, status in (([], 0), (["--warn-limit", "40"], 1), (["--strict"], 1)):
        alone = workspace.execute(executable, "--quiet", *more, status=status).log
        assert "in.txt:" in alone
        together = on_ranks(workspace, 3, executable, "--quiet", *SMALL_TURNS, *more, status=status).log
        # After an abort, the totals are those of the chunks so far.
        assert together == alone if status == 0 else with_places(together) == with_places(alone)


def test_what_several_ranks_find_is_logged_once(workspace: Workspace) -> None:
    rows = workspace.input(["s:string"], ("a\r" if n % 50 == 49 else "b" for n in range(30_000)))
    stage = transformer("Save", rows, "saved:int32 = SaveInputRecord()")
    command = [build(workspace, save(stage.output("out"))), "--nodes", "4", "--quiet"]
    alone = workspace.execute(*command).log
    assert "has some CRLF line ends" in alone
    assert "30000 saved rows were never read" in alone
    assert on_ranks(workspace, 3, *command, *SMALL_TURNS).log == alone


def test_standard_input_is_left_alone_unless_a_stage_reads_it(workspace: Workspace) -> None:
    build(workspace, save(copy("Pass", workspace.input(["n:int32"], [1])).output("out")))
    job = "bin/Test --launcher 'mpiexec -n 2'"
    assert workspace.execute("sh", "-c", f"seq 2 4 | ({job}; cat)").stdout == "2\n3\n4\n"
    workspace.execute("sh", "-c", f"seq 2 4 | {job} --file Read_in=-")
    assert workspace.rows() == ["2", "3", "4"]


def test_peek_shows_rows_in_their_order(workspace: Workspace) -> None:
    executable = build(workspace, peek("Show", sales(workspace), 1000).job)
    alone = workspace.execute(executable, "--quiet", "--nodes", "2").log
    assert len(alone.splitlines()) == 2000
    assert on_ranks(workspace, 3, executable, "--quiet", "--nodes", "2", *SMALL_TURNS).log == alone


@pytest.mark.parametrize(
    "variable", ["v:int32 = 0", 'v:string = Left(v : "x", 3)'], ids=["anywhere", "by partition"]
)
def test_an_abort_names_its_row_and_nothing_after_it_leaves(workspace: Workspace, variable: str) -> None:
    rows = workspace.input(["n:int32"], range(9000))
    stage = transformer("Check", copy("Spread", rows).output("spread"), variable)
    out = stage.output(
        "out", 'n:int32 = spread.n + (If spread.n = 7000 Then ForceError("bad") Else 0)', "v:string = v"
    )
    command = [build(workspace, save(out)), "--nodes", "3", "--file", "Write_out=-"]
    result = on_ranks(workspace, 3, *command, *SMALL_TURNS, status=1)
    assert result.log == workspace.execute(*command, status=1).log
    assert all(int(line.split(",")[0]) < 7000 for line in result.stdout.splitlines())


def test_appending_with_a_header_and_several_files(workspace: Workspace) -> None:
    for name in "abc":
        workspace.put(f"{name}.in", b"n\n" + "".join(f"{name}{n}\n" for n in range(3000)).encode())
    rows = read(Job("Test"), "Source", ["a.in", "b.in", "c.in"], PLAIN, header=True).output("in", "n:string")
    executable = build(workspace, write("Target", rows, "out.txt", PLAIN, header=True, append=True).job)
    workspace.execute(executable)
    once = workspace.get("out.txt")
    on_ranks(workspace, 3, executable, *SMALL_TURNS)
    assert workspace.get("out.txt") == once * 2


def test_keys_are_those_of_one_process_and_commands_run_once(workspace: Workspace) -> None:
    job = Job("Test")
    job.fields = {
        "BeforeSubr": "DSU.ExecSH\\echo before >> trace.txt",
        "AfterSubr": "DSU.ExecSH\\wc -l < out.txt >> trace.txt",
    }
    stage = transformer("Key", row_generator(job, "Rows", 9000).output("rows", "n:int32")).keyed_from("state")
    executable = build(workspace, save(stage.output("out", "n", "key:uint64 = NextSurrogateKey()")))
    results = []
    for launcher in ([], ["--launcher", "mpiexec -n 3"]):
        workspace.put("state", b"")
        workspace.execute(executable, "--nodes", "2", *SMALL_TURNS, *launcher)
        results.append(take_files(workspace, ["out.txt", "state", "trace.txt"]))
    assert results[0] == results[1]
    assert results[1]["trace.txt"] == b"before\n9000\n"


def test_all_ranks_have_one_start_time_and_host_name(workspace: Workspace) -> None:
    stage = transformer("Stamp", sales(workspace))
    executable = build(workspace, save(stage.output("out", "s:string = DSJobStartTimestamp : DSHostName")))
    rank = [executable, *SMALL_TURNS]
    workspace.execute("mpiexec", "-n", "1", "env", "TZ=UTC0", *rank, ":", "-n", "1", "env", "TZ=EST5", *rank)
    assert len(set(workspace.rows())) == 1


def test_a_table_is_created_and_read_once(workspace: Workspace) -> None:
    database = Database(workspace, None)
    rows = transformer("Twice", sales(workspace)).output("twice", "id:int32 = 2 * in.id")
    connection = ["--connect", f"*={database.address}", *SMALL_TURNS]
    on_ranks(
        workspace,
        3,
        build(workspace, write_table("Load", rows, "t", "insert", action="create").job),
        *connection,
    )
    assert database.execute("SELECT id FROM t") == [(2 * n,) for n in range(6000)]
    stored = read_table(Job("Test"), "Unload", "t").output("out", "id:int32")
    on_ranks(workspace, 3, build(workspace, save(stored)), *connection)
    assert workspace.rows() == [str(2 * n) for n in range(6000)]


def test_only_a_cluster_job_knows_of_mpi(workspace: Workspace) -> None:
    job = save(workspace.input(["n:int32"], [1]))
    plain = workspace.build(job)
    assert b"libmpich" not in plain.read_bytes()
    assert "--launcher is not used" in workspace.execute(plain, "--launcher", "false").log
    assert "needs MPICH where it runs" in workspace.build_export("job.dsx", "--cluster").log
    assert b"libmpich.so.12" in plain.read_bytes()
    assert "ranks" not in workspace.execute(plain, "--stats", "stats.json").stats
    *_, last = on_ranks(workspace, 2, plain, "--log-format", "json").log.splitlines()
    assert [rank["rank"] for rank in json.loads(last)["stats"]["ranks"]] == [0, 1]
