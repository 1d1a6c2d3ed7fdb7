import { resolve } from "node:path";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { McpPlace, McpServer } from "../../contracts/extensions.ts";
import type { SupervisedProcess } from "../../contracts/processes.ts";
import { abortable } from "../../core/concurrency.ts";
import { type Environment, minimalEnvironment } from "../../core/environment.ts";
import { GigaError, Reason } from "../../core/errors.ts";
import { isRecord } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { networkVariables, withDirectLoopback } from "../../core/network-settings.ts";
import { findExecutable } from "../../core/paths.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { keepEnd } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import type { Logins } from "./logins.ts";
import { savedLogin } from "./oauth.ts";
import { resolveReferences } from "./references.ts";

export interface Connection {
  name: string;
  client: Client;
  secrets: string[];
  close(): Promise<void>;
}

function remoteTransport(server: McpServer, logins: Logins, env: Environment): Transport {
  const { url = "", transport, headers } = server;
  const Remote = transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  // A redirect would carry the headers to another host.
  return new Remote(new URL(url), {
    requestInit: { headers, redirect: "error" },
    fetch: fetchWith(env, 0),
    authProvider: savedLogin(server, logins),
  }) as Transport;
}

/** If the server fails or hangs, nothing of it is left running. */
export async function connect(
  stored: McpServer,
  { cwd, env, spawn }: McpPlace,
  seconds: number,
  logins: Logins,
): Promise<Connection> {
  const { server, secrets } = await resolveReferences(stored, env);
  const client = new Client({ name: "gigaloom", version: VERSION });
  let child: SupervisedProcess | undefined;
  let complaints = "";
  async function close(): Promise<void> {
    await Promise.all([client.close(), child?.stop()]);
  }
  function start(command: string[]): Transport {
    const [program = ""] = command;
    if (!findExecutable(program.includes("/") ? resolve(cwd, program) : program, server.env.PATH ?? env.PATH)) {
      throw new Reason(say("mcp.programMissing", { program }));
    }
    const inherited = { ...minimalEnvironment(env), ...withDirectLoopback(networkVariables(env)) };
    child = spawn(command, { cwd, env: { ...inherited, ...server.env } });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      complaints = keepEnd(complaints + text, 4000);
    });
    // The client's own transport starts an unsupervised process. This one takes any pair of streams.
    const transport = new StdioServerTransport(child.stdout, child.stdin);
    void child.exited.then(() => transport.close());
    return transport;
  }

  const deadline = AbortSignal.timeout(seconds * 1000);
  try {
    await abortable(
      client.connect(server.command ? start(server.command) : remoteTransport(server, logins, env), {
        timeout: seconds * 2000,
      }),
      deadline,
    );
    const token = logins.read(server)?.tokens?.access_token;
    const hidden = [...secrets, ...secretsIn(networkVariables(env)), ...(token ? [token] : [])];
    return { name: server.name, client, secrets: hidden, close };
  } catch (error) {
    await close();
    if (error instanceof UnauthorizedError || (isRecord(error) && error.code === 401)) {
      throw new GigaError("mcp_signed_out", say("mcp.signedOut", { name: server.name }));
    }
    const cause = deadline.aborted ? say("mcp.silent", { seconds }) : reasonOf(error);
    const redactor = createRedactor(secrets);
    throw new GigaError(
      "mcp_failed",
      say("mcp.unusable", {
        name: server.name,
        isLocal: Boolean(server.command),
        cause: redactor.value(cause),
        output: keepEnd(redactor.text(complaints), 4000),
      }),
    );
  }
}
