"""Where the home is."""

import os
from pathlib import Path

import platformdirs


def home_folder(chosen: str | Path | None = None) -> Path:
    """The chosen folder, else `WEARABLE_VO2_HOME`, else the platform's user data folder. It may not exist yet."""
    folder = chosen or os.environ.get("WEARABLE_VO2_HOME")
    return Path(folder).expanduser() if folder else platformdirs.user_data_path("wearable-vo2", appauthor=False)
