import gc
import uuid

import pytest
from hypothesis import settings

from regretless.games.support.jit import accelerate, accelerated

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # compiling makes objects by the million, and frees few


def pytest_collection_finish():
    gc.freeze()  # the libraries are loaded, and need never be searched for garbage


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.delenv("REGRETLESS_PROFILES", raising=False)
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Each test has one of its own, and so have the commands that it runs."""
    home = tmp_path_factory.getbasetemp() / "data" / uuid.uuid4().hex
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    return home / "regretless"


@pytest.fixture(params=["numpy", "numba"])
def either_speed(request):
    """Runs a test with the compiled kernels and without."""
    before = accelerated()
    accelerate(request.param == "numba")
    yield
    accelerate(before)
