import {
  type FoundCommit,
  type LandingRequest,
  type LandingSource,
  MAX_BATCH,
  MAX_CHANGES,
  type RebuildRequest,
  type SessionSource,
  type Subject,
} from "../../../contracts/landing.ts";
import { timeLimitsOf } from "../../../contracts/limits.ts";
import { timestamp } from "../../../core/clock.ts";
import { createLimiter } from "../../../core/concurrency.ts";
import { GigaError, invalidInput } from "../../../core/errors.ts";
import { derivedId, newId } from "../../../core/ids.ts";
import { say, word } from "../../../core/messages/say.ts";
import { createRedactor, REDACTED, secretsIn } from "../../../core/redaction.ts";
import { credentialsDigest, requireTrust } from "../../../execution/api.ts";
import { PROJECT_CONFIG_FILE, type Range, revisionsOf } from "../../../projects/api.ts";
import { requireAllowed, type Session } from "../../../sessions/api.ts";
import { requireConsent } from "../../consent.ts";
import { lookAt } from "../../look.ts";
import { recoverFilesOf } from "../../writing/recovery.ts";
import { createBranch } from "../arriving/moving.ts";
import { commitOf, type Entry, hasEnded, isHeld, newEntry, transition } from "../lifecycle.ts";
import { branchRef, checksOf, chosenChecksOf, type LandingDeps, type Order, type Target, unique } from "../models.ts";
import type { Store } from "../store.ts";
import { landingOf } from "../view.ts";
import { alreadyLanded, freezeChange, freezeCommit, knownSecrets, landingOnBranch, refuseSecrets } from "./freezing.ts";
import { messageFor } from "./messages.ts";
import { withSubject } from "./wording.ts";

const SESSIONS_AT_ONCE = 4;

type Asked = Omit<LandingRequest, "changes" | "onto">;

/** What is known of a change before its place in the queue is. */
type Admitted = Pick<
  Order,
  | "id"
  | "sessionId"
  | "title"
  | "message"
  | "subject"
  | "change"
  | "reviewed"
  | "isPinned"
  | "sourceId"
  | "ownChecks"
  | "keptChecks"
  | "permissions"
  | "noInput"
>;

/** Where the changes of one request go. `tip` is where the branch is, or would be created. */
interface Destination extends Target {
  tip: string;
}

function idsFor({ id, idempotencyKey }: Asked, count: number): string[] {
  if (id) return [id];
  return Array.from({ length: count }, (_, index) =>
    idempotencyKey ? derivedId("land", `${idempotencyKey}/${index}`) : newId("land"),
  );
}

const isRepeatable = ({ id, idempotencyKey }: Asked): boolean => Boolean(id ?? idempotencyKey);

/** The landings that this request made before, if it has a key and did. */
export function earlierLandings(store: Store, request: LandingRequest): Entry[] {
  return isRepeatable(request) ? idsFor(request, request.changes.length).flatMap((id) => store.find(id) ?? []) : [];
}

function projectOf(sessions: readonly Session[], expected: string | undefined): string {
  const project = expected ?? sessions[0]?.project ?? "";
  const stranger = sessions.find((session) => session.project !== project);
  if (!stranger) return project;
  throw invalidInput(say("landing.otherProject", { id: stranger.id, other: stranger.project, project }));
}

async function destinationOf(deps: LandingDeps, sessions: Session[], request: LandingRequest): Promise<Destination> {
  const project = projectOf(sessions, request.project);
  const trees = deps.projects.trees(project);
  const origins = unique(sessions.map(({ workspace }) => workspace.baseBranch));
  const origin = origins.length === 1 ? origins[0] : null;
  const originTip = origin ? await trees.lookUp(branchRef(origin)) : "";
  const onto = request.onto ?? (originTip ? origin : null);
  if (onto === null || onto === undefined) {
    throw invalidInput(say("landing.noOrigin", { count: sessions.length }));
  }
  await deps.projects.targets.requireUsable(project, onto);
  const firstBase = sessions[0] ? revisionsOf(sessions[0]).base : "";
  return { project, onto, tip: (await trees.lookUp(branchRef(onto))) || originTip || firstBase };
}

/** A rebuild repeats only what has landed already, and what is queued meanwhile waits for it. */
function refuseQueued(store: Store, sessionId: string, onto: string): void {
  const queued = store
    .ofSession(sessionId)
    .find((entry) => !hasEnded(entry) && !entry.rebuildId && entry.onto === onto);
  if (!queued) return;
  throw new GigaError("conflict", say("landing.alreadyQueued", { sessionId, onto, id: queued.id }));
}

/** A landing that waited for a person goes on under its own id. */
function heldLanding(store: Store, sessionId: string, onto: string): Entry | undefined {
  const latest = store.ofSession(sessionId).find((entry) => entry.onto === onto && !entry.rebuildId);
  return latest && isHeld(latest) ? latest : undefined;
}

