import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

const REMEMBERED_PORTS = 1000;

/** Hands out free ports. Nothing listens on one until the session does, so recent ones are not given twice. */
export function createPortAllocator(): () => Promise<number> {
  const recent: number[] = [];
  return async () => {
    for (;;) {
      const server = createServer().listen(0, "127.0.0.1");
      await once(server, "listening");
      const { port } = server.address() as AddressInfo;
      server.close();
      if (recent.includes(port)) continue;
      if (recent.push(port) > REMEMBERED_PORTS) recent.shift();
      return port;
    }
  };
}
