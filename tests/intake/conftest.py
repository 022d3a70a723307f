import pytest

from tests.sources.conftest import take  # noqa: F401
from wearable_vo2 import readers


@pytest.fixture(autouse=True)
def _an_empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def decoded(monkeypatch):
    """The content of each file that this process decodes."""
    contents, read = [], readers.read
    monkeypatch.setattr(readers, "read", lambda content: contents.append(content) or read(content))
    return contents
