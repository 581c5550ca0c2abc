"""The environment variables that COMET's processes get."""

import os
import re

# COMET needs many that we cannot list, for CUDA, proxies and caches. So ours are left out, with all that look secret.
_LEFT_OUT = re.compile(
    r"^(EVALHUB_(?!COMET)|DATABASE_|PG|AWS_|OPENAI_|DJANGO_)|SECRET|PASSW|CREDENTIAL|(KEY|TOKEN)S?(_|$)"
    # These would mix our libraries and our limit on threads into the other environment.
    r"|^(PYTHONPATH|PYTHONHOME|VIRTUAL_ENV|OPENBLAS_NUM_THREADS)$",
    re.IGNORECASE,
)
# Some models are given only to those who have accepted their licence.
_FOR_THE_HUB = ("HF_", "HUGGING_FACE_")


def child_variables() -> dict[str, str]:
    kept = {
        name: value for name, value in os.environ.items() if name.startswith(_FOR_THE_HUB) or not _LEFT_OUT.search(name)
    }
    return kept | {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
