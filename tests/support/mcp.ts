import { fork } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { statelessServer } from "./mcp-stateless.mjs";
import { listen } from "./sites.ts";

/** The protocol's own reference server. */
export const EVERYTHING = [
  process.execPath,
  createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js"),
];

// The reference server would listen on every address, at a fixed port.
const ON_LOOPBACK = `import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => process.send(this.address().port));
};`;

export async function serveOverHttp(transport = "streamableHttp") {
  const execArgv = ["--import", `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`];
  const child = fork(EVERYTHING[1], [transport], {
    execArgv,
    env: {},
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  onTestFinished(() => void child.kill());
  const [port] = await once(child, "message");
  return `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}`;
}

/** A server that speaks only revision 2026-07-28. */
export const STATELESS = [process.execPath, join(import.meta.dirname, "mcp-stateless.mjs"), "stdio"];

export const serveStateless = () => listen(toNodeHandler(createMcpHandler(statelessServer, { legacy: "reject" })));

/** An MCP server behind OAuth, with client registration and PKCE. Its sign-in page lets everybody in. */
export async function startOAuthServer() {
  const grants: string[] = [];
  let challenge = "";
  let token = randomUUID();
  const origin = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, origin);
    const send = (body, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (pathname === "/.well-known/oauth-authorization-server")
      return send({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    if (pathname === "/register") return send({ ...JSON.parse(await text(request)), client_id: "client" });
    if (pathname === "/authorize") {
      challenge = query.get("code_challenge");
      return response
        .writeHead(302, { location: `${query.get("redirect_uri")}?code=one&state=${query.get("state")}` })
        .end();
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await text(request));
      const proof = createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url");
      if (proof !== challenge && form.get("refresh_token") !== "again") return send({ error: "invalid_grant" }, 400);
      grants.push(form.get("grant_type"));
      return send({ access_token: token, token_type: "Bearer", refresh_token: "again" });
    }
    if (pathname !== "/mcp") return send({}, 404);
    if (request.headers.authorization !== `Bearer ${token}`) return send({}, 401);
    const transport = new StreamableHTTPServerTransport();
    await new McpServer({ name: "private", version: "1" }).connect(transport);
    return transport.handleRequest(request, response);
  });
  return {
    url: `${origin}/mcp`,
    grants,
    expire() {
      token = randomUUID();
    },
  };
}
