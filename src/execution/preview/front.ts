import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/i;
const OUR_COOKIE = /^\s*gigaloom_/;
const FRAME_ANCESTORS = "frame-ancestors http://127.0.0.1:* http://localhost:*";

export interface Front {
  url: string;
  close(): void;
}

/** Cookies ignore ports, so the browser sends the Cockpit's along to the app. */
function headersForApp({ cookie, ...others }: IncomingHttpHeaders): IncomingHttpHeaders {
  const kept = cookie?.split(";").filter((pair) => !OUR_COOKIE.test(pair)) ?? [];
  return kept.length > 0 ? { ...others, cookie: kept.join(";").trim() } : others;
}

/** The app may not replace our cookie. Many frameworks forbid frames, so pages on this machine are let through. */
function headersForBrowser({ headersDistinct }: IncomingMessage): Record<string, string[] | undefined> {
  const { "x-frame-options": _, "set-cookie": cookies = [], ...others } = headersDistinct;
  const policies = others["content-security-policy"] ?? [];
  return {
    ...others,
    "set-cookie": cookies.filter((cookie) => !OUR_COOKIE.test(cookie)),
    "content-security-policy": [
      ...policies.map((text) => text.replace(/frame-ancestors[^;,]*/gi, "")),
      FRAME_ANCESTORS,
    ],
  };
}

function headOf(answer: IncomingMessage): string {
  const fields = Object.entries(headersForBrowser(answer)).flatMap(([name, values = []]) =>
    values.map((value) => `${name}: ${value}`),
  );
  return [`HTTP/1.1 ${answer.statusCode} ${answer.statusMessage}`, ...fields, "", ""].join("\r\n");
}

/** The address at which a browser reaches an app. `dial` connects to the app itself, wherever that runs. */
export async function openFront(dial: () => Promise<Socket>): Promise<Front> {
  const upgraded = new Set<Duplex>();

  async function passOn(incoming: IncomingMessage, more: IncomingHttpHeaders = {}) {
    // Against DNS rebinding, as for the service itself.
    if (!LOOPBACK_HOST.test(incoming.headers.host ?? "")) throw new Error("The request's Host is not this machine.");
    const socket = await dial();
    const headers = { ...headersForApp(incoming.headers), ...more };
    return request({ method: incoming.method, path: incoming.url, headers, createConnection: () => socket });
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const outgoing = await passOn(incoming, { connection: "close" });
    response.once("close", () => outgoing.destroy());
    pipeline(incoming, outgoing, () => {});
    const [answer]: IncomingMessage[] = await once(outgoing, "response");
    if (!answer) return;
    const { connection: _, ...headers } = headersForBrowser(answer);
    response.writeHead(answer.statusCode ?? 502, headers);
    pipeline(answer, response, () => {});
  }

  /** Hot reloading works over a WebSocket. */
  async function upgrade(incoming: IncomingMessage, browser: Duplex, head: Buffer): Promise<void> {
    const outgoing = await passOn(incoming);
    outgoing.on("error", () => browser.destroy()).on("response", () => outgoing.destroy(new Error("Not upgraded")));
    outgoing.end().on("upgrade", (answer, app, early) => {
      browser.write(headOf(answer), "latin1");
      browser.write(early);
      app.write(head);
      pipeline(browser, app, browser, () => app.destroy());
    });
  }

  const server = createServer((incoming, response) => {
    relay(incoming, response).catch(() => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502, { "content-type": "text/plain" }).end("The previewed app does not answer.\n");
    });
  });
  server.on("upgrade", (incoming, browser, head) => {
    upgraded.add(browser);
    browser.on("error", () => {}).once("close", () => upgraded.delete(browser));
    upgrade(incoming, browser, head).catch(() => browser.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close() {
      server.close().closeAllConnections();
      for (const socket of upgraded) socket.destroy();
    },
  };
}
