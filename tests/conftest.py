import os
import signal
import threading

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# No test may reach the library or the model of whoever runs them.
for variable in ("SUCHLIKE_LIBRARY", "SUCHLIKE_MODEL", "SUCHLIKE_MODEL_URL", "SUCHLIKE_MODEL_KEY"):
    os.environ.pop(variable, None)

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("repeatable")
# Hypothesis also draws on the constants in whichever of our modules are loaded; no setting stops that.
# A test's examples would depend on the tests that ran before it in the same process.
providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True)
def _no_timer_outlives_its_test():
    """A large dictionary would tidy itself later, among another test's patches and log."""
    yield
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