function admitSession(
  deps: LandingDeps,
  store: Store,
  { id, sessionId, expect, confirmed, subject = null }: SessionSource & Subject & { id: string },
  { onto, tip, secrets }: Destination & { secrets: string[] },
  asked: Asked,
): Promise<Admitted> {
  refuseQueued(store, sessionId, onto);
  return deps.execution.sessions.whileIdle(sessionId, async () => {
    await recoverFilesOf(deps, sessionId);
    const look = await lookAt(deps, deps.sessions.get(sessionId));
    const { session, trees } = look;
    requireAllowed(session, "land");
    const earlier = await landingOnBranch(store, trees, sessionId, tip);
    const change = await freezeChange(deps, look, id, earlier);
    if (!change && earlier) throw alreadyLanded(landingOf(earlier), onto);
    if (!change) throw new GigaError("conflict", say("landing.nothingChanged"));
    if (!asked.unreviewed) requireConsent(look, { expect, confirmed: confirmed || asked.confirmed });
    if (!asked.allowSecrets) await refuseSecrets(deps, look, change, secrets);

    const settings = deps.sessions.latestTurn(sessionId)?.settings;
    const last = store.ofSession(sessionId).find(({ sourceId, unreviewed }) => !sourceId && !unreviewed);
    const keptChecks = last && !asked.unreviewed ? chosenChecksOf(last) : [];
    return {
      id,
      sessionId,
      change,
      subject,
      title: subject ?? session.title,
      message: await messageFor(deps, store, session, { subject, env: asked.env }),
      reviewed: session.workspace.allReviewed,
      isPinned: expect !== undefined && !confirmed,
      sourceId: null,
      ownChecks: unique([...(settings?.checks ?? []), ...keptChecks]),
      keptChecks,
      permissions: settings?.permissions ?? deps.sessions.runsOf(sessionId).at(-1)?.settings.permissions ?? "workspace",
      noInput: settings?.noInput ?? false,
    };
  });
}

/** The session may have been reviewed after its change first landed, as a staged task is. */
function isReviewedByNow({ sessions }: LandingDeps, { sessionId, change }: Entry): boolean {
  const workspace = sessions.session(sessionId)?.workspace;
  return workspace?.allReviewed === true && workspace.digest === change.digest;
}

async function admitCommit(
  deps: LandingDeps,
  source: Entry,
  id: string,
  { range, subject }: Subject & { range?: Range | undefined },
): Promise<Admitted> {
  if (!commitOf(source)) {
    throw invalidInput(say("landing.noCommit", { id: source.id, status: word(source.state.is) }));
  }
  const change = await freezeCommit(deps.projects.trees(source.project), source, id, range);
  const reviewed = source.reviewed || isReviewedByNow(deps, source);
  // It must pass again what it was asked to pass before, whatever is asked now.
  const ownChecks = unique([...(source.terms.givenChecks ?? []), ...source.ownChecks]);
  const words = subject ? { subject, title: subject, message: withSubject(source.message, subject) } : {};
  return { ...source, ...words, id, change, reviewed, ownChecks, sourceId: source.id };
}

/** A refusal among several sessions has to say which one it is about. */
function naming(sessionId: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof GigaError) || error.message.includes(sessionId)) throw error;
    throw new GigaError(error.code, say("landing.ofSession", { sessionId, cause: error }));
  };
}

function requireChecks(entries: readonly Entry[], { env, checks, confirmed }: Asked): void {
  const redactor = createRedactor(secretsIn(env));
  if (checksOf(entries).some((check) => redactor.text(check).includes(REDACTED))) {
    throw invalidInput(say("landing.checkHoldsSecret"));
  }
  const unchecked = entries.find((entry) => checksOf([entry]).length === 0);
  if (!unchecked || checks || confirmed) return;
  throw new GigaError(
    "confirmation_required",
    say("landing.noCheck", { sessionId: unchecked.sessionId, onto: unchecked.onto, file: PROJECT_CONFIG_FILE }),
  );
}

function entriesOf(deps: LandingDeps, store: Store, target: Target, changes: Admitted[], asked: Asked): Entry[] {
  const { project, onto } = target;
  const policy = deps.projects.trust.policyOf(project);
  const createdAt = timestamp(deps.clock);
  const entries = changes.map((admitted) =>
    newEntry({
      ...admitted,
      project,
      onto,
      repairs: 0,
      rebuildId: null,
      createdAt,
      place: store.lastPlace(),
      terms: {
        givenChecks: asked.checks ?? null,
        batch: asked.batch ?? MAX_BATCH,
        timeoutSeconds: asked.timeoutSeconds ?? timeLimitsOf(deps.userConfig(), policy.config).checkSeconds,
        credentials: credentialsDigest(asked.env),
      },
      ownChecks: asked.checks && !admitted.sourceId ? [] : admitted.ownChecks,
      branchChecks: asked.checks ?? policy.config.checks,
      fixAttempts: asked.fixAttempts ?? 0,
      repairsOnlyConflicts: asked.repairsOnlyConflicts,
      unreviewed: asked.unreviewed ?? false,
      follows: asked.follows ?? null,
      push: asked.push ?? false,
      allowSecrets: asked.allowSecrets ?? false,
    }),
  );
  return entries;
}

