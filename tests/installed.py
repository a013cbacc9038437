"""Both commands work from a wheel and from a git URL, away from the checkout: `make test-install`.

This installs packages, so it is not part of `make test`. The git URL gives the last commit.
"""

import json
import subprocess
import sys
import venv

import pytest

from scripts.chapters import ROOT


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_commands_run_anywhere(source, tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT)
        (target,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    tools = tmp_path / "env" / "bin"
    run(tools / "pip", "install", "--quiet", "--constraint", ROOT / "requirements.txt", target)

    assert "jupyter" not in run(tools / "pip", "freeze").lower()
    assert list(tmp_path.glob("env/lib/*/site-packages/allornone/py.typed"))
    assert "match the recorded ledger" in run(tools / "allornone", "verify")
    report = json.loads(run(tools / "allornone", "analyze", "--json", "--html", "report.html"))
    assert report["data"]["trials"] > report["data"]["errors"] > 0
    assert "simulated" in (tmp_path / "report.html").read_text(encoding="utf-8").lower()
