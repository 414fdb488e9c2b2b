// A search tree, a ledger through JSON and regular expressions, and the game of life.

let seed = 1;
function random(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return (seed >>> 8) % limit;
}

class Tree {
  constructor(key) {
    this.key = key;
    this.left = this.right = null;
  }
  insert(key) {
    const side = key < this.key ? "left" : "right";
    if (this[side]) this[side].insert(key);
    else this[side] = new Tree(key);
  }
  height() {
    return 1 + Math.max(this.left?.height() ?? 0, this.right?.height() ?? 0);
  }
}

function plant(count) {
  const tree = new Tree(50000);
  for (let i = 0; i < count; i++) tree.insert(random(100000));
  return tree.height();
}

function audit(count) {
  const entries = Array.from({ length: count }, (_, id) => ({ id, note: `to ${random(500)}: ${random(900) / 4}` }));
  const totals = new Map();
  for (const { note } of JSON.parse(JSON.stringify(entries))) {
    const [, account, amount] = /(\d+): ([\d.]+)$/.exec(note);
    totals.set(account, (totals.get(account) ?? 0) + Number(amount));
  }
  return [...totals].sort((a, b) => b[1] - a[1]).join();
}

function live(side, generations) {
  let cells = Uint8Array.from({ length: side * side }, () => random(2));
  const around = [-side - 1, -side, -side + 1, -1, 1, side - 1, side, side + 1];
  for (let generation = 0; generation < generations; generation++) {
    cells = cells.map((cell, at) => {
      let neighbours = 0;
      for (let i = 0; i < 8; i++) neighbours += cells[at + around[i]] | 0;
      return neighbours === 3 || (cell && neighbours === 2) ? 1 : 0;
    });
  }
  return cells.reduce((sum, cell) => sum + cell);
}

[plant(60000), audit(50000), live(100, 40)].join();
