"""The real settings, in a home of their own."""

import atexit
import os
import shutil
import tempfile

from tests.fixtures import postgres

os.environ["EVALHUB_HOME"] = _home = tempfile.mkdtemp(prefix="evalhub-tests-")
os.environ.pop("DATABASE_URL", None)
os.environ.pop("EVALHUB_GOOGLE_TRANSLATE_KEY", None)
for _name in [name for name in os.environ if name.startswith("EVALHUB_JUDGE_")]:
    del os.environ[_name]
atexit.register(shutil.rmtree, _home, ignore_errors=True)
if postgres.CHOSEN:
    os.environ["DATABASE_URL"] = postgres.shared_server().new_database()

from evalhub.settings import *  # noqa: E402, F403

# Processes that a test starts get databases of their own.
os.environ.pop("DATABASE_URL", None)

ALLOWED_HOSTS = ["testserver", "localhost", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Saves indexing every static file for each test client.
WHITENOISE_AUTOREFRESH = True
