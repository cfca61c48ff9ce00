"""Finds and runs the mcp-diff binary that this wheel installed."""

import os
import subprocess
import sys
from importlib.metadata import files


def find_binary() -> str:
    """Return the binary's path, even when its folder is not on PATH."""
    for file in files("mcp-diff") or []:
        if file.name in ("mcp-diff", "mcp-diff.exe"):
            return os.path.normpath(file.locate())
    raise FileNotFoundError("The mcp-diff binary is missing. Install the package again.")


def _run_as(name: str) -> None:
    # The binary chooses its interface by the name that it was started under.
    argv = [name, *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.run(argv, executable=find_binary()).returncode)
    os.execv(find_binary(), argv)


def _evolution() -> None:
    _run_as("mcp-evolution")
