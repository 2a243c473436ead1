"""The site's settings, on scratch data and with no scan of any real network.

With ARENA_TEST_SERVICES set, the whole suite runs on a PostgreSQL and a Redis that it starts.
"""

import atexit
import os
import shutil
import tempfile

SCRATCH = tempfile.mkdtemp(prefix="arena-tests-")
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

for variable in [name for name in os.environ if name.startswith("ARENA_") and "_TEST_" not in name]:
    del os.environ[variable]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
os.environ |= {"ARENA_HOME": os.path.join(SCRATCH, "home"), "ARENA_SCAN": "off"}
# Tests leave the desktop's power settings alone.
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"
# NumPy's threads spin while they wait for work.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

if os.environ.get("ARENA_TEST_SERVICES"):
    from tests.support.services import Postgres, shared

    os.environ["DATABASE_URL"] = shared(Postgres).url()

from arena.entry.settings.site import *  # noqa: E402, F403
from arena.entry.settings.site import DATABASES  # noqa: E402

if not os.environ.pop("DATABASE_URL", None):
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
