import { parseJson } from "../../core/json-codec.ts";
import { createLineSplitter, type LineSplitter } from "../../core/lines.ts";
import { ModelError } from "./normalized/form.ts";

const MAX_EVENT_BYTES = 64 * 1024 * 1024;

/** Reads server-sent events from bytes, however they are cut. */
export function createEventReader(onEvent: (data: string, name: string) => void): LineSplitter {
  let name = "";
  let data: string | undefined;
  function dispatch(): void {
    const event = name;
    const text = data;
    name = "";
    data = undefined;
    if (text) onEvent(text, event);
  }
  const lines = createLineSplitter({
    maxBytes: MAX_EVENT_BYTES,
    onOverflow() {
      throw new ModelError(502, `The provider sent an event of more than ${MAX_EVENT_BYTES / 2 ** 20} MiB.`);
    },
    onLine(raw) {
      const line = raw.endsWith("\r") ? raw.slice(0, -1) : raw;
      if (line === "") dispatch();
      else if (line.startsWith("event:")) name = line.slice(6).trim();
      // Some releases of llama.cpp report a failure in a field of their own.
      else if (line.startsWith("error:")) {
        data = JSON.stringify({ error: parseJson(line.slice(6)) ?? line.slice(6).trim() });
      } else if (line.startsWith("data:")) {
        data = (data === undefined ? "" : `${data}\n`) + line.slice(line[5] === " " ? 6 : 5);
      }
    },
  });
  return {
    push: lines.push,
    end() {
      lines.end();
      dispatch();
    },
  };
}
