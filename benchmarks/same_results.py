"""Whether results depend on the number of cores, or on what an earlier run has kept. Exits 1 if any does.

Each file is inspected, and the `baseline` tagger's output for it is scored, by whole processes on one core and on all.
The corpus is run with a cold cache, with a warm one, and with a cold one and one job.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mutation_sweep import add_selection, selected_files


def json_of(*words):
    command = [sys.executable, "-m", "tagcorpus", *words, "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout)


def agreeing(title, pairs):
    """`pairs` has two results for each name."""
    differing = [name for name, (one, other) in pairs.items() if one != other]
    print(
        f"{title}: {len(pairs) - len(differing)} of {len(pairs)} the same", *differing, sep="\n  ", flush=True
    )
    return bool(pairs) and not differing


def on_one_core_and_all(*words):
    return json_of(*words, "--jobs", "1"), json_of(*words)


def verdicts(files, folder):
    yield agreeing("inspect", {file.name: on_one_core_and_all("inspect", file) for file in files})
    store, work = folder / "corpus", folder / "work"
    places = ["--store", store, "--work-dir", work]
    json_of("ingest", *files, "--type", "other", *places)

    def run(*words):
        docs = json_of("run", "--tagger", "baseline", *places, *words)["docs"]
        assert not any(doc["error"] for doc in docs)
        return {doc["id"]: doc | {"seconds": None} for doc in docs}

    cold = run()
    scores = {
        name: on_one_core_and_all("score", doc["output"], next((store / "docs" / name).glob("spec*.yaml")))
        for name, doc in cold.items()
    }
    yield agreeing("score", scores)
    warm = run()
    yield agreeing("run, warm", {name: (doc, warm[name]) for name, doc in cold.items()})
    shutil.rmtree(work)
    alone = run("--jobs", "1")
    yield agreeing("run, one job", {name: (doc, alone[name]) for name, doc in cold.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_selection(parser)
    with tempfile.TemporaryDirectory() as folder:
        return int(not all(list(verdicts(selected_files(parser.parse_args()), Path(folder)))))


if __name__ == "__main__":
    sys.exit(main())
