// Compiles away from the page's thread. Requests are served one at a time, and a newer one ends a compilation.
// A link is never dropped: the user waits for its file.

import { library } from "../../host/browser/library.js";
import { GyreError } from "../../host/error.js";
import type { Answer, Reply, Request } from "./messages.js";
import { Session } from "./session.js";
import { describeGrants } from "./settings.js";

let session: Session | undefined;
let latestId = 0;
let queue = Promise.resolve();

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  latestId = request.id;
  queue = queue.then(() => serve(request));
});

async function serve(request: Request): Promise<void> {
  const answer = (content: Answer): void => postMessage({ ...content, id: request.id } satisfies Reply);
  if (request.kind === "link") return answer(await link(request));
  if (request.id !== latestId) return;
  try {
    if (request.kind === "compile") await compile(request, answer);
    else answer({ kind: "explained", explanation: await (session as Session).explain(request.function) });
  } catch (error) {
    const line = error instanceof GyreError ? await session?.lineOf(error).catch(() => undefined) : undefined;
    answer({ kind: "failed", message: (error as Error).message, line });
  }
}

async function compile(request: Request & { kind: "compile" }, answer: (content: Answer) => void): Promise<void> {
  session?.dispose();
  session = new Session(library, request.source, request.options);
  answer({ kind: "progress", task: "Reading", fraction: 0 });
  try {
    await Promise.all([library.core(), library.textParser()]);
  } catch (error) {
    return answer({ kind: "unavailable", message: (error as Error).message });
  }
  const start = performance.now();
  for await (const fraction of session.compile()) {
    answer({ kind: "progress", task: "Compiling", fraction });
    // Lets a newer request in.
    if (fraction < 1) await new Promise((resume) => setTimeout(resume));
    if (request.id !== latestId) return;
  }
  const { functions, whyLibrary, whyIncomplete } = session;
  answer({ kind: "compiled", functions, whyLibrary, whyIncomplete, milliseconds: performance.now() - start });
}

async function link({ stem, directories }: Request & { kind: "link" }): Promise<Answer> {
  try {
    const current = session as Session;
    const isLibrary = current.whyLibrary !== undefined;
    const granted = isLibrary ? [] : directories;
    const [programName, libraryName] = current.isForWindows ? [`${stem}.exe`, `${stem}.dll`] : [stem, `${stem}.so`];
    const file = await current.link({
      directories: granted.map((entry) => ({ ...entry, guest: entry.guest || entry.host })),
      dllName: current.isForWindows ? libraryName : undefined,
    });
    const name = isLibrary ? libraryName : programName;
    return { kind: "linked", file, name, grants: describeGrants(granted), isLibrary, needsMode: !current.isForWindows };
  } catch (error) {
    return { kind: "unlinked", message: (error as Error).message };
  }
}
