"""Runs `langgraph dev` on a port, in a folder of its own, until standard input closes.

A test program that ends in any way closes it, so neither the server nor the folder outlives one.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

port, folder = sys.argv[1], Path(sys.argv[2])
shutil.copy(Path(__file__).with_name("graphs.py"), folder)
names = ["batched", "per_call", "one_node", "nested", "parallel"]
config = {
    "dependencies": ["."],
    "graphs": {name: f"./graphs.py:{name}" for name in names},
    "auth": {"path": "./graphs.py:auth"},
}
(folder / "langgraph.json").write_text(json.dumps(config))

options = "--host 127.0.0.1 --no-browser --no-reload --allow-blocking --n-jobs-per-worker 64"
with (folder / "log").open("w") as log:
    server = subprocess.Popen(
        [Path(sys.executable).with_name("langgraph"), "dev", "--port", port, *options.split()],
        cwd=folder,
        env={
            "HOME": str(folder),
            "EFFECTS": str(folder),
            "LANGGRAPH_CLI_NO_ANALYTICS": "1",
            "LANGGRAPH_NO_VERSION_CHECK": "true",
            "LANGSMITH_TRACING": "false",
        },
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        start_new_session=True,
    )
sys.stdin.read()
os.killpg(server.pid, signal.SIGKILL)
server.wait()
shutil.rmtree(folder)
