"""The provider of words.wit."""

import collections
import heapq  # noqa: F401 (a component holds only the modules that were imported when it was built)
import re

from wit_world import exports
from wit_world.exports import counting


class Counter(counting.Counter):
    def __init__(self, shortest: int) -> None:
        self.shortest = shortest
        self.counts: collections.Counter[str] = collections.Counter()

    def add(self, text: str) -> None:
        self.counts.update(word for word in re.findall(r"\w+", text.upper()) if len(word) >= self.shortest)

    def most_common(self, count: int) -> list[tuple[str, int]]:
        print("Python has seen", len(self.counts), "words", flush=True)
        return self.counts.most_common(count)


class Counting(exports.Counting):
    pass
