# A little of what scripts do: objects, text, containers, generators, numbers and some of the library.
import bisect, csv, difflib, fractions, functools, io, itertools, json, random, re, textwrap, zlib

random.seed(7)
vocabulary = ["".join(random.choices("etaoinshrdlu", k=random.randint(2, 9))) for _ in range(3000)]
text = " ".join(random.choices(vocabulary, k=30000))
lines = textwrap.wrap(text, 60)
index = {}
for number, line in enumerate(lines):
    for word in line.split():
        index.setdefault(word, set()).add(number)
print(len(index), len(re.sub(r"(\w)(\w+)s\b", r"\2\1", text)), zlib.crc32(text.encode()))
print(sum(1 for line in difflib.unified_diff(lines[:900], sorted(lines[:900], key=len)) if line[0] == "+"))


class Tree:
    def __init__(self, key):
        self.key, self.left, self.right = key, None, None

    def add(self, key):
        side = "left" if key < self.key else "right"
        child = getattr(self, side)
        child.add(key) if child else setattr(self, side, Tree(key))

    def __iter__(self):
        yield from self.left or ()
        yield self.key
        yield from self.right or ()


tree = Tree(0.5)
for _ in range(8000):
    tree.add(random.random())
keys = list(tree)
print(bisect.bisect(keys, 0.25), max(b - a for a, b in zip(keys, keys[1:])))

table = io.StringIO()
csv.writer(table).writerows((word, len(found), f"{len(found) / len(lines):.4f}") for word, found in index.items())
rows = [dict(zip(("word", "count", "share"), row)) for row in csv.reader(io.StringIO(table.getvalue()))]
print(len(json.loads(json.dumps(sorted(rows, key=lambda row: (row["count"], row["word"]))))))


def collatz(n):
    steps = 0
    while n != 1:
        n = 3 * n + 1 if n & 1 else n >> 1
        steps += 1
    return steps


print(max(range(1, 6000), key=collatz), sum(fractions.Fraction(1, n) for n in range(1, 1500)).numerator % 997)
print(functools.reduce(lambda a, b: a * b, range(1, 4000)).bit_length())
print(sum(all(a ^ b > 1 for a, b in zip(p, p[1:])) for p in itertools.permutations(range(8))))
