// Flips each permutation's prefix until it starts with 0.
function fannkuch(n) {
  const order = [];
  const flipped = new Array(n).fill(0);
  const counts = new Array(n).fill(0);
  for (let i = 0; i < n; i++) order.push(i);
  let most = 0;
  for (let depth = 1; depth < n; ) {
    for (let i = 0; i < n; i++) flipped[i] = order[i];
    let flips = 0;
    for (; flipped[0] !== 0; flips++) {
      for (let low = 0, high = flipped[0]; low < high; low++, high--) {
        const moved = flipped[low];
        flipped[low] = flipped[high];
        flipped[high] = moved;
      }
    }
    most = Math.max(most, flips);
    for (depth = 1; depth < n; depth++) {
      const first = order[0];
      for (let i = 0; i < depth; i++) order[i] = order[i + 1];
      order[depth] = first;
      if (++counts[depth] <= depth) break;
      counts[depth] = 0;
    }
  }
  return most;
}

const SIZE = 5000;
let sum = 0;
for (let round = 0; round < SIZE; round++) sum += fannkuch(7);
console.log(sum);
