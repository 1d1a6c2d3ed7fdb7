import { existsSync } from "node:fs";
import type { Environment } from "../../../../core/environment.ts";
import { VERSION } from "../../../../core/version.ts";
import { openRpcPeer, type RpcOptions, type RpcPeer } from "../../../sdk/json-rpc.ts";
import { codexProgram } from "../program.ts";
import { Initialized } from "./protocol.ts";

/** Codex is no Node program, so it is told of Node's further authority under its own name for that. */
function authorityVariables({
  NODE_EXTRA_CA_CERTS: file,
  CODEX_CA_CERTIFICATE,
  SSL_CERT_FILE,
}: Environment): Environment {
  return file && existsSync(file) && !CODEX_CA_CERTIFICATE && !SSL_CERT_FILE ? { CODEX_CA_CERTIFICATE: file } : {};
}

/** Starts `codex app-server` and greets it. `command` is the program, and the server's further arguments. */
export async function openServer(
  options: Omit<RpcOptions, "env" | "isTextPiece">,
): Promise<{ peer: RpcPeer; version: string | null }> {
  const [program = "", ...args] = options.command;
  const { env } = options.launch;
  const peer = openRpcPeer({
    ...options,
    command: [codexProgram(program, env), "app-server", ...args],
    env: authorityVariables(env),
    isTextPiece: ({ method }) => typeof method === "string" && /delta$/i.test(method),
  });
  const hello = { clientInfo: { name: "gigaloom", version: VERSION }, capabilities: { experimentalApi: true } };
  const { userAgent } = await peer.request("initialize", hello, Initialized);
  peer.notify("initialized");
  return { peer, version: /\/(\d\S*)/.exec(userAgent)?.[1] ?? null };
}
