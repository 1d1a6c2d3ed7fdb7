import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { InstallScope } from "../contracts/plugins.ts";
import { createKeyedLock } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { openJsonStore } from "../core/json-store.ts";
import { joined, type Message, say } from "../core/messages/say.ts";
import { sha256 } from "../core/security.ts";
import { listOf } from "../core/text.ts";
import { createFederation, type Federation } from "./catalog/federated.ts";
import { applySteps, requireState, reversed, takeBack } from "./flows/applying.ts";
import { type CallerPlace, findInstallation, type Plan, type Planner, planChange, rootFor } from "./flows/planning.ts";
import { type AppliedChange, createChangeLog, type Step } from "./flows/repository.ts";
import { keyOf } from "./flows/slots.ts";
import {
  type ChangePlan,
  type ChangeRequest,
  type Confirmation,
  Installation,
  type IntegrationDeps,
} from "./models.ts";
import { confirmInstallation } from "./packages/runtime.ts";
import { createPackageStore, filesIn } from "./packages/store.ts";
import { checkCatalog } from "./sdk/conformance.ts";

const MAX_PREVIEWS = 20;

export interface Integrations {
  catalog: Federation;
  installed(): Installation[];
  /** Fetches and checks what is needed, and changes nothing outside the data folder. */
  preview(request: ChangeRequest, caller: CallerPlace): Promise<ChangePlan>;
  apply(digest: string): Promise<ChangePlan>;
  verify(name: string, scope: InstallScope, caller: CallerPlace): Promise<Confirmation[]>;
  /** Fetches every package of a catalog, as an install would. */
  conformance(source: string, env: Environment): Promise<{ name: string; problem: string | null }[]>;
  recover(): Promise<void>;
}

function effectOf({ before, after }: Step): "add" | "replace" | "remove" {
  if (after === undefined) return "remove";
  return before === undefined ? "add" : "replace";
}

async function describe({ store, folder }: Planner, { title, steps, notes }: Plan): Promise<ChangePlan> {
  async function detailOf({ slot, after }: Step): Promise<string> {
    if (after === undefined) return keyOf(slot);
    if (slot.kind === "folder") return listOf(await filesIn(store.pathOf(String(after))), 12);
    return slot.kind === "file" ? String(after) : `${keyOf(slot)} = ${JSON.stringify(after)}`;
  }
  const changes = steps
    .filter(({ slot }) => slot.path !== folder.installed)
    .map(async (step) => ({
      effect: effectOf(step),
      path: step.slot.path,
      detail: await detailOf(step),
    }));
  return {
    digest: sha256(JSON.stringify([title, steps])),
    title,
    notes: notes.map(({ message }) => message),
    noteMessages: notes,
    changes: await Promise.all(changes),
  };
}

const stale = (why: Message): GigaError =>
  new GigaError("stale_review", joined([why, say("integrations.previewAgain")]));

export function createIntegrations(deps: IntegrationDeps): Integrations {
  const store = createPackageStore(deps.folder);
  const log = createChangeLog(deps.folder);
  const lock = createKeyedLock();
  const records = openJsonStore(deps.folder.installed, z.record(z.string(), Installation), {});
  const planner: Planner = {
    ...deps,
    store,
    catalog: createFederation(deps),
    installed: () => Object.values(records.read()),
  };
  const previews = new Map<string, Plan & { undoes?: AppliedChange }>();

  async function recover(): Promise<void> {
    const unfinished = log.unfinished();
    if (unfinished) await takeBack(unfinished, store);
    log.abandon();
  }

  async function planUndo(wanted: string | undefined): Promise<Plan & { undoes: AppliedChange }> {
    const undoes = log.latest();
    if (!undoes) {
      throw new GigaError("not_found", say("integrations.nothingToUndo"));
    }
    if (wanted && undoes.digest !== wanted) {
      throw new GigaError("conflict", say("integrations.laterChange", { title: undoes.title }));
    }
    await requireState(
      undoes.steps,
      "after",
      (path) => new GigaError("conflict", say("integrations.editedSince", { path })),
    );
    return { title: `undo: ${undoes.title}`, steps: reversed(undoes.steps), notes: [], undoes };
  }

  return {
    recover,
    catalog: planner.catalog,
    installed: planner.installed,
    preview: (request, caller) =>
      lock("", async () => {
        await recover();
        const plan = await (request.action === "undo"
          ? planUndo(request.undoes)
          : planChange(planner, request, caller));
        const shown = await describe(planner, plan);
        previews.set(shown.digest, plan);
        for (const digest of [...previews.keys()].slice(0, -MAX_PREVIEWS)) previews.delete(digest);
        return shown;
      }),
    apply: (digest) =>
      lock("", async () => {
        const plan = previews.get(digest);
        if (!plan) throw stale(say("integrations.unknownPlan"));
        await requireState(plan.steps, "before", (path) => stale(say("integrations.changedAfterPreview", { path })));
        const shown = await describe(planner, plan);
        if (plan.undoes) {
          if (!isDeepStrictEqual(plan.undoes, log.latest())) throw stale(say("integrations.anotherChangeMade"));
          log.reopen();
          await recover();
        } else if (plan.steps.length > 0) await applySteps({ ...plan, digest }, log, store);
        previews.delete(digest);
        await store.prune(JSON.stringify([records.read(), [...previews.values()]]) + log.text());
        return shown;
      }),
    verify: (name, scope, caller) =>
      confirmInstallation(deps, findInstallation(planner.installed(), name, rootFor(scope, caller)), caller.env),
    conformance: (source, env) => lock("", () => checkCatalog(planner, source, env)),
  };
}
