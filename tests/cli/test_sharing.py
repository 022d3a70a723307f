"""What an athlete passes on holds neither their e-mail address nor where their home folder is."""

import shutil
from pathlib import Path

import pytest

SEASON = Path(__file__).parents[2] / "fixtures" / "season"
ADDRESS = "some.one+watch@example.org"


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Named as Garmin names them, with a duplicate, a damaged file and one that is no workout."""
    folder = tmp_path_factory.mktemp("private-folder")
    files = sorted(SEASON.glob("2025-03-0*"))
    for number, file in enumerate([*files, files[0]]):
        shutil.copy(file, folder / f"{ADDRESS}_{number}{''.join(file.suffixes)}")
    whole = (SEASON.parent / "formats" / "run.fit").read_bytes()
    (folder / f"{ADDRESS}_cut.fit").write_bytes(whole[: len(whole) // 2])
    (folder / f"{ADDRESS}_other.fit").write_text("Dear diary")
    return folder


@pytest.mark.parametrize("is_synced", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        "report -o -",
        "explain 2025-03-03 -o -",
        "explain 2025-03-03 --format csv",
        "explain 2025-03-03 --format json",
        "sessions --format csv",
        "sessions",
    ],
)
def test_no_output_holds_the_address_or_the_home(run, export, home, command, is_synced):
    if is_synced:
        run("sync", export)
    result = run(*command.split(), *[export][is_synced:])
    assert (result.exit_code, "2025" in result.stdout) == (0, True)
    is_page = "-o" in command.split()  # a list keeps the paths that were typed, so that programs can find the files
    folders = ["private-folder"] if is_page else [str(export.parent)] if is_synced else []
    private = ["some.one", "example.org", str(home), *folders]
    assert [text for text in private if text in result.stdout] == []
