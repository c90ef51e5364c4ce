"""A warm worker process, and the handle that drives it."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Literal

from dabench.errors import InputError, explain

IN_WORKER = "DABENCH_WORKER"
ENVIRONMENT = {
    IN_WORKER: "1",
    # Many one-thread workers beat one with many threads, and their sums do not depend on --jobs.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Otherwise glibc gives each step's activations back to the kernel and faults them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
    # Huge pages for them, taken in large pieces.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MALLOC_TOP_PAD_": str(64 << 20),
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",  # workers end by a signal, which would drop what a plugin printed
}
REPORT_SECONDS = 0.2

Message = tuple[Literal["progress", "result", "error", "killed"], Any]


class Worker:
    """One process with its own pipe, so that its death costs one run and no other worker."""

    def __init__(self) -> None:
        if os.environ.get(IN_WORKER):  # or each worker would start another
            raise InputError('it calls dabench when it is imported. Put that under `if __name__ == "__main__":`')
        # loky, unlike multiprocessing, does not run the user's script again in the child.
        from joblib.externals.loky.backend import get_context

        context = get_context("loky")
        self.connection, theirs = context.Pipe()
        their_lifeline, self._lifeline = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(theirs, their_lifeline), env=ENVIRONMENT)
        self._process.start()
        theirs.close()
        their_lifeline.close()
        self.task = ""
        """The fingerprint of the last task that it was given."""

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def submit(self, function: Callable[..., Any], *arguments: Any, with_report: bool = False) -> None:
        """With `with_report`, the function's last argument is a callable that sends progress."""
        with suppress(ConnectionError):  # it has just died, as `receive` will say
            self.connection.send((function, arguments, with_report))

    def enter(self, manager: Callable[..., AbstractContextManager[Any]], arguments: tuple[Any, ...]) -> None:
        """It sends no reply."""
        with suppress(ConnectionError):
            self.connection.send((manager, arguments, None))

    def receive(self) -> Message:
        try:
            return self.connection.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            code = self._process.exitcode
            cause = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
            if code == -9:  # which is how the kernel ends a shortage
                return "killed", f"the worker process {cause}, perhaps out of memory"
            return "error", f"the worker process {cause}"

    def stop(self) -> None:
        self.connection.close()
        self._lifeline.close()
        if self.is_alive:
            os.kill(self._process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        self._process.join()


def _serve(connection: Connection, lifeline: Connection) -> None:
    _end_with(lifeline)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the driver's to handle
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(connection, requests), daemon=True).start()
    reported = 0.0

    def report(fraction: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_SECONDS or not fraction:
            reported = time.monotonic()
            connection.send(("progress", fraction))

    surroundings = ExitStack()
    while True:
        function, arguments, with_report = requests.get()
        if with_report is None:
            surroundings.enter_context(function(*arguments))
            continue
        try:
            connection.send(("result", function(*arguments, *[report] * with_report)))
        except (Exception, SystemExit) as error:
            connection.send(("error", explain(error)))


def _end_with(lifeline: Connection) -> None:
    """When it closes, the kernel kills this process, even if it hangs outside Python, and all that it started."""
    if sys.platform == "linux":
        import fcntl

        os.setpgrp()
        fcntl.fcntl(lifeline.fileno(), fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline.fileno(), fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline.fileno(), fcntl.F_SETFL, os.O_ASYNC)


def _listen(connection: Connection, requests: SimpleQueue[Any]) -> None:
    """The pipe closes however the driver ends, so no worker outlives it, even in mid-run."""
    try:
        while True:
            requests.put(connection.recv())
    finally:
        if sys.platform == "linux":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
