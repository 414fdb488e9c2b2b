// The page's side of the worker. It passes on only the replies that still matter, and replaces a worker that failed to load.

import type { Reply, Request, Task } from "./messages.js";

export class Compiler {
  private worker: Worker | undefined;
  private latestId = 0;

  constructor(private readonly receive: (reply: Reply) => void) {}

  /** Any task but a link takes the place of those before it. */
  send(task: Task): void {
    if (task.kind !== "link") this.latestId++;
    this.worker ??= this.start();
    this.worker.postMessage({ ...task, id: this.latestId } satisfies Request);
  }

  /** Ignores what is under way, but for links. */
  abandon(): void {
    this.latestId++;
  }

  private start(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data: reply }: MessageEvent<Reply>) => {
      if (reply.kind === "unavailable") this.giveUp(reply.message);
      else if (reply.kind === "linked" || reply.kind === "unlinked" || reply.id === this.latestId) this.receive(reply);
    });
    worker.addEventListener("error", ({ message }) => this.giveUp(message || "its script did not arrive"));
    return worker;
  }

  private giveUp(message: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.receive({ id: ++this.latestId, kind: "unavailable", message });
  }
}
