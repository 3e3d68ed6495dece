"""A console on Windows 10 or later, through prompt_toolkit's input and output layers."""

import contextlib
import os
import sys

if sys.platform == "win32":
    from prompt_toolkit.eventloop.win32 import wait_for_handles
    from prompt_toolkit.input.win32 import Win32Input
    from prompt_toolkit.keys import Keys
    from prompt_toolkit.output import create_output

    _MAX_WAIT_SECONDS = 0.25  # signals do not interrupt the wait, so it polls

    class Tty:
        def __init__(self) -> None:
            self._input, self._output = Win32Input(), create_output()
            self._mode_stack = contextlib.ExitStack()
            self.has_pending_output = False
            self.is_suspend_requested = False
            self.needs_reinitialization = False

        def install_signal_handlers(self) -> contextlib.AbstractContextManager[None]:
            return contextlib.nullcontext()

        def enter_raw_mode(self) -> None:
            self._mode_stack.enter_context(self._input.raw_mode())

        def restore_mode(self) -> None:
            self._mode_stack.close()

        def suspend_process(self) -> None:
            """Do nothing: Windows has no job control."""

        def read(self, timeout: float | None) -> str:
            seconds = _MAX_WAIT_SECONDS if timeout is None else min(timeout, _MAX_WAIT_SECONDS)
            wait_for_handles([self._input.handle_event], round(seconds * 1000))
            return "".join(
                f"\x1b[200~{key_press.data}\x1b[201~"
                if key_press.key == Keys.BracketedPaste
                else key_press.data
                for key_press in self._input.read_keys() + self._input.flush_keys()
            )

        def write(self, text: str) -> None:
            self._output.write_raw(text.replace("\n", "\x1bD"))  # LF would also reset the column
            self._output.flush()

        def write_nonblocking(self, text: str) -> None:
            """Write `text`. A console has no non-blocking mode, so this may wait."""
            self.write(text)

        def consume_resize_signal(self) -> bool:
            """Return True: a console has no resize signal, so its size must be polled."""
            return True

        def get_cell_size(self) -> tuple[int, int]:
            """Return zeros: only a query reveals the size of a cell."""
            return 0, 0

        def get_size(self) -> tuple[int, int]:
            # prompt_toolkit's `get_size` omits the last column.
            columns, rows = os.get_terminal_size()
            return columns, rows
