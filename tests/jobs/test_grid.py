"""Jobs under a real Slurm, which tools/slurm starts for each test."""

import json

from clusters import await_no_process, config_file, needs_root
from harness import ROOT, Result, Workspace, save
from jobkit import Job, Sequence, row_generator, transformer
from sequences import DSJOB, activities, build, mark, trace, worker

pytestmark = needs_root


def in_slurm(workspace: Workspace, script: str) -> Result:
    result = workspace.execute(ROOT / "tools" / "slurm", "bash", "-euc", script)
    await_no_process(workspace)
    return result


def counting() -> Job:
    job = Job("Count")
    stage = transformer("Nodes", row_generator(job, "Rows", 1).output("rows", "n:int32"))
    return save(stage.output("out", "nodes:int32 = @NUMPARTITIONS"))


def test_success_and_failure_come_back_to_the_triggers(workspace: Workspace) -> None:
    sequence = Sequence("Seq")
    # Only a rank has Slurm's step in its environment.
    script = "'echo $SLURM_NTASKS tasks >> trace.txt'"
    previous = None
    for end in ("ok", "warn", "fail"):
        job = sequence.job(
            end.title(), "Worker", {"End": f'"{end}"', "Note": f'"a {end} b"', "Script": script}
        )
        if previous:
            previous.then(job)
        either = sequence.sequencer(f"After_{end}", "any")
        for kind in ("ok", "warning", "failed"):
            job.on(kind, mark(sequence, f"{end}_{kind}")).then(either)
        previous = either
    build(workspace, sequence, worker(), options=("--cluster",))
    result = in_slurm(workspace, "bin/Seq --launcher 'srun -n 3' --stats stats.json")
    assert trace(workspace) == ["3 tasks", "ok_ok", "3 tasks", "warn_warning", "3 tasks", "fail_failed"]
    assert [activities(result)[name] for name in ("Ok", "Warn", "Fail")] == ["ok", "warnings", "failed"]
    assert workspace.rows() == ["a warn b,0"] * 3
    assert len(result.log_lines("bad")) == 1


def test_dsjob_and_the_partition_count(workspace: Workspace) -> None:
    build(workspace, counting(), options=("--cluster",))
    workspace.put("bin/dsxc.options", b"--launcher srun -n 4\n")
    workspace.put("two.apt", config_file(("localhost", ""), ("localhost", "")))
    workspace.environment["APT_CONFIG_FILE"] = "two.apt"
    script = f"""
        {DSJOB} -run -jobstatus bin Count || echo status $?
        cat out.txt
        srun -n 3 bin/Count --nodes 5 --stats stats.json
        cat out.txt
        salloc -n 2 mpiexec bin/Count --stats allocated.json
        cat out.txt
        srun -n 2 --mpi=none bin/Count || echo status $?
    """
    result = in_slurm(workspace, script)
    assert result.stdout.splitlines()[-5:] == ["status 1", "4", "5", "2", "status 1"]
    assert [rank["partitions"] for rank in result.stats["ranks"]] == [[0, 3], [1, 4], [2]]
    assert len(json.loads(workspace.get("allocated.json"))["ranks"]) == 2
    assert "each of the 2 processes would run the whole job" in result.log


def test_a_rank_that_is_killed_or_a_job_that_is_stopped(workspace: Workspace) -> None:
    build(workspace, worker(), options=("--cluster",))
    workspace.put("out.txt", b"as it was\n")
    workspace.put("bin/dsxc.options", b"--launcher srun -n 3\n--rank-timeout 3\n")
    script = f"""
        start() {{
          rm -f started
          {DSJOB} -run -mode RESET -wait bin Worker
          {DSJOB} -run -jobstatus -param 'Script=touch started; sleep 200' bin Worker &
          until [ -e started ]; do sleep 0.05; done
        }}
        ended() {{
          wait $! || echo status $? >> trace.txt
          while pgrep -x 'Worker|sleep|srun'; do sleep 0.05; done
        }}
        start
        kill -KILL $(grep -lz PMI_RANK=2 /proc/[0-9]*/environ | cut -d/ -f3)
        ended
        start
        {DSJOB} -stop bin Worker
        ended
        cat out.txt >> trace.txt
        {DSJOB} -run -mode RESET -wait bin Worker
        {DSJOB} -run -jobstatus bin Worker || echo status $? >> trace.txt
    """
    in_slurm(workspace, script)
    assert trace(workspace) == ["status 3", "status 97", "as it was", "status 1"]
