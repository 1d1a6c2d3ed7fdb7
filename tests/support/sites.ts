import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A server on loopback that ends with the test. */
export async function listen(handle, host = "127.0.0.1"): Promise<string> {
  const server = createServer(handle);
  await once(server.listen(0, host), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}

/** Serves `files` by path, with or without the query. A test can change them as it goes. */
export async function startSite(files: Record<string, unknown> = {}) {
  const asked: string[] = [];
  const url = await listen((request, response) => {
    asked.push(request.url);
    const file = files[request.url] ?? files[request.url.split("?")[0]];
    response
      .writeHead(file === undefined ? 404 : 200)
      .end(typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file));
  });
  return { url, files, asked };
}
