// An edge function: POST a module to /?target=T, and get an executable back. Neither is ever in memory whole.

import { compileStreaming, GyreError } from "gyre";

/** Keeps a request within the 128 MB that edge platforms allow. */
const MAX_MODULE_BYTES = 32 << 20;

class TooLarge extends Error {}

/** A chunked request states no length, so the bytes are counted. */
async function* limitSize(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > MAX_MODULE_BYTES) throw new TooLarge();
    yield chunk;
  }
}

/** Waits for the first chunk, which comes only once nothing can fail any more. */
async function respondWith(chunks: AsyncGenerator<Uint8Array>): Promise<Response> {
  let next = await chunks.next();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      if (next.done) return controller.close();
      controller.enqueue(next.value);
      next = await chunks.next();
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
  return new Response(body, { headers: { "content-type": "application/x-executable" } });
}

function refusalFor(error: unknown): Response {
  if (error instanceof TooLarge) return new Response(`the limit is ${MAX_MODULE_BYTES >> 20} MiB\n`, { status: 413 });
  if (!(error instanceof GyreError)) throw error;
  return new Response(`${error.message}\n`, { status: error.kind === "internal" ? 500 : 400 });
}

export default {
  async fetch(request: Request): Promise<Response> {
    if (request.method !== "POST") return new Response("POST a module\n", { status: 405, headers: { allow: "POST" } });
    const target = new URL(request.url).searchParams.get("target") ?? undefined;
    try {
      if (Number(request.headers.get("content-length")) > MAX_MODULE_BYTES) throw new TooLarge();
      // Source lines could double the memory that a large module takes.
      return await respondWith(compileStreaming(request.body ? limitSize(request.body) : [], { target, strip: true }));
    } catch (error) {
      // A client that is still sending would see a broken connection rather than the answer.
      await request.body?.pipeTo(new WritableStream());
      return refusalFor(error);
    }
  },
};
