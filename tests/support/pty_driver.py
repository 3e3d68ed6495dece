"""Drive any terminal program as a black box: a real pty and an emulated xterm (Linux, pyte).

The program leads its own session, so the kernel will not stop it on Ctrl-Z. To test job
control, start `sh -i` and type the command into that.
"""

import contextlib
import fcntl
import os
import re
import select
import signal as signals
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import pyte

# Sequences pyte lacks or misreads: DCS strings, colour queries, and CSIs that are private,
# have sub-parameters or intermediates, or end in b (repeat), S, T (scroll), c, n, t (queries).
_UNSUPPORTED_SEQUENCE = re.compile(
    rb"(\x1bP.*?\x1b\\|\x1b\]1[01];\?(?:\x07|\x1b\\)"
    rb"|\x1b\[(?:[<=>?][\d;]*[ -/]*[@-~]|[\d;]*(?:[bSTcnt]|[ -/]+[@-~]|:[\d;:]*m)))"
)
_INCOMPLETE_SEQUENCE = re.compile(rb"\x1b(?:\[[ -?]*|[P\]][^\x07\x1b]*\x1b?)?\Z")
_QUERY = re.compile(rb"\x1b\[(?:>?0?c|[56]n|18t|\?\d+\$p)|\x1b\]1[01];\?")
_ALTERNATE_SCREEN = re.compile(rb"\x1b\[\?(?:47|1047|1049)[hl]")
# Inheriting these would make results depend on the terminal that runs the tests.
_EXCLUDED_VARIABLES = ("COLUMNS", "LINES", "LC_ALL", "LC_CTYPE", "NO_COLOR", "COLORTERM")


class Response(NamedTuple):
    seconds: float
    byte_count: int


class _XtermEmulator:
    """pyte, extended with the xterm features that curses and similar libraries require."""

    def __init__(self, columns: int, rows: int) -> None:
        self.screen = pyte.Screen(columns, rows)
        self.main_lines: dict[int, Any] | None = None  # kept while the alternate screen shows
        self._stream = pyte.ByteStream(self.screen)
        self._incomplete_input = b""

    def feed(self, data: bytes) -> bytes:
        """Emulate `data` and return the replies to any queries in it."""
        data = self._incomplete_input + data
        split_index = tail.start() if (tail := _INCOMPLETE_SEQUENCE.search(data)) else len(data)
        self._incomplete_input, replies = data[split_index:], b""
        for index, part in enumerate(_UNSUPPORTED_SEQUENCE.split(data[:split_index])):
            if index % 2 == 0:
                self._stream.feed(part)
            elif _QUERY.match(part):
                replies += self._build_reply(part[2:].decode()).encode()
            else:
                self._apply_sequence(part)
        return replies

    def get_lines(self) -> list[str]:
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return ["".join([row[x].data for x in range(self.screen.columns)]) for row in rows]

    def _build_reply(self, query: str) -> str:
        screen, cursor = self.screen, self.screen.cursor
        if query.endswith("c"):
            return "\x1b[>41;379;0c" if ">" in query else "\x1b[?64;1;2;6;9;15;18;21;22c"
        if query.endswith("$p"):
            return f"\x1b[{query[:-2]};0$y"  # mode not recognised
        return {
            "5n": "\x1b[0n",
            "6n": f"\x1b[{cursor.y + 1};{min(cursor.x + 1, screen.columns)}R",
            "18t": f"\x1b[8;{screen.lines};{screen.columns}t",
            "10;": "\x1b]10;rgb:ffff/ffff/ffff" + query[4:],
            "11;": "\x1b]11;rgb:0000/0000/0000" + query[4:],
        }[query[:3]]

    def _apply_sequence(self, sequence: bytes) -> None:
        screen, cursor = self.screen, self.screen.cursor
        if _ALTERNATE_SCREEN.match(sequence):
            if sequence.endswith(b"h") and self.main_lines is None:
                screen.save_cursor()
                self.main_lines = dict(screen.buffer)
                screen.buffer.clear()
            elif sequence.endswith(b"l") and self.main_lines is not None:
                screen.buffer.clear()
                screen.buffer.update(self.main_lines)
                self.main_lines = None
                screen.restore_cursor()
        elif sequence.startswith(b"\x1b[?") and sequence.endswith((b"h", b"l")):
            self._stream.feed(sequence)
        elif count_match := re.fullmatch(rb"\x1b\[(\d*)([bST])", sequence):
            count, x, y = int(count_match[1] or 1), cursor.x, cursor.y
            if count_match[2] == b"b":
                screen.draw(screen.buffer[y][x - 1].data * count)
                return
            top, bottom = screen.margins or (0, screen.lines - 1)
            cursor.y = bottom if count_match[2] == b"S" else top
            for _ in range(count):
                (screen.index if count_match[2] == b"S" else screen.reverse_index)()
            cursor.x, cursor.y = x, y


def _acquire_controlling_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in (signals.SIGHUP, signals.SIGINT, signals.SIGQUIT, signals.SIGTSTP):
        signals.signal(number, signals.SIG_DFL)  # nohup or `&` may have left them ignored


