/** Every way to take one item from each list. */
export function combinations(...lists) {
  return lists.reduce((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}
