import { statfsSync } from "node:fs";

/** Of the whole disk. A walk through the folders can count a copy both before and after it is replaced. */
function usedMegabytes(folder: string): number {
  const { blocks, bfree, bsize } = statfsSync(folder);
  return ((blocks - bfree) * bsize) / 2 ** 20;
}

/** The most that the folder's disk holds during `work`, beyond what it held before. */
export async function peakMegabytes(folder: string, work: () => Promise<unknown>): Promise<number> {
  const before = usedMegabytes(folder);
  let peak = before;
  const looking = setInterval(() => {
    peak = Math.max(peak, usedMegabytes(folder));
  }, 20);
  await work().finally(() => clearInterval(looking));
  return peak - before;
}
