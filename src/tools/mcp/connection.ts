import { resolve } from "node:path";
import {
  Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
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

const MAX_PAGES = 100;
/** The first revision that has no `initialize`. */
const STATELESS = { pin: "2026-07-28" };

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
  });
}

const isSignedOut = (error: unknown): boolean =>
  error instanceof UnauthorizedError || (isRecord(error) && (error.status === 401 || error.code === 401));

const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404].includes(error.status));

const clientOf = (mode: "legacy" | typeof STATELESS): Client =>
  new Client({ name: "gigaloom", version: VERSION }, { versionNegotiation: { mode }, listMaxPages: MAX_PAGES });

/** If the server fails or hangs, nothing of it is left running. */
export async function connect(
  stored: McpServer,
  { cwd, env, spawn }: McpPlace,
  seconds: number,
  logins: Logins,
): Promise<Connection> {
  const { server, secrets } = await resolveReferences(stored, env);
  let client = clientOf("legacy");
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
  function open(): Promise<void> {
    deadline.throwIfAborted();
    const transport = server.command ? start(server.command) : remoteTransport(server, logins, env);
    return abortable(client.connect(transport, { timeout: seconds * 2000 }), deadline);
  }

  try {
    // The handshake comes first, because some older servers end or fall silent at any other first request.
    await open().catch(async (refusal) => {
      if (!isRefusal(refusal)) throw refusal;
      await close();
      client = clientOf(STATELESS);
      await open().catch((error) => Promise.reject(isSignedOut(error) ? error : refusal));
    });
    const token = logins.read(server)?.tokens?.access_token;
    const hidden = [...secrets, ...secretsIn(networkVariables(env)), ...(token ? [token] : [])];
    return { name: server.name, client, secrets: hidden, close };
  } catch (error) {
    await close();
    // A server that ends at once can break the pipe before its last words have been read.
    await child?.exited;
    if (isSignedOut(error)) {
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
