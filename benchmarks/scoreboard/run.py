"""Run the suite on real libraries, and print the scoreboard's table.

    python benchmarks/scoreboard/run.py FOLDER [LIBRARY ...]

Each library's JSON and text reports are left in FOLDER. docs/scoreboard.md says what to install.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
LIBRARIES = {
    "sklearn": ["sklearn"],
    "libsvm": ["libsvm"],
    "liblinear": ["liblinear"],
    "intelex": ["sklearnex.svm:SVC"],
    "intelex-float32": ["sklearnex.svm:SVC", "--precision", "float32"],
    "opencv": [str(HERE / "opencv_svm.py"), "--precision", "float32"],
    "ml-svm": ["command", "--timeout", "20", "--", "node", str(HERE / "ml_svm.js")],
}
STATUSES = ("pass", "fail", "error", "timeout", "not_converged", "inconclusive", "skipped")


def tested(library: str, folder: Path) -> Counter[str]:
    """How many cases end in each status."""
    report = folder / f"{library}.json"
    report.unlink(missing_ok=True)
    options = ["--verbose", "--report", str(report)]
    with (folder / f"{library}.txt").open("w") as text:
        command = [sys.executable, "-m", "svmref", "test", *options, *LIBRARIES[library]]
        subprocess.run(command, stdout=text, check=False)
    if not report.exists():
        sys.exit(f"{library} could not be tested")
    return Counter(json.loads(report.read_text())["counts"])


def main(arguments: list[str]) -> None:
    if not arguments or not set(arguments[1:]) <= LIBRARIES.keys():
        sys.exit(f"usage: run.py FOLDER [{' | '.join(LIBRARIES)} ...]")
    folder = Path(arguments[0])
    folder.mkdir(parents=True, exist_ok=True)
    print("| library |", " | ".join(STATUSES), "|")
    print("|---|" + "--:|" * len(STATUSES))
    for library in arguments[1:] or LIBRARIES:
        counts = tested(library, folder)
        print(f"| {library} |", " | ".join(str(counts[s]) for s in STATUSES), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
