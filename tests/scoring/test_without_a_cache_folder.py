import os
import subprocess
import sys

CODE = """
import importlib, pathlib, scoring
for path in pathlib.Path("scoring").rglob("*.py"):
    if "kernels" in str(path):
        importlib.import_module(".".join(path.with_suffix("").parts))
print(scoring.score("wer", ["a b c x"], ["a b c d"]).corpus)
"""


def test_every_kernel_loads_and_text_is_scored(request, tmp_path):
    # Root may write anywhere. So numba is allowed just one place, and that lies below a file.
    (tmp_path / "file").touch()
    only = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": str(tmp_path / "file/cache")}
    command, root = [sys.executable, "-c", CODE], request.config.rootpath
    done = subprocess.run(command, cwd=root, env=os.environ | only, capture_output=True, text=True)

    assert done.stdout == "25.0\n", done.stderr
    assert done.stderr.count("NUMBA_CACHE_DIR") == 1
