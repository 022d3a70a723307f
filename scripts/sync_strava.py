"""For a scheduled job: sync the newest Strava archive in a folder, and write the daily trend to a CSV or JSON file."""

import argparse
import io
import sys
from pathlib import Path

from wearable_vo2 import InputError, analyse, sync
from wearable_vo2.report.cells import printable
from wearable_vo2.report.results import TREND_COLUMNS, trend_rows
from wearable_vo2.report.tabular import write_rows
from wearable_vo2.saving import write_atomically


def newest_archive(folder: Path) -> Path:
    """Strava names them `export_<athlete id>.zip`, and a browser adds ` (1)` to the next."""
    archives = [path for path in folder.iterdir() if path.name.lower().startswith("export_") and path.suffix == ".zip"]
    if not archives:
        raise InputError(f"{folder}: no Strava archive (export_*.zip) in this folder")
    return max(archives, key=lambda path: path.stat().st_mtime)


def update(folder: Path, output: Path, home: Path | None) -> list[str]:
    """Returns what the job's log should say. The output is replaced only by a whole new one."""
    archive = newest_archive(folder)
    result = sync([archive], home)
    analysis = analyse(home=home)
    if analysis.missing and not any(session.vo2max for session in analysis.sessions):
        raise InputError(f"synced, but a trend needs your {' and '.join(analysis.missing)}: run `wearable-vo2 profile`")
    text = io.StringIO()
    write_rows(TREND_COLUMNS, trend_rows(analysis), "json" if output.suffix.lower() == ".json" else "csv", text)
    write_atomically(output, text.getvalue().encode())
    counts = f"{result.new} new, {result.known} known, {result.skipped} skipped"
    return [*result.notes, f"{archive.name}: {counts}; wrote {output}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where Strava's archives are downloaded")
    parser.add_argument("output", type=Path, help="the trend's file; JSON if it ends in .json, otherwise CSV")
    parser.add_argument("--home", type=Path, help="the athlete's home, if not the usual one")
    options = parser.parse_args()
    try:
        print(*map(printable, update(options.folder, options.output, options.home)), sep="\n")
    except (InputError, OSError) as error:
        sys.exit(printable(f"Error: {error}"))


if __name__ == "__main__":
    main()
