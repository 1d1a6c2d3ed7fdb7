import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";

/** Serves npm's packages from memory and wheels from a folder, so that no night waits for the network. It also counts. */
export async function startMirror(wheels: string, npmRegistry: string) {
  const counts = { setup: 0, check: 0 };
  const packages = new Map<string, Promise<Buffer>>();

  async function download(path: string): Promise<Buffer> {
    const answer = await fetch(new URL(path, npmRegistry));
    if (!answer.ok) throw new Error(`${path}: ${answer.status}`);
    return Buffer.from(await answer.arrayBuffer());
  }

  async function contentAt(path: string): Promise<string | Buffer> {
    if (path === "setup" || path === "check") return String(++counts[path]);
    if (path === "wheels/") return (await readdir(wheels)).map((name) => `<a href="${name}"></a>`).join("");
    if (path.startsWith("wheels/")) return readFile(join(wheels, basename(path)));
    const content = packages.get(path) ?? download(path);
    packages.set(path, content);
    return content;
  }

  const server = createServer(({ url = "" }, answer) => {
    answer.setHeader("content-type", url.endsWith("/") ? "text/html" : "application/octet-stream");
    contentAt(url.slice(1)).then(
      (content) => answer.end(content),
      () => answer.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { counts, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}
