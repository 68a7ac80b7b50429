"""What the tests of clusters share."""

import os
import random
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import Result, Workspace
from jobkit import Job, Link
from sequences import command_lines, until

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="namespaces need root")

SALES = ["id:int32", "shop:nullable string", "amount:int32", "note:string"]
# So that a small input has many turns.
SMALL_TURNS = ("--turn-size", "4K")


def sales(workspace: Workspace, rows: int = 6000, job: Job | None = None, link: str = "in") -> Link:
    """A third of them are one shop's."""
    draw = random.Random(link).randrange
    shops = ["big"] * 100 + ["NULL"] + [f"shop{n}" for n in range(200)]
    lines = (f"{i},{shops[draw(len(shops))]},{draw(-500, 5000)},{'x' * draw(1, 30)}" for i in range(rows))
    return workspace.source(job or Job("Test"), link, SALES, lines)


def build(workspace: Workspace, job: Job, *options: str) -> Path:
    return workspace.build(job, "--cluster", "--no-optimize", *options)


def on_ranks(workspace: Workspace, ranks: int, *command: str | Path, status: int = 0) -> Result:
    return workspace.execute("mpiexec", "-n", str(ranks), *command, "--stats", "stats.json", status=status)


def take_files(workspace: Workspace, names: Sequence[str]) -> dict[str, bytes]:
    files = {name: workspace.get(name) for name in names}
    for name in names:
        (workspace.folder / name).unlink()
    return files


def assert_same_on_ranks(
    workspace: Workspace,
    job: Job,
    *options: str,
    ranks: Sequence[int] = (3,),
    outputs: Sequence[str] = ("out.txt",),
) -> Result:
    """As from an executable that knows nothing of MPI. Gives the last run."""
    alone = workspace.execute(workspace.build(job, "--no-optimize"), "--stats", "stats.json", *options)
    expected = take_files(workspace, outputs)
    executable = build(workspace, job)
    for count in ranks:
        result = on_ranks(workspace, count, executable, "--profile", *options)
        actual = take_files(workspace, outputs)
        assert [name for name in outputs if actual[name] != expected[name]] == [], f"{count} ranks"
        assert (result.stats["status"], result.link_rows) == (alone.stats["status"], alone.link_rows)
    return result


def places(result: Result, work: str) -> set[str]:
    return {entry["place"] for entry in result.stats["profile"] if entry["work"] == work}


def config_file(*nodes: tuple[str, str]) -> bytes:
    """Each node is a fastname and its resources."""
    texts = (f'node "n{i}" {{ fastname "{host}" {resources} }}' for i, (host, resources) in enumerate(nodes))
    return ("{\n" + "\n".join(texts) + "\n}\n").encode()


def process_of_rank(workspace: Workspace, rank: int) -> int | None:
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_ours = (process / "exe").resolve().parent == workspace.folder.resolve() / "bin"
            if is_ours and f"PMI_RANK={rank}".encode() in (process / "environ").read_bytes().split(b"\0"):
                return int(process.name)
        except OSError:
            continue
    return None


def await_no_process(workspace: Workspace) -> None:
    until(lambda: not command_lines(workspace))


class Hosts:
    """Three network namespaces on a bridge, which is in the first. A script stands in for ssh."""

    ADDRESSES = ("10.77.0.1", "10.77.0.2", "10.77.0.3")

    def __init__(self, workspace: Workspace) -> None:
        self.names = [f"dsxc-{os.getpid()}-{number}" for number in range(len(self.ADDRESSES))]
        self._enter = workspace.folder / "enter"
        cases = "".join(
            f"{address}) name={name};; " for address, name in zip(self.ADDRESSES, self.names, strict=True)
        )
        self._enter.write_text(
            f'#!/bin/sh\ncase $2 in {cases}esac\nshift 2\nexec ip netns exec $name sh -c "$*"\n'
        )
        self._enter.chmod(0o755)
        # UCX would find that the hosts share their memory.
        workspace.environment["UCX_TLS"] = "tcp,self"

    @contextmanager
    def running(self) -> Iterator["Hosts"]:
        try:
            for number, name in enumerate(self.names):
                subprocess.run(["ip", "netns", "add", name], check=True)
                self._ip(number, "link set lo up")
                if number == 0:
                    self._ip(0, "link add eth0 type bridge")
                else:
                    self._ip(0, f"link add port{number} master eth0 up type veth peer name eth0 netns {name}")
                self._ip(number, f"address add {self.ADDRESSES[number]}/24 dev eth0")
                self._ip(number, "link set eth0 up")
            yield self
        finally:
            for name in self.names:
                subprocess.run(["ip", "netns", "delete", name], check=False)

    def on_first(self, *command: str | Path) -> list[str | Path]:
        return ["ip", "netns", "exec", self.names[0], *command]

    def mpiexec(self, hosts: str = ",".join(ADDRESSES)) -> list[str]:
        return [
            "mpiexec",
            "-launcher",
            "ssh",
            "-launcher-exec",
            str(self._enter),
            "-iface",
            "eth0",
            "-hosts",
            hosts,
        ]

    def set_link(self, number: int, state: str) -> None:
        self._ip(0, f"link set port{number} {state}")

    def bytes_from(self, number: int) -> int:
        counter = f"/sys/class/net/port{number}/statistics/rx_bytes"
        return int(subprocess.run(self.on_first("cat", counter), capture_output=True, check=True).stdout)

    def _ip(self, number: int, command: str) -> None:
        subprocess.run(["ip", "-netns", self.names[number], *command.split()], check=True)
