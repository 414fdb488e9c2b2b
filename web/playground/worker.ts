// Compiles away from the page's thread. Requests are served one at a time, and a newer one ends a compilation.

import { library } from "../../host/browser/library.js";
import { GyreError } from "../../host/error.js";
import type { Answer, Reply, Request } from "./messages.js";
import { Session } from "./session.js";

let session: Session | undefined;
let latestId = 0;
let queue = Promise.resolve();

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  latestId = request.id;
  queue = queue.then(() => serve(request));
});

async function serve(request: Request): Promise<void> {
  const answer = (content: Answer): void => postMessage({ ...content, id: request.id } satisfies Reply);
  if (request.id !== latestId) return;
  try {
    if (request.kind === "compile") await compile(request, answer);
    else if (request.kind === "explain") await explain(request.function, answer);
    else await link(answer);
  } catch (error) {
    const line = error instanceof GyreError ? await session?.lineOf(error).catch(() => undefined) : undefined;
    answer({ kind: "failed", message: (error as Error).message, line });
  }
}

async function compile(request: Request & { kind: "compile" }, answer: (content: Answer) => void): Promise<void> {
  session?.dispose();
  session = new Session(library, request.source, request.options);
  answer({ kind: "progress", task: "Reading", fraction: 0 });
  await Promise.all([library.core(), library.textParser()]);
  const start = performance.now();
  for await (const fraction of session.compile()) {
    answer({ kind: "progress", task: "Compiling", fraction });
    // Lets a newer request in.
    if (fraction < 1) await new Promise((resume) => setTimeout(resume));
    if (request.id !== latestId) return;
  }
  const { functions, whyLibrary } = session;
  answer({ kind: "compiled", functions, whyLibrary, milliseconds: performance.now() - start });
}

async function explain(index: number, answer: (content: Answer) => void): Promise<void> {
  answer({ kind: "explained", explanation: await (session as Session).explain(index) });
}

async function link(answer: (content: Answer) => void): Promise<void> {
  const current = session as Session;
  answer({ kind: "progress", task: "Linking", fraction: 1 });
  answer({ kind: "linked", file: await current.link(), isLibrary: current.whyLibrary !== undefined });
}
