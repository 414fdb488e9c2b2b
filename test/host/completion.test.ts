// Each shell loads its script, and is asked to complete some lines.

import { join } from "node:path";
import { expect, it } from "vitest";
import { gyre, requireTool, run, temporaryDirectory } from "../support";

/** Each takes the script's path and some lines, and prints a line for each, with its last word completed. */
const DRIVERS = {
  bash: `source "$1"; shift
    for line; do
      read -ra COMP_WORDS <<<"\${line//=/ = }"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _gyre gyre "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[*]}"
    done`,
  // Its completion works only in a terminal. The line is then turned into a command that prints it.
  zsh: `zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell "bindkey -e; autoload compinit; compinit -u -D; source $1"; shift
    for line; do
      zpty -w shell "$line"$'\\t\\C-a''print -r -- GOT$((1+1)) '$'\\C-e'' END$((1+1))'
      zpty -r -m shell output '*GOT2*END2*'; output=\${\${output##*GOT2 }% END2*}; print -r -- \${output##* }
    done`,
  fish: `source $argv[2]
    for line in $argv[3..]; echo (complete -C $line | cut -f1); end`,
};

const ROWS = [
  ["gyre ins", "inspect"],
  ["gyre build --emb", "--embed-dir"],
  ["gyre build --target aa", "aarch64-linux"],
  ["gyre build --emit=ob", "obj"],
  ["gyre run --dir da", "data"],
  ["gyre build -q dar", "dart.wasm"],
  ["gyre inspect --j", "--json"],
  ["gyre completion z", "zsh"],
];

for (const [shell, driver] of Object.entries(DRIVERS)) {
  it.skipIf(!requireTool(shell))(`${shell} completes commands, flags, their values and files`, async () => {
    const { stdout: script } = await gyre(["completion", shell]);
    const cwd = temporaryDirectory({ script, "dart.wasm": "", "data/file": "" });
    const args = ["-c", driver, "driver", join(cwd, "script"), ...ROWS.map(([line]) => line)];
    const { stdout, stderr } = run(shell, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd }, timeout: 30_000 });
    const words = stdout
      .trim()
      .split("\n")
      .map((word) => word.replace(/[=/]$/, "").replace(/.*=/, ""));
    expect([words, stderr]).toEqual([ROWS.map(([, word]) => word), ""]);
  });
}

it("names the shells that there are", async () => {
  expect(await gyre(["completion", "csh"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("bash, zsh, fish"),
  });
});
