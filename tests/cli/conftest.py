import json
from dataclasses import dataclass

import pytest

from svmref.cli.app import run


@dataclass(frozen=True)
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def svmref(capsys, tmp_path, monkeypatch):
    """Runs one command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def invoke(line, *words):
        code = run([*line.split(), *map(str, words)])
        return Outcome(code, *capsys.readouterr())

    return invoke
