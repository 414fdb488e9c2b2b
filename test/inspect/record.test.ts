import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { fieldsOf, instructionLines } from "../../web/playground/text-outline";
import { Moves } from "../../web/viewer/allocation/moves";
import { describeDecision, Histories } from "../../web/viewer/allocation/reasons";
import { place } from "../../web/viewer/graph/layout";
import { Model } from "../../web/viewer/model";
import { unit } from "../passes/trees/invariant-guard.tree";
import { importBuilt } from "../support";
import { NEST, PRESSURE } from "./modules";

const { library } = await importBuilt("node/library.js");
const { Inspection } = await importBuilt("explain/inspection.js");

const open = (source, options = {}) => Inspection.open(library, Buffer.from(source), options);

async function modelOf(source, name, options = {}) {
  const inspection = await open(source, options);
  return new Model(await inspection.explain(inspection.find(name)));
}

function linesFor(model, keys) {
  const { workers } = model.selectNodes(keys);
  const { stretches, lines } = model.explanation.code;
  const stretchOf = ({ offset }) => stretches.findLast((stretch) => stretch.offset <= offset);
  return lines.filter((line) => stretchOf(line).nodes.some((key) => workers.has(key))).map(({ text }) => text);
}

describe("a nest of loops", async () => {
  const model = await modelOf(NEST, "brightness", { target: "x64" });
  const stage = (name) => model.stages.find((stage) => stage.name === name);
  const withOp = (name, op) => stage(name).nodes.filter((node) => node.op === op);

  test("nodes keep their keys through a copy, and a peeled one names its original", () => {
    const [original] = withOp("decode", "multiply");
    expect(withOp("loop-copies", "multiply")).toMatchObject([
      { iteration: -1, original: original.key, origin: original.origin },
      { key: original.key },
    ]);
    for (const op of ["loop", "phi", "branch", "parameter", "return"]) {
      const keys = withOp("loop-copies", op).map(({ key }) => key);
      expect(keys, op).toEqual(expect.arrayContaining(withOp("dead-code", op).map(({ key }) => key)));
    }
  });

  test("a pass shows what it removed, and one with nothing to do no change", () => {
    expect(stage("load-elimination").removed.map(({ op }) => op)).toContain("load_memory");
    expect(stage("loop-exits")).toMatchObject({ removed: [], changes: new Map() });
  });

  test("a line of source leads to its instructions, in an inlined callee too", () => {
    const codeOf = ({ listing, firstOrigin }, text) => {
      const { origin } = listing.lines.find((line) => line.text === text);
      return linesFor(model, model.nodesByOrigin.get(firstOrigin + origin)).join("\n");
    };
    expect(model.sections.map(({ listing }) => listing.name)).toEqual(["brightness", "clamp"]);
    expect(codeOf(model.sections[0], "i32.mul")).toMatch(/^imul .*\nimul .*$/);
    expect(codeOf(model.sections[1], "i32.lt_u")).toMatch(/cmp .*255/);
  });

  test("the picture has the inner loop inside the outer", () => {
    const [outer, inner] = place(model.schedule, { loops: new Set(), blocks: new Set() }).loops;
    expect(inner.loop.parent).toBe(outer.loop);
    expect([inner.x > outer.x, inner.y > outer.y, inner.x + inner.width < outer.x + outer.width]).not.toContain(false);
  });
});

test.each(["x64", "arm64"])("on %s, each spill has its reason", async (target) => {
  const { allocation } = (await modelOf(PRESSURE, "f", { target })).explanation;
  const histories = new Histories(allocation);
  const spilled = allocation.pieces.filter(({ area }) => area === "stack");
  expect(spilled.length).toBeGreaterThan(10);
  for (const piece of spilled) {
    expect(histories.describe(piece)).toMatch(/is spilled to slot\d+: (no|it) /);
    expect(histories.of(piece).map(describeDecision).join()).toMatch(
      /(found no register|was evicted).*was (split|cut)/,
    );
  }
});

