"""jobs/run.slurm where SLURM is unhelpful, with stand-ins for scontrol and the launcher."""

import time
from pathlib import Path

from programs import ROOT, run


def run_script(scontrol, launch, code, margin=60, env=None):
    Path("site.sh").write_text(
        f'source "{ROOT}/jobs/site.sh"\nstop_margin={margin}\n'
        f"scontrol() {{ {scontrol}; }}\nlaunch() {{ {launch}; }}\n"
    )
    Path("r.h5.queued").touch()
    words = [ROOT / "jobs/run.slurm", "./site.sh", ".", "r.h5", "study.toml"]
    return run(words, code=code, env={"SLURM_JOB_ID": "7", **(env or {})})


def test_a_controller_that_does_not_answer_never_drops_the_time_limit_silently():
    down = "sleep() { :; }; false"
    assert "did not say when" in run_script(down, 'echo "$@"', 0).stderr
    end = {"SLURM_JOB_END_TIME": str(int(time.time()) + 1000)}
    assert 900 < int(run_script(down, 'echo "$@"', 0, env=end).stdout.split()[-1]) <= 940


def test_where_requeueing_is_off_the_log_says_what_to_do():
    refusing = "[[ $1 == show ]] && echo JobState=RUNNING EndTime=Unknown"
    assert "same submit.sh command again" in run_script(refusing, "exit 75", 75).stderr
    assert not Path("r.h5.queued").exists()


def test_a_job_that_cannot_stop_is_requeued_before_its_time_is_up():
    answering = 'echo JobState=RUNNING EndTime=$(($(date +%s) + 3)); touch "$1"'
    frozen = "until [[ -e requeue ]]; do sleep 0.1; done; exit 75"
    assert "has not stopped" in run_script(answering, frozen, 75, margin=1).stderr
    assert Path("r.h5.queued").exists()
