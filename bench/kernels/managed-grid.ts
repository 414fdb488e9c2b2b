// Heat spreading over a grid, as written without a thought for what is invariant, in a language whose compiler leaves
// that arithmetic in the loops. It traps unless the heat is conserved and has spread.

const STEPS: i32 = 8000;

function spread(from: StaticArray<f64>, to: StaticArray<f64>, side: i32, seconds: f64): void {
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const here = unchecked(from[y * side + x]);
      const above = unchecked(from[((y + side - 1) & (side - 1)) * side + x]);
      const left = unchecked(from[y * side + ((x + side - 1) & (side - 1))]);
      const spacing = 1.0 / (side as f64);
      to[y * side + x] = here + (seconds / (spacing * spacing)) * (above + left - 2.0 * here);
    }
  }
}

export function _start(): void {
  // Not a constant, as in any program that reads its input.
  const side = 128 << memory.size();
  const grids = [new StaticArray<f64>(side * side), new StaticArray<f64>(side * side)];
  grids[0][0] = 1.0;
  for (let step = 0; step < STEPS; step++) spread(grids[step & 1], grids[~step & 1], side, 1e-6 + 1e-9 * step);
  let sum = 0.0;
  for (let i = 0; i < side * side; i++) sum += grids[0][i];
  if (abs(sum - 1.0) > 1e-9 || grids[0][0] > 0.5) unreachable();
}
