import type { Proposal } from "../../contracts/pull-requests.ts";
import { plainReport } from "../../contracts/task-report.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import { truncate } from "../../core/text.ts";
import type { Engine } from "../engine.ts";
import type { AutomationDeps } from "../models.ts";
import { followedBy } from "../tasks/proposing/following.ts";
import { type BacklogContexts, openBacklog } from "../tasks/service.ts";
import { asLine, headlineOf, type Post } from "./posts.ts";
import { type AttentionItem, endingOf } from "./service.ts";

const RECENT_MS = 60 * 60_000;

/** Its words are made only if it is new, since a report takes some work. */
export interface Happening {
  id: string;
  time: string;
  tell(): Post;
}

function tallyOf(proposals: readonly Proposal[]): string {
  const names = { MERGED: "merged", CLOSED: "closed", OPEN: "still open" };
  const counts = Object.entries(names).flatMap(([state, name]) => {
    const { length } = proposals.filter(({ pullRequest }) => pullRequest?.state === state);
    return length > 0 ? `${length} ${name}` : [];
  });
  return counts.join(", ");
}

/** A terminal that was left open marks a night as seen the moment it ends, with nobody there to see it. */
function endingsShownInTerminal({ clock }: AutomationDeps, engine: Engine): AttentionItem[] {
  return (["backlog", "following"] as const)
    .flatMap((kind) => engine.list({ kind, limit: 10 }))
    .filter(({ seen }) => seen)
    .flatMap(endingOf)
    .filter(({ time }) => clock.now() - Date.parse(time) < RECENT_MS);
}

/** All that the webhook is told of: what needs a person, and what following has done. */
export function listHappenings(
  deps: AutomationDeps,
  engine: Engine,
  backlogs: BacklogContexts,
  items: AttentionItem[],
): Happening[] {
  function inCockpit(path: string): string | null {
    const origin = deps.userConfig().team.origin ?? readServiceAddress(deps.folder)?.url;
    return origin ? new URL(path, origin).href : null;
  }

  function wordsFor(item: AttentionItem): Pick<Post, "text" | "link"> {
    if (item.session) return { text: headlineOf(item), link: inCockpit(`/sessions/${item.session.id}`) };
    const record = engine.get(item.id);
    const link = inCockpit("/tasks");
    // A night in which one task failed has "failed" too, so its report speaks instead.
    const hasRun = !record.error || record.error.code === "check_failed";
    if (record.kind === "backlog") {
      const report = plainReport(openBacklog(backlogs.of(item.project), engine).lastReport());
      return { text: hasRun ? `${item.title}: ${report}` : `${headlineOf(item)}\n${report}`, link };
    }
    if (record.kind !== "following") return { text: headlineOf(item), link: inCockpit(`/automation/${item.id}`) };
    return {
      text: asLine(`${item.title}: ${tallyOf(followedBy(deps, record))}. ${record.error?.message ?? ""}`),
      link,
    };
  }

  const ofInbox = [...items, ...endingsShownInTerminal(deps, engine)].map((item): Happening => {
    const { id, time, kind, title, project } = item;
    return { id, time, tell: () => ({ id, kind, title, project, ...wordsFor(item) }) };
  });
  const ofPulls = deps.pulls.news().map(({ id, time, project, proposal: { title, pullRequest }, text }): Happening => {
    const line = asLine(`${truncate(title, 80)}: ${text.message.split("\n")[0]}`);
    return {
      id,
      time,
      tell: () => ({ id, kind: "pull-request", title, project, text: line, link: pullRequest?.url ?? null }),
    };
  });
  return [...ofInbox, ...ofPulls];
}
