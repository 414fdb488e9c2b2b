// The page hands the chosen file to a worker, so that it stays responsive while Gyre compiles.

import type { Job, Outcome } from "./worker.js";

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
const form = document.querySelector("form") as HTMLFormElement;
const output = document.querySelector("output") as HTMLOutputElement;
const link = document.createElement("a");

form.onsubmit = (event) => {
  event.preventDefault();
  output.textContent = "Compiling…";
  const fields = new FormData(form);
  worker.postMessage({ module: fields.get("module") as File, target: fields.get("target") as string } satisfies Job);
};

worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
  if ("problem" in data) {
    output.textContent = data.problem;
    return;
  }
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(data.executable);
  link.download = data.executable.name;
  link.textContent = `Download ${data.executable.name} (${data.executable.size} bytes)`;
  output.replaceChildren(link);
};
