import { basename, isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { InstallPlace, InstallScope, Package, PackageKind, Placement, Slot } from "../../contracts/plugins.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { listOf } from "../../core/text.ts";
import type { Federation } from "../catalog/federated.ts";
import { packageInFolder } from "../catalog/local.ts";
import type { ChangeRequest, Installation, IntegrationDeps } from "../models.ts";
import { refusePackage } from "../packages/archives.ts";
import { OWN_TARGET, preparePackage } from "../packages/installer.ts";
import type { PackageStore } from "../packages/store.ts";
import { editedFiles } from "./applying.ts";
import { withEdits } from "./edits.ts";
import type { Step } from "./repository.ts";
import { keyOf, readSlot } from "./slots.ts";

export interface Planner extends IntegrationDeps {
  store: PackageStore;
  catalog: Federation;
  installed(): Installation[];
}

export interface CallerPlace {
  env: Environment;
  /** The project that the caller is in. */
  root: string | undefined;
}

export interface Plan {
  title: string;
  steps: Step[];
  notes: Message[];
}

/** Takes a folder, a catalog id, or a name that only one package has. */
async function findPackage(
  planner: Planner,
  typed: string,
  kind: PackageKind | undefined,
  { root, env }: CallerPlace,
): Promise<{ from: string; wanted: Package }> {
  if (isAbsolute(typed)) return { from: typed, wanted: await packageInFolder(planner, typed) };
  const fits = (one: Package | null): boolean => !kind || !one || one.kind === kind;
  const own = (await planner.ownPackages(root, env)).find(
    (one) => fits(one) && [one.name, `own/${one.name}`].includes(typed),
  );
  const found = planner.catalog.find(typed).filter((entry) => fits(entry.package));
  // What was installed into GigaLoom is among its own, and still comes from its catalog.
  if (own && (found.length === 0 || !planner.installed().some(({ name }) => name === typed))) {
    return { from: `own/${own.name}`, wanted: own };
  }
  const [first] = found;
  if (first?.package && found.length === 1) return { from: first.id, wanted: first.package };
  if (found.length > 1) {
    throw new GigaError(
      "ambiguous_id",
      say("integrations.ambiguous", { typed, ids: listOf(found.map(({ id }) => id)) }),
    );
  }
  if (first)
    throw refusePackage(say("integrations.unusable", { id: first.id, problem: first.problemMessage ?? first.problem }));
  throw new GigaError("not_found", say("integrations.notInCatalogs", { typed }));
}

export function findInstallation(installed: readonly Installation[], name: string, root: string | null): Installation {
  const found = installed.find((one) => one.name === name && one.root === root);
  if (found) return found;
  throw new GigaError("not_found", say("integrations.notInstalled", { name, hasRoot: Boolean(root), root }));
}

const bySlot = (installation: Installation | undefined): Map<string, Placement> =>
  new Map(installation?.placements.map((placement) => [JSON.stringify(placement.slot), placement]));

/** The steps from one state of an installation to the next. It keeps the user's edits, and replaces nothing of theirs. */
async function stepsBetween(
  { store, folder }: Planner,
  from: Installation | undefined,
  to: Installation | undefined,
): Promise<Omit<Plan, "title">> {
  const old = bySlot(from);
  const next = bySlot(to);
  const steps: Step[] = [];
  const notes: Message[] = [];
  const placements: Placement[] = [];
  for (const [id, { slot }] of new Map([...old, ...next])) {
    const was = old.get(id);
    const wanted = next.get(id);
    const isPlaced = Boolean(from?.enabled && was);
    const willBePlaced = Boolean(to?.enabled && wanted);
    const before = isPlaced || willBePlaced ? await readSlot(slot) : undefined;
    if (before !== undefined && !isPlaced) {
      throw new GigaError(
        "conflict",
        say("integrations.placeTaken", {
          path: slot.path,
          kind: slot.kind,
          key: slot.kind === "entry" ? keyOf(slot) : "",
        }),
      );
    }
    // The user may have edited it, and undo has to bring that back.
    if (slot.kind === "folder" && before !== undefined) await store.keep(slot.path);

    const edited = before ?? was?.edited ?? was?.value;
    const { value, losesEdits } = withEdits({ installed: was?.value, edited, wanted: wanted?.value });
    if (wanted && losesEdits) notes.push(say("integrations.replacesEdits", { path: slot.path }));
    const isSetAside = !willBePlaced && !isDeepStrictEqual(value, wanted?.value);
    if (wanted) placements.push({ slot, value: wanted.value, ...(isSetAside && { edited: value }) });
    steps.push({ slot, before, after: willBePlaced ? value : undefined });
  }
  const { name = "", root } = from ?? to ?? {};
  const record: Slot = { kind: "entry", path: folder.installed, key: [root ? `${name} in ${root}` : name] };
  steps.push({ slot: record, before: await readSlot(record), after: to && { ...to, placements } });
  return { notes, steps: steps.filter(({ before, after }) => !isDeepStrictEqual(before, after)) };
}

async function planOne(
  planner: Planner,
  request: ChangeRequest,
  typed: string,
  place: InstallPlace,
  caller: CallerPlace,
): Promise<Omit<Plan, "title">> {
  const { action } = request;
  const named = action === "install" ? undefined : findInstallation(planner.installed(), typed, place.root);
  if (named && action !== "update") {
    return stepsBetween(planner, named, action === "remove" ? undefined : { ...named, enabled: action === "enable" });
  }
  const { from, wanted } = await findPackage(planner, named?.from ?? typed, named?.kind ?? request.kind, caller);
  const { name, kind, version } = wanted;
  const present = named ?? planner.installed().find((one) => one.name === name && one.root === place.root);
  if (present && present.from !== from) {
    throw new GigaError("conflict", say("integrations.alreadyInstalled", { name, from: present.from }));
  }
  const asked = request.agents.length > 0 || present ? request.agents : [OWN_TARGET];
  const agents = [...new Set([...(present?.agents ?? []), ...asked])];
  const { notes, ...prepared } = await preparePackage(planner, planner.store, wanted, agents, {
    ...place,
    unverified: request.unverified,
  });
  const { root } = place;
  const outside = root && prepared.placements.find(({ slot }) => !isInside(root, resolveLinks(slot.path)));
  if (outside) {
    throw new GigaError("conflict", say("integrations.leadsOutOfProject", { path: outside.slot.path }));
  }
  const next = {
    name: present?.name ?? name,
    kind,
    version,
    from,
    root: place.root,
    agents,
    enabled: named?.enabled ?? true,
    ...prepared,
  };
  const planned = await stepsBetween(planner, present, JSON.parse(JSON.stringify(next)));
  return { notes: [...notes, ...planned.notes], steps: planned.steps };
}

export function rootFor(scope: InstallScope, { root }: CallerPlace): string | null {
  if (scope === "user") return null;
  if (root) return root;
  throw new GigaError("invalid_input", say("integrations.needsProject"));
}

/** Any number of packages and agents make one plan, which is what makes a group all or nothing. */
export async function planChange(planner: Planner, request: ChangeRequest, caller: CallerPlace): Promise<Plan> {
  if (request.names.length === 0) {
    throw new GigaError("invalid_input", say("integrations.nothingNamed", { action: request.action }));
  }
  const place = { root: rootFor(request.scope, caller), env: caller.env };
  const plan: Plan = {
    title: `${request.action} ${listOf(request.names.map((name) => basename(name)))}`,
    steps: [],
    notes: [],
  };
  for (const typed of new Set(request.names)) {
    const { steps, notes } = await planOne(planner, request, typed, place, caller);
    const clash = steps.find(({ slot }) => plan.steps.some((other) => isDeepStrictEqual(other.slot, slot)));
    if (clash) {
      throw new GigaError("conflict", say("integrations.sameName", { typed }));
    }
    plan.steps.push(...steps);
    plan.notes.push(...notes);
  }
  if (place.root && plan.steps.length > 0) {
    plan.notes.push(say("integrations.commitAndTrust"));
  }
  editedFiles(plan.steps);
  return plan;
}
