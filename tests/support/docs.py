"""Reads and runs what the manual prints."""

import os
import re

from support.programs import BUILD, ROOT, run


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def shell(script, cwd, path=BUILD / "bin", **env):
    """Runs a script, with `path` ahead of PATH, and returns its output."""
    env = {name: str(value) for name, value in env.items()}
    env["PATH"] = f"{path}:{os.environ['PATH']}"
    return run("bash", "-euo", "pipefail", "-c", script, env=env, cwd=cwd).stdout
