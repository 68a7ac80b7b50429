"""Data sets in a cluster, and what APT_CONFIG_FILE says of hosts and disks."""

import shutil
from pathlib import Path

import pytest

from clusters import SALES, SMALL_TURNS, build, config_file, needs_root, on_ranks, places, sales
from harness import ROOT, Workspace, save
from jobkit import Job, read_data_set, sort, transformer, write_data_set

DISKS = [f'resource disk "disk{n}" {{}} resource scratchdisk "scratch{n}" {{}}' for n in range(2)]
ROWS = 6000


def writer(workspace: Workspace, appends: bool = False) -> Path:
    stage = transformer("Check", sales(workspace, ROWS, Job("Write")))
    rows = stage.output(
        "rows", 'id:int32 = in.id + (If in.id < 0 Then ForceError("bad") Else 0)', "shop", "amount", "note"
    )
    job = write_data_set("Store", rows, "rows.ds").job
    if appends:
        rows.target_end.properties["datasetmode"] = ">> [ds"
    return build(workspace, job)


def reader(workspace: Workspace) -> Path:
    return build(workspace, save(read_data_set(Job("Read"), "Stored", "rows.ds").output("out", *SALES)))


def use_disks(workspace: Workspace, *hosts: str) -> None:
    workspace.put("two.apt", config_file(*zip(hosts or ("localhost", "127.0.0.1"), DISKS, strict=True)))
    workspace.environment["APT_CONFIG_FILE"] = "two.apt"
    for name in ("disk0", "disk1"):
        (workspace.folder / name).mkdir()


def on_disks(workspace: Workspace) -> list[str]:
    return sorted(str(path) for path in workspace.folder.glob("disk?/*"))


def assert_holds_input(workspace: Workspace, *command: str | Path, times: int = 1) -> None:
    workspace.execute(*command)
    assert workspace.get("out.txt") == workspace.get("in.txt") * times


def test_ranks_write_and_read_one_file_together(workspace: Workspace) -> None:
    written = on_ranks(workspace, 3, writer(workspace), "--nodes", "4", "--profile", *SMALL_TURNS)
    assert places(written, "write data set") == {"every rank"}
    assert f"rows in partition 3: {ROWS // 4}" in workspace.dsxc("dataset", "rows.ds", "--info").stdout
    # Version 2, which every release reads.
    assert workspace.get("rows.ds")[8] == 2
    assert_holds_input(workspace, reader(workspace))
    read = on_ranks(workspace, 2, "bin/Read", *SMALL_TURNS)
    assert workspace.get("out.txt") == workspace.get("in.txt")
    assert min(rank["rows"] for rank in read.stats["ranks"]) > ROWS / 3


def test_each_rank_keeps_its_pages_on_its_own_disk(workspace: Workspace) -> None:
    use_disks(workspace)
    on_ranks(workspace, 2, writer(workspace), *SMALL_TURNS)
    first = on_disks(workspace)
    assert [Path(part).parent.name for part in first] == ["disk0", "disk1"]
    info = workspace.dsxc("dataset", "rows.ds", "--info").stdout
    assert [line.removeprefix("part: ") for line in info.splitlines() if line.startswith("part: ")] == first
    assert_holds_input(workspace, reader(workspace))
    assert_holds_input(workspace, "mpiexec", "-n", "3", "bin/Read")

    workspace.dsxc("dataset", "rows.ds", "--copy-to", "whole.ds")
    on_ranks(workspace, 2, "bin/Write", *SMALL_TURNS)
    second = on_disks(workspace)
    assert (len(second), set(first) & set(second)) == (2, set())
    assert_holds_input(workspace, "bin/Read", "--file", "Stored=whole.ds")
    workspace.dsxc("dataset", "rows.ds", "--remove")
    assert on_disks(workspace) == []


def test_appending_keeps_the_parts_and_one_process_replaces_them(workspace: Workspace) -> None:
    use_disks(workspace)
    appending = writer(workspace, appends=True)
    workspace.execute(appending)
    on_ranks(workspace, 2, appending, *SMALL_TURNS)
    workspace.execute(appending)
    on_ranks(workspace, 2, appending, *SMALL_TURNS)
    assert len(on_disks(workspace)) == 4
    assert_holds_input(workspace, "mpiexec", "-n", "2", reader(workspace), times=4)
    workspace.execute(writer(workspace))
    assert on_disks(workspace) == []


