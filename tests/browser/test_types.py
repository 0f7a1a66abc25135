"""The front end's types are generated from the API, and must be generated again when it changes."""

import os
import subprocess
import sys
from pathlib import Path

from tests.browser.helpers import FRONTEND


def test_the_committed_types_match_the_openapi_document():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    check = subprocess.run(
        ["npm", "run", "types", "--", "--check"],
        cwd=FRONTEND,
        env=os.environ | {"PYTHON": sys.executable, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert check.returncode == 0, f"run `npm run types` in frontend/\n{check.stderr}"
