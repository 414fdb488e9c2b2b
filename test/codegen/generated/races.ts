// Two threads that modify, grow and hand over one memory at the same time.

const TURNS = 100_000;
const GROWTHS = 200;
const HANDOVERS = 100;

const WORKER = `(module
  (import "commons" "memory" (memory 1 ${1 + 2 * GROWTHS} shared))
  (func (export "run") (param $turns i32) (param $bit i32) (result i32)
    (local $old i64) (local $faults i32)
    (loop
      (drop (i32.atomic.rmw8.add_u (i32.const 0) (i32.const 1)))
      (drop (i32.atomic.rmw16.sub_u (i32.const 2) (i32.const 1)))
      (drop (i64.atomic.rmw32.add_u (i32.const 4) (i64.const 1)))
      (loop
        (local.set $old (i64.atomic.load (i32.const 8)))
        (br_if 0 (i64.ne (local.get $old)
          (i64.atomic.rmw.cmpxchg (i32.const 8) (local.get $old) (i64.add (local.get $old) (i64.const 0x100000001))))))
      ;; Each thread has a bit of this word, which nothing of the other's may change.
      (local.set $faults (i32.or (local.get $faults) (i32.and (local.get $bit) (i32.or
        (i32.atomic.rmw.or (i32.const 16) (local.get $bit))
        (i32.xor (i32.const -1) (i32.atomic.rmw.xor (i32.const 16) (local.get $bit)))))))
      (br_if 0 (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
    (local.get $faults))
  ;; Writes the last word that it knows of, while either thread grows the memory. Sums the sizes that it got.
  (func (export "grow") (param $turns i32)
    (loop
      (drop (i32.atomic.rmw.add (i32.const 20) (memory.grow (i32.const 1))))
      (i32.store (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 4)) (i32.const 1))
      (br_if 0 (local.tee $turns (i32.sub (local.get $turns) (i32.const 1))))))
  ;; The threads take turns to add to a plain word. A load that outlived a wait would lose a turn.
  (func (export "alternate") (param $turn i64)
    (local $seen i64)
    (loop
      (drop (i32.load (i32.const 32)))
      (loop
        (if (i64.ne (local.tee $seen (i64.atomic.load (i32.const 24))) (local.get $turn))
          (then (drop (memory.atomic.wait64 (i32.const 24) (local.get $seen) (i64.const -1))) (br 1))))
      (i32.store (i32.const 32) (i32.add (i32.load (i32.const 32)) (i32.const 1)))
      (i64.atomic.store (i32.const 24) (i64.add (local.get $turn) (i64.const 0x100000000)))
      (drop (memory.atomic.notify (i32.const 24) (i32.const 1)))
      (local.set $turn (i64.add (local.get $turn) (i64.const 0x200000000)))
      (br_if 0 (i64.lt_u (local.get $turn) (i64.const ${HANDOVERS * 2 ** 32})))))
  (func (export "load") (param i32) (result i32) (i32.atomic.load (local.get 0))))`;

const thread = (index: number) => `(thread $thread${index} (shared (module $commons))
(register "commons" $commons)
${WORKER}
(invoke "alternate" (i64.const ${index * 2 ** 32}))
(assert_return (invoke "run" (i32.const ${TURNS}) (i32.const ${1 << index})) (i32.const 0))
(invoke "grow" (i32.const ${GROWTHS}))
(assert_trap (invoke "load" (i32.const -4)) "out of bounds memory access"))`;

export function races(): string {
  const total = 2 * TURNS;
  const sumOfSizes = GROWTHS * (2 * GROWTHS + 1);
  const words = [(total & 0xff) | (-total << 16), total, total, total, 0, sumOfSizes, 0, HANDOVERS, HANDOVERS];
  return `(module $commons
  (memory (export "memory") 1 ${1 + 2 * GROWTHS} shared)
  (func (export "load") (param i32) (result i32) (i32.load (local.get 0))))
${thread(0)}
${thread(1)}
(wait $thread0)
(wait $thread1)
${words.map((word, i) => `(assert_return (invoke "load" (i32.const ${4 * i})) (i32.const ${word}))`).join("\n")}
`;
}
