"""Counts words and shortest paths. With the argument `nothing`, it only starts."""

import heapq
import json
import re
import sys
from collections import Counter

from wit_world import exports

SIDE = 120


def numbers(count: int) -> list[int]:
    state, made = 1, []
    for _ in range(count):
        state = state * 48271 % 2147483647
        made.append(state)
    return made


def cheapest_path(costs: list[int]) -> int:
    best, frontier = {}, [(0, 0)]
    while frontier:
        cost, place = heapq.heappop(frontier)
        if place in best or not 0 <= place < len(costs):
            continue
        best[place] = cost
        for step in (-SIDE, -1, 1, SIDE):
            heapq.heappush(frontier, (cost + costs[place] % 9, place + step))
    return best[len(costs) - 1]


class Run(exports.Run):
    def run(self) -> None:
        if "nothing" not in sys.argv:
            text = " ".join(f"w{number % 3000:x}" for number in numbers(100_000))
            counts = json.loads(json.dumps(Counter(re.findall(r"\w+", text))))
            print(max(counts.items(), key=lambda entry: entry[::-1]), cheapest_path(numbers(SIDE * SIDE)))
        print("done", flush=True)
