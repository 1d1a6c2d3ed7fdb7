import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { INBOUND, OUTBOUND } from "../../../src/providers/protocols/codecs.ts";
import { createEventReader } from "../../../src/providers/protocols/event-stream.ts";
import { assemble, newReply } from "../../../src/providers/protocols/normalized/assembly.ts";
import { partsOf, splitSystem } from "../../../src/providers/protocols/normalized/reading.ts";

fc.configureGlobal({ seed: 6, numRuns: 60 });

const words = fc.string({ unit: "grapheme", minLength: 1, maxLength: 12 }).map((text) => `a${text}`);
const call = (index: number) =>
  fc
    .dictionary(fc.constantFrom("x", "y"), words)
    .map((args) => ({ type: "call", id: `call_x${index}`, name: "f", arguments: JSON.stringify(args) }));
const replyParts = fc
  .tuple(fc.option(words), words, fc.nat(2), call(0), call(1))
  .map(([thought, text, count, ...calls]) => [
    ...(thought ? [{ type: "reasoning", text: thought }] : []),
    { type: "text", text },
    ...calls.slice(0, count),
  ]);
const bare = (parts) => parts.map(({ signature: _, cache: __, ...part }) => part);
const deltasOf = (parts) =>
  parts.flatMap((part) =>
    part.type === "call"
      ? [{ ...part, key: part.id }, ...[...part.arguments].map((text) => ({ type: "arguments", key: part.id, text }))]
      : [...part.text].map((text) => ({ type: part.type, text })),
  );
const NO_TOOLS = { messages: [], tools: [], dropped: [] };

describe.for(Object.keys(INBOUND))("%s", (protocol) => {
  test("a reply comes back the same, whole or streamed, however its bytes are cut", () => {
    fc.assert(
      fc.property(replyParts, fc.integer({ min: 1, max: 50 }), (parts, size) => {
        const usage = { input: 30, cached: 10, output: 7 };
        const reply = newReply("m");
        const writer = INBOUND[protocol].stream(reply, NO_TOOLS);
        const pieces = [writer.start()];
        const writing = assemble(reply, writer, (text) => pieces.push(text));
        for (const delta of [...deltasOf(parts), { type: "usage", usage }, { type: "stop", reason: "end" }])
          writing.push(delta);
        writing.end();

        for (const streamed of [true, false]) {
          const read = newReply("m");
          const reading = assemble(read);
          const decode = OUTBOUND[protocol].decoder(reading.push);
          const events = createEventReader((data) => data === "[DONE]" || decode(JSON.parse(data)));
          const bytes = Buffer.from(
            streamed ? pieces.join("") : `data: ${JSON.stringify(INBOUND[protocol].whole(reply, NO_TOOLS))}`,
          );
          for (let at = 0; at < bytes.length; at += size) events.push(bytes.subarray(at, at + size));
          events.end();
          reading.end();
          expect([bare(read.parts), read.usage, read.stop]).toEqual([
            parts,
            usage,
            parts.at(-1).type === "call" ? "calls" : "end",
          ]);
        }
      }),
    );
  });

  test("a conversation comes back the same", () => {
    fc.assert(
      fc.property(words, words, replyParts, words, (system, asked, reply, result) => {
        const said = reply.filter(({ type }) => type !== "reasoning");
        const results = partsOf(said, "call").map(({ id }) => ({
          type: "result",
          id,
          parts: [{ type: "text", text: result }],
        }));
        const text = (value) => ({ type: "text", text: value });
        const turns = [
          { role: "user", parts: [text(asked), { type: "media", mime: "image/png", data: "AAAA" }] },
          { role: "assistant", parts: said },
          { role: "user", parts: [...results, text(asked)] },
        ];
        const tools = [
          { name: "f", description: "does", schema: { type: "object", properties: { x: { type: "string" } } } },
        ];
        const request = {
          messages: [{ role: "system", parts: [text(system)] }, ...turns],
          tools,
          toolChoice: { name: "f" },
          maxTokens: 50,
          temperature: 0.5,
          format: { schema: tools[0].schema },
          dropped: [],
        };

        const wire = JSON.parse(
          JSON.stringify(OUTBOUND[protocol].write(request, { model: "m", stream: false, provider: { baseUrl: "" } })),
        );
        const { messages, ...settings } = INBOUND[protocol].read(wire);

        expect(splitSystem(messages)).toMatchObject({ system: [text(system)], turns });
        expect({ ...settings, messages: request.messages }).toMatchObject(request);
      }),
    );
  });
});

test("GigaChat's <think> tag becomes reasoning, wherever the chunks are cut", () => {
  fc.assert(
    fc.property(words, words, fc.integer({ min: 1, max: 9 }), (thought, text, size) => {
      const reply = newReply("m");
      const decode = OUTBOUND.gigachat.decoder(assemble(reply).push);
      for (const content of `<think>${thought}</think>${text}`.match(new RegExp(`.{1,${size}}`, "gsu")))
        decode({ choices: [{ delta: { content } }] });
      decode({ choices: [{ finish_reason: "stop" }] });
      expect(reply.parts).toEqual([
        { type: "reasoning", text: thought },
        { type: "text", text },
      ]);
    }),
  );
});
