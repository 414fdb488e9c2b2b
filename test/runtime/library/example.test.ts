import { join } from "node:path";
import { expect, test } from "vitest";
import { buildDecoder, buildExample, pngOf, requireDecoder } from "./example";
import { C_TARGETS, runLinked } from "./toolchain";

const [WIDTH, HEIGHT] = [64, 48];
const PIXELS = Buffer.from(Array.from({ length: 3 * WIDTH * HEIGHT }, (_, i) => 0x20 + ((i * i) % 95)));

test.skipIf(!requireDecoder()).each(C_TARGETS)("stb_image decodes a PNG for a C program on %s", async (target) => {
  const program = join(await buildDecoder(target), "to-ppm");
  const convert = (input: Buffer) => runLinked(target, program, [], { input });
  const png = pngOf(WIDTH, HEIGHT, PIXELS);
  expect(convert(png)).toMatchObject({ status: 0, stdout: `P6 ${WIDTH} ${HEIGHT} 255\n${PIXELS}` });
  expect(convert(png.subarray(0, 60))).toMatchObject({ status: 1, stderr: "to-ppm: outofdata\n" });
  expect(convert(pngOf(16_000, 16_000, PIXELS))).toMatchObject({
    status: 1,
    stderr: "to-ppm: the image cannot be decoded\n",
  });
});

test.each(C_TARGETS)("a C host meets thread-spawn on %s, and refuses it past its limit", async (target) => {
  const program = join(await buildExample("threads", target), "primes");
  for (const helpers of ["0", "3", "70"])
    expect(runLinked(target, program, ["100000", helpers])).toMatchObject({ status: 0, stdout: "9592\n", stderr: "" });
});
