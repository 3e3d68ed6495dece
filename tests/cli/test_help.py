"""The output of `--help`."""

from argparse import ArgumentParser
from importlib import import_module

import pytest

from game.cli.main import COMMANDS, main
from game.content.registry import get_content


def test_help_shows_the_command_version_roles_and_save_directory(capsys, monkeypatch, tmp_path):
    save_directory = tmp_path / "100%(prog)s"
    monkeypatch.setenv("UNDERVAULT_SAVES", str(save_directory))
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    help_text = capsys.readouterr().out
    for expected_text in ("[COMMAND]", "--version", str(save_directory), *get_content().role):
        assert expected_text in help_text


@pytest.mark.parametrize("arguments", [["--version"], ["--json", "--version"]])
def test_version_is_printed_in_any_position(capsys, arguments):
    assert main(arguments) == 0
    assert capsys.readouterr().out.startswith("Undervault ")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_argument_has_help_text(command):
    parser = ArgumentParser()
    import_module(f"game.cli.commands.{command}").configure_parser(parser)
    assert [action.dest for action in parser._actions if not action.help] == []
