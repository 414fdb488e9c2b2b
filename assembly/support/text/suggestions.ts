// Guesses what a mistyped word was meant to be.

/** Mangled names run to kilobytes. Only so much of one is compared, which bounds the time. */
const MOST_COMPARED_LETTERS: i32 = 200;

/** A question that names the nearest of the words, to follow a complaint; empty if none is near. */
export function suggest(typed: string, words: string[]): string {
  let nearest = "";
  let least = (typed.length + 3) >> 2;
  for (let i = 0; i < words.length; i++) {
    const isCut = typed.length > 3 && words[i].startsWith(typed);
    const distance = isCut ? 1 : editDistance(typed, words[i], false);
    if (distance > least || (distance === least && nearest !== "")) continue;
    nearest = words[i];
    least = distance;
  }
  return nearest === "" ? "" : ` (did you mean ${nearest}?)`;
}

/** The indices of the `count` names that come closest to holding `typed` in any case, best first. None is empty. */
export function nearestNames(typed: string, names: string[], count: i32): i32[] {
  const pattern = typed.slice(0, MOST_COMPARED_LETTERS).toLowerCase();
  const nearest: i32[] = [];
  const ranks: i32[] = [];
  for (let i = 0; i < names.length; i++) {
    const name = names[i].slice(0, MOST_COMPARED_LETTERS).toLowerCase();
    const excess = name.length > pattern.length ? name.length - pattern.length : pattern.length - name.length;
    ranks.push(editDistance(pattern, name, true) * (MOST_COMPARED_LETTERS + 1) + excess);
    if (name === "") continue;
    let place = nearest.push(i) - 1;
    for (; place > 0 && ranks[nearest[place - 1]] > ranks[i]; place--) nearest[place] = nearest[place - 1];
    nearest[place] = i;
    if (nearest.length > count) nearest.pop();
  }
  return nearest;
}

/**
 * The fewest insertions, deletions, replacements and swaps of neighbours that make `typed` the word, or with
 * `mayBePart` any stretch of it.
 */
function editDistance(typed: string, word: string, mayBePart: boolean): i32 {
  let older = new Array<i32>(typed.length + 1);
  let above = new Array<i32>(typed.length + 1);
  let row = new Array<i32>(typed.length + 1);
  for (let j = 0; j <= typed.length; j++) above[j] = j;
  let fewest = typed.length;
  for (let i = 1; i <= word.length; i++) {
    const letter = word.charCodeAt(i - 1);
    row[0] = mayBePart ? 0 : i;
    for (let j = 1; j <= typed.length; j++) {
      let distance = above[j - 1] + (letter === typed.charCodeAt(j - 1) ? 0 : 1);
      if (above[j] < distance) distance = above[j] + 1;
      if (row[j - 1] < distance) distance = row[j - 1] + 1;
      const isSwap =
        i > 1 && j > 1 && letter === typed.charCodeAt(j - 2) && word.charCodeAt(i - 2) === typed.charCodeAt(j - 1);
      row[j] = isSwap && older[j - 2] < distance ? older[j - 2] + 1 : distance;
    }
    if (!mayBePart || row[typed.length] < fewest) fewest = row[typed.length];
    const spare = older;
    older = above;
    above = row;
    row = spare;
  }
  return fewest;
}
