"""The real CLIs, against a stand-in model. This proves flags, events and guards, not judgement."""

import os
import tempfile
from pathlib import Path

import pytest
from rig.real import RealWorld, verdict_or
from rig.standin import StandIn


@pytest.fixture(scope="session", autouse=True)
def sealed():
    if not os.environ.get("REBUTTAL_SEALED"):
        pytest.skip(
            os.environ.get(
                "REBUTTAL_UNSEALED", "the real CLIs run only sealed, through scripts/check"
            )
        )


@pytest.fixture
def models():
    with StandIn(lambda request: verdict_or("Use a cache, as @property does.", request)) as server:
        yield server


@pytest.fixture
def real(models):
    return RealWorld(tempfile.mkdtemp(dir=Path.home()), models)
