"""The save directory. Listing it imports no game logic, which keeps the title screen fast."""

import builtins
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from game.core.errors import UserError, create_unknown_name_error
from game.storage.errors import SaveLoadError
from game.storage.filenames import decode_file_stem, encode_file_stem, validate_name
from game.storage.save_database import SaveDatabase
from game.storage.save_summary import SaveSummary

if TYPE_CHECKING:
    from game.model.commands import Command
    from game.storage.playback import Playback
    from game.storage.replay import Replay
    from game.storage.session import Session

SAVE_SUFFIX = ".save"
LOCK_TIMEOUT_SECONDS = 0.3  # another process's title screen locks each save briefly


class SaveDirectory:
    """Creates, lists and opens saves. Names are case-insensitive, as on some file systems."""

    def __init__(self, path: Path, mods_directory: Path | None = None) -> None:
        self.path, self.mods_directory = path, mods_directory

    def list_summaries(self) -> builtins.list[SaveSummary]:
        """Return a summary of each save, most recently played first."""
        return [
            _read_summary(path)
            for path in sorted(self._list_save_paths(), key=_get_modification_time, reverse=True)
        ]

    def find_save(self, name: str) -> Path | None:
        """Return the save that `name` identifies: a run name, a file name or a file's path."""
        paths = self._list_save_paths()
        for path in paths:
            if name in (decode_file_stem(path.stem), path.name):
                return path
        if (given_path := Path(name)).suffix == SAVE_SUFFIX:
            with suppress(OSError, ValueError):
                if given_path.parent.samefile(self.path) and self.path / given_path.name in paths:
                    return self.path / given_path.name
        expected = validate_name(name)
        keys = expected.casefold(), expected.casefold().removesuffix(SAVE_SUFFIX).rstrip()
        for key in keys:
            matches = [
                candidate_path
                for candidate_path in paths
                if " ".join(decode_file_stem(candidate_path.stem).split()).casefold() == key
            ]
            if matches:
                return min(matches, key=lambda path: decode_file_stem(path.stem) != expected)
        return None

    def find_unused_name(self, stem: str) -> str:
        """Return `stem`, with a numeric suffix if a save has that name."""
        used_names = {decode_file_stem(path.stem).casefold() for path in self._list_save_paths()}
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name.casefold() not in used_names)

    def create_session(
        self, name: str, role: str, seed: str, scored: bool = True, setup: "Iterable[Command]" = ()
    ) -> "Session":
        """Start and save a new run. If a `setup` command fails, no file is created."""
        if self.find_save(name):
            raise UserError(f"there is a save named {validate_name(name)!r} already")
        session = self.create_unsaved_session(role, seed, scored, setup)
        session.save_as(self._get_save_path(name))
        return session

    def create_numbered_session(
        self, stem: str, role: str, seed: str, scored: bool = True, setup: "Iterable[Command]" = ()
    ) -> "Session":
        """Like `create_session`, but name the run with `find_unused_name(stem)`."""
        session = self.create_unsaved_session(role, seed, scored, setup)
        # Another process may have taken a name while the run was being generated.
        session.save_as(self._get_save_path(self.find_unused_name(stem)))
        return session

    def create_unsaved_session(
        self, role: str, seed: str, scored: bool = False, setup: "Iterable[Command]" = ()
    ) -> "Session":
        """Start a new run in memory."""
        from game.storage.mods import ModSet, read_mods
        from game.storage.session import Session

        if seed != seed.encode(errors="replace").decode():
            raise UserError(f"the seed {seed[:60]!r} is not valid text")
        mods = read_mods(self.mods_directory) if self.mods_directory else ModSet()
        return Session.start_run(seed, role, scored, mods, self.path, setup)

    def open_session(self, name: str) -> "Session":
        """Resume the save `name`."""
        from game.storage.session import Session

        database = self._read_database(name)
        with database.close_on_error():
            session = Session.resume_run(database, self.path)
            if self.mods_directory:
                session.update_mods(self.mods_directory)
        return session

    def load_replay(self, name: str) -> "Replay":
        from game.storage.replay import Replay

        with closing(self._read_database(name)) as database:
            return Replay(database)

    def open_playback(self, name: str) -> "Playback":
        from game.storage.playback import Playback

        database = self._read_database(name)
        with database.close_on_error():
            return Playback(database)

    def read_morgue(self, name: str) -> str:
        """Return the morgue text of the finished run `name`."""
        from game.storage.morgue import read_morgue
        from game.storage.save_file import SaveFile

        with closing(self._read_database(name)) as database:
            return read_morgue(self.path / "morgue", SaveFile.from_database(database))

    def list_scores(self) -> builtins.list[SaveSummary]:
        """Return the score entries, highest first. Morgue entries outlive their saves."""
        entries = []
        for path in sorted(self.path.glob("morgue/*.json")):
            with suppress(OSError, ValueError):  # skip a corrupt entry
                entries.append(SaveSummary.from_json(path.read_bytes()))
        # A finished save supplies the entry if the morgue directory could not be written.
        recorded = {entry._replace(name="") for entry in entries}
        for summary in self.list_summaries():
            key = summary._replace(name="")
            if summary.outcome != "playing" and summary.score and key not in recorded:
                recorded.add(key)
                entries.append(summary)
        return sorted(entries, key=lambda run: (-run.score, run.turn))

    def _get_save_path(self, name: str) -> Path:
        return self.path / (encode_file_stem(validate_name(name)) + SAVE_SUFFIX)

    def _list_save_paths(self) -> builtins.list[Path]:
        try:
            return sorted(path for path in self.path.iterdir() if path.suffix == SAVE_SUFFIX)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UserError(f"cannot keep saves in {self.path}: {error.strerror}") from None

    def _read_database(self, name: str) -> SaveDatabase:
        if path := self.find_save(name):
            return SaveDatabase(path, LOCK_TIMEOUT_SECONDS)
        if names := [decode_file_stem(path.stem) for path in self._list_save_paths()]:
            raise create_unknown_name_error("save", name, names)
        raise UserError(f"unknown save {name!r}; there is none in {self.path}")


def _get_modification_time(path: Path) -> float:
    with suppress(OSError):
        return Path(f"{path}-wal").stat().st_mtime  # exists only after a kill
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _read_summary(path: Path) -> SaveSummary:
    name = decode_file_stem(path.stem)
    try:
        with closing(SaveDatabase(path)) as database:
            return SaveSummary.from_json(database.read_part("summary"))._replace(name=name)
    except SaveLoadError as error:
        return SaveSummary(name, problem=error.problem)
