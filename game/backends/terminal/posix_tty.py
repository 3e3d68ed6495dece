"""Tty access on Linux and macOS."""

import codecs
import contextlib
import fcntl
import os
import select
import signal
import struct
import termios
import tty
from collections.abc import Iterator

from game.backends.core.main_loop import TerminalDisconnectedError

_STDIN_FD, _STDOUT_FD = 0, 1


class Tty:
    """The process's terminal, through termios."""

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode
        self._original_attributes = termios.tcgetattr(_STDIN_FD)
        self._wakeup_read_fd = -1
        self._pending_output = bytearray()
        self._has_resize_signal = self.is_suspend_requested = False
        # Set after SIGCONT: the shell has changed the screen and tty modes.
        self.needs_reinitialization = False

    @contextlib.contextmanager
    def install_signal_handlers(self) -> Iterator[None]:
        """Handle resize and job-control signals, and make any signal interrupt `read`."""
        self._wakeup_read_fd, wakeup_write_fd = os.pipe()
        os.set_blocking(wakeup_write_fd, False)
        handlers = {
            signal.SIGWINCH: lambda *_: setattr(self, "_has_resize_signal", True),
            signal.SIGTSTP: lambda *_: setattr(self, "is_suspend_requested", True),
            signal.SIGCONT: lambda *_: setattr(self, "needs_reinitialization", True),
        }
        previous_handlers = {
            signal_number: signal.signal(signal_number, handler)
            for signal_number, handler in handlers.items()
        }
        previous_wakeup_fd = signal.set_wakeup_fd(wakeup_write_fd, warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(previous_wakeup_fd)
            for signal_number, handler in previous_handlers.items():
                signal.signal(signal_number, handler)
            os.close(wakeup_write_fd)
            os.close(self._wakeup_read_fd)

    def enter_raw_mode(self) -> None:
        with _DETECT_DISCONNECT:
            tty.setraw(_STDIN_FD, termios.TCSANOW)

    def restore_mode(self) -> None:
        with _DETECT_DISCONNECT:  # unread keys must not reach the shell
            termios.tcsetattr(_STDIN_FD, termios.TCSAFLUSH, self._original_attributes)

    def suspend_process(self) -> None:
        """Stop the process group with SIGTSTP; return after SIGCONT."""
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.kill(0, signal.SIGTSTP)  # the whole group, or the shell blocks on a launcher process
        signal.signal(signal.SIGTSTP, handler)

    def read(self, timeout: float | None) -> str:
        """Return input, or "" after `timeout` seconds, a signal or a write of pending output."""
        ready, writable, _ = select.select(
            [_STDIN_FD, self._wakeup_read_fd], [_STDOUT_FD] * self.has_pending_output, [], timeout
        )
        if writable:
            self._write_pending_output()
        if self._wakeup_read_fd in ready:
            os.read(self._wakeup_read_fd, 4096)
        if _STDIN_FD not in ready:
            return ""
        with _DETECT_DISCONNECT:
            try:
                if data := os.read(_STDIN_FD, 1 << 16):
                    return self._decode(data)
            except BlockingIOError:  # another process consumed the input after `select`
                return ""
        raise TerminalDisconnectedError

    @property
    def has_pending_output(self) -> bool:
        return bool(self._pending_output)

    def write(self, text: str) -> None:
        """Write any pending output and `text`, waiting until the tty has accepted all of it."""
        self.write_nonblocking(text)
        while self._pending_output:
            select.select([], [_STDOUT_FD], [])
            self._write_pending_output()

    def write_nonblocking(self, text: str) -> None:
        """Write as much of `text` as the tty accepts now; `read` sends the remainder."""
        self._pending_output += text.encode()
        self._write_pending_output()

    def _write_pending_output(self) -> None:
        with _DETECT_DISCONNECT:
            # O_NONBLOCK is shared with the parent process, so it is restored at once.
            was_blocking = os.get_blocking(_STDOUT_FD)
            os.set_blocking(_STDOUT_FD, False)
            try:
                while self._pending_output:
                    del self._pending_output[: os.write(_STDOUT_FD, self._pending_output)]
            except BlockingIOError:
                pass
            finally:
                os.set_blocking(_STDOUT_FD, was_blocking)

    def consume_resize_signal(self) -> bool:
        """Return whether SIGWINCH has arrived since the last call."""
        has_signal, self._has_resize_signal = self._has_resize_signal, False
        return has_signal

    def get_cell_size(self) -> tuple[int, int]:
        """Return a cell's `(width, height)` in pixels, or zeros if the terminal sets no size."""
        with _DETECT_DISCONNECT:
            window_size = fcntl.ioctl(_STDOUT_FD, termios.TIOCGWINSZ, bytes(8))
        rows, columns, width, height = struct.unpack("4H", window_size)
        return width // max(columns, 1), height // max(rows, 1)  # floor: xterm includes its padding

    def get_size(self) -> tuple[int, int]:
        """Return `(columns, rows)`."""
        with _DETECT_DISCONNECT:
            columns, rows = os.get_terminal_size(_STDOUT_FD)
        return columns or 80, rows or 24  # a serial line reports no size


class _DisconnectDetector:
    """Converts tty errors to `TerminalDisconnectedError`. Faster than a `contextmanager`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if error and isinstance(error, OSError | termios.error):
            raise TerminalDisconnectedError from error


_DETECT_DISCONNECT = _DisconnectDetector()