class PtyProcess:
    """A command running in its own pty. Exiting the `with` block kills it if it is still
    running.
    """

    def __init__(
        self,
        command: Sequence[str],
        columns: int = 80,
        rows: int = 24,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        self._master, self._slave = os.openpty()
        termios.tcsetwinsize(self._master, (rows, columns))
        self._original_attributes = termios.tcgetattr(self._slave)
        self._xterm = _XtermEmulator(columns, rows)
        self._peak_rss = 0
        self._open_descriptors = [self._master, self._slave]
        self.screen = self._xterm.screen  # cells, colours and cursor
        inherited = {k: v for k, v in os.environ.items() if k not in _EXCLUDED_VARIABLES}
        self.process = subprocess.Popen(
            command,
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            cwd=cwd,
            env={**inherited, "TERM": "xterm-256color", "LANG": "C.UTF-8", **(env or {})},
            start_new_session=True,
            preexec_fn=_acquire_controlling_terminal,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signals.SIGKILL)
        self.process.wait()
        self.close_pty()

    def send_keys(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def get_screen_text(self) -> str:
        """Return the current screen contents, one line per row."""
        self._read_burst(0, quiet_seconds=0)
        return "\n".join(line.rstrip() for line in self._xterm.get_lines())

    def wait_for_text(self, text: str, timeout: float = 10, is_absent: bool = False) -> float:
        """Wait until `text` is on screen (or absent, if `is_absent`); return the seconds until the
        last byte of that output burst.
        """
        start = arrival_time = time.perf_counter()
        while any(text in line for line in self._xterm.get_lines()) == is_absent:
            remaining_seconds = start + timeout - time.perf_counter()
            arrival_time, byte_count = (
                self._read_burst(remaining_seconds, quiet_seconds=0.005)
                if remaining_seconds > 0
                else (0, 0)
            )
            if not byte_count:
                state = "still" if is_absent else "no"
                raise TimeoutError(f"{state} {text!r} after {timeout} s:\n{self.get_screen_text()}")
        return arrival_time - start

    def measure_key_response(
        self, key: str, quiet_seconds: float = 0.02, timeout: float = 5
    ) -> Response:
        """Send `key`; measure the time to the last byte before `quiet_seconds` without output."""
        self._read_burst(0, quiet_seconds)
        start = time.perf_counter()
        self.send_keys(key)
        arrival_time, byte_count = self._read_burst(timeout, quiet_seconds)
        if not byte_count:
            raise TimeoutError(
                f"no response to {key!r} within {timeout} s:\n{self.get_screen_text()}"
            )
        return Response(arrival_time - start, byte_count)

    def resize_window(self, columns: int, rows: int) -> None:
        self._read_burst(0, quiet_seconds=0)
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self._master, (rows, columns))  # the kernel sends SIGWINCH

    def send_signal(self, signal_number: int) -> None:
        self.get_peak_rss()
        self.process.send_signal(signal_number)

    def close_pty(self) -> None:
        """Close the pty, which sends SIGHUP. `is_tty_restored` cannot be called afterwards."""
        while self._open_descriptors:
            os.close(self._open_descriptors.pop())

    def wait_for_exit(self, timeout: float = 10) -> int:
        """Return the exit code, or the negated number of the terminating signal."""
        deadline = time.perf_counter() + timeout
        while self.process.poll() is None:
            if time.perf_counter() > deadline:
                raise TimeoutError(f"still running after {timeout} s:\n{self.get_screen_text()}")
            self._read_burst(0.005, quiet_seconds=0)
        self._read_burst(0.02, quiet_seconds=0.02)
        return self.process.returncode

    def get_peak_rss(self) -> int:
        """Return the peak RSS in bytes, as last sampled. (`ru_maxrss` would include the parent's
        size at the fork.)
        """
        with contextlib.suppress(OSError):
            status = Path(f"/proc/{self.process.pid}/status").read_text()
            if self.process.returncode is None and (peak := re.search(r"VmHWM:\s*(\d+)", status)):
                self._peak_rss = max(self._peak_rss, int(peak[1]) * 1024)
        return self._peak_rss

    def is_tty_restored(self) -> bool:
        return termios.tcgetattr(self._slave) == self._original_attributes

    def has_left_alternate_screen(self) -> bool:
        return self._xterm.main_lines is None

    def _read_burst(self, timeout: float, quiet_seconds: float) -> tuple[float, int]:
        """Read until `quiet_seconds` pass without output (2 s at most), then emulate.

        Return the last byte's arrival time and the byte count. Queries are emulated immediately so
        that they can be answered, and that time is subtracted.
        """
        pending, byte_count, first_arrival_time, arrival_time, emulation_seconds = (
            b"",
            0,
            0.0,
            0.0,
            0.0,
        )
        while select.select(
            self._open_descriptors[:1], [], [], quiet_seconds if byte_count else timeout
        )[0]:
            chunk = os.read(self._master, 1 << 16)
            now = time.perf_counter()
            first_arrival_time, arrival_time = first_arrival_time or now, now - emulation_seconds
            pending, byte_count = pending + chunk, byte_count + len(chunk)
            if _QUERY.search(pending):
                os.write(self._master, self._xterm.feed(pending))
                pending, emulation_seconds = b"", emulation_seconds + time.perf_counter() - now
            if now - first_arrival_time > 2:
                break
        if replies := self._xterm.feed(pending):
            os.write(self._master, replies)
        self.get_peak_rss()
        return arrival_time, byte_count
