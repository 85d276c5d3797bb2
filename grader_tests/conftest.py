import os

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from autograder import api
from autograder.grading.grader import Grader
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import current_environment
from masters import COURSES, write_master
from support import ROOT, Small, unsealed

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Builds a master once for all the test processes, and returns the output folder."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def build(name):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / name / "autograder" / "autograder.zip").exists():
                master = ROOT / "assignments" / name / f"{name}.ipynb"
                if not master.exists():
                    master = write_master(shared / f"{name}-source", (COURSES / f"{name}.txt").read_text())
                api.build(master, shared / name)
        return shared / name

    return build


@pytest.fixture(scope="session")
def small(built):
    return Small(built("small") / "autograder" / "autograder.zip", built("small") / "student" / "course.ipynb")


@pytest.fixture(scope="session")
def graders(small):
    bundle = Bundle.open(small.zip)
    with (
        Grader(bundle, current_environment(), ["ucimlrepo"]) as sealed,
        Grader(unsealed(bundle), current_environment(), ["ucimlrepo"]) as in_process,
    ):
        yield {"sealed": sealed, "unsealed": in_process}
