"""Runs the samples of dsx_samples."""

import json
from pathlib import Path

import pytest

from harness import Workspace
from write_samples import SAMPLES

EACH_SAMPLE = pytest.mark.parametrize(
    "sample", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir())
)


class Sample:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self.folder = folder = SAMPLES / name
        self.description = description = json.loads((folder / "sample.json").read_bytes())
        self.executable = f"bin/{description['job']}"
        self.options = [*description["options"], "--param", f"InputDir={folder / 'input'}"]
        self.export = [next(folder.glob("job.ds*")), "--job", description["job"]]
        if "project" in description:
            self.options += ["--project", folder / description["project"]]
        if "routines" in description:
            workspace.execute("c++", "-c", folder / description["routines"], "-o", "routines.o")
            self.export += ["--routine-lib", "routines.o"]
        if "first" in description:
            workspace.dsxc("run", folder / description["first"], *self.options)

    def check(self, *command: str | Path) -> None:
        """Takes the outputs away once checked, so that the next run has to write them."""
        workspace = self.workspace
        for state in self.description.get("key_states", []):
            workspace.put(state, b"")
        workspace.execute(*command, *self.options)
        for output, expected in self.description["outputs"].items():
            is_data_set = output.endswith(".ds")
            actual = (
                workspace.dsxc("dataset", output).stdout.encode() if is_data_set else workspace.get(output)
            )
            assert actual == (self.folder / expected).read_bytes()
            (workspace.folder / output).unlink()
