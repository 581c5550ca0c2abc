"""Hands its arguments to `relay.relayed_evalhub`, and ends as the command did."""

import os
import sys
from multiprocessing.connection import Client
from pathlib import Path

address, *arguments = sys.argv[1:]
# The input is read first, since the command that writes it may need the relay too.
call = {"arguments": arguments, "stdin": sys.stdin.read(), "env": dict(os.environ), "cwd": Path.cwd()}
with Client(address) as connection:
    connection.send(call)
    done = connection.recv()
sys.stdout.write(done.stdout)
sys.stderr.write(done.stderr)
sys.exit(done.returncode)
