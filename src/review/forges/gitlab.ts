import * as z from "zod";
import { WebAddress } from "../../contracts/serialization.ts";
import type { Client } from "./client.ts";
import {
  askingOnce,
  type Check,
  type Comment,
  type Forge,
  openFirst,
  type Pull,
  type Repositories,
  webLink,
} from "./models.ts";

const DEVELOPER = 30;

const STATES = { opened: "OPEN", locked: "OPEN", closed: "CLOSED", merged: "MERGED" } as const;
const STATUSES: Record<string, Check["status"]> = {
  success: "passed",
  skipped: "passed",
  failed: "failed",
  canceled: "failed",
};

const maybe = z.string().nullish();
const Listed = z.object({
  iid: z.int(),
  web_url: WebAddress,
  state: z.enum(["opened", "locked", "closed", "merged"]),
  target_branch: z.string(),
  source_project_id: z.int().nullable(),
});
const MergeRequest = Listed.extend({
  sha: maybe,
  merge_commit_sha: maybe,
  squash_commit_sha: maybe,
  updated_at: z.string(),
  user_notes_count: z.int(),
  head_pipeline: z.object({ id: z.int(), project_id: z.int(), sha: z.string() }).nullish(),
});
const Status = z.object({
  id: z.int(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean().nullish(),
  target_url: maybe,
  description: maybe,
});
const Note = z.object({
  id: z.int(),
  type: maybe,
  body: z.string(),
  system: z.boolean(),
  resolved: z.boolean().nullish(),
  author: z.object({ id: z.int(), username: z.string() }),
  position: z.object({ new_path: maybe, new_line: z.int().nullish(), old_line: z.int().nullish() }).nullish(),
});
const Discussion = z.object({ id: z.string(), notes: z.array(Note) });
const Issue = z.object({ iid: z.int(), title: z.string(), description: maybe });

const projectAt = (path: string): string => `projects/${encodeURIComponent(path)}`;
const summaryOf = ({ iid, web_url, state, target_branch }: z.infer<typeof Listed>) => ({
  number: iid,
  base: target_branch,
  url: web_url,
  state: STATES[state],
});

async function checksOf(
  client: Client,
  { sha, head_pipeline: pipeline }: z.infer<typeof MergeRequest>,
): Promise<Check[]> {
  if (!pipeline) return [];
  const project = `projects/${pipeline.project_id}`;
  const commit = `${project}/repository/commits/${encodeURIComponent(pipeline.sha)}`;
  // A pipeline of merged results runs on a merge of the head. Any other commit's is an earlier push's.
  if (pipeline.sha !== sha) {
    const merge = await client.lookUp(commit, z.object({ parent_ids: z.array(z.string()) }));
    if (!merge?.parent_ids.includes(sha ?? "")) return [];
  }
  const statuses = await client.pages(`${commit}/statuses?pipeline_id=${pipeline.id}&per_page=100`, z.array(Status));
  const hasFailed = statuses.some(({ status, allow_failure }) => status === "failed" && !allow_failure);
  return statuses
    .filter(({ status }) => !(hasFailed && (status === "manual" || status === "created")))
    .filter(({ status, allow_failure }) => !(allow_failure && (status === "manual" || STATUSES[status] === "failed")))
    .map(({ id, name, status, target_url, description }) => ({
      name,
      status: STATUSES[status] ?? "pending",
      url: webLink(target_url),
      job: `${project}/jobs/${id}`,
      description: description ?? "",
    }));
}

async function commentsOn(client: Client, project: string, number: number): Promise<Comment[]> {
  const canWrite = askingOnce(async (user: number) => {
    const member = await client.lookUp(`${project}/members/all/${user}`, z.object({ access_level: z.int() }));
    return (member?.access_level ?? 0) >= DEVELOPER;
  });
  const path = `${project}/merge_requests/${number}/discussions?per_page=100`;
  const comments: Comment[] = [];
  for (const { id: thread, notes } of await client.pages(path, z.array(Discussion))) {
    for (const { id, type, body, author, resolved, position } of notes.filter(({ system }) => !system)) {
      comments.push({
        id: String(id),
        author: author.username,
        isFromWriter: await canWrite(author.id),
        isReview: Boolean(type),
        isResolved: Boolean(resolved),
        text: body,
        path: position?.new_path ?? null,
        line: position?.new_line ?? position?.old_line ?? null,
        url: "",
        thread,
      });
    }
  }
  return comments;
}

export function gitLab(client: Client, { base, head }: Repositories): Forge {
  const project = projectAt(base);
  const idOf = async (path: string) => (await client.json("GET", projectAt(path), z.object({ id: z.int() }))).id;

  return {
    comments: (number) => commentsOn(client, project, number),
    async find(branch) {
      const path = `${project}/merge_requests?source_branch=${encodeURIComponent(branch)}&per_page=100`;
      const [all, source] = [await client.pages(path, z.array(Listed)), await idOf(head)];
      return openFirst(all.filter(({ source_project_id }) => source_project_id === source).map(summaryOf));
    },
    async open({ branch, base: target, title, body, draft }) {
      const made = await client.json("POST", `${projectAt(head)}/merge_requests`, Listed, {
        source_branch: branch,
        target_branch: target,
        target_project_id: await idOf(base),
        title: draft ? `Draft: ${title}` : title,
        description: body,
      });
      return summaryOf(made);
    },
    async edit(number, { title, body }) {
      await client.send("PUT", `${project}/merge_requests/${number}`, { title, description: body });
    },
    async read(numbers) {
      const pulls: Pull[] = [];
      for (const number of numbers) {
        const read = await client.lookUp(`${project}/merge_requests/${number}`, MergeRequest);
        if (!read) continue;
        pulls.push({
          ...summaryOf(read),
          head: read.sha ?? "",
          mergeCommit: read.merge_commit_sha ?? read.squash_commit_sha ?? null,
          checks: await checksOf(client, read),
          activity: `${read.updated_at} ${read.user_notes_count}`,
        });
      }
      return pulls;
    },
    async log({ job }) {
      const { status, text } = await client.send("GET", `${job}/trace`, undefined, [403, 404]);
      return status < 300 ? text : "";
    },
    async reply(number, { thread }, body) {
      const discussion = `${project}/merge_requests/${number}/discussions/${encodeURIComponent(thread ?? "")}`;
      await client.send("POST", `${discussion}/notes`, { body });
    },
    async issues(labels) {
      const filter = labels.length > 0 ? `&labels=${encodeURIComponent(labels.join(","))}` : "";
      const all = await client.pages(`${project}/issues?state=opened${filter}&per_page=100`, z.array(Issue));
      return all.map(({ iid, title, description }) => ({ number: iid, title, body: description ?? "" }));
    },
  };
}
