"""`check` on a typical spec, against a process that only imports ruamel.yaml, jsonschema, lark and rich.

    python benchmarks/check_startup.py [--rounds 15]

The spec is the draft of the example newsletter, alone and with five assertions. Whole processes are interleaved,
and medians compared. Exits 1 if `check` takes more than 1.5 times as long.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import tagcorpus

SOURCE = Path(__file__).parents[1] / "examples/documents/newsletter.pdf"
ASSERTIONS = r"""assert:
  - count(H1) == 1
  - every Figure is [alt]
  - no :heading[text~=/page \d+/i]
  - count(L > LI) between 3 and 10
  - H1 before H2
"""
TARGET = 1.5


def seconds(command):
    """By the clock, and of CPU."""

    def now():
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = now()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return [end - start for start, end in zip(before, now(), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    draft = tagcorpus.dump_spec(tagcorpus.generate_spec(SOURCE))
    commands = {"imports": [sys.executable, "-c", "import ruamel.yaml, jsonschema, lark, rich"]}
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, and a checkout may not: the first round writes it for both sides.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        for name, text in (("draft", draft), ("draft with assertions", draft + ASSERTIONS)):
            path = Path(folder, f"{name}.yaml")
            path.write_text(text, encoding="utf-8")
            commands[name] = [sys.executable, "-m", "tagcorpus", "check", path]
        runs = [{name: seconds(command) for name, command in commands.items()} for _ in range(rounds + 1)][1:]
    medians = {name: [median(run[name][kind] for run in runs) for kind in (0, 1)] for name in commands}
    peer_clock, peer_cpu = medians["imports"]
    for name, (clock, cpu) in medians.items():
        print(
            f"{name:22} {clock:.3f} s  {clock / peer_clock:.2f}×   (CPU {cpu:.3f} s  {cpu / peer_cpu:.2f}×)"
        )
    return int(any(clock > TARGET * peer_clock for clock, _ in medians.values()))


if __name__ == "__main__":
    sys.exit(main())
