"""Saving a page under the name that the user gave, and never over their data."""

from collections.abc import Iterable
from pathlib import Path

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.errors import InputError
from wearable_vo2.report.tabular import Format

PAGE_PATH = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


def check_one_form(output: Path | None, output_format: Format) -> None:
    """For commands whose page takes the place of their output, so that --format would be ignored."""
    if output and output_format != "table":
        raise click.UsageError(f"-o writes HTML; to save {output_format}, redirect the output with > FILE")


def save_page(page: str, output: Path, inputs: Iterable[str | Path]) -> None:
    """Only an earlier page or an empty file is replaced, so that a slip such as `-o *.fit` loses nothing."""
    from wearable_vo2.saving import write_atomically

    if str(output) == "-":
        click.echo(page.encode())
        return
    target = output.expanduser().resolve()
    if target.exists():
        if any(Path(path).name == target.name and Path(path).resolve() == target for path in inputs):
            raise InputError(f"{output} is one of the input files: choose another name for -o")
        if not target.is_file() or (target.stat().st_size and target.suffix.lower() not in (".html", ".htm")):
            raise InputError(f"{output} exists and is not an HTML file: choose another name for -o")
    write_atomically(target, page.encode())
    note(f"Saved {output}. Open it in a browser.")
