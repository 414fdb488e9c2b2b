// The largest singular value of a matrix, by the power method.
const entry = (i, j) => 1 / (((i + j) * (i + j + 1)) / 2 + i + 1);

function multiply(from, to, isTransposed) {
  for (let i = 0; i < from.length; i++) {
    let sum = 0;
    for (let j = 0; j < from.length; j++) sum += (isTransposed ? entry(j, i) : entry(i, j)) * from[j];
    to[i] = sum;
  }
}

const SIZE = 2000;
const u = new Array(300).fill(1);
const v = new Array(300).fill(0);
let norm = 0;
for (let round = 0; round < SIZE; round++) {
  multiply(u, v, false);
  multiply(v, u, true);
  norm = 0;
  for (let i = 0; i < u.length; i++) norm += u[i] * u[i];
  norm = Math.sqrt(norm);
  for (let i = 0; i < u.length; i++) u[i] /= norm;
}
console.log(Math.sqrt(norm));
