"""A real `countersign serve` for each test. `COUNTERSIGN_BINARY` names the program."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from serve import Serve

BUILT = Path(__file__).parents[2] / "target/debug/countersign"


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(autouse=True)
def own_account(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("COUNTERSIGN_HOME", str(tmp_path))
    monkeypatch.delenv("COUNTERSIGN_URL", raising=False)
    monkeypatch.delenv("COUNTERSIGN_TOKEN", raising=False)


@pytest.fixture
def serve(tmp_path: Path) -> Iterator[Serve]:
    running = Serve(os.environ.get("COUNTERSIGN_BINARY", str(BUILT)), tmp_path)
    yield running
    running.kill()
