// Counts words and sorts records. With the argument `nothing`, it only starts.

import { getArguments } from "wasi:cli/environment@0.2.4";

function numbers(count) {
  let state = 1;
  return Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return state;
  });
}

function work() {
  const text = numbers(100_000)
    .map((number) => `w${(number % 3000).toString(16)}`)
    .join(" ");
  const counts = {};
  for (const word of text.split(" ")) counts[word] = (counts[word] ?? 0) + 1;
  const records = JSON.parse(JSON.stringify(numbers(20_000).map((key, place) => ({ key, place }))));
  records.sort((first, second) => first.key - second.key);
  console.log(Math.max(...Object.values(counts)), records[0].place);
}

export const run = {
  run() {
    if (!getArguments().includes("nothing")) work();
    console.log("done");
  },
};
