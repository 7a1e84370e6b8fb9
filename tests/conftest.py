"""Settings that keep the suite quick."""

import gc
import os
import signal
import sys
import tempfile
from contextlib import suppress

# Tests start many processes, and each would otherwise compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# Hypothesis would parse every module for constants to try, so that any edit changes its examples.
with suppress(ImportError, AttributeError):
    from hypothesis.internal.conjecture import providers

    no_constants = providers._local_constants
    providers._get_local_constants = lambda: no_constants

# A shell's background job ignores Ctrl-C, and so would the servers that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

gc.disable()
gc.unfreeze = lambda: None  # it would have all that earlier tests loaded scanned again

# Bots in play use whatever network is in the cache, so tests keep their own, which workers inherit.
if "RULEWRIGHT_TEST_CACHE" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="rulewright-cache-")
    os.environ["RULEWRIGHT_TEST_CACHE"] = os.environ["XDG_CACHE_HOME"] = _cache.name


def pytest_runtest_logfinish():
    """Loaded rules are kept between tests, so what outlives one test is not scanned again."""
    gc.collect()
    gc.freeze()
