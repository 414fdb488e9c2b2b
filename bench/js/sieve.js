// Counts primes, after Eratosthenes.
const isComposite = new Array(50000).fill(0);

function countPrimes(limit) {
  let count = 0;
  for (let i = 0; i < limit; i++) isComposite[i] = 0;
  for (let i = 2; i < limit; i++) {
    if (isComposite[i]) continue;
    count++;
    for (let multiple = 2 * i; multiple < limit; multiple += i) isComposite[multiple] = 1;
  }
  return count;
}

const SIZE = 3000;
let sum = 0;
for (let round = 0; round < SIZE; round++) sum += countPrimes(50000 - round);
console.log(sum);
