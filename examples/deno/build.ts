// Compiles a module with the library, streaming both ways: deno run PERMISSIONS build.ts IN OUT [TARGET]

import { compileStreaming, GyreError } from "gyre";

const [input, output, target] = Deno.args;
try {
  using file = await Deno.open(input);
  await Deno.writeFile(output, ReadableStream.from(compileStreaming(file.readable, { target })), { mode: 0o755 });
} catch (error) {
  if (!(error instanceof GyreError)) throw error;
  console.error(error.message);
  Deno.exit(1);
}
