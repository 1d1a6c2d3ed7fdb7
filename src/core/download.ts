import type { Environment } from "./environment.ts";
import { GigaError, Reason } from "./errors.ts";
import { parseJson } from "./json-codec.ts";
import { say } from "./messages/say.ts";
import { fetchWith, reasonOf } from "./network.ts";

const TIMEOUT_MS = 10 * 60 * 1000;
const SILENCE_MS = 30_000;
const MAX_JSON_BYTES = 64 * 2 ** 20;

/** Fetches a whole file, through the proxy that the environment names. */
export async function download(url: string, env: Environment, maxBytes: number): Promise<Buffer> {
  try {
    const response = await fetchWith(env, SILENCE_MS)(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) {
      await response.body?.cancel();
      throw new Reason(say("system.answeredStatus", { status: response.status }));
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw new Reason(say("system.downloadTooLarge", { max: maxBytes / 2 ** 20 }));
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw new GigaError("download_failed", say("system.downloadFailed", { url, reason: reasonOf(error) }));
  }
}

export async function downloadJson(url: string, env: Environment): Promise<unknown> {
  const value = parseJson(new TextDecoder().decode(await download(url, env, MAX_JSON_BYTES)));
  if (value !== undefined) return value;
  throw new GigaError("download_failed", say("system.notJson", { url }));
}
