import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

const REMEMBERED_PORTS = 1000;
// Below the ports that the system hands out by itself. One of those could be gone before the session listens on it.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return false;
    throw error;
  } finally {
    server.close();
  }
}

/** Hands out free ports. Nothing listens on one until the session does, so recent ones are not given twice. */
export function createPortAllocator(): () => Promise<number> {
  const recent: number[] = [];
  return async () => {
    for (;;) {
      const port = randomInt(FIRST_PORT, LAST_PORT);
      if (recent.includes(port)) continue;
      if (recent.push(port) > REMEMBERED_PORTS) recent.shift();
      if (await isFree(port)) return port;
    }
  };
}
