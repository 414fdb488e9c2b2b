// What `--timings` prints. Times are in milliseconds.

const NAME_WIDTH: i32 = 20;
const NUMBER_WIDTH: i32 = 10;

class Row {
  time: f64 = 0;
  steps: f64 = 0;

  constructor(readonly name: string) {}
}

export class Timings {
  private readonly rows: Row[] = [];
  /** A step that runs no pass shows what the call alone costs, which can be more than a pass over a small function. */
  private readonly emptySteps: Row = new Row("");

  addPhase(name: string, time: f64): void {
    this.row(name).time += time;
  }

  addStep(pass: string, time: f64): void {
    const row = this.row(pass);
    row.time += time;
    row.steps++;
  }

  addEmptyStep(time: f64): void {
    this.emptySteps.time += time;
    this.emptySteps.steps++;
  }

  table(): string {
    const callTime = this.emptySteps.time / Math.max(this.emptySteps.steps, 1);
    const times: f64[] = [];
    let total: f64 = 0;
    for (let i = 0; i < this.rows.length; i++) {
      times.push(Math.max(this.rows[i].time - this.rows[i].steps * callTime, 0));
      total += times[i];
    }
    const lines: string[] = [line("pass", "ms", "%")];
    for (let i = 0; i < times.length; i++) {
      lines.push(line(this.rows[i].name, tenths(times[i]), tenths(total > 0 ? (100 * times[i]) / total : 0)));
    }
    lines.push(line("total", tenths(total), ""));
    return lines.join("\n");
  }

  private row(name: string): Row {
    for (let i = 0; i < this.rows.length; i++) if (this.rows[i].name === name) return this.rows[i];
    const row = new Row(name);
    this.rows.push(row);
    return row;
  }
}

function line(name: string, time: string, share: string): string {
  return (name.padEnd(NAME_WIDTH) + time.padStart(NUMBER_WIDTH) + share.padStart(NUMBER_WIDTH)).trimEnd();
}

export function tenths(value: f64): string {
  const digits = (Math.round(value * 10) as i32).toString().padStart(2, "0");
  return `${digits.slice(0, -1)}.${digits.slice(-1)}`;
}
