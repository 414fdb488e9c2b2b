// Nearest-centre clustering in a managed language, whose compiler leaves the loads of fields and lengths, and the
// checks of bounds, in the loops. It traps on a wrong result.

const POINTS: i32 = 2000;
const CENTRES: i32 = 32;
const DIMENSIONS: i32 = 48;
const ROUNDS: i32 = 60;
/** As JavaScript computes it. */
const CHECKSUM: u32 = 3183580438;

class Point {
  readonly coordinates: Array<i32> = new Array<i32>(DIMENSIONS);

  constructor(seed: u32) {
    let state = seed;
    for (let i = 0; i < DIMENSIONS; i++) {
      state = state * 1664525 + 1013904223;
      this.coordinates[i] = state >> 24;
    }
  }

  distanceTo(other: Point): i32 {
    let sum = 0;
    for (let i = 0; i < this.coordinates.length; i++) {
      const difference = this.coordinates[i] - other.coordinates[i];
      sum += difference * difference;
    }
    return sum;
  }
}

export function _start(): void {
  const points: Point[] = [];
  for (let i = 0; i < POINTS; i++) points.push(new Point(i));
  let checksum: u32 = 0;
  for (let round = 0; round < ROUNDS; round++) {
    for (let i = 0; i < points.length; i++) {
      let nearest = i32.MAX_VALUE;
      for (let centre = round; centre < round + CENTRES; centre++) {
        nearest = min(nearest, points[i].distanceTo(points[centre]));
      }
      checksum = checksum * 31 + nearest;
    }
  }
  if (checksum !== CHECKSUM) unreachable();
}
