import type { EventBody, StreamType } from "../../contracts/events.ts";
import type { RedactingStream, Redactor } from "../../core/redaction.ts";
import { characterBoundary } from "../../core/text.ts";
import { capOutput, type OutputCap } from "../limits/output.ts";

const MAX_PIECE_LENGTH = 64 * 1024;

type Write = (body: EventBody<StreamType>) => void;

export type Streams = ReturnType<typeof createStreams>;

/** Marks each piece as part of a program's error stream. */
export function asErrorOutput(write: Write): Write {
  return ({ data }) => write({ type: "tool.output", data: { ...data, stream: "stderr" } });
}

/** An output is cut after redaction, so that the cut cannot leave half of a secret. */
export function createStreams(write: Write, redactor: () => Redactor, kept: () => number) {
  const streams = new Map<string, { redacting: RedactingStream; cap: OutputCap }>();

  function open(type: StreamType, id: string) {
    const isOutput = type === "tool.output" || type === "check.output";
    const stream = { redacting: redactor().stream(), cap: capOutput(isOutput ? kept() : Infinity) };
    streams.set(type + id, stream);
    return stream;
  }

  function writePieces(type: StreamType, id: string, text: string): string {
    for (let start = 0; start < text.length; ) {
      const end =
        text.length - start > MAX_PIECE_LENGTH ? characterBoundary(text, start + MAX_PIECE_LENGTH) : text.length;
      write({ type, data: { id, text: text.slice(start, end) } });
      start = end;
    }
    return text;
  }

  return {
    push(type: StreamType, id: string, text: string): string {
      const { redacting, cap } = streams.get(type + id) ?? open(type, id);
      return writePieces(type, id, cap.push(redacting.push(text)));
    },
    end(type: StreamType, id: string): { rest: string; isCut: boolean } {
      const { redacting, cap } = streams.get(type + id) ?? open(type, id);
      streams.delete(type + id);
      const last = cap.push(redacting.end());
      const { text, isCut } = cap.end();
      return { rest: writePieces(type, id, last + text), isCut };
    },
  };
}
