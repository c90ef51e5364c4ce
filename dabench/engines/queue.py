"""Hands out the longest runs first, so that no worker is left with one at the end."""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable

from dabench.runs import Record, Run

UNTRIED, RUNNING, TIMED = range(3)
Priority = tuple[int, float, int]


class RunQueue:
    """A run's time is that of another seed of it. So one seed of each goes first, those with most steps ahead."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self._waiting: dict[str, deque[Run]] = defaultdict(deque)
        for run in runs:
            self._waiting[run.kind].append(run)
        self._count = sum(map(len, self._waiting.values()))
        self._priorities: dict[str, Priority] = {
            kind: (UNTRIED, -_guessed_cost(alike[0]), place)
            for place, (kind, alike) in enumerate(self._waiting.items())
        }
        self._heap = sorted((priority, kind) for kind, priority in self._priorities.items())

    def __len__(self) -> int:
        return self._count

    def pop(self) -> Run:
        while True:
            priority, kind = self._heap[0]
            if self._waiting[kind] and priority == self._priorities[kind]:
                break
            heapq.heappop(self._heap)
        if priority[0] == UNTRIED:
            self._set(kind, (RUNNING, *priority[1:]))
        self._count -= 1
        return self._waiting[kind].popleft()

    def put_back(self, run: Run) -> None:
        self._waiting[run.kind].appendleft(run)
        self._count += 1
        self._set(run.kind, self._priorities[run.kind])

    def learn(self, record: Record) -> None:
        state, _, place = self._priorities[kind := record.run.kind]
        if state != TIMED:
            self._set(kind, (TIMED, -record.seconds, place))

    def _set(self, kind: str, priority: Priority) -> None:
        self._priorities[kind] = priority
        heapq.heappush(self._heap, (priority, kind))


def _guessed_cost(run: Run) -> float:
    params = run.setting.parts["recipe"].params
    steps, batch_size = (value if type(value) is int else 1 for value in map(params.get, ("steps", "batch_size")))
    return steps * batch_size
