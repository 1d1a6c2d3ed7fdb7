import { characterBoundary } from "../../../core/text.ts";
import type { Delta } from "./form.ts";

const OPENING = "<think>";
const CLOSING = "</think>";

/** Takes reasoning out of a leading `<think>` tag, wherever the chunks are cut. `last` gives up what is held back. */
export function thinkSplitter(emit: (delta: Delta) => void): (text: string, last?: boolean) => void {
  let state: "start" | "thinking" | "text" = "start";
  let held = "";

  function readOpening(last: boolean): void {
    const start = held.trimStart();
    if (start.startsWith(OPENING)) {
      state = "thinking";
      held = start.slice(OPENING.length);
    } else if (last || !OPENING.startsWith(start)) state = "text";
  }

  function readThought(last: boolean): void {
    const end = held.indexOf(CLOSING);
    if (end !== -1) {
      emit({ type: "reasoning", text: held.slice(0, end) });
      state = "text";
      held = held.slice(end + CLOSING.length);
      return;
    }
    const safe = last ? held.length : characterBoundary(held, Math.max(0, held.length - CLOSING.length + 1));
    emit({ type: "reasoning", text: held.slice(0, safe) });
    held = held.slice(safe);
  }

  return (text, last = false) => {
    held += text;
    if (state === "start") readOpening(last);
    if (state === "thinking") readThought(last);
    if (state !== "text") return;
    emit({ type: "text", text: held });
    held = "";
  };
}
