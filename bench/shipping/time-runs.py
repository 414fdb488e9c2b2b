"""Runs commands in turns, and prints the median wall time of each in milliseconds.

The arguments are the number of rounds and the commands, in JSON. Node takes longer to start a child than these run.
"""

import json
import os
import statistics
import sys
import time

QUIET = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, {}, file_actions=QUIET), 0)
    if status != 0:
        sys.exit(f"{command} ended with {status}")
    return 1000 * (time.perf_counter() - start)


commands = json.loads(sys.argv[2])
rounds = [[milliseconds(command) for command in commands] for _ in range(int(sys.argv[1]))]
print(json.dumps([statistics.median(times) for times in zip(*rounds)]))
