// An ACP agent that does on demand what real ones will not. It acts on these lines of a prompt:
//   @say TEXT | @think TEXT | @recall | @stream N MS | @pieces JSON-ARRAY | @bytes TEXT | @flood MEGABYTES
//   @shell COMMAND (asks first) | @sneak COMMAND (does not) | @orphan FILE (leaves a daemon, and writes its pid)
//   @plan STEP | @question TEXT | @garbage | @fail STATUS | @crash | @hang
//   @burst N (deltas, at once) | @clock N MS (deltas that hold the time) | @await FILE
//   @later COMMAND (in each later turn whose prompt has no such line, such as a repair)
//   @limit FILE [MESSAGE] (answers 429 while the file exists) | @down FILE (answers 503 while it exists)
// Flags: --mute never answers, --stubborn ignores cancel and SIGTERM, --signed-out refuses to open a session.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const has = (flag) => process.argv.includes(flag);
const replies = new Map();
let sessionId = "";
let history = [];
let nextId = 0;
let stop = new AbortController();

const encode = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const write = (data) => process.stdout.write(data) || once(process.stdout, "drain");
const updateLine = (sessionUpdate, rest) =>
  encode({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...rest } } });
const update = (kind, rest) => write(updateLine(kind, rest));
const say = (text) => update("agent_message_chunk", { content: { type: "text", text } });
const historyFile = () => join(process.env.HOME, `acp-agent-${sessionId}.json`);

function ask(method, params) {
  const id = nextId++;
  write(encode({ id, method, params: { sessionId, ...params } }));
  return new Promise((resolve) => replies.set(id, resolve));
}

async function execute(command) {
  const child = spawn("/bin/sh", ["-c", command], { stdio: ["ignore", "pipe", "ignore"], signal: stop.signal });
  const [text, [code]] = await Promise.all([readText(child.stdout), once(child, "exit")]);
  return {
    status: code === 0 ? "completed" : "failed",
    content: [{ type: "content", content: { type: "text", text } }],
  };
}

