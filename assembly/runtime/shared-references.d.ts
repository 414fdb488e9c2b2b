// Names the runtime's records for the fields of model/abi that refer to them, since model/ may not import from here.

import { Extern, Store } from "./store/records";
import { Failure } from "./thread/failure";
import { Wasi } from "./wasi/state";

declare module "../model/abi/record" {
  interface RuntimeRecords {
    store: Store;
    failure: Failure;
    extern: Extern;
    wasi: Wasi;
  }
}
