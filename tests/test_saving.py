import errno
import os
from pathlib import Path

import pytest

from wearable_vo2 import saving
from wearable_vo2.errors import InputError


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EFBIG, errno.EDQUOT])
def test_a_full_disk_is_named_and_leaves_the_old_content(tmp_path, monkeypatch, number):
    def fail(_):
        raise OSError(number, os.strerror(number))

    saving.write_atomically(file := tmp_path / "profile.toml", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=r"profile\.toml: the disk is full"):
        saving.write_atomically(file, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_on_windows_a_reader_that_holds_the_file_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, Path.replace

    def held(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(saving, "_ON_WINDOWS", True)
    monkeypatch.setattr(Path, "replace", held)
    saving.write_atomically(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == b"new"


def test_a_held_lock_is_waited_for_aloud(tmp_path):
    def give_up():
        raise TimeoutError

    with saving.locked(lock := tmp_path / "new" / "lock"), pytest.raises(TimeoutError), saving.locked(lock, give_up):
        pytest.fail("two held one lock")
