import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import type { Measurement, Rows } from "./measure.ts";

const round = (value: number) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

function report({ label, value, unit, baseline, target }: Measurement): string {
  const figure = baseline ? value / baseline.value : value;
  const comparison = baseline
    ? ` against ${round(baseline.value)} ${unit} (${baseline.label}) = ${round(figure)}×`
    : "";
  if (!target) return `       ${label}: ${round(value)} ${unit}${comparison}`;
  const suffix = baseline ? "×" : ` ${unit}`;
  const [met, bound] =
    "atMost" in target
      ? [figure <= target.atMost, `≤ ${round(target.atMost)}`]
      : [figure >= target.atLeast, `≥ ${round(target.atLeast)}`];
  return `${met ? "met   " : "MISSED"} ${label}: ${round(value)} ${unit}${comparison}; target ${bound}${suffix}`;
}

const folder = join(import.meta.dirname, "rows");
const all: Rows = {};
for (const file of readdirSync(folder).sort()) Object.assign(all, (await import(join(folder, file))).rows);

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !all[name]);
if (unknown) {
  console.error(`There is no row named ${unknown}. The rows are: ${Object.keys(all).join(", ")}.`);
  process.exit(2);
}
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const [name, measure] of Object.entries(all)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  // The whole suite takes an hour, so one row that fails does not end it.
  const measurements = await measure().catch((error) => {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
    return [];
  });
  for (const measurement of measurements) console.log(`${name.padEnd(16)} ${report(measurement)}`);
}
// A row may leave a connection open.
process.exit();
