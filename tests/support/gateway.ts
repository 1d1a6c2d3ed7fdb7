import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { dataFolderAt } from "../../src/core/data-folder.ts";
import { createProviders } from "../../src/providers/service.ts";
import { GIGACHAT_KEY } from "./model/gigachat.ts";
import { recordingLogger, temporaryFolder } from "./storage.ts";

export const UPSTREAM_PROTOCOLS = ["openai-chat", "openai-responses", "anthropic", "gemini", "gigachat"] as const;
export const PROVIDER_KEY = "made-up-provider-key";

export async function listenOn(handler: Parameters<typeof createServer>[1]): Promise<string> {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The gateway in this process, with no service around it. */
export async function openGateway() {
  const logger = recordingLogger();
  const env = { KEY: PROVIDER_KEY, GIGACHAT_KEY };
  const providers = createProviders({
    folder: dataFolderAt(temporaryFolder()),
    logger,
    serviceEnvironment: async () => env,
  });
  const url = `${await listenOn(providers.handle)}/gateway`;
  const { key } = providers.gatewayInfo({}, {});
  onTestFinished(() => expect(logger.errors).toEqual([]));
  const add = (id: string, protocol, baseUrl: string, more = {}) =>
    providers.registry.add({
      id,
      protocol,
      baseUrl,
      secret: { env: protocol === "gigachat" ? "GIGACHAT_KEY" : "KEY" },
      ...more,
    });
  const post = (path: string, body: object, signal?: AbortSignal) =>
    fetch(url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${key}` },
      body: JSON.stringify(body),
      signal,
    });

  /** A provider that gives these events, or whatever the function does, and keeps what it was sent. */
  async function canned(id: string, protocol, answer: unknown[] | ((response: ServerResponse) => unknown), more = {}) {
    const bodies = [];
    const baseUrl = await listenOn(async (request, response) => {
      bodies.push(JSON.parse(await readText(request)));
      if (!Array.isArray(answer)) return answer(response);
      response.writeHead(200, { "content-type": "text/event-stream" });
      return response.end(answer.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(""));
    });
    add(id, protocol, baseUrl, more);
    return bodies;
  }
  return { url, key, providers, add, post, canned };
}

export async function eventsIn(response: Response | Promise<Response>) {
  return Array.from((await (await response).text()).matchAll(/^data: (.*)$/gm), ([, data]) =>
    data === "[DONE]" ? data : JSON.parse(data),
  );
}
