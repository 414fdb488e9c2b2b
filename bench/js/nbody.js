// Five bodies under gravity. Each is an array of its position, velocity and mass.
const bodies = [];
for (let i = 0; i < 5; i++) {
  const radius = 0.1 + 4.7 * i;
  bodies.push([
    radius,
    0.3 * i,
    -0.1 * i,
    0.01,
    i === 0 ? 0.001 : 6.3 / Math.sqrt(radius),
    0.02,
    i === 0 ? 39.5 : 0.03 / i,
  ]);
}

function advance(dt) {
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      const b = bodies[j];
      const dx = a[0] - b[0];
      const dy = a[1] - b[1];
      const dz = a[2] - b[2];
      const squared = dx * dx + dy * dy + dz * dz;
      const magnitude = dt / (squared * Math.sqrt(squared));
      a[3] -= dx * b[6] * magnitude;
      a[4] -= dy * b[6] * magnitude;
      a[5] -= dz * b[6] * magnitude;
      b[3] += dx * a[6] * magnitude;
      b[4] += dy * a[6] * magnitude;
      b[5] += dz * a[6] * magnitude;
    }
  }
  for (let i = 0; i < bodies.length; i++) {
    for (let axis = 0; axis < 3; axis++) bodies[i][axis] += dt * bodies[i][axis + 3];
  }
}

const SIZE = 6000000;
for (let step = 0; step < SIZE; step++) advance(0.01);
console.log(bodies[1]);
