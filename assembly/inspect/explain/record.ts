// Compiles one function with every log switched on, and describes what each pass did. host/explain/record.ts gives the
// shape of the JSON.

import { Provenance } from "../../backend/machine/provenance";
import { DecisionLog } from "../../backend/regalloc/decisions";
import { ModuleCompiler } from "../../driver/module-compiler";
import { Job, PASSES } from "../../driver/pipeline";
import { Optimization } from "../../model/optimizations";
import { Lineage } from "../../optimize/lineage";
import { blameFunction, hasFailed } from "../../support/failure";
import { AllocationDescriber } from "./allocation";
import { CodeDescriber } from "./code";
import { GraphDescriber } from "./graph";
import { Identities } from "./identities";
import { Json } from "./json";

/** Empty on failure. */
export function recordFunction(compiler: ModuleCompiler, functionIndex: i32): ArrayBuffer {
  const job = compiler.begin(functionIndex);
  const record = job ? new Recorder(compiler, job).run() : new ArrayBuffer(0);
  blameFunction(functionIndex);
  return record;
}

class Recorder {
  private readonly json: Json = new Json();
  private readonly identities: Identities = new Identities();
  private readonly lineage: Lineage = new Lineage();
  private readonly decisions: DecisionLog = new DecisionLog();
  private readonly provenance: Provenance = new Provenance();

  constructor(
    private readonly compiler: ModuleCompiler,
    private readonly job: Job,
  ) {}

  run(): ArrayBuffer {
    const json = this.json;
    const compiler = this.compiler;
    json.open("{").key("passes").open("[");
    this.switchLogs(true);
    this.describePass("decode");
    while (!this.job.isOver) this.describePass(PASSES[this.job.step()].name);
    this.switchLogs(false);
    if (hasFailed()) return new ArrayBuffer(0);
    json.close("]");
    this.describeInlinings();
    json.key("allocation").open("{").key("isQuick").flag(!this.job.enables(Optimization.GreedyAllocation));
    new AllocationDescriber(json, this.identities, this.decisions.timeline!, compiler.target).describe(this.decisions);
    json.close("}").key("code").open("{");
    const code = new CodeDescriber(json, this.identities, this.job, compiler.module);
    code.describe(compiler.target, this.provenance);
    return json.close("}").close("}").finish();
  }

  private switchLogs(isOn: bool): void {
    Lineage.current = isOn ? this.lineage : null;
    DecisionLog.current = isOn ? this.decisions : null;
    Provenance.current = isOn ? this.provenance : null;
  }

  private describePass(name: string): void {
    if (hasFailed()) return;
    const job = this.job;
    const describer = new GraphDescriber(this.json, this.identities, this.compiler.module);
    this.json.open("{").key("name").text(name);
    if (!job.schedule) {
      this.identities.update(job.graph, this.lineage.descents);
      this.lineage.descents = [];
      describer.describeGraph(job.graph);
    } else if (!job.code) {
      describer.describeSchedule(job.schedule!);
    }
    this.json.close("}");
  }

  private describeInlinings(): void {
    const json = this.json.key("inlinings").open("[");
    const inlinings = this.job.graph.inlinings;
    for (let i = 0; i < inlinings.length; i++) {
      json.open("{").key("function").integer(inlinings[i].functionIndex);
      json.key("callSite").integer(inlinings[i].callSite);
      json.key("firstOrigin").integer(inlinings[i].firstOrigin).close("}");
    }
    json.close("]");
  }
}
