"""The `finetooth` command in this process, which is how it reaches a Dask cluster."""

import os
import signal
import sys
from contextlib import ExitStack, closing
from typing import NoReturn

from finetooth import _core
from finetooth._cluster import chosen_cluster
lazy from finetooth._cluster.engine import EngineCluster

INTERRUPTED = 130


def main() -> NoReturn:
    with ExitStack() as exits:

        def connect(address: str, threads: int, memory_limit: int) -> object:
            signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
            signal.signal(signal.SIGTERM, lambda *_: os._exit(INTERRUPTED))
            # Dask loads it if it can, which takes long, and the command moves only bytes.
            sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
            cluster = chosen_cluster(address)
            return exits.enter_context(closing(EngineCluster(cluster, threads, memory_limit)))

        status = _core.run_command_line([b"finetooth", *map(os.fsencode, sys.argv[1:])], connect)
    # Taking Dask's modules down one by one would add a fifth of a second.
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
