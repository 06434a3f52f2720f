"""remote_parallel_map: one call for each input, in worker processes."""

import math
import numbers
import pickle
import reprlib
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, Literal, overload

from finetooth._batch import run_batch
from finetooth._executor import Executor, Job, Resources, WorkerCrashed, open_executor
from finetooth._executor.failure import Raised
from finetooth._progress import Bar

Amount = float | Literal["dynamic"]

MOST_BATCH_GROWTH = 16
MOST_BATCH_OVERRUN = 2.5

# What to do without each argument that needs Burla's own cloud.
CLOUD_ONLY = {
    "background": "keep this process running, under nohup or tmux",
    "detach": "keep this process running, under nohup or tmux",
    "func_gpu": "calls see the GPUs of the machine that they run on",
    "image": "calls run in this Python environment",
    "region": "calls run on this machine, or on cluster=",
}

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 1100  # A whole S3 URL.


class Failure(dict[str, Any]):
    """Stands for the result of a call that failed: a mapping of input, error and traceback."""

    def __init__(self, input: Any, raised: Raised) -> None:
        super().__init__(input=input, error=raised.summary, traceback=raised.traceback)
        self.input = input
        self.error = raised.summary
        self.traceback = raised.traceback
        self._raised = raised

    @property
    def exception(self) -> BaseException:
        return self._raised.restore()

    def __repr__(self) -> str:
        return f"Failure(input={_short.repr(self.input)}, error={self.error!r})"


@overload
def remote_parallel_map[Result](
    function_: Callable[..., Result],
    inputs: Iterable[Any],
    func_cpu: Amount = ...,
    func_ram: Amount | None = ...,
    grow: bool = ...,
    max_parallelism: int | None = ...,
    generator: Literal[False] = ...,
    spinner: bool = ...,
    on_error: Literal["raise"] = ...,
    cluster: object = ...,
) -> list[Result]: ...
@overload
def remote_parallel_map[Result](
    function_: Callable[..., Result],
    inputs: Iterable[Any],
    func_cpu: Amount = ...,
    func_ram: Amount | None = ...,
    grow: bool = ...,
    max_parallelism: int | None = ...,
    generator: Literal[False] = ...,
    spinner: bool = ...,
    on_error: Literal["raise", "collect"] = ...,
    cluster: object = ...,
) -> list[Result | Failure]: ...
@overload
def remote_parallel_map[Result](
    function_: Callable[..., Result],
    inputs: Iterable[Any],
    func_cpu: Amount = ...,
    func_ram: Amount | None = ...,
    grow: bool = ...,
    max_parallelism: int | None = ...,
    *,
    generator: Literal[True],
    spinner: bool = ...,
    on_error: Literal["raise", "collect"] = ...,
    cluster: object = ...,
) -> Iterator[Result | Failure]: ...
def remote_parallel_map(
    function_: Callable[..., Any],
    inputs: Iterable[Any],
    func_cpu: Amount = 1,
    func_ram: Amount | None = None,
    grow: bool = False,
    max_parallelism: int | None = None,
    generator: bool = False,
    spinner: bool = True,
    on_error: Literal["raise", "collect"] = "raise",
    cluster: object = None,
    **cloud_only: object,
) -> Iterable[Any]:
    """Calls `function_` once on each input, in parallel. A tuple input is unpacked.

    Returns the results in input order or, with `generator=True`, yields them as they finish.

    `func_cpu` (cores) and `func_ram` (GB) are what one call needs. With `max_parallelism`, they set
    how many calls run at once. `spinner=False` hides the progress bar.

    `cluster` is a Dask address, Client or cluster object, by default $FINETOOTH_CLUSTER. With
    `grow=True`, a cluster object is scaled up for the job, and back afterwards.

    After an exception, the running calls finish and it is raised again here. After a worker's
    death, all other calls finish and WorkerCrashed is raised. With `on_error="collect"`, a Failure
    takes the place of each such result instead.
    """
    _refuse(cloud_only)
    if not callable(function_):
        raise TypeError(f"function_ must be callable, not {_short.repr(function_)}")
    if on_error not in ("raise", "collect"):
        raise ValueError(f"on_error must be 'raise' or 'collect', not {on_error!r}")
    if max_parallelism is not None and not _is_between(max_parallelism, 1, math.inf):
        raise ValueError(f"max_parallelism must be at least 1, not {max_parallelism!r}")
    cpus, ram_gb = _amount("func_cpu", func_cpu) or 1, _amount("func_ram", func_ram)
    name = getattr(function_, "__name__", type(function_).__name__)
    calls = _Calls(name, list(inputs), raises=on_error == "raise")
    resources = Resources(cpus, ram_gb, max_parallelism, len(calls.inputs) if grow else 0)
    with ExitStack() as on_failure:
        executor = on_failure.enter_context(open_executor(resources, cluster))
        most_seconds = MOST_BATCH_OVERRUN * executor.batch_seconds
        job = executor.start(partial(run_batch, function_, calls.raises, most_seconds))
        on_failure.pop_all()
    batches = calls.run(executor, job, Bar(name, " calls", None if spinner else False))
    return calls.as_they_finish(batches) if generator else calls.in_order(batches)


def _refuse(arguments: dict[str, object]) -> None:
    for name, value in arguments.items():
        if name not in CLOUD_ONLY:
            raise TypeError(f"remote_parallel_map() got an unexpected keyword argument {name!r}")
        if value:
            raise ValueError(
                f"{name}={value!r} needs Burla's cloud. Leave it out: {CLOUD_ONLY[name]}"
            )


