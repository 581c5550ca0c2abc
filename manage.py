#!/usr/bin/env python
import os
import sys

from django.core.management import execute_from_command_line

from evalhub import blas

if __name__ == "__main__":
    blas.use_one_thread()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalhub.settings")
    execute_from_command_line(sys.argv)