def test_a_copy_does_not_own_the_parts_and_a_hard_link_keeps_them(workspace: Workspace) -> None:
    use_disks(workspace)
    on_ranks(workspace, 2, writer(workspace), *SMALL_TURNS)
    workspace.put("copy/rows.ds", workspace.get("rows.ds"))
    workspace.execute("bin/Write", "--file", "Store=copy/rows.ds")
    assert_holds_input(workspace, reader(workspace))
    (workspace.folder / "backup.ds").hardlink_to(workspace.folder / "rows.ds")
    on_ranks(workspace, 2, "bin/Write", *SMALL_TURNS)
    assert_holds_input(workspace, "bin/Read", "--file", "Stored=backup.ds")


def test_a_failed_job_leaves_the_parts_as_they_were(workspace: Workspace) -> None:
    use_disks(workspace)
    on_ranks(workspace, 2, writer(workspace), *SMALL_TURNS)
    parts = on_disks(workspace)
    workspace.put("bad.txt", workspace.get("in.txt") + b"-1,a,1,x\n")
    on_ranks(workspace, 2, "bin/Write", "--file", "Read_in=bad.txt", *SMALL_TURNS, status=1)
    assert on_disks(workspace) == parts
    assert_holds_input(workspace, reader(workspace))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (Path.unlink, "has a part on the disk of rank 1 of the job that wrote it: cannot read "),
        (lambda part: part.write_bytes(part.read_bytes()[:-1]), "is damaged: it is cut short in its part "),
        (
            lambda part: part.write_bytes(part.read_bytes()[::-1]),
            "is damaged: a checksum is wrong in its part ",
        ),
    ],
    ids=["missing", "short", "changed"],
)
def test_a_damaged_part(workspace: Workspace, damage, message: str) -> None:
    use_disks(workspace)
    on_ranks(workspace, 2, writer(workspace), *SMALL_TURNS)
    part = on_disks(workspace)[1]
    damage(Path(part))
    assert message + part in workspace.execute(reader(workspace), status=1).log


@needs_root
def test_a_rank_needs_no_disk_but_its_own(workspace: Workspace) -> None:
    use_disks(workspace)

    def run(executable: Path) -> None:
        script = 'mount -t tmpfs none disk$((1 - PMI_RANK)) && exec "$@"'
        on_ranks(workspace, 2, "unshare", "--mount", "sh", "-c", script, "sh", executable, *SMALL_TURNS)

    for _ in range(2):
        run(writer(workspace))
    assert len(on_disks(workspace)) == 2
    run(reader(workspace))
    assert workspace.get("out.txt") == workspace.get("in.txt")


def test_the_released_format_opens(workspace: Workspace) -> None:
    shutil.copytree(ROOT / "tests" / "cases" / "formats" / "data-set-3", workspace.folder, dirs_exist_ok=True)
    assert workspace.dsxc("dataset", "rows.ds").stdout.split() == ["n", *map(str, range(60))]


def test_a_rank_uses_its_own_hosts_scratch_and_a_host_without_a_rank_is_noted(workspace: Workspace) -> None:
    # An address for documentation, which is no host's. It is only compared.
    use_disks(workspace, "192.0.2.1", "127.0.0.1")
    executable = build(workspace, save(sort("Sort", sales(workspace, 30_000), "amount").output("out")))
    (workspace.folder / "scratch0").mkdir()
    options = ["--memory", "64K", *SMALL_TURNS]
    assert "scratch1" in on_ranks(workspace, 2, executable, *options, status=1).log
    (workspace.folder / "scratch0").rename(workspace.folder / "scratch1")
    result = on_ranks(workspace, 2, executable, *options)
    assert len(result.log_lines("notice: no rank runs on")) == 1
    assert all(rank["spilled_bytes"] > 0 for rank in result.stats["ranks"])
