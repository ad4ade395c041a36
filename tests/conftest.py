import os
import signal

from hypothesis import HealthCheck, settings

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# No test may reach the library or the model of whoever runs them.
for variable in ("SUCHLIKE_LIBRARY", "SUCHLIKE_MODEL", "SUCHLIKE_MODEL_URL", "SUCHLIKE_MODEL_KEY"):
    os.environ.pop(variable, None)

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("repeatable")
