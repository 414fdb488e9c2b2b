// A calculator of closures, anagrams, and a knapsack.

function compile(tokens) {
  const token = tokens.pop();
  if (/^\d/.test(token)) return () => Number.parseFloat(token);
  if (token === "x") return (scope) => scope.x;
  const [right, left] = [compile(tokens), compile(tokens)];
  return token === "+" ? (scope) => left(scope) + right(scope) : (scope) => left(scope) * right(scope);
}

function integrate(steps) {
  const curve = compile("x x * 0.5 x * + 3 + x *".split(" "));
  let area = 0;
  for (let step = 0; step < steps; step++) area += curve({ x: step / steps });
  return area.toFixed(3);
}

function anagrams(count) {
  const groups = {};
  for (let i = 0; i < count; i++) {
    const word = ((i * 7919) % 100003).toString(20);
    const key = [...word].sort().join("");
    groups[key] ??= [];
    groups[key].push({ word, place: i });
  }
  return JSON.stringify(Object.values(groups).filter((group) => group.length > 12)).replace(/\W+/g, "").length;
}

function pack(count, room) {
  const best = new Int32Array(room + 1);
  for (let item = 1; item <= count; item++) {
    const [weight, worth] = [(item * 37) % 101, (item << 3) ^ 91];
    for (let free = room; free >= weight; free--) best[free] = Math.max(best[free], best[free - weight] + worth);
  }
  return best[room];
}

[integrate(100000), anagrams(30000), pack(300, 3000)].join();