/** A slot that a move touches must be its value's, or that of a phi which the value flows into. */
function expectMovesKnown(model) {
  const { allocation, code } = model.explanation;
  const finder = new Moves(allocation);
  const placesOf = (value) => model.piecesByValue.get(value)?.map(({ place }) => place) ?? [];
  const moves = code.stretches
    .flatMap((stretch) => finder.of(stretch))
    .filter(({ constant }) => constant === undefined);
  expect(moves.filter(({ value }) => value === undefined)).toEqual([]);
  const phisOf = (value) => model.schedule.users.get(value)?.filter(({ op }) => op === "phi") ?? [];
  const isAtHome = (value, place) =>
    !place.startsWith("slot") || [value, ...phisOf(value).map(({ key }) => key)].flatMap(placesOf).includes(place);
  expect(moves.filter(({ value, from, to }) => !isAtHome(value, from) || !isAtHome(value, to))).toEqual([]);
  return moves;
}

test.each(["x64", "arm64"].flatMap((target) => [0, 2].map((level) => [target, level])))(
  "on %s at -O%i, each move names its value",
  async (target, optimizationLevel) => {
    const model = await modelOf(PRESSURE, "f", { target, optimizationLevel });
    expect(expectMovesKnown(model).filter(({ to }) => to.startsWith("slot")).length).toBeGreaterThan(10);
    const histories = new Histories(model.explanation.allocation);
    const spilled = model.explanation.allocation.pieces.filter(({ area }) => area === "stack");
    for (const piece of spilled) expect(histories.describe(piece)).toMatch(/is spilled to slot\d+: \w/);
  },
);

test("an eviction names a winner that is worth more", async () => {
  const { allocation } = (await modelOf(PRESSURE, "f", { target: "x64" })).explanation;
  const evictions = allocation.decisions.filter(({ verdict }) => verdict === "evicted");
  expect(evictions.length).toBeGreaterThan(0);
  for (const { winner, worth } of evictions) expect(winner.worth ?? Infinity).toBeGreaterThan(worth);
});

test("a tree is its own source", async () => {
  const model = await modelOf(unit.encode(), "f", { target: "x64" });
  const guard = model.sections[0].listing.lines.find(({ text }) => text.startsWith("guard"));
  expect(linesFor(model, model.nodesByOrigin.get(guard.origin)).join("\n")).toMatch(/cmp .*7\njne/);
});

const FILE_TESTS = readdirSync(fromRoot("test/passes"), { recursive: true }).filter((path) => path.endsWith(".wat"));

test.each(FILE_TESTS)("the records of %s hold together, and their code is a plain build's", async (path) => {
  const text = readFileSync(fromRoot(`test/passes/${path}`), "utf8");
  const bodies = fieldsOf(text).filter(
    ({ word, items }) => word === "func" && !items.some(({ word }) => word === "import"),
  );
  for (const target of ["x64", "arm64"]) {
    const inspection = await open(text, { target, emit: "so" });
    const { compilation, names } = inspection;
    for (const index of names.keys()) {
      const record = JSON.parse(compilation.explain(index));
      const model = new Model({ ...record, function: index, listings: [] });
      for (const stage of model.stages) {
        expect(stage.byKey.size, "keys are unique").toBe(stage.nodes.length);
        expect(stage.nodes.flatMap(({ inputs }) => inputs).filter((key) => !stage.byKey.has(key))).toEqual([]);
      }
      expect(model.schedule.flow.blocks.map(({ head }) => head.key)).toEqual(model.blocks.map(({ head }) => head));
      expectMovesKnown(model);
      const { boxes, routes } = place(model.schedule, { loops: new Set(), blocks: new Set() });
      const points = [...boxes, ...routes.flatMap((route) => route.points)];
      expect(points.filter(({ x, y }) => !Number.isFinite(x + y))).toEqual([]);

      while (compilation.step(index) !== "encode");
      expect(record.code.bytes).toBe(compilation.dump().replace(/0x|\s/g, ""));
      const body = bodies[index - (names.length - bodies.length)];
      if (body) expect(instructionLines(body)).toHaveLength(inspection.source(index).starts.length);
    }
    inspection.dispose();
  }
});

test("a safepoint names the places of its references, and a removed allocation is listed", async () => {
  const model = await modelOf(
    `(module
      (type $cell (struct (field (mut i32)) (field anyref)))
      (func (export "wrap") (param $inner anyref) (result anyref)
        (struct.new $cell (struct.get $cell 0 (struct.new $cell (i32.const 7) (ref.null none))) (local.get $inner))))`,
    "wrap",
    { target: "x64" },
  );
  const roots = model.explanation.code.stretches.flatMap((stretch) => (stretch.roots ? [stretch.roots] : []));
  expect(roots).toEqual([[expect.stringMatching(/^r/)]]);
  expect(model.removedAllocations).toHaveLength(1);
});
