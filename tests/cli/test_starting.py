"""What a command loads, starts and says before it gets to work."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from tabulate import tabulate

from evalhub.cli.score_tables import plain_table
from scoring import registry
from scoring.execution import small_jobs

ROOT = Path(__file__).parents[2]
HEAVY = {"django", "langcodes", "lxml", "numba", "py3langid", "pyarrow", "pydantic", "rapidfuzz", "rich", "sacrebleu"}
HEAVY |= {"regex", "tabulate", "wcwidth"}
REPORT = f"import atexit, sys; atexit.register(lambda: print(sorted({HEAVY} & sys.modules.keys()), file=sys.stderr))\n"


def run(code, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"} | variables
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, input="a b c d\n")
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("door", ["files", "folder"])
def test_a_small_job_loads_no_heavy_library(door, tmp_path):
    for name in ("one/ref_A.txt", "one/pred_ours.txt", "two/ref_A.txt", "two/pred_ours.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a b c d\n")
    # The outputs come through a pipe.
    given = [tmp_path, "--json"] if door == "folder" else ["--gold", tmp_path / "one/ref_A.txt", "--pred", "/dev/stdin"]

    done = run(REPORT + "from evalhub.cli import main; main()", "score", *given)

    assert done.stderr.splitlines()[-1] == "[]"
    if door == "folder":
        assert [each["systems"]["ours"] for each in json.loads(done.stdout)] == [{"bleu": 100, "chrf": 100}] * 2
    else:
        assert done.stdout.count("100.00") == 2


@pytest.mark.parametrize("names", [["a", "run 10, a long name"], [" a ", ""], ["系统", "é"], ["a\nb", "c"]])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_table_is_laid_out_as_tabulate_does_it(names, side):
    headers, alignment = ["System", "BLEU", "Mean characters"], ["left", side, side]
    rows = [[names[0], "33.15 [31.02, 35.40]", "-"], [names[1], "1.00", ""]]

    expected = tabulate(rows, headers, disable_numparse=True, colalign=alignment)

    assert plain_table(headers, rows, alignment, ()) == expected + "\n"


def test_scoring_once_from_python_loads_no_heavy_library_and_leaves_the_threads_alone():
    code = (
        "import os, scoring; print([scoring.score(name, ['a b c d'], ['a b c d']).corpus for name in ('bleu', 'chrf')])"
    )

    done = run(f"{REPORT}{code}; print(os.environ.get('OPENBLAS_NUM_THREADS'))")

    assert (done.stdout, done.stderr) == ("[100.0, 100.0]\nNone\n", "[]\n")


def test_the_kernels_take_a_job_that_is_large_or_repeated_or_needs_them_anyway(monkeypatch):
    bleu, chrf, ter = map(registry.create_metric, ("bleu", "chrf", "ter"))
    most = small_jobs.MOST_CHARACTERS

    def suits(metrics, characters, before=()):
        monkeypatch.setattr(small_jobs, "_used_before", set(before))
        return small_jobs.suits(metrics, lambda: characters)

    assert not suits([bleu], 1), "numba is loaded in the tests' own process"
    monkeypatch.delitem(sys.modules, "numba")
    assert suits([bleu], most) and suits([bleu], 1, before=["chrf"])
    assert not any([suits([bleu, chrf], most), suits([bleu, ter], 1), suits([bleu], 1, before=["bleu"])])


# It ends the process at the moment when NumPy would be imported.
SPY = """
import os, runpy, sys
class Spy:
    def find_spec(self, name, *others):
        if name == "numpy":
            print(os.environ.get("OPENBLAS_NUM_THREADS"), os.environ.get("OMP_NUM_THREADS"), flush=True)
            os._exit(0)
sys.meta_path.insert(0, Spy())
"""


@pytest.mark.parametrize(
    "start",
    [
        "from evalhub.cli import main; main(['score', '.'])",
        "import evalhub.kinds.correction.tcb.evaluate",
        "import evalhub.wsgi",
        "sys.argv = ['manage.py', 'check']; runpy.run_path('manage.py', run_name='__main__')",
    ],
    ids=["evalhub", "tcb", "wsgi", "manage"],
)
def test_each_program_limits_blas_before_numpy_loads_and_leaves_torch_its_threads(start, tmp_path):
    assert run(SPY + start, EVALHUB_HOME=str(tmp_path), OMP_NUM_THREADS="3").stdout == "1 3\n"


KERNELS = """
import os, sys
from scoring.execution.compiling import kernel
def one(): return 1
def two(): return 2
assert kernel(one)() == 1
if not os.fork():
    from scoring.execution import compiling
    compiling._say_once.cache_clear()  # As in a worker that was forked before its parent compiled.
    os._exit(kernel(two)() - 2)
assert os.wait()[1] == 0
"""


def test_compiling_is_announced_once_among_all_workers_and_not_again(tmp_path):
    (tmp_path / "own_kernels.py").write_text(KERNELS)
    code = f"import sys; sys.path.append({str(tmp_path)!r}); import own_kernels"

    first, second = (run(code, NUMBA_CACHE_DIR=str(tmp_path / "cache")).stderr for _ in range(2))

    assert first.startswith("Compiling the metrics") and first.count("\n") == 1
    assert second == ""
