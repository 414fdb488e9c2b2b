import { compile } from "gyre";

export type Job = { module: File; target: string };
export type Outcome = { executable: File } | { problem: string };

self.onmessage = async ({ data: { module, target } }: MessageEvent<Job>) => {
  try {
    const bytes = await compile(module.stream(), { target });
    const executable = new File([bytes], module.name.replace(/\.\w+$/, ""), { type: "application/x-executable" });
    self.postMessage({ executable } satisfies Outcome);
  } catch (error) {
    self.postMessage({ problem: (error as Error).message } satisfies Outcome);
  }
};
