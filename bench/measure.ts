import { spawn } from "node:child_process";
import { once } from "node:events";

export interface Measurement {
  label: string;
  value: number;
  unit: string;
  /** Measured in the same run, in the same unit. With one, the target is a ratio. */
  baseline?: { label: string; value: number };
  /** Left out for a figure that is only reported. */
  target?: { atMost: number } | { atLeast: number };
}

/** Each file in `rows/` exports `rows`: the benchmarks by the name that selects one. */
export type Rows = Record<string, () => Promise<Measurement[]>>;

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

/** Milliseconds from start to exit. A command that fails ends the benchmark. */
export async function timeCommand(
  [program = "", ...args]: string[],
  options: { cwd: string; env: Record<string, string> },
) {
  const started = performance.now();
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${code}: ${output}`);
  return performance.now() - started;
}

/** The median of each measure. They take turns, after one round to warm up, so that noise falls on all alike. */
export async function interleaved<Name extends string>(rounds: number, measures: Record<Name, () => Promise<number>>) {
  const entries = Object.entries<() => Promise<number>>(measures).map(([name, measure]) => ({
    name,
    measure,
    samples: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { measure, samples } of entries) samples.push(await measure());
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples.slice(1))])) as Record<
    Name,
    number
  >;
}
