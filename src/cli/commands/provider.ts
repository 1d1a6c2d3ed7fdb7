import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { describeSecret } from "../../core/secrets.ts";
import { countOf } from "../../core/text.ts";
import type { RouteInput } from "../../ui/api.ts";
import type { Cli } from "../context.ts";
import { choice, examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, table } from "../terminal/text.ts";

type Added = RouteInput<"POST /api/providers">["body"];

interface AddFlags extends Omit<Added, "id" | "secret" | "prices"> {
  keyEnv?: string;
  keyFile?: string;
  keychain?: string;
  price?: Added["prices"];
}

function price(text: string, earlier: Added["prices"]): Added["prices"] {
  const [, model, input, output, cached] = /^(.+)=([\d.]+),([\d.]+)(?:,([\d.]+))?$/.exec(text) ?? [];
  if (!model) throw new InvalidArgumentError("It must be MODEL=INPUT,OUTPUT or MODEL=INPUT,OUTPUT,CACHED.");
  return {
    ...earlier,
    [model]: { input: Number(input), output: Number(output), cached: cached ? Number(cached) : undefined },
  };
}

function defineAdd(command: Command, cli: Cli): void {
  command
    .description("Add a provider, or replace one. An id such as openai, gigachat or ollama brings its preset")
    .argument("<id>")
    .optionsGroup("Endpoint:")
    .option("--preset <name>", "start from this preset")
    .addOption(
      choice("--protocol <protocol>", "the API that it speaks", [
        "openai-chat",
        "openai-responses",
        "anthropic",
        "gemini",
        "gigachat",
      ]),
    )
    .option("--base-url <url>", "its address")
    .optionsGroup("Where its key is:")
    .addOption(new Option("--key-env <variable>", "in this environment variable").conflicts(["keyFile", "keychain"]))
    .addOption(new Option("--key-file <file>", "in this file").conflicts("keychain"))
    .option("--keychain <account>", "in the system's keychain, under the service gigaloom and this account")
    .optionsGroup("Models and limits:")
    .option("-m, --model <model>", "the model for runs that name none")
    .option(
      "--price <model=in,out>",
      "dollars for a million tokens, with an optional third for cached ones (repeatable)",
      price,
    )
    .option("--concurrency <n>", "send at most this many requests at once", wholeNumber)
    .option("--max-output-tokens <n>", "never ask the model for more output than this", wholeNumber)
    .option("--fallback <provider/model>", "tried when this one is down or rate limited")
    .optionsGroup("Connection:")
    .option("--ca-file <file>", "a PEM certificate authority to trust as well")
    .option("--proxy <url>", "an HTTP proxy")
    .option("--auth-url <url>", "GigaChat's OAuth endpoint")
    .option("--scope <scope>", "GigaChat's OAuth scope")
    .optionsGroup("Options:")
    .action(
      async (
        id: string,
        { keyEnv, keyFile, keychain, price: prices, caFile, json: _, ...rest }: AddFlags & { json?: boolean },
      ) => {
        const secret = secretOf({ keyEnv, keyFile, keychain });
        const isKnown = (await cli.call("GET /api/providers")).items.some((known) => known.id === id);
        const added = await cli.call("POST /api/providers", {
          body: { ...rest, id, secret, prices, caFile: caFile && resolve(caFile) },
        });
        cli.out.result(added, () => `${isKnown ? "Replaced" : "Added"} ${id}. Try it with: giga provider test ${id}`);
      },
    );
}

function secretOf({ keyEnv, keyFile, keychain }: Pick<AddFlags, "keyEnv" | "keyFile" | "keychain">) {
  if (keyEnv) return { env: keyEnv };
  if (keyFile) return { file: resolve(keyFile) };
  return keychain ? { keychain } : undefined;
}

export const defineProvider: Define = (group, cli) => {
  examples(
    group,
    "giga provider add ollama --model qwen3",
    "giga provider add work --protocol openai-chat --base-url http://127.0.0.1:8000/v1 --key-env WORK_KEY",
    'giga run "…" --agent claude --provider work --model M',
  );
  const models = (id: string) =>
    cli.call("POST /api/providers/{id}/models", { id, body: { env: cli.runEnvironment() } });
  defineAdd(group.command("add"), cli);
  group
    .command("list")
    .description("List the providers")
    .action(async () => {
      const page = await cli.call("GET /api/providers");
      cli.out.list(page, {
        row: ({ id, protocol, baseUrl, secret }) => [
          id,
          protocol,
          oneLine(baseUrl),
          secret ? oneLine(describeSecret(secret).message) : "no key",
        ],
        empty: `No providers yet. Add one with \`giga provider add\`, whose presets are ${page.presets.join(", ")}.`,
      });
    });
  group
    .command("test")
    .description("Check a provider's address and key, without calling a model")
    .argument("<id>")
    .action(async (id: string) =>
      cli.out.result(await models(id), ({ items }) => `${id} answers, with ${countOf(items.length, "model")}.`),
    );
  group
    .command("models")
    .description("List a provider's models")
    .argument("<id>")
    .action(async (id: string) => cli.out.result(await models(id), ({ items }) => items.map(oneLine).join("\n")));
  group
    .command("remove")
    .description("Remove a provider")
    .argument("<id>")
    .action(async (id: string) => {
      const { items } = await cli.call("GET /api/providers");
      cli.out.result(await cli.call("DELETE /api/providers/{id}", { id }), () => `Removed ${id}.`);
      for (const other of items.filter(({ fallback }) => fallback?.startsWith(`${id}/`))) {
        cli.out.note(`${other.id} fell back on it, and now has no fallback.`);
      }
    });
};

export const defineGateway: Define = (group, cli) => {
  examples(group, "giga gateway info --json")
    .command("info", { isDefault: true })
    .description("Print the address and key, and give the gateway this terminal's provider keys")
    .option("--rotate", "replace the key")
    .action(async ({ rotate }: { rotate?: boolean }) =>
      cli.out.result(
        await cli.call("POST /api/gateway", { body: { env: cli.runEnvironment(), rotate } }),
        ({ url, key, usage }) =>
          table([
            ["url", `${url}  (OpenAI clients: add /v1; models are PROVIDER/MODEL)`],
            ["key", key],
            ...usage.map((one) => [
              one.provider,
              `${countOf(one.requests, "request")}, ${countOf(one.inputTokens + one.outputTokens, "token")}, ${one.costUsd === null ? "cost unknown" : `$${one.costUsd.toFixed(4)}`}`,
            ]),
          ]),
      ),
    );
};
