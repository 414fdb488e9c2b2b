// Makes closures in a loop, composes them and calls them.
const compose = (first, second) => (x) => second(first(x));

function counter(step) {
  let total = 0;
  return (x) => {
    total = (total + x * step) | 0;
    return total;
  };
}

const SIZE = 1500000;
let sum = 0;
for (let round = 0; round < SIZE; round++) {
  const pipeline = compose(
    compose((x) => x ^ round, counter(round & 7)),
    (x) => x >> 3,
  );
  for (let i = 0; i < 30; i++) sum = (sum + pipeline(i)) | 0;
}
console.log(sum);
