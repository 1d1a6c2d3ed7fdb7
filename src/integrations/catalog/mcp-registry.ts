import * as z from "zod";
import type { McpServer } from "../../contracts/extensions.ts";
import type { RawEntry } from "../../contracts/plugins.ts";
import { downloadJson } from "../../core/download.ts";
import type { Environment } from "../../core/environment.ts";
import { Reason } from "../../core/errors.ts";
import { isRecord } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";

const MAX_PAGES = 1000;

const Input = z.object({
  type: z.string().optional(),
  name: z.string().default(""),
  valueHint: z.string().optional(),
  value: z.string().optional(),
  default: z.string().optional(),
  isRequired: z.boolean().default(false),
});
type Input = z.infer<typeof Input>;
const Inputs = z.array(Input).default([]);

const Server = z.object({
  name: z.string(),
  description: z.string().default(""),
  version: z.string(),
  packages: z
    .array(
      z.object({
        registryType: z.string(),
        identifier: z.string().regex(/^[^\s-]/),
        version: z.string().optional(),
        transport: z.object({ type: z.string() }).default({ type: "stdio" }),
        runtimeArguments: Inputs,
        packageArguments: Inputs,
        environmentVariables: Inputs,
      }),
    )
    .default([]),
  remotes: z.array(z.object({ type: z.string(), url: z.string(), headers: Inputs })).default([]),
});

const RUNNERS = new Map([
  ["npm", ["npx", "-y"]],
  ["pypi", ["uvx"]],
  ["oci", ["docker", "run", "-i", "--rm"]],
]);

const slug = (text: string): string =>
  text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("-") ?? "";

/** What the user must supply becomes a reference to a variable that is named after the server. */
function startOf({ packages, remotes }: z.infer<typeof Server>, name: string): Partial<McpServer> {
  const variable = (label: string): string => `\${${slug(`${name} ${label}`).replaceAll("-", "_").toUpperCase()}}`;
  const filled = (text: string): string => text.replace(/\$?\{([^}]+)\}/g, (_, label: string) => variable(label));
  const textOf = (input: Input, missing = variable(input.valueHint ?? input.name)): string | undefined => {
    const given = input.value ?? (input.isRequired ? input.default : undefined);
    if (given === undefined) return input.isRequired ? missing : undefined;
    return filled(given);
  };
  const words = (inputs: Input[]): string[] =>
    inputs.flatMap((input) => {
      const value = textOf(input);
      if (value === undefined) return [];
      return input.type === "named" ? [input.name, value] : value;
    });
  const local = packages.find(({ registryType, transport }) => RUNNERS.has(registryType) && transport.type === "stdio");
  if (local) {
    const { registryType, identifier, version, runtimeArguments, packageArguments, environmentVariables } = local;
    const env = Object.fromEntries(
      environmentVariables.map((input) => [
        input.name,
        textOf(input, `\${${input.name}}`) ?? `\${${input.name}:-${input.default ?? ""}}`,
      ]),
    );
    const isImage = registryType === "oci";
    // Some entries put the server's own words among the runner's, where they would name the program to run.
    const isFlag = ({ type, value }: Input): boolean => type === "named" || Boolean(value?.startsWith("-"));
    const end = isImage ? -1 : runtimeArguments.findIndex((input) => !isFlag(input));
    const [ownFlags, rest] =
      end === -1 ? [runtimeArguments, []] : [runtimeArguments.slice(0, end), runtimeArguments.slice(end)];
    const target = isImage
      ? [...Object.keys(env).flatMap((one) => ["-e", one]), identifier]
      : [version ? `${identifier}@${version}` : identifier];
    return {
      command: [
        ...(RUNNERS.get(registryType) ?? []),
        ...words(ownFlags),
        ...target,
        ...words([...rest, ...packageArguments]),
      ],
      env,
    };
  }
  const [remote] = remotes;
  if (!remote) throw new Reason(say("integrations.nothingToStart"));
  const headers = remote.headers.flatMap((input) => (textOf(input) === undefined ? [] : [[input.name, textOf(input)]]));
  return {
    url: filled(remote.url),
    transport: remote.type === "sse" ? "sse" : undefined,
    headers: Object.fromEntries(headers),
  };
}

export function listedServer(entry: unknown): RawEntry {
  return {
    key: isRecord(entry) ? String(entry.name) : "?",
    read() {
      const server = Server.parse(entry);
      const [owner = "", own = ""] = server.name.split("/");
      const telling = slug(own).replace(/(^|-)(mcp|server)(?=-|$)/g, "");
      const name = slug(slug(telling || (owner.split(".").at(-1) ?? "")).slice(0, 32));
      return {
        kind: "mcp",
        name,
        version: server.version,
        description: server.description,
        server: { name, ...startOf(server, name) },
      };
    },
  };
}

const RegistryPage = z.object({
  servers: z.array(z.unknown()),
  metadata: z.object({ nextCursor: z.string().nullish() }).optional(),
});

export async function readMcpRegistry(url: string, env: Environment): Promise<RawEntry[]> {
  const listed: RawEntry[] = [];
  const seen = new Set<string>();
  for (let cursor = ""; !seen.has(cursor); ) {
    if (seen.add(cursor).size > MAX_PAGES) throw new Reason(say("integrations.tooManyPages", { max: MAX_PAGES }));
    const query = new URLSearchParams({ limit: "100", version: "latest", ...(cursor && { cursor }) });
    const page = RegistryPage.parse(await downloadJson(`${url.replace(/\/$/, "")}/v0.1/servers?${query}`, env));
    listed.push(...page.servers.map((item) => listedServer(isRecord(item) ? item.server : item)));
    cursor = page.metadata?.nextCursor ?? "";
  }
  return listed;
}
