"""Keeps NumPy's linear algebra to one thread in EvalHub's own processes, and in nobody else's."""

import os


def use_one_thread() -> None:
    """Call it before NumPy is imported, which is when OpenBLAS starts a thread for each core.

    Resampling multiplies small matrices. On a busy machine, those threads wait for each other ten times as long.
    torch has its own threads, which follow OMP_NUM_THREADS and MKL_NUM_THREADS, so those two are left alone.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
