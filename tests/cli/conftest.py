"""Fixtures that run the command line in the test process."""

import json
from typing import NamedTuple

import pytest

from game.cli.main import main


class CliResult(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def json_objects(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture
def run_cli(directory, capsys):
    return lambda *arguments: CliResult(main([*map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def run_script(run_cli, tmp_path):
    """Return a function that runs text or bytes as a console script file."""

    def run(text, *options):
        (path := tmp_path / "script.txt").write_bytes(text.encode() if type(text) is str else text)
        return run_cli("console", path, "--seed", "1", *options)

    return run
