"""A cluster job fails as a whole, changes no target and leaves nothing behind."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from clusters import (
    SMALL_TURNS,
    Hosts,
    await_no_process,
    build,
    config_file,
    needs_root,
    on_ranks,
    process_of_rank,
    sales,
)
from harness import HANG_SECONDS, Workspace, save
from jobkit import Job, Parameter, copy, join, transformer
from sequences import until

OLD = b"as it was\n"
LEFT_ROWS = 30_000


def joining(workspace: Workspace) -> Path:
    job = Job("Test", [Parameter("Note", "")])
    left = sales(workspace, LEFT_ROWS, job)
    right = workspace.source(
        job, "paid", ["id:int32", "day:int32"], (f"{n},{n % 31}" for n in range(0, LEFT_ROWS, 3))
    )
    return build(
        workspace, save(join("Match", [left, right], "id").output("out", "id", "shop", "note", "day"))
    )


def interrupted(
    workspace: Workspace, command: list, fault: Callable[[subprocess.Popen], None]
) -> tuple[int, str]:
    """The fault comes while the job waits for the rest of its input, and so while all ranks have rows."""
    workspace.put("out.txt", OLD)
    os.mkfifo(workspace.folder / "pipe")
    options = ["--file", "Read_in=pipe", "--rank-timeout", "3", "--stats", "stats.json", *SMALL_TURNS]
    with (workspace.folder / "log").open("wb") as log:
        job = subprocess.Popen(
            [*command, *options],
            cwd=workspace.folder,
            env=workspace.environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    with (workspace.folder / "pipe").open("wb") as pipe:
        pipe.write(workspace.get("in.txt"))
        pipe.flush()
        fault(job)
        status = job.wait(HANG_SECONDS)
    await_no_process(workspace)
    (workspace.folder / "pipe").unlink()
    assert workspace.get("out.txt") == OLD
    return status, workspace.get("log").decode()


def assert_next_run_works(workspace: Workspace, *command: str | Path) -> None:
    workspace.execute("bin/Test")
    expected = workspace.get("out.txt")
    workspace.put("out.txt", OLD)
    workspace.execute(*command, "--stats", "stats.json", *SMALL_TURNS)
    assert workspace.get("out.txt") == expected
    assert expected.count(b"\n") == LEFT_ROWS // 3
    assert list(workspace.folder.glob(".dsxc-*")) == []


def signalling(workspace: Workspace, rank: int, number: int) -> Callable[[subprocess.Popen], None]:
    return lambda _: os.kill(process_of_rank(workspace, rank), number)


@pytest.mark.parametrize(
    ("rank", "number", "message"),
    [
        (0, signal.SIGKILL, "error: mpiexec ended with status 9, so a rank has died"),
        (2, signal.SIGKILL, "error: mpiexec ended with status 9, so a rank has died"),
        (1, signal.SIGTERM, "error: stopped by SIGTERM (rank 1 on "),
        (1, signal.SIGSTOP, "has been silent for 3 s"),
        (0, signal.SIGSTOP, "error: rank 0 on "),
    ],
)
def test_a_rank_that_dies_or_hangs(workspace: Workspace, rank: int, number: int, message: str) -> None:
    command = [joining(workspace), "--launcher", "mpiexec -n 3"]
    status, log = interrupted(workspace, command, signalling(workspace, rank, number))
    assert status == 1
    assert message in log
    assert b'"status": "failed"' in workspace.get("stats.json")
    assert_next_run_works(workspace, *command)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_ranks_end_with_the_process_that_launched_them(workspace: Workspace, number: int) -> None:
    command = [joining(workspace), "--launcher", "mpiexec -n 3"]
    status, log = interrupted(workspace, command, lambda job: job.send_signal(number))
    if number == signal.SIGTERM:
        assert status == 1
        assert "error: stopped by SIGTERM" in log
        assert list(workspace.folder.glob(".dsxc-*")) == []
    assert_next_run_works(workspace, *command)


@pytest.fixture
def hosts(workspace: Workspace) -> Iterator[Hosts]:
    with Hosts(workspace).running() as running:
        yield running


@needs_root
def test_a_join_across_three_hosts_that_the_configuration_file_names(
    workspace: Workspace, hosts: Hosts
) -> None:
    first, second, third = Hosts.ADDRESSES
    workspace.put("three.apt", config_file(*((host, "") for host in (first, second, third, third, first))))
    workspace.environment["APT_CONFIG_FILE"] = "three.apt"
    command = hosts.on_first(joining(workspace), "--launcher", " ".join(hosts.mpiexec("{hosts}")))
    assert_next_run_works(workspace, *command)
    ranks = workspace.execute(*command, "--stats", "stats.json", *SMALL_TURNS).stats["ranks"]
    assert [rank["partitions"] for rank in ranks] == [[0, 4], [1], [2, 3]]
    for number in (1, 2):
        assert hosts.bytes_from(number) > ranks[number]["sent_bytes"] > LEFT_ROWS


@needs_root
@pytest.mark.parametrize("fault", ["kill", "cut"])
def test_a_host_that_loses_its_rank_or_its_link(workspace: Workspace, hosts: Hosts, fault: str) -> None:
    command = hosts.on_first(*hosts.mpiexec(), joining(workspace))
    cause = (
        signalling(workspace, 2, signal.SIGKILL) if fault == "kill" else lambda _: hosts.set_link(2, "down")
    )
    status, log = interrupted(workspace, command, cause)
    assert status != 0
    if fault == "cut":
        assert status == 1
        assert "error: rank 2 on " in log
        assert "has been silent for 3 s" in log
        hosts.set_link(2, "up")
    assert_next_run_works(workspace, *command)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (["other/Test"], "runs another executable than rank 0"),
        (["bin/Test", "--no-such-option"], "has other options than rank 0"),
        (["bin/Test", "--param", "Note=s3cret"], "differs from rank 0 in the parameter Note"),
        (["bin/Test", "--nodes", "2"], "differs from rank 0 in the number of nodes"),
        (["env", "APT_STRING_PADCHAR=0x20", "bin/Test"], "differs from rank 0 in an APT_ variable"),
        (["bin/Test", "--param-file", "absent"], "cannot read absent: No such file or directory (rank 2 on"),
    ],
)
def test_ranks_that_differ_refuse_to_start(workspace: Workspace, other: list[str], message: str) -> None:
    job = Job("Test", [Parameter("Note", "")])
    job.fields = {"BeforeSubr": "DSU.ExecSH\\touch started"}
    stage = transformer("Note", workspace.source(job, "in", ["n:int32"], [1]))
    build(workspace, save(stage.output("out", "n:int32 = in.n + 1", "note:string = Note")))
    shutil.move(workspace.folder / "bin", workspace.folder / "other")
    workspace.put("job.dsx", workspace.get("job.dsx").replace(b"in.n + 1", b"in.n + 2"))
    workspace.build_export("job.dsx", "--cluster", "--no-optimize")
    result = workspace.execute(
        "mpiexec", "-n", "2", "bin/Test", "--stats", "stats.json", ":", "-n", "1", *other, status=1
    )
    assert len(result.log.splitlines()) == 1
    assert message in result.log
    assert "s3cret" not in result.log
    assert result.stats["status"] == "failed"
    assert not (workspace.folder / "started").exists()
    assert not (workspace.folder / "out.txt").exists()


@pytest.mark.parametrize(
    ("own_input", "message"),
    [
        (None, "cannot read in.txt: No such file"),
        (b"1\n" * 20_000, "in.txt is not the file that rank 0 has found"),
    ],
    ids=["missing", "another"],
)
def test_an_input_that_is_not_shared(workspace: Workspace, own_input: bytes | None, message: str) -> None:
    executable = build(workspace, save(copy("Pass", workspace.input(["n:int32"], range(9000))).output("out")))
    workspace.put("elsewhere/in.txt" if own_input else "elsewhere/nothing", own_input or b"")
    rank = [executable, "--file", f"Write_out={workspace.folder}/out.txt", *SMALL_TURNS]
    log = workspace.execute(
        "mpiexec", "-n", "1", *rank, ":", "-n", "1", "-wdir", "elsewhere", *rank, status=1
    ).log
    assert message in log
    assert "all ranks must see it at the same path" in log
    assert not (workspace.folder / "out.txt").exists()


@needs_root
def test_a_target_that_is_not_shared(workspace: Workspace) -> None:
    executable = build(workspace, save(copy("Pass", workspace.input(["n:int32"], range(9000))).output("out")))
    workspace.put("local/out.txt", OLD)
    rank = [executable, "--file", "Write_out=local/out.txt"]
    own_disk = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none local && exec "$@"', "sh"]
    log = workspace.execute("mpiexec", "-n", "1", *rank, ":", "-n", "1", *own_disk, *rank, status=1).log
    assert "the folder of local/out.txt is not the one that rank 0 has" in log
    assert workspace.built("local") == ["out.txt"]
    assert workspace.get("local/out.txt") == OLD


def test_usage_help_and_failure_are_said_once(workspace: Workspace) -> None:
    executable = build(workspace, save(workspace.input(["n:int32"], [1])))
    assert on_ranks(workspace, 3, executable, "--no-such-option", status=2).log.count("--no-such-option") == 1
    assert on_ranks(workspace, 3, executable, "--param", "No=1", status=2).log.count("no parameter 'No'") == 1
    assert on_ranks(workspace, 3, executable, "--help").stdout.count("--rank-timeout") == 1
    assert on_ranks(workspace, 3, executable, "--describe").stdout.count(" and MPI") == 1
    (workspace.folder / "in.txt").unlink()
    assert len(on_ranks(workspace, 3, executable, status=1).log.splitlines()) == 1


@pytest.mark.parametrize(
    ("launcher", "host", "status", "message"),
    [
        ("no-such-launcher -n 2", "localhost", 1, "cannot start no-such-launcher"),
        ("true", "localhost", 1, "true ended with no word from the job"),
        ('mpiexec "-n 2', "localhost", 2, "its double quotes in pairs"),
        ("echo {hosts}", "", 2, "no APT_CONFIG_FILE gives a fastname"),
        ("echo {hosts}", "-oProxyCommand=x", 1, "is no host name"),
    ],
)
def test_a_launcher_that_cannot_work(
    workspace: Workspace, launcher: str, host: str, status: int, message: str
) -> None:
    workspace.put("one.apt", config_file((host, "")))
    workspace.environment["APT_CONFIG_FILE"] = "one.apt"
    result = workspace.execute(
        joining(workspace), "--launcher", launcher, "--stats", "stats.json", status=status
    )
    assert message in result.log
    assert (result.stdout, result.stats["status"]) == ("", "failed")


def test_the_jobs_own_word_counts_for_more_than_the_launchers(workspace: Workspace) -> None:
    job = save(workspace.input(["n:int32"], [1]))
    job.parameters = [Parameter("After", "true")]
    job.fields = {"AfterSubr": "DSU.ExecSH\\#After#"}
    executable = build(workspace, job)
    workspace.put("grumbling", b'mpiexec -n 2 "$@"; exit 7')
    assert "receipt" not in workspace.execute(executable, "--launcher", "sh grumbling").log

    command = [executable, "--launcher", "mpiexec -n 2", "--param", "After=touch written; sleep 200"]
    running = subprocess.Popen(
        command, cwd=workspace.folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    until((workspace.folder / "written").exists)
    os.kill(process_of_rank(workspace, 1), signal.SIGKILL)
    assert running.communicate(timeout=HANG_SECONDS)[1].endswith(b"; the targets are written\n")
    assert running.returncode == 1
    await_no_process(workspace)


def test_settings_cannot_come_from_a_pipe(workspace: Workspace) -> None:
    executable = joining(workspace)
    secret = ["--secret-file", "Note=/dev/stdin"]
    assert on_ranks(workspace, 2, executable, *secret, status=2).log.count("must be a regular file") == 1
    assert (
        "must be a regular file" in workspace.execute(executable, "--launcher", "true", *secret, status=2).log
    )


def test_the_launcher_is_given_no_secret(workspace: Workspace) -> None:
    workspace.put("password", b"tr0ub4dor")
    result = workspace.execute(
        joining(workspace), "--launcher", 'sh -c "env; echo $*"', "--secret-file", "$WORD=password", status=1
    )
    assert "--launched" in result.stdout
    assert "tr0ub4dor" not in result.stdout


def test_a_slow_command_is_no_silence(workspace: Workspace) -> None:
    job = save(workspace.input(["n:int32"], [1]))
    job.fields = {"BeforeSubr": "DSU.ExecSH\\sleep 5"}
    assert on_ranks(workspace, 2, build(workspace, job), "--rank-timeout", "2").stats["status"] == "ok"
