import pytest
from hypothesis import settings

from regretless.games.support.jit import accelerate, accelerated

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=["numpy", "numba"])
def either_speed(request):
    """Runs a test with the compiled kernels and without."""
    before = accelerated()
    accelerate(request.param == "numba")
    yield
    accelerate(before)
