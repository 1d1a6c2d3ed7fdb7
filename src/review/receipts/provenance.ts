import { basename } from "node:path";
import type { Action } from "../../contracts/permissions.ts";
import { timestamp } from "../../core/clock.ts";
import { truncate } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { digestOf } from "../diffs.ts";
import type { ReviewDeps } from "../models.ts";
import { fileSteps, type Receipt, type ReceiptEntry } from "./models.ts";
import { openSigner, seal } from "./signing.ts";

type Entry<Kind> = Extract<ReceiptEntry, { kind: Kind }>;

const MAX_TARGET_LENGTH = 2000;

function runEntries({ sessions }: ReviewDeps, session: Session): Entry<"run">[] {
  const runs = new Map(
    sessions
      .runsOf(session.id)
      .map(({ id, prompt, agent, status, createdAt, settings, checks, usage }): [string, Entry<"run">] => [
        id,
        {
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
          tools: [],
          approvals: [],
        },
      ]),
  );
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
    if (type === "tool.started") run.tools.push({ kind: data.kind, target: truncate(data.target, MAX_TARGET_LENGTH) });
    if (type === "approval.requested") asked.set(data.id, data.action);
    if (type !== "policy.decided" && type !== "approval.resolved") continue;
    const action = type === "policy.decided" ? data.action : asked.get(data.id);
    if (action)
      run.approvals.push({
        time,
        kind: action.kind,
        target: truncate(action.target, MAX_TARGET_LENGTH),
        decision: data.decision,
      });
  }
  return [...runs.values()];
}

async function landingEntries(
  { projects }: ReviewDeps,
  { project, workspace, published }: Session,
): Promise<Entry<"landing">[]> {
  const treeOf = (commit: string): Promise<string> => projects.branches.lookUp(project, `${commit}^{tree}`);
  const landings: Entry<"landing">[] = [];
  if (workspace.lastApply)
    landings.push({
      kind: "landing",
      way: "apply",
      tree: await treeOf(workspace.lastApply.after),
      commit: null,
      pullRequest: null,
    });
  if (published.commit)
    landings.push({
      kind: "landing",
      way: "commit",
      tree: await treeOf(published.commit),
      commit: published.commit,
      pullRequest: published.pullRequest,
    });
  return landings;
}

function summaryOf(
  { checks, tree, reviewed }: Entry<"change">,
  landings: Entry<"landing">[],
  runs: Entry<"run">[],
): Entry<"summary"> {
  const unchecked = landings.filter((landing) => landing.tree !== checks?.tree);
  const warnings = [
    !reviewed && "This content was not shown for review.",
    runs.some(({ settings }) => settings.outside) &&
      "Some turns took place in the agent's own program, so their approvals are not here.",
    !checks && "No check was run.",
    checks?.passed === false && "A check failed.",
    checks && checks.tree !== tree && "The files changed after the checks ran.",
    ...unchecked.map(({ way }) => checks && `The tree that landed by ${way} is not the tree that was checked.`),
  ];
  return {
    kind: "summary",
    landedTreeWasChecked: landings.length > 0 ? unchecked.length === 0 : null,
    warnings: warnings.flatMap((warning) => warning || []),
  };
}

/** The record of a session from its first prompt to where its change is now, signed by this installation. */
export async function issueReceipt(deps: ReviewDeps, session: Session): Promise<Receipt> {
  const { projects, clock, folder } = deps;
  const { base, start } = revisionsOf(session);
  const tree = await projects.workspaces.currentTree(session);
  const runs = runEntries(deps, session);
  const latest = runs.findLast(({ checks, rewound }) => checks.length > 0 && !rewound)?.checks;
  const digest = digestOf(session, tree);
  const change: Entry<"change"> = {
    kind: "change",
    digest,
    reviewed: session.workspace.reviewedDigest === digest,
    tree,
    commitTree: (await projects.branches.state(session, tree)).tree,
    files: fileSteps(await projects.changes(session.project, { from: start, to: tree })),
    checks: latest?.[0]?.tree ? { tree: latest[0].tree, passed: latest.every(({ passed }) => passed) } : null,
  };
  const landings = await landingEntries(deps, session);
  const head: ReceiptEntry = {
    kind: "session",
    id: session.id,
    title: session.title,
    project: basename(session.project),
    base,
    issuedAt: timestamp(clock),
    issuer: `GigaLoom ${VERSION}`,
  };
  return seal([head, ...runs, change, ...landings, summaryOf(change, landings, runs)], openSigner(folder));
}