function checkedEntriesOf(deps: LandingDeps, store: Store, target: Target, changes: Admitted[], asked: Asked): Entry[] {
  // An untrusted project's checks are not read, and landing without them would be no landing through its checks.
  requireTrust(target.project, deps.projects.trust.policyOf(target.project));
  const entries = entriesOf(deps, store, target, changes, asked);
  requireChecks(entries, asked);
  return entries;
}

async function requireRemote({ projects }: LandingDeps, { project, onto }: Target): Promise<void> {
  if (await projects.branches.remote(project, onto)) return;
  throw new GigaError("not_found", say("landing.noRemote", { project }));
}

/** Checks a whole request and freezes its changes. It stores nothing, and creates the branch only once all are sound. */
export async function admit(deps: LandingDeps, store: Store, request: LandingRequest): Promise<Entry[]> {
  const { changes } = request;
  if (changes.length === 0 || changes.length > MAX_CHANGES) {
    throw invalidInput(say("landing.tooManyChanges", { count: changes.length, max: MAX_CHANGES }));
  }
  // A commit that lands again needs no session, and its own may have been deleted.
  const sessions = changes.flatMap((source) =>
    "sessionId" in source ? deps.sessions.resolve(source.sessionId).session : [],
  );
  for (const [index, session] of sessions.entries()) {
    if (sessions.findIndex(({ id }) => id === session.id) < index) {
      throw invalidInput(say("landing.namedTwice", { id: session.id }));
    }
    await Promise.resolve()
      .then(() => requireAllowed(session, "preview"))
      .catch(naming(session.id));
  }
  const destination = await destinationOf(deps, sessions, request);
  const { project, onto, tip } = destination;
  deps.projects.useEnvironment(project, request.env);
  if (request.push) await requireRemote(deps, destination);

  const place = { ...destination, secrets: request.allowSecrets ? [] : await knownSecrets(deps, project, request.env) };
  const ids = idsFor(request, changes.length);
  const inTurn = createLimiter(SESSIONS_AT_ONCE);
  function admitOne(source: LandingSource, fresh: string): Promise<Admitted> {
    if ("landingId" in source) return admitCommit(deps, store.get(source.landingId), fresh, source);
    const sessionId = deps.sessions.resolve(source.sessionId).session.id;
    const id = (!isRepeatable(request) && heldLanding(store, sessionId, onto)?.id) || fresh;
    return admitSession(deps, store, { ...source, id, sessionId }, place, request).catch(naming(sessionId));
  }
  const admitting = changes.map((source, index) => inTurn(async () => admitOne(source, ids[index] ?? "")));
  await Promise.allSettled(admitting);
  const entries = checkedEntriesOf(deps, store, destination, await Promise.all(admitting), request);
  await createBranch(deps, destination, tip);
  return entries.map((entry) => {
    const repairs = store.find(entry.id)?.repairs ?? 0;
    return { ...entry, repairs, fixAttempts: repairs + entry.fixAttempts };
  });
}

/** The same for the landings that a rebuild repeats. */
export async function admitRebuild(
  deps: LandingDeps,
  store: Store,
  target: Target,
  landingIds: string[],
  asked: Asked & Pick<RebuildRequest, "subjects">,
) {
  const ids = idsFor(asked, landingIds.length);
  const changes: Admitted[] = [];
  for (const [index, landingId] of landingIds.entries()) {
    changes.push(
      await admitCommit(deps, store.get(landingId), ids[index] ?? "", { subject: asked.subjects?.get(landingId) }),
    );
  }
  return checkedEntriesOf(deps, store, target, changes, { ...asked, push: false });
}

/** The landing that must have made a commit. It has no session, like one whose session was deleted. */
export async function adoptCommit(deps: LandingDeps, store: Store, found: FoundCommit): Promise<Entry> {
  const { project, commit, title, checks, permissions } = found;
  const parent = await deps.projects.trees(project).lookUp(`${commit}^`);
  const admitted: Admitted = {
    id: newId("land"),
    sessionId: derivedId("ses", commit),
    title,
    subject: null,
    message: (await deps.projects.targets.history(project).messageOf(commit)).trimEnd(),
    change: {
      from: parent,
      to: commit,
      base: parent,
      whole: commit,
      content: commit,
      digest: "",
      passed: [],
      findings: [],
    },
    reviewed: false,
    isPinned: false,
    sourceId: null,
    ownChecks: checks,
    keptChecks: [],
    permissions,
    noInput: false,
  };
  const [entry] = entriesOf(deps, store, found, [admitted], { env: {} });
  const made = { commit, parent, flaky: false, checkedTree: null };
  const landed = entry && transition(entry, { type: "land", made, round: entry.evidence }, entry.createdAt);
  if (!landed) throw new Error(`${commit} gave no landing`);
  return landed;
}
