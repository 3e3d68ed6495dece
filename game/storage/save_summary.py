"""The run summary that the title screen and the score table read without loading the run."""

import json
from typing import Any, NamedTuple

# Absent from format-1 summaries.
_OPTIONAL_FIELDS: dict[str, Any] = {"subclass": "", "god": "", "challenges": ()}


class SaveSummary(NamedTuple):
    name: str
    role: str = ""
    seed: str = ""
    place: str = ""
    turn: int = 0
    level: int = 0
    outcome: str = "playing"
    cause: str = ""
    score: int = 0
    problem: str = ""  # why the save cannot be opened
    subclass: str = ""
    god: str = ""
    challenges: tuple[str, ...] = ()

    def to_json(self) -> bytes:
        return json.dumps(self._asdict()).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "SaveSummary":
        """Parse `data`. Raise `ValueError` if it is not a summary."""
        fields = json.loads(data)
        defaults = cls("")._asdict()
        if not isinstance(fields, dict):
            raise ValueError("not a summary")
        fields = _OPTIONAL_FIELDS | fields
        challenges = fields["challenges"]
        if isinstance(challenges, list) and all(isinstance(key, str) for key in challenges):
            fields["challenges"] = tuple(challenges)
        if any(type(fields.get(k)) is not type(v) for k, v in defaults.items()):
            raise ValueError("not a summary")
        return cls(*(fields[key] for key in defaults))
