import { basename } from "node:path";
import type { Run } from "../../contracts/execution.ts";
import { atLevel, wordsOf } from "../../contracts/finding-words.ts";
import { enforcedActions } from "../../contracts/harness.ts";
import { type Action, ActionKind } from "../../contracts/permissions.ts";
import { timestamp } from "../../core/clock.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { listOf, truncate } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import { latestJudged } from "../../execution/api.ts";
import { type Range, revisionsOf, type Trees } from "../../projects/api.ts";
import { digestOf, type Session } from "../../sessions/api.ts";
import { lookAt } from "../look.ts";
import { marksOf } from "../marks.ts";
import type { ReviewDeps } from "../models.ts";
import { findingsOn, latestChecks } from "../warnings.ts";
import { landingEntries } from "./landings.ts";
import { type Entry, fileSteps, type Receipt, type ReceiptEntry } from "./models.ts";
import { openSigner, seal } from "./signing.ts";

const MAX_TARGET_LENGTH = 2000;

function enforcementOf({ harnesses }: ReviewDeps, run: Run): Pick<Entry<"run">, "sandboxed" | "notEnforced"> {
  const { outside, permissions } = run.settings;
  if (run.kind === "question") return {};
  if (outside) return { sandboxed: false, notEnforced: ActionKind.options };
  const sandboxed = permissions === "sandbox";
  const harness = harnesses.list().find(({ id }) => id === run.settings.agent);
  if (run.kind === "command" || !harness) return { sandboxed };
  const enforced = enforcedActions(harness.capabilities, permissions);
  return { sandboxed, notEnforced: ActionKind.options.filter((kind) => !enforced.includes(kind)) };
}

function emptyEntry(deps: ReviewDeps, session: Session, run: Run): Entry<"run"> {
  const { id, prompt, agent, status, createdAt, settings, checks, usage } = run;
  return {
    kind: "run",
    id,
    prompt,
    agent,
    status,
    createdAt,
    settings,
    checks,
    usage,
    agentVersion: null,
    model: settings.model,
    steering: [],
    rewound: session.rewound.includes(id),
    ...enforcementOf(deps, run),
    tools: [],
    approvals: [],
  };
}

function runEntries(deps: ReviewDeps, session: Session): Entry<"run">[] {
  const { sessions } = deps;
  const runs = new Map(sessions.runsOf(session.id).map((run) => [run.id, emptyEntry(deps, session, run)]));
  const asked = new Map<string, Action>();
  const wanted = [
    "agent.ready",
    "run.steered",
    "tool.started",
    "policy.decided",
    "approval.requested",
    "approval.resolved",
  ] as const;
  for (const { runId, time, type, data } of sessions.eventsOfTypes(session.id, wanted)) {
    const run = runs.get(runId ?? "");
    if (!run) continue;
    if (type === "agent.ready") Object.assign(run, { agentVersion: data.version, model: data.model ?? run.model });
    if (type === "run.steered") run.steering.push(data.text);
    if (type === "tool.started" && data.kind !== "trial")
      run.tools.push({ kind: data.kind, target: truncate(data.target, MAX_TARGET_LENGTH) });
    if (type === "approval.requested") asked.set(data.id, data.action);
    if (type !== "policy.decided" && type !== "approval.resolved") continue;
    const action = type === "policy.decided" ? data.action : asked.get(data.id);
    if (action) {
      run.approvals.push({
        time,
        kind: action.kind,
        target: truncate(action.target, MAX_TARGET_LENGTH),
        decision: data.decision,
      });
    }
  }
  return [...runs.values()];
}

function sessionCheckWarnings(checks: Entry<"change">["checks"], tree: string): (Message | false)[] {
  if (!checks) return [say("receipts.noCheck")];
  return [!checks.passed && say("receipts.checkFailed"), checks.tree !== tree && say("receipts.changedAfterChecks")];
}

