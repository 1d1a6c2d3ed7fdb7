import * as z from "zod";
import { ExtensionName } from "../../contracts/extensions.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { Worker } from "../../runtime/api.ts";
import { personOf } from "../security/access.ts";
import { route } from "./route.ts";

const Person = z.object({ name: z.string(), role: z.enum(["operator", "viewer"]) });
const Named = z.object({ name: z.string() });

export const teamRoutes = {
  "GET /api/me": route({
    summary: "Who is asking. The service's owner is no person of a team",
    internal: true,
    reply: z.object({ person: Person.nullable() }),
    handle: ({ caller }) => ({ person: personOf(caller) ?? null }),
  }),
  "DELETE /api/me": route({
    summary: "Sign this person out, in every browser",
    internal: true,
    reply: z.object({ person: Person.nullable() }),
    handle({ caller }, { signIns }) {
      const person = personOf(caller) ?? null;
      if (person) signIns.revoke(person.name);
      return { person };
    },
  }),
  "PUT /api/team/listener": route({
    summary: "Also serve the team, beyond loopback, until the service stops",
    body: z.strictObject({ address: z.string() }),
    reply: z.object({ origin: z.string() }),
    handle: async ({ body }, { listenForTeam }) => ({ origin: await listenForTeam(body.address) }),
  }),
  "GET /api/team/people": route({
    summary: "Who is signed in",
    reply: pageOf(Person),
    handle: (_, { signIns }) => wholePage(signIns.list()),
  }),
  "DELETE /api/team/people/{id}": route({
    summary: "End a person's sign-ins, streams and terminal sockets",
    reply: Named,
    handle({ id }, { signIns }) {
      signIns.revoke(id);
      return { name: id };
    },
  }),
  "GET /api/workers": route({
    summary: "The workers and their load",
    reply: pageOf(Worker),
    handle: (_, { execution }) => wholePage(execution.remote.cluster.list()),
  }),
  "POST /api/workers": route({
    summary: "Admit a worker. Its token is given only here",
    body: z.strictObject({ name: ExtensionName }),
    reply: Named.extend({ token: z.string() }),
    handle: ({ body: { name } }, { execution }) => ({ name, token: execution.remote.cluster.workers.add(name) }),
  }),
  "DELETE /api/workers/{id}": route({
    summary: "End a worker's token, and interrupt its runs",
    reply: Named,
    handle: ({ id }, { execution }) => execution.remote.cluster.revoke(id).then(() => ({ name: id })),
  }),
};
