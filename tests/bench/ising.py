"""Times Ising fits against NumPy and SciPy, on one core, and checks that they agree.

Usage: OMP_NUM_THREADS=1 python3 tests/bench/ising.py [build/bin/bench_ising [UNITS...]]
"""

import sys
import time

import ising_numpy
from hfm import layer_like_states, time_abstrata

ROWS = 60000


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/bin/bench_ising"
    print(f"CPU seconds for {ROWS} rows, check and log Z included; errors in standard errors.")
    print("units  abstrata     NumPy  ratio  moment errors    cross-entropies, bits")
    for units in [int(word) for word in sys.argv[2:]] or [10, 15, 20, 25, 30, 60, 120]:
        states = layer_like_states(ROWS, units)
        ours = time_abstrata(program, states)
        start = time.process_time()
        theirs = ising_numpy.fit(states)
        seconds = time.process_time() - start
        print(
            f"{units:5} {ours['seconds']:9.4f} {seconds:9.4f} {seconds / ours['seconds']:6.1f}"
            f" {ours['error']:7.1g} {theirs['error']:7.1g}"
            f" {ours['cross_entropy']:11.5f} {theirs['cross_entropy']:11.5f}",
            flush=True,
        )
        # Two estimates of log Z, each good to its error in nats, give 2.04 times that in bits.
        allowed = 1e-6 + 4 * 2.04 * ours["log_z_error"]
        if not ours["converged"] or abs(ours["cross_entropy"] - theirs["cross_entropy"]) > allowed:
            sys.exit("The fits do not agree.")


if __name__ == "__main__":
    main()