def _is_between(value: object, least: float, most: float) -> bool:
    return isinstance(value, numbers.Real) and least <= float(value) < most


def _amount(name: str, value: Amount | None) -> float | None:
    if value is None or value == "dynamic":
        return None
    if not _is_between(value, math.ulp(0), math.inf):
        raise ValueError(f"{name} must be a number above 0 or 'dynamic', not {value!r}")
    return value


# The index of an input, and the results of the inputs from there on.
Batches = Generator[tuple[int, list[Any]]]


class _Calls:
    """Deals the inputs out in batches, each sized by how long the one before took."""

    def __init__(self, name: str, inputs: list[Any], raises: bool) -> None:
        self.name = name
        self.inputs = inputs
        self.raises = raises
        self._waiting = deque([range(len(inputs))] if inputs else [])
        self._unfinished = len(inputs)
        self._batch_size = 1
        self._errors: dict[int, Failure] = {}
        self._crashes: dict[int, Failure] = {}

    def in_order(self, batches: Batches) -> list[Any]:
        ordered: list[Any] = [None] * len(self.inputs)
        with closing(batches):
            for start, results in batches:
                ordered[start : start + len(results)] = results
        if error := self._error_to_raise():
            if isinstance(error, WorkerCrashed) and not self._errors:
                error.results = ordered
            raise error
        return ordered

    def as_they_finish(self, batches: Batches) -> Iterator[Any]:
        with closing(batches):
            for start, results in batches:
                for index, result in enumerate(results, start):
                    if not (self.raises and (index in self._errors or index in self._crashes)):
                        yield result
        if error := self._error_to_raise():
            raise error

    def run(self, executor: Executor, job: Job, bar: Bar) -> Batches:
        running: dict[Future[list[bytes]], tuple[range, float]] = {}
        total = len(self.inputs)

        def fill_slots() -> None:
            while len(running) < executor.slots and self._waiting:
                if self.raises and self._errors:
                    return
                batch, started = self._take_batch(executor.slots), time.monotonic()
                future = job.submit(self.inputs[batch.start : batch.stop], divisible=len(batch) > 1)
                running[future] = batch, started

        def show_progress() -> None:
            failed = len(self._errors) + len(self._crashes)
            bar.update(total - self._unfinished, total, f"{failed} failed" if failed else "")

        with executor, job, bar:
            fill_slots()
            while running:
                done = job.wait(show_progress)
                settled = [self._settle(executor, future, *running.pop(future)) for future in done]
                fill_slots()
                yield from settled

    def _take_batch(self, slots: int) -> range:
        # Batches shrink towards the end, so that no worker is left with it all.
        size = max(1, min(self._batch_size, self._unfinished // (2 * slots)))
        first = self._waiting.popleft()
        if first[size:]:
            self._waiting.appendleft(first[size:])
        return first[:size]

    def _settle(
        self, executor: Executor, future: Future[list[bytes]], batch: range, started: float
    ) -> tuple[int, list[Any]]:
        error = future.exception()
        if error is None:
            results = self._load(batch, future.result())
            fitting = executor.batch_seconds / (time.monotonic() - started)
            self._batch_size = int(len(results) * min(fitting, MOST_BATCH_GROWTH))
        elif isinstance(error, WorkerCrashed) and (error.journal is not None or len(batch) == 1):
            results = self._load(batch, (error.journal or [])[: len(batch)])
            if blamed := batch[len(results) :]:
                results.append(self._fail(self._crashes, blamed.start, Raised.capture(error)))
        elif isinstance(error, WorkerCrashed):
            self._waiting.extendleft(range(index, index + 1) for index in reversed(batch))
            return batch.start, []
        elif len(batch) == 1:
            results = [self._fail(self._errors, batch.start, Raised.capture(error))]
        else:
            # Some input could not travel. Halving finds which.
            middle = len(batch) // 2
            self._waiting.extendleft([batch[middle:], batch[:middle]])
            return batch.start, []
        if rest := batch[len(results) :]:
            self._waiting.appendleft(rest)
        self._unfinished -= len(results)
        return batch.start, results

    def _load(self, batch: range, records: list[bytes]) -> list[Any]:
        results: list[Any] = []
        for record in records:
            try:
                result = pickle.loads(record)
            except Exception as error:
                unreadable = pickle.UnpicklingError(f"the result cannot be unpickled: {error}")
                result = Raised.capture(unreadable)
            if type(result) is Raised:
                result = self._fail(self._errors, batch[len(results)], result)
            results.append(result)
        return results

    def _fail(self, failures: dict[int, Failure], index: int, raised: Raised) -> Failure:
        failures[index] = Failure(self.inputs[index], raised)
        return failures[index]

    def _error_to_raise(self) -> BaseException | None:
        failures = self._errors or self._crashes
        if not (self.raises and failures):
            return None
        index = min(failures)
        where = f"{self.name} on input {index}: {_short.repr(self.inputs[index])}"
        if self._errors:
            error = failures[index].exception
            error.add_note(f"Raised by {where}")
        else:
            others = f", and on {len(failures) - 1} more" if len(failures) > 1 else ""
            error = WorkerCrashed(f"{failures[index].exception}, running {where}{others}")
        vars(error).update(input=self.inputs[index], input_index=index, burla_input_index=index)
        return error
