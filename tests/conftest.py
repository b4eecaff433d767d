import os
import signal

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

# A shell ignores Ctrl-C for a job in the background, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
