"""`jobs.py INPUTS.json` does each job that is named on standard input, and then prints a line."""

import json
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import chordsmith

_MOST_REFUSED = 0.01  # as a share of a corpus


def _for_all(job: Callable[..., object], tunes: Sequence[chordsmith.LeadSheet]) -> None:
    """A tune that is refused takes no time, so nearly all must be done."""
    results = chordsmith.for_each(job, tunes)
    errors = [result for result in results if isinstance(result, chordsmith.InputError)]
    if len(errors) > _MOST_REFUSED * len(tunes):
        raise errors[0]


def main() -> None:
    warnings.simplefilter("ignore")
    inputs = json.loads(Path(sys.argv[1]).read_bytes())
    melodies = iter(inputs["melodies"])
    tunes = [chordsmith.read(path) for path in inputs["scores"]]
    charts = chordsmith.read_all(inputs["playlist"])[: inputs["limit"]]
    chordsmith.harmonize(tunes[0])  # this and the next line load the models
    chordsmith.complexity(charts[0])
    jobs: dict[str, Callable[[], object]] = {
        "one melody": lambda: chordsmith.harmonize(next(melodies)),
        "all melodies": lambda: _for_all(chordsmith.harmonize, tunes),
        "all charts": lambda: _for_all(chordsmith.complexity, charts),
    }
    print(chordsmith.__file__, flush=True)
    for line in sys.stdin:
        jobs[line.strip()]()
        print("done", flush=True)


if __name__ == "__main__":
    main()
