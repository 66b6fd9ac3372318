"""The code of release 1, from this repository's history."""

import subprocess
from pathlib import Path

RELEASE = "fbf80a8"
REPOSITORY = Path(__file__).parents[2]


def unpack(folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE], cwd=REPOSITORY, capture_output=True, check=True)
    subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    return folder
