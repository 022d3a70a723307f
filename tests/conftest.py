from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from wearable_vo2.cli import main

CHECKOUT = Path(__file__).parent.parent

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_folders(tmp_path_factory):
    """Also for fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("WEARABLE_VO2_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A home of the test's own, not yet created, which commands use by default."""
    folder = tmp_path_factory.mktemp("athlete") / "home"
    monkeypatch.setenv("WEARABLE_VO2_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared_data():
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def run():
    """Call the command in this process. A traceback fails the test."""
    return lambda *args, **kwargs: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **kwargs)


@pytest.fixture
def season_folder():
    return CHECKOUT / "fixtures/season"
