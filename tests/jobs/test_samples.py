import os
import shutil

import pytest

from harness import DSXC, LINK, Workspace
from samples import EACH_SAMPLE, Sample
from write_samples import SAMPLES, exports

PHONES = SAMPLES / "phone-numbers"


def test_the_exports_are_current() -> None:
    assert {
        path: path.read_bytes() for path in SAMPLES.glob("*/job.*") if path.suffix != ".dsir"
    } == exports(), "run tools/write_samples.py"


@EACH_SAMPLE
def test_the_executable_and_the_jit_write_the_expected_files(workspace: Workspace, sample: str) -> None:
    example = Sample(workspace, sample)
    workspace.build_export(*example.export)
    for threads in ("1", "2", "7"):
        example.check(example.executable, "--threads", threads)
    example.check(DSXC, "run", *example.export)


@pytest.mark.parametrize("sample", sorted(path.parent.name for path in SAMPLES.glob("*/test.yaml")))
def test_the_spec_passes(workspace: Workspace, sample: str) -> None:
    libraries = []
    for source in (SAMPLES / sample).glob("*.cpp"):
        workspace.execute("c++", "-c", source, "-o", "routines.o")
        libraries = ["--routine-lib", "routines.o"]
    assert workspace.dsxc("test", SAMPLES / sample, *libraries).stdout.endswith("1 passed, 0 failed\n")


def test_xml_and_dsx_give_the_same_code(workspace: Workspace) -> None:
    from_xml = workspace.dsxc("emit", PHONES / "job.xml").stdout
    assert "FixPhones" in from_xml
    assert from_xml == workspace.dsxc("emit", PHONES / "job.dsx").stdout


@pytest.mark.skipif(os.geteuid() != 0, reason="chroot needs root")
@pytest.mark.skipif(LINK == "dynamic", reason="a dynamic executable needs its libraries")
def test_an_executable_needs_nothing_but_its_input(workspace: Workspace) -> None:
    workspace.build_export(PHONES / "job.dsx")
    shutil.copytree(PHONES / "input", workspace.folder / "bin" / "input")
    workspace.execute("chroot", "bin", "/FixPhones")
    assert workspace.get("bin/fixed_phones.txt") == (PHONES / "expected" / "fixed_phones.txt").read_bytes()
