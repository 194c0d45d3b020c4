"""The first release, taken from the git history, for measuring side by side."""

import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASE = "662bb1e"
ROOT = Path(__file__).parents[1]


@contextmanager
def released_tree() -> Iterator[Path | None]:
    """A folder with the release's code; or `None`, once it has said that the history lacks it."""
    command = ["git", "archive", RELEASE, "bot", "cogs", "engine"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        print(f"The git history lacks {RELEASE}, so there is nothing to compare with.")
        yield None
        return
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder)
