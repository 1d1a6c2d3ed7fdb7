// An Anthropic endpoint that costs almost nothing, so that what is measured is the gateway in front of it.
import { createServer } from "node:http";

const usage = { input_tokens: 9, output_tokens: 2 };
const message = {
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "m",
  content: [{ type: "text", text: "Hello there." }],
  stop_reason: "end_turn",
  usage,
};
const whole = JSON.stringify(message);
const stream = [
  { type: "message_start", message: { usage } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hello there." } },
  { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
  { type: "message_stop" },
]
  .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
  .join("");

const server = createServer((request, response) => {
  const isAgent = Number(request.headers["content-length"]) > 10_000;
  request
    .resume()
    .on("end", () =>
      response
        .setHeader("content-type", isAgent ? "text/event-stream" : "application/json")
        .end(isAgent ? stream : whole),
    );
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
