// Guesses what a mistyped word was meant to be.

/** A question that names the nearest of the words, to follow a complaint; empty if none is near. */
export function suggest(typed: string, words: string[]): string {
  let nearest = "";
  let least = (typed.length + 3) >> 2;
  for (let i = 0; i < words.length; i++) {
    const isCut = typed.length > 3 && words[i].startsWith(typed);
    const distance = isCut ? 1 : editDistance(typed, words[i]);
    if (distance > least || (distance === least && nearest !== "")) continue;
    nearest = words[i];
    least = distance;
  }
  return nearest === "" ? "" : ` (did you mean ${nearest}?)`;
}

/** The fewest insertions, deletions, replacements and swaps of neighbours that make one text the other. */
export function editDistance(first: string, second: string): i32 {
  let older: i32[] = [];
  let above: i32[] = [];
  for (let j = 0; j <= second.length; j++) above.push(j);
  for (let i = 1; i <= first.length; i++) {
    const row: i32[] = [i];
    for (let j = 1; j <= second.length; j++) {
      let distance = above[j - 1] + (first.charCodeAt(i - 1) === second.charCodeAt(j - 1) ? 0 : 1);
      if (above[j] < distance) distance = above[j] + 1;
      if (row[j - 1] < distance) distance = row[j - 1] + 1;
      const isSwap =
        i > 1 &&
        j > 1 &&
        first.charCodeAt(i - 1) === second.charCodeAt(j - 2) &&
        first.charCodeAt(i - 2) === second.charCodeAt(j - 1);
      row.push(isSwap && older[j - 2] < distance ? older[j - 2] + 1 : distance);
    }
    older = above;
    above = row;
  }
  return above[second.length];
}
