import { expect, it } from "vitest";
import { COMMON_DECLARATIONS } from "../../assembly/link/formats/header/common";
import { Trap } from "../../assembly/model/abi/trap";
import { STATUSES } from "../../host/native/c-interface";

const letters = (name) => name.replace(/[-_]/g, "").toLowerCase();

it("the runtime, C and JavaScript give each status one number", () => {
  const kinds = Array.from({ length: Trap.Count }, (_, kind) => (kind === Trap.None ? "ok" : letters(Trap[kind])));
  const [, declaration] = COMMON_DECLARATIONS.match(/enum gyre_status \{([^}]*)\}/);
  expect([...declaration.matchAll(/GYRE_(\w+)/g)].map(([, name]) => letters(name))).toEqual(kinds);
  expect(STATUSES.map(letters)).toEqual(kinds);
});
