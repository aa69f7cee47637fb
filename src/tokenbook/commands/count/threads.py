"""Share out texts among the cores. One small file at a time, the threads would mostly queue."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

Result = TypeVar("Result")

BATCH = 200_000  # Characters.
BACKLOG = 16  # Batches that may wait, each holding its texts in memory.


class Batch(Generic[Result]):
    def __init__(self) -> None:
        self.jobs: deque[Callable[[], Result]] = deque()
        self.results: list[Result] = []
        self.size = 0
        self.handed_over: Future[None] | None = None

    def run(self) -> None:
        while self.jobs:
            self.results.append(self.jobs.popleft()())

    def result(self, place: int) -> Result:
        if self.handed_over:
            self.handed_over.result()
        else:  # The last batch is never filled.
            self.run()
        return self.results[place]


class Threads(Generic[Result]):
    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(os.cpu_count())
        self.backlog: deque[Future[None]] = deque()
        self.batch = Batch[Result]()

    def start(self, work: Callable[[str], Result], text: str) -> Callable[[], Result]:
        """Returns a function that waits for `work(text)`."""
        batch = self.batch
        result = partial(batch.result, len(batch.results) + len(batch.jobs))
        batch.jobs.append(partial(work, text))
        batch.size += len(text)
        if batch.size >= BATCH:
            if len(self.backlog) >= BACKLOG:
                self.backlog.popleft().result()
            batch.handed_over, self.batch = self.pool.submit(batch.run), Batch()
            self.backlog.append(batch.handed_over)
        return result
