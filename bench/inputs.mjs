// The workloads' generated texts. The digests in corpus.json depend on this generator, its seeds and the order of its
// draws.

/** @typedef {(bound: number) => number} Random */

const WORDS = (
  "the quick compiler reads every function and writes native code while seven small registers hold values " +
  "of memory table branch loop on 12 March 1984 it cost 35 dollars"
).split(" ");

/** @param {Random} random @returns {string} */
function sentence(random) {
  const text = Array.from({ length: 6 + random(9) }, () => WORDS[random(WORDS.length)]).join(" ");
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** @param {Random} random @param {number} i @returns {string} */
function markdownSection(random, i) {
  return `# Section ${i}

${sentence(random)} *${sentence(random)}* [link](#section-${random(60)}) \`code\` $x^${i}$.[^${i}]

- ${sentence(random)}
- **${sentence(random)}**

| a | b |
|---|--:|
| ${WORDS[random(20)]} | ${random(999)} |

> ${sentence(random)}

[^${i}]: ${sentence(random)}
`;
}

/** @param {Random} random @param {number} i @returns {string} */
function typeScriptClass(random, i) {
  return `enum Kind${i} { A, B = ${random(99)}, C }
export class Node${i}<T> { #n = ${random(999)}; constructor(public items: T[], private label = "${WORDS[random(20)]}") {}
  async walk(visit: (x: T) => Promise<number>, { limit = ${random(50)}, ...rest }: any = {}) { let total = 0; for (const item of this.items) { if (total > limit && rest?.stop) break; else total += (await visit(item)) ?? Kind${i}.B; } return \`\${this.label}:\${total + this.#n}\`; } }`;
}

/** @param {number} seed @param {number} count @param {(random: Random, i: number) => string} item @returns {string} */
function generate(seed, count, item) {
  let state = seed;
  /** @type {Random} */
  const random = (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % bound;
  };
  return `${Array.from({ length: count }, (_, i) => item(random, i)).join("\n")}\n`;
}

/** @returns {Record<string, string>} By path below `workloads`. */
export function generateInputs() {
  return {
    "flite/in.txt": generate(1, 20, sentence),
    "pandoc/in.md": generate(2, 60, markdownSection),
    "esbuild/in.ts": generate(3, 1000, typeScriptClass),
    "ripgrep/in.txt": generate(4, 200000, sentence),
  };
}
