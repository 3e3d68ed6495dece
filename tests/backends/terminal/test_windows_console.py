import os
import runpy
import sys
from unittest.mock import MagicMock

from game.backends.terminal import windows_console


def test_console_size_includes_the_last_column(monkeypatch):
    toolkit = MagicMock()
    toolkit.create_output().get_size.return_value = (24, 79)  # its result for an 80x24 console
    with monkeypatch.context() as patch:
        for suffix in ("", ".eventloop.win32", ".input.win32", ".keys", ".output"):
            patch.setitem(sys.modules, f"prompt_toolkit{suffix}", toolkit)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "get_terminal_size", lambda: os.terminal_size((80, 24)))
        assert runpy.run_path(windows_console.__file__)["Tty"]().get_size() == (80, 24)
