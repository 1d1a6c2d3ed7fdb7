import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { CallerEnvironment, RunSettings } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { newToken } from "../../core/security.ts";
import { accountEnvironment, HarnessStatus } from "../../execution/api.ts";
import { GatewayInfo, NewProvider, PRESETS, Provider, ProviderChanges, Slug } from "../../providers/api.ts";
import { WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, refuseReplacing, route, type Service } from "./route.ts";

const AccountName = z.object({
  agent: z.string(),
  name: Slug.optional().describe("Without one, the agent's own login"),
});

const Account = z.object({
  agent: z.string(),
  name: z.string().nullable(),
  ...HarnessStatus.pick({ status: true, problem: true }).shape,
});

/** A program for the caller to run in its own terminal. */
const Invocation = z.object({ command: z.array(z.string()), env: CallerEnvironment });

function withAccounts({ harnesses }: Service, id: string) {
  const harness = harnesses.get(id);
  if (harness.accounts) return { harness, accounts: harness.accounts };
  throw new GigaError("unsupported_setting", say("agents.noAccounts", { name: harness.name }));
}

export const providerRoutes = {
  "GET /api/providers": route({
    summary: "The providers, and the names of the presets",
    reply: z.object({ items: z.array(Provider), nextCursor: z.null(), presets: z.array(z.string()) }),
    handle: (_, { providers }) => ({
      items: providers.registry.list(),
      nextCursor: null,
      presets: Object.keys(PRESETS),
    }),
  }),
  "POST /api/providers": route({
    summary: "Add a provider, or replace the one with this id. With `If-None-Match: *` it replaces none",
    body: NewProvider,
    reply: Provider,
    handle({ body, header }, { providers: { registry } }) {
      refuseReplacing(header, body.id, registry.list());
      return registry.add(body);
    },
  }),
  "PATCH /api/providers/{id}": route({
    summary: "Change some of a provider's settings, and leave the rest as they are",
    body: ProviderChanges,
    reply: Provider,
    handle: ({ id, body }, { providers }) => providers.registry.change(id, body),
  }),
  "DELETE /api/providers/{id}": route({
    summary: "Remove a provider",
    reply: Provider,
    handle: ({ id }, { providers }) => providers.registry.remove(id),
  }),
  "POST /api/providers/{id}/models": route({
    summary: "Ask a provider for its models, which tests its address and key. No model is called",
    body: WithEnvironment,
    reply: pageOf(z.string()),
    handle: async ({ id, body }, service) =>
      wholePage(await service.providers.models(id, await callerEnvironment(service, body))),
  }),
  "POST /api/gateway": route({
    summary: "The gateway's address and key for any other client. The providers' keys in `env` are used for it",
    body: WithEnvironment.extend({ rotate: z.boolean().optional().describe("Replace the key") }),
    reply: GatewayInfo,
    handle: ({ body }, { providers }) => providers.gatewayInfo(body.env ?? {}, body),
  }),
  "POST /api/gateway/passthrough": route({
    summary:
      "One line of JSON that says how to start an agent on a provider or account. Its key works until this request is closed",
    body: WithEnvironment.extend({
      agent: z.string(),
      ...RunSettings.pick({ provider: true, model: true, account: true }).partial().shape,
    }),
    reply: Invocation,
    streams: "application/x-ndjson",
    async handle({ body }, service) {
      const { providers, folder } = service;
      const harness = service.harnesses.get(body.agent);
      const given = await callerEnvironment(service, body);
      const { provider } = body;
      const model = provider ? await providers.check({ provider, model: body.model ?? null }, given) : "";
      const env = accountEnvironment(providers, harness, body.account, provider ? providers.withoutKeys(given) : given);
      return async (response) => {
        const scratch = mkdtempSync(join(folder.scratch, "passthrough-"));
        const grant = provider ? providers.grant({ key: newToken(), provider, model, env: given }) : undefined;
        const routed = grant && harness.route?.(grant.route, { env, scratch });
        const line = JSON.stringify({
          command: [...harness.command, ...(routed?.args ?? [])],
          env: { ...env, ...routed?.env },
        });
        response.writeHead(200, { "content-type": "application/x-ndjson" }).write(`${line}\n`);
        if (!response.destroyed) await once(response, "close");
        grant?.close();
        await rm(scratch, { recursive: true, force: true });
      };
    },
  }),
  "POST /api/accounts/probe": route({
    summary: "Each agent's own login and named accounts, and whether each is signed in, as the agent reports it",
    body: WithEnvironment.extend({ agent: z.string().optional() }),
    reply: pageOf(Account),
    async handle({ body }, service) {
      const { providers, harnesses, execution } = service;
      const env = await callerEnvironment(service, body);
      const chosen = body.agent
        ? [withAccounts(service, body.agent).harness]
        : harnesses.list().filter(({ accounts }) => accounts);
      const probes = chosen.flatMap((harness) =>
        [null, ...providers.accounts.list(harness.id)].map(async (name) => {
          const { status, problem } = await execution.readiness.statusOf(
            harness,
            accountEnvironment(providers, harness, name, env),
            { probe: true },
          );
          return { agent: harness.id, name, status, problem };
        }),
      );
      return wholePage(await Promise.all(probes));
    },
  }),
  "POST /api/accounts": route({
    summary: "Make an account if it is new, and give the vendor's own command to sign it in or out",
    body: WithEnvironment.extend({ ...AccountName.shape, step: z.enum(["login", "logout"]).default("login") }),
    reply: Invocation,
    async handle({ body: { agent, name, step, ...body } }, service) {
      const { harness, accounts } = withAccounts(service, agent);
      if (name && step === "login") service.providers.accounts.add(agent, name);
      const env = accountEnvironment(service.providers, harness, name, body.env ?? {});
      service.execution.readiness.forget();
      return { command: [...harness.command, ...accounts[step]], env };
    },
  }),
  "DELETE /api/accounts/{id}": route({
    summary: "Delete a named account's folder, with its login and the agent's own conversations",
    query: z.object({ agent: z.string() }),
    reply: AccountName,
    handle({ id, query: { agent } }, service) {
      service.providers.accounts.remove(withAccounts(service, agent).harness.id, id);
      return { agent, name: id };
    },
  }),
};
