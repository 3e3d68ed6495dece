"""Locations of the assets and saves directories."""

import os
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent.parent
# The wheel carries assets/ inside the package.
_IS_INSTALLED = (_PACKAGE_DIRECTORY / "assets").is_dir()

ASSETS_DIRECTORY = (_PACKAGE_DIRECTORY if _IS_INSTALLED else _PACKAGE_DIRECTORY.parent) / "assets"


def get_saves_directory(override: Path | None = None) -> Path:
    """Return the saves directory.

    The precedence is `override`, $UNDERVAULT_SAVES, saves/ in a source checkout, and the user data
    directory.
    """
    if override:
        return override
    if environment_value := os.environ.get("UNDERVAULT_SAVES"):
        return Path(environment_value)
    if not _IS_INSTALLED:
        return _PACKAGE_DIRECTORY.parent / "saves"
    import platformdirs  # slow to import, and a checkout never needs it

    return platformdirs.user_data_path("undervault", appauthor=False)
