import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deferred } from "../../src/core/concurrency.ts";
import { createPortAllocator } from "../../src/projects/workspace/ports.ts";
import { type World, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Measurement, type Rows } from "../measure.ts";
import { ratio } from "../services.ts";

const PEERS = join(import.meta.dirname, "..", "peers");
const SMALL = { messages: [{ role: "user", content: "Say hello." }], max_tokens: 16 };

interface Target {
  url: string;
  headers: Record<string, string>;
  model: string;
}

/** One connection that sends the same request again and again. It is bare, so that the load costs little itself. */
async function openConnection({ url, headers, model }: Target, body: object) {
  const { port, pathname, host } = new URL(url);
  const json = JSON.stringify({ model, ...body });
  const fields = Object.entries({
    host,
    "content-type": "application/json",
    "content-length": Buffer.byteLength(json),
    ...headers,
  });
  const request = Buffer.from(
    `POST ${pathname} HTTP/1.1\r\n${fields.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n${json}`,
  );
  const socket = connect({ port: Number(port), host: "127.0.0.1", noDelay: true }).setEncoding("latin1");
  await once(socket, "connect");
  let answer = "";
  let done = deferred();
  socket.on("data", (text) => {
    answer += text;
    const length = /content-length: (\d+)/i.exec(answer)?.[1];
    if (length ? answer.length < answer.indexOf("\r\n\r\n") + 4 + Number(length) : !answer.endsWith("0\r\n\r\n")) {
      return;
    }
    if (answer.startsWith("HTTP/1.1 200") && answer.includes("Hello there.")) done.resolve();
    else done.reject(new Error(answer));
  });
  async function time(): Promise<number> {
    answer = "";
    done = deferred();
    const sent = performance.now();
    socket.write(request);
    await done.promise;
    return performance.now() - sent;
  }
  return { time, close: () => socket.destroy() };
}

async function throughput(target: Target): Promise<number> {
  const began = performance.now();
  const connections = await Promise.all(Array.from({ length: 32 }, () => openConnection(target, SMALL)));
  let answered = 0;
  await Promise.all(
    connections.map(async ({ time, close }) => {
      for (; performance.now() - began < 3000; answered++) await time();
      close();
    }),
  );
  return (1000 * answered) / (performance.now() - began);
}

const agentRequest = (kilobytes: number) => ({
  stream: true,
  messages: Array.from({ length: kilobytes }, (_, turn) => [
    { role: "user", content: "Go on." },
    {
      role: "assistant",
      tool_calls: [{ id: `call_${turn}`, type: "function", function: { name: "read", arguments: '{"path":"a.ts"}' } }],
    },
    { role: "tool", tool_call_id: `call_${turn}`, content: "const a = 1;\n".repeat(57) },
  ]).flat(),
});

async function startPortkey(world: World, upstream: string) {
  const program = join(PEERS, "node_modules", "@portkey-ai", "gateway", "build", "start-server.js");
  if (!existsSync(program)) {
    execFileSync("npm", ["install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"], {
      cwd: PEERS,
      stdio: ["ignore", 2, 2],
    });
  }
  const port = await createPortAllocator()();
  const child = spawn(process.execPath, [program, `--port=${port}`, "--headless"], {
    env: { ...world.env, NODE_ENV: "production" },
    stdio: "ignore",
  });
  const url = `http://127.0.0.1:${port}/v1/chat/completions`;
  while (!(await fetch(url).catch(() => undefined))) await sleep(100);
  return {
    child,
    target: {
      url,
      model: "m",
      headers: {
        "x-portkey-provider": "anthropic",
        "x-portkey-custom-host": `${upstream}/v1`,
        authorization: "Bearer made-up",
      },
    },
  };
}

const gateway = () =>
  withWorld(async (world): Promise<Measurement[]> => {
    const upstream = spawn(process.execPath, [join(import.meta.dirname, "..", "upstream.mjs")]);
    const address = String(await once(upstream.stdout, "data")).trim();
    await world.giga.json([
      "provider",
      "add",
      "up",
      "--protocol",
      "anthropic",
      "--base-url",
      address,
      "--key-env",
      "ANTHROPIC_API_KEY",
      "--price",
      "m=1,1",
    ]);
    const { url, key } = await world.giga.json(["gateway", "info"]);
    const ours = { url: `${url}/v1/chat/completions`, model: "up/m", headers: { authorization: `Bearer ${key}` } };
    const portkey = await startPortkey(world, address);
    try {
      const rate = await interleaved(3, { ours: () => throughput(ours), peer: () => throughput(portkey.target) });
      const timer = async (target: Target, body: object = SMALL) => (await openConnection(target, body)).time;
      const latency = await interleaved(1001, {
        ours: await timer(ours),
        peer: await timer(portkey.target),
        direct: await timer({ url: `${address}/v1/messages`, model: "m", headers: {} }),
      });
      const sized = await interleaved(51, {
        large: await timer(ours, agentRequest(1000)),
        small: await timer(ours, agentRequest(100)),
      });
      return [
        {
          label: "Chat to Anthropic, 32 connections",
          value: rate.ours,
          unit: "a second",
          baseline: { label: "Portkey", value: rate.peer },
          target: { atLeast: 4 },
        },
        ratio(
          "added median latency",
          "ms",
          latency.ours - latency.direct,
          ["Portkey", latency.peer - latency.direct],
          1 / 3,
        ),
        ratio("a 1 MB streamed agent request", "ms", sized.large, ["100 KB", sized.small], 10),
      ];
    } finally {
      for (const child of [upstream, portkey.child]) child.kill();
    }
  });

export const rows: Rows = { gateway };
