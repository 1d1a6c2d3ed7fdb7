const SCROLLBACK_BYTES = 512 * 1024;
// About 2 MB a second, which is more than anyone reads and leaves the service free for other work.
const WINDOW_MS = 30;
const WINDOW_BYTES = 64 * 1024;

export interface Viewer {
  write(output: Buffer): void;
  end(): void;
}

/** A terminal's latest output, and those who watch it. A program that floods is made to wait. */
export function createOutput(source: { pause(): void; resume(): void }) {
  const viewers = new Set<Viewer>();
  const kept: Buffer[] = [];
  let keptBytes = 0;
  let windowBytes = 0;
  let ended = false;

  function nextWindow(): void {
    windowBytes = 0;
    if (!ended) source.resume();
  }

  return {
    push(text: string): void {
      const chunk = Buffer.from(text);
      if (windowBytes === 0) setTimeout(nextWindow, WINDOW_MS);
      windowBytes += chunk.length;
      if (windowBytes > WINDOW_BYTES) source.pause();
      kept.push(chunk);
      keptBytes += chunk.length;
      while (keptBytes > SCROLLBACK_BYTES) keptBytes -= kept.shift()?.length ?? keptBytes;
      for (const viewer of viewers) viewer.write(chunk);
    },
    /** The viewer's first write is the scrollback, also when that is empty. */
    watch(viewer: Viewer): () => void {
      viewer.write(Buffer.concat(kept));
      if (ended) viewer.end();
      else viewers.add(viewer);
      return () => void viewers.delete(viewer);
    },
    end(): void {
      ended = true;
      for (const viewer of viewers) viewer.end();
    },
  };
}
