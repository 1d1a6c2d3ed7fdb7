import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import { parseJson } from "../../core/json-codec.ts";
import { ModelError } from "./normalized/form.ts";

const MAX_EVENT_SIZE = 64 * 1024 * 1024;

export interface EventReader {
  push(chunk: Buffer): void;
  /** Delivers a last event that had no empty line after it. */
  end(): void;
}

/** Reads server-sent events from bytes, however they are cut. */
export function createEventReader(onEvent: (data: string, name: string) => void): EventReader {
  const decoder = new StringDecoder();
  const parser = createParser({
    maxBufferSize: MAX_EVENT_SIZE,
    onEvent: ({ data, event = "" }) => data && onEvent(data, event.trim()),
    onError({ type, field, value = "" }) {
      if (type === "max-buffer-size-exceeded") {
        throw new ModelError(502, `The provider sent an event of more than ${MAX_EVENT_SIZE / 2 ** 20} MiB.`);
      }
      // Some releases of llama.cpp report a failure in a field of their own.
      if (field === "error") onEvent(JSON.stringify({ error: parseJson(value) ?? value.trim() }), "");
    },
  });
  return { push: (chunk) => parser.feed(decoder.write(chunk)), end: () => parser.feed("\n\n") };
}
