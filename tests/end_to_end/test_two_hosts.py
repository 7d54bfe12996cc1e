"""A study over two hosts, each a network namespace with its own name, joined by one cable."""

import os
import re
from pathlib import Path

import pytest
from programs import command, run
from stored import finished, needs_system, records, scalar, toy, write_network_study

ADDRESSES = ["10.77.0.1", "10.77.0.2"]


@pytest.fixture
def hosts():
    names = [f"abstrata-{os.getpid()}-{number}" for number in (1, 2)]
    try:
        for name in names:
            run(["ip", "netns", "add", name])
        run(
            ["ip", "-n", names[0], "link", "add", "cable", "type", "veth"]
            + ["peer", "name", "cable", "netns", names[1]]
        )
        for name, address in zip(names, ADDRESSES, strict=True):
            run(["ip", "-n", name, "address", "add", f"{address}/24", "dev", "cable"])
            for link in ("lo", "cable"):
                run(["ip", "-n", name, "link", "set", link, "up"])
        yield names
    finally:
        for name in names:
            run(["ip", "netns", "delete", name], code=None)


@needs_system
def test_two_hosts_give_the_same_bits_as_one(hosts):
    write_network_study(seeds=4, more="[toy]\nlinks = 3\nstep_seconds = 0.1\n")
    toy("-o", "one.h5")
    # Takes the place of ssh.
    agent = Path("enter-second-host").resolve()
    enter = f'ip netns exec {hosts[1]} unshare --uts sh -c "hostname second; $*"'
    agent.write_text(f"#!/bin/sh\nshift\nexec {enter}\n")
    agent.chmod(0o755)
    launcher = ["ip", "netns", "exec", hosts[0], "mpirun", "--mca", "plm_rsh_agent", str(agent)]
    launcher += ["--host", ",".join(ADDRESSES), "-n", "2"]
    names = run([*launcher, "hostname"]).stdout.split()
    assert len(set(names)) == 2

    log = run([*launcher, *command("abstrata-toy", "run", "study.toml")]).stderr
    assert re.search(r"2 ranks", log)
    assert {scalar(group, "run.rank") for group in records() if "toy" in group} == {0, 1}
    assert finished() == finished("one.h5")