const STEPS = {
  say,
  sneak: execute,
  later() {},
  think: (text) => update("agent_thought_chunk", { content: { type: "text", text } }),
  recall: () => say(`recall: ${JSON.stringify(history)}`),
  plan: (content) => update("plan", { entries: [{ content, status: "in_progress", priority: "high" }] }),
  hang: () => sleep(2 ** 30, undefined, { signal: stop.signal }),
  async pieces(json) {
    for (const piece of JSON.parse(json)) await say(piece);
  },
  async stream(rest) {
    const [count, delay] = rest.split(" ").map(Number);
    for (let i = 1; i <= count; i++) {
      await say(`chunk ${i} `);
      if (delay) await sleep(delay, undefined, { signal: stop.signal });
    }
  },
  async burst(count) {
    const hundred = updateLine("agent_message_chunk", { content: { type: "text", text: "a few words, " } }).repeat(100);
    for (let sent = 0; sent < count; sent += 100) await write(hundred);
  },
  // As cheap as it can be, since a hundred of these share the machine with the service that is measured.
  clock(rest) {
    let [left, delay] = rest.split(" ").map(Number);
    const [head, tail] = updateLine("agent_message_chunk", { content: { type: "text", text: "TIME " } }).split("TIME");
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        writeSync(1, head + Date.now() + tail);
        if (--left === 0) resolve(clearInterval(timer));
      }, delay);
    });
  },
  async await(file) {
    while (!existsSync(file)) await sleep(200, undefined, { signal: stop.signal });
  },
  async bytes(text) {
    for (const byte of Buffer.from(updateLine("agent_message_chunk", { content: { type: "text", text } }))) {
      await write(Buffer.of(byte));
      if (byte > 127) await sleep(2);
    }
  },
  async flood(megabytes) {
    const line = updateLine("agent_message_chunk", { content: { type: "text", text: `${"x".repeat(9999)}\n` } });
    for (let i = 0; i < megabytes * 100; i++) await write(line);
  },
  async shell(command) {
    const toolCall = {
      toolCallId: randomUUID(),
      title: command,
      kind: "execute",
      status: "pending",
      rawInput: { command },
    };
    const options = ["allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
    await update("tool_call", toolCall);
    const { outcome } = await ask("session/request_permission", { toolCall, options });
    const result = outcome.optionId === "allow_once" ? await execute(command) : { status: "failed" };
    await update("tool_call_update", { toolCallId: toolCall.toolCallId, ...result });
  },
  async question(message) {
    const requestedSchema = { type: "object", properties: { choice: { type: "string", enum: ["red", "blue"] } } };
    const { content } = await ask("elicitation/create", { mode: "form", message, requestedSchema });
    await say(`answer: ${content?.choice}`);
  },
  orphan(file) {
    const daemon = spawn("/bin/sh", ["-c", 'sleep 600 & echo $! > "$0"', file], { detached: true, stdio: "ignore" });
    return once(daemon, "exit");
  },
  async garbage() {
    await write(Buffer.concat([Buffer.from("not json\n{ half\n[1, 2]\nnull\n"), Buffer.of(0xff, 0xfe, 0, 0x0a)]));
    await write(encode({ method: "future/notification", params: {} }) + encode({ id: 9999, result: null }));
    await update("future_update", { novel: true });
    await update("tool_call", { toolCallId: 7 });
    await ask("future/request", {});
  },
  fail(status) {
    throw Object.assign(new Error(`scripted failure ${status}`), { code: Number(status) });
  },
  limit(rest) {
    const [file, ...words] = rest.split(" ");
    if (existsSync(file)) throw Object.assign(new Error(words.join(" ") || "Slow down."), { code: 429 });
  },
  down(file) {
    if (existsSync(file)) STEPS.fail(503);
  },
  crash() {
    process.stderr.write("fatal: the agent fell over\n");
    process.exit(3);
  },
};

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: "test", version: "1.2.3" },
    agentCapabilities: { loadSession: true },
  }),
  "session/new"() {
    if (has("--signed-out")) throw Object.assign(new Error("Authentication required"), { code: -32000 });
    if (has("--faulty")) throw new Error("Internal error: database is locked");
    sessionId = randomUUID();
    return { sessionId };
  },
  async "session/load"(params) {
    sessionId = params.sessionId;
    if (!existsSync(historyFile())) throw new Error("no such session");
    history = JSON.parse(readFileSync(historyFile(), "utf8"));
    await say("replayed history");
    return {};
  },
  "session/cancel": () => has("--stubborn") || stop.abort(),
  async "session/prompt"({ prompt }) {
    const { text } = prompt.at(-1);
    stop = new AbortController();
    try {
      for (const [, verb, rest = ""] of text.matchAll(/^@(\w+)(?: (.*))?$/gm)) await STEPS[verb](rest);
      if (!/^@/m.test(text))
        for (const [, command] of history.join("\n").matchAll(/^@later (.*)$/gm)) await execute(command);
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    }
    if (!stop.signal.aborted && !/^@(say|burst|recall|stream|pieces|bytes|flood|question)/m.test(text))
      await say("done");
    history.push(text);
    writeFileSync(historyFile(), JSON.stringify(history));
    await update("usage_update", { used: 120, size: 1000, cost: { amount: history.length * 0.25, currency: "USD" } });
    return {
      stopReason: stop.signal.aborted ? "cancelled" : "end_turn",
      usage: { inputTokens: 100, outputTokens: 20, totalTokens: 120 },
    };
  },
};

if (has("--stubborn")) process.on("SIGTERM", () => {});
// Like some real agents, it does not leave just because its input has closed.
setInterval(() => {}, 2 ** 30);
process.stdout.on("error", () => {});

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (has("--mute")) return;
  if (!method) return replies.get(id)(result);
  try {
    const answer = await METHODS[method](params);
    if (id !== undefined) write(encode({ id, result: answer }));
  } catch (error) {
    write(encode({ id, error: { code: error.code ?? -32603, message: error.message } }));
  }
});
