// Calls, and little else.
function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function takeuchi(x, y, z) {
  return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

const SIZE = 3000;
let sum = 0;
for (let round = 0; round < SIZE; round++) sum += fibonacci(22) + takeuchi(16, 10, 5);
console.log(sum);
