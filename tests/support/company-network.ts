import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { listen } from "./sites.ts";

const DOMAIN = "corp.test";
export const PROXY_PASSWORD = "s3cret/pr0xy";

/** A private authority, and its certificate for loopback and for every host of the company. */
export function makeCertificates(root: string) {
  const folder = join(root, "certificates");
  mkdirSync(folder, { recursive: true });
  const issue = (name: string, ...more: string[]) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const about = ["-subj", `/CN=${name}`, "-days", "2", "-out", `${name}.pem`];
    execFileSync("openssl", ["req", "-x509", ...key, ...about, ...more], { cwd: folder, stdio: "pipe" });
  };
  issue("authority");
  const names = ["-addext", `subjectAltName=DNS:*.${DOMAIN},DNS:localhost,IP:127.0.0.1`];
  issue("server", "-CA", "authority.pem", "-CAkey", "authority.key", "-addext", "basicConstraints=CA:FALSE", ...names);
  const read = (name: string) => readFileSync(join(folder, name));
  return { authority: join(folder, "authority.pem"), tls: { cert: read("server.pem"), key: read("server.key") } };
}

async function portOf(server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/**
 * A network on loopback whose hosts have names that only its proxy knows. The proxy wants a password, and leads
 * nowhere else. The hosts' certificate is from a private authority.
 */
export async function startCompanyNetwork(root: string) {
  const { authority, tls } = makeCertificates(root);
  const hosts = new Map<string, string>();
  const refused: string[] = [];
  const front = await portOf(
    createSecureServer(tls, (incoming, response) => {
      const behind = new URL(hosts.get(incoming.headers.host));
      const options = {
        method: incoming.method,
        path: incoming.url,
        headers: { ...incoming.headers, host: behind.host },
      };
      const outgoing = request(behind, options, (answer) => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.pipe(response);
      });
      incoming.pipe(outgoing.on("error", () => response.destroy()));
    }),
  );

  const login = `Basic ${Buffer.from(`staff:${PROXY_PASSWORD}`).toString("base64")}`;
  const proxy = createServer(({ url }, response) => {
    refused.push(url);
    response.writeHead(403).end();
  });
  proxy.on("connect", ({ url, headers }, near) => {
    near.on("error", () => {});
    if (headers["proxy-authorization"] !== login) {
      return near.end(
        'HTTP/1.1 407 Who are you\r\nProxy-Authenticate: Basic realm="corp"\r\nConnection: close\r\n\r\n',
      );
    }
    if (!hosts.has(url.replace(/:443$/, ""))) {
      refused.push(url);
      return near.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    }
    const far = connect(front, "127.0.0.1", () => near.write("HTTP/1.1 200 Connected\r\n\r\n"));
    near.pipe(far.on("error", () => near.destroy())).pipe(near);
  });
  const address = `127.0.0.1:${await portOf(proxy)}`;
  const url = `http://staff:${encodeURIComponent(PROXY_PASSWORD)}@${address}`;

  return {
    authority,
    address,
    /** What the proxy was asked for and does not lead to. */
    refused,
    stop: () => void proxy.close(),
    env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "", NODE_EXTRA_CA_CERTS: authority },
    /** Puts a server of the test's behind a name, and gives its address there. */
    publish(name: string, server: string): string {
      const { origin, pathname } = new URL(server);
      hosts.set(`${name}.${DOMAIN}`, origin);
      return `https://${name}.${DOMAIN}${pathname.replace(/^\/$/, "")}`;
    },
  };
}

/** Serves the repositories in a folder with git's own HTTP back end. */
export function serveGit(folder: string, home: string): Promise<string> {
  return listen(async (incoming, response) => {
    const { pathname, search } = new URL(incoming.url, "http://git");
    const backEnd = spawn("git", ["http-backend"], {
      env: {
        PATH: "/usr/bin:/bin",
        HOME: home,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: "1",
        REMOTE_USER: "staff",
        REQUEST_METHOD: incoming.method,
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        CONTENT_TYPE: incoming.headers["content-type"] ?? "",
      },
    });
    incoming.pipe(backEnd.stdin);
    const answer = await buffer(backEnd.stdout);
    const end = answer.indexOf("\r\n\r\n");
    const [, type = "text/plain"] = /Content-Type: (.*)/.exec(answer.subarray(0, end).toString()) ?? [];
    response.writeHead(200, { "content-type": type }).end(answer.subarray(end + 4));
  });
}