function summaryOf(
  { checks, tree, reviewed, files, findings = [] }: Entry<"change">,
  landings: Entry<"landing">[],
  runs: Entry<"run">[],
  hasLanded: boolean,
): Entry<"summary"> {
  // An earlier commit or apply is history, and the latest of each way is what stands.
  const latest = [...new Map(landings.map((landing) => [landing.way, landing])).values()];
  const unchecked = latest.filter((landing) => !landing.checked && landing.tree !== checks?.tree);
  // The queue's checks ran last, and on what the branch moved to, so they replace the session's.
  const queueChecks = hasLanded ? latest.find(({ way }) => way === "land")?.checked : undefined;
  const unreviewed = files.filter((file) => !file.reviewed).map(({ path }) => path);
  const isPartlyReviewed = unreviewed.length > 0 && unreviewed.length < files.length;
  const warnings = [
    ...atLevel(findings, "hold", "look").map(wordsOf),
    !reviewed &&
      (isPartlyReviewed
        ? say("receipts.partlyReviewed", { files: listOf(unreviewed, 20) })
        : say("receipts.notReviewed")),
    runs.some(({ settings }) => settings.outside) && say("receipts.turnsOutside"),
    ...(queueChecks ? [] : sessionCheckWarnings(checks, tree)),
    queueChecks?.flaky && say("receipts.flakyCheck"),
    ...unchecked.map(({ way }) => checks && say("receipts.landedUnchecked", { way })),
  ].flatMap((warning) => warning || []);
  return {
    kind: "summary",
    landedTreeWasChecked: landings.length > 0 ? unchecked.length === 0 : null,
    warnings: warnings.map(({ message }) => message),
    warningMessages: warnings,
  };
}

/** The session's content. Once it is discarded, that is what had left it by then, through the queue, in a commit or by apply. */
async function contentOf(deps: ReviewDeps, session: Session, trees: Trees): Promise<Range & { commitTree: string }> {
  const { base, start } = revisionsOf(session);
  const { workspace, published } = session;
  if (workspace.state === "discarded" && workspace.landed) {
    const to = await trees.lookUp(`${workspace.landed.content}^{tree}`);
    return { from: start, to, commitTree: await trees.lookUp(`${workspace.landed.commit}^{tree}`) };
  }
  if (workspace.state === "discarded" && published.commit) {
    const commitTree = await trees.lookUp(`${published.commit}^{tree}`);
    const saved = await trees.lookUp(`${workspace.discarded}^{tree}`);
    const isWhole = !published.partial && published.digest === digestOf(base, saved);
    return isWhole ? { from: start, to: saved, commitTree } : { from: base, to: commitTree, commitTree };
  }
  const to = await deps.projects.workspaces.currentTree(session);
  return { from: start, to, commitTree: (await deps.projects.branches.state(session, to)).tree };
}

async function changeEntry(deps: ReviewDeps, session: Session, trees: Trees): Promise<Entry<"change">> {
  const { commitTree, ...range } = await contentOf(deps, session, trees);
  const changes = await trees.changes(range);
  const marks = await marksOf(trees, session, range.to);
  const isReviewed = changes.map((change) => marks.statusOf(change) === "reviewed");
  const latest = latestChecks(deps, session);
  const judgedTree = latestJudged(deps.sessions, session)?.judgedTree;
  return {
    kind: "change",
    digest: digestOf(revisionsOf(session).base, range.to),
    reviewed: session.workspace.reviewedDigest !== null && isReviewed.every(Boolean),
    tree: range.to,
    commitTree,
    files: fileSteps(changes).map((step, index) => ({ ...step, reviewed: isReviewed[index] })),
    checks: latest[0]?.tree ? { tree: latest[0].tree, passed: latest.every(({ passed }) => passed) } : null,
    ...(judgedTree && { findings: findingsOn(deps, session), judgedTree }),
  };
}

/** The record of a session from its first prompt to where its change is now, signed by this installation. */
export async function issueReceipt(deps: ReviewDeps, known: Session): Promise<Receipt> {
  const { clock, folder } = deps;
  const { session, trees } = await lookAt(deps, known);
  const { base } = revisionsOf(session);
  const runs = runEntries(deps, session);
  const change = await changeEntry(deps, session, trees);
  const landings = await landingEntries(deps, session, trees);
  const head: ReceiptEntry = {
    kind: "session",
    id: session.id,
    title: session.title,
    project: basename(session.project),
    base,
    issuedAt: timestamp(clock),
    issuer: `GigaLoom ${VERSION}`,
  };
  const summary = summaryOf(change, landings, runs, session.workspace.landed?.digest === change.digest);
  return seal([head, ...runs, change, ...landings, summary], openSigner(folder));
}
