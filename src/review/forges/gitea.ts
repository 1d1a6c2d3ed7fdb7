import * as z from "zod";
import { WebAddress } from "../../contracts/serialization.ts";
import type { Client } from "./client.ts";
import {
  askingOnce,
  type Check,
  type Comment,
  type Forge,
  hasLabels,
  openFirst,
  type Pull,
  type Repositories,
  webLink,
} from "./models.ts";

const PAGE = "limit=50";
const WRITING = ["write", "admin", "owner"];

const STATUSES: Record<string, Check["status"]> = {
  success: "passed",
  skipped: "passed",
  warning: "passed",
  pending: "pending",
};

const maybe = z.string().nullish();
const User = z.object({ login: z.string() });
const PullRequest = z.object({
  number: z.int(),
  html_url: WebAddress,
  state: z.string(),
  merged: z.boolean(),
  merge_commit_sha: maybe,
  base: z.object({ ref: z.string() }),
  head: z.object({ ref: z.string(), sha: z.string(), repo: z.object({ full_name: z.string() }).nullish() }),
});
const Status = z.object({
  id: z.int(),
  context: z.string(),
  status: z.string(),
  target_url: maybe,
  description: maybe,
});
const Said = z.object({ id: z.int(), body: z.string(), html_url: z.string(), user: User.nullable() });
const Review = Said.extend({ state: z.string(), dismissed: z.boolean(), comments_count: z.int() });
const OnLine = Said.extend({
  path: z.string(),
  position: z.int(),
  original_position: z.int(),
  resolver: User.nullish(),
});
const Team = z.object({ id: z.int(), permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() });
const Jobs = z.object({ jobs: z.array(z.object({ id: z.int(), html_url: z.string() })).nullable() });
const Issue = z.object({
  number: z.int(),
  title: z.string(),
  body: maybe,
  labels: z.array(z.object({ name: z.string() })).nullish(),
});

function summaryOf({ number, html_url: url, state, merged, base }: z.infer<typeof PullRequest>) {
  const ending = merged ? ("MERGED" as const) : ("CLOSED" as const);
  return { number, url, base: base.ref, state: state === "open" ? ("OPEN" as const) : ending };
}

async function checksOf(client: Client, repository: string, commit: string): Promise<Check[]> {
  const all = await client.pages(
    `${repository}/commits/${encodeURIComponent(commit)}/statuses?${PAGE}`,
    z.array(Status),
  );
  const latest = new Map(all.sort((one, other) => one.id - other.id).map((status) => [status.context, status]));
  return Array.from(latest.values(), ({ context, status, target_url, description }) => ({
    name: context,
    status: STATUSES[status] ?? "failed",
    url: webLink(target_url),
    job: /\/actions\/runs\/\d+\/jobs\/\d+$/.exec(target_url ?? "")?.[0] ?? null,
    description: description ?? "",
  }));
}

async function canWrite(client: Client, repository: string, login: string): Promise<boolean> {
  const name = encodeURIComponent(login);
  const own = await client.lookUp(
    `${repository}/collaborators/${name}/permission`,
    z.object({ permission: z.string() }),
  );
  if (own) return WRITING.includes(own.permission);

  // Only an administrator may ask that. Anybody may list the assignees: the writers, and the teams that only read.
  const assignees = await client.lookUp(`${repository}/assignees`, z.array(User));
  if (!assignees?.some((user) => user.login === login)) return false;
  const teams = (await client.lookUp(`${repository}/teams`, z.array(Team))) ?? [];
  let isInReadingTeam = false;
  for (const { id, permission, units_map: units } of teams) {
    const writes = WRITING.includes(units?.["repo.code"] ?? permission);
    const { status } = await client.send("GET", `teams/${id}/members/${name}`, undefined, [403, 404]);
    if (writes && status < 300) return true;
    if (!writes && status !== 404) isInReadingTeam = true;
  }
  return !isInReadingTeam;
}

async function commentsOn(client: Client, repository: string, number: number): Promise<Comment[]> {
  const isWriter = askingOnce((login: string) => canWrite(client, repository, login));
  const comments: Comment[] = [];
  async function add(kind: string, { id, body, html_url, user }: z.infer<typeof Said>, more: Partial<Comment>) {
    const isFromWriter = user !== null && (await isWriter(user.login));
    const place = { path: null, line: null, thread: null, isResolved: false, isReview: true, ...more };
    comments.push({
      ...place,
      id: `${kind}-${id}`,
      text: body,
      url: html_url,
      author: user?.login ?? "",
      isFromWriter,
    });
  }

  const reviews = `${repository}/pulls/${number}/reviews`;
  for (const review of await client.pages(`${reviews}?${PAGE}`, z.array(Review))) {
    if (review.state === "PENDING") continue;
    if (review.body && review.state !== "APPROVED") await add("review", review, { isResolved: review.dismissed });
    if (review.comments_count === 0) continue;
    for (const said of await client.json("GET", `${reviews}/${review.id}/comments`, z.array(OnLine))) {
      const line = said.position || said.original_position || null;
      await add("comment", said, { path: said.path, line, isResolved: Boolean(said.resolver) });
    }
  }
  for (const said of await client.json("GET", `${repository}/issues/${number}/comments`, z.array(Said))) {
    await add("comment", said, { isReview: false });
  }
  return comments;
}

/** Forgejo has the same API. */
export function gitea(client: Client, { base, head }: Repositories): Forge {
  const repository = `repos/${base}`;
  return {
    comments: (number) => commentsOn(client, repository, number),
    async find(branch) {
      const isOurs = ({ head: from }: z.infer<typeof PullRequest>): boolean =>
        from.ref === branch && from.repo?.full_name.toLowerCase() === head.toLowerCase();
      // It has no filter by branch, and the closed ones can be very many.
      const open = await client.pages(`${repository}/pulls?state=open&${PAGE}`, z.array(PullRequest));
      const closed = await client.json(
        "GET",
        `${repository}/pulls?state=closed&sort=recentupdate&${PAGE}`,
        z.array(PullRequest),
      );
      return openFirst([...open, ...closed].filter(isOurs).map(summaryOf));
    },
    async open({ branch, base: target, title, body, draft }) {
      const from = head === base ? branch : `${head.split("/")[0]}:${branch}`;
      const pull = { head: from, base: target, title: draft ? `WIP: ${title}` : title, body };
      return summaryOf(await client.json("POST", `${repository}/pulls`, PullRequest, pull));
    },
    async edit(number, text) {
      await client.send("PATCH", `${repository}/pulls/${number}`, text);
    },
    async read(numbers) {
      const pulls: Pull[] = [];
      for (const number of numbers) {
        const read = await client.lookUp(`${repository}/pulls/${number}`, PullRequest);
        if (!read) continue;
        const { sha } = read.head;
        const checks = sha ? await checksOf(client, repository, sha) : [];
        pulls.push({
          ...summaryOf(read),
          head: sha,
          checks,
          mergeCommit: read.merge_commit_sha ?? null,
          activity: null,
        });
      }
      return pulls;
    },
    async log({ job }) {
      for (let page = 1; job; page++) {
        const jobs = (await client.lookUp(`${repository}/actions/jobs?status=failure&${PAGE}&page=${page}`, Jobs))
          ?.jobs;
        if (!jobs?.length) break;
        const id = jobs.find(({ html_url }) => html_url.endsWith(job))?.id;
        if (id === undefined) continue;
        const { status, text } = await client.send(
          "GET",
          `${repository}/actions/jobs/${id}/logs`,
          undefined,
          [403, 404],
        );
        return status < 300 ? text : "";
      }
      return "";
    },
    async reply(number, { url }, text) {
      await client.send("POST", `${repository}/issues/${number}/comments`, { body: `${url}\n\n${text}` });
    },
    async issues(labels) {
      // Its own filter passes over a label that does not exist, and would then give every issue.
      const all = await client.pages(`${repository}/issues?state=open&type=issues&${PAGE}`, z.array(Issue));
      return all
        .filter((issue) => hasLabels(issue.labels ?? [], labels))
        .map(({ number, title, body }) => ({ number, title, body: body ?? "" }));
    },
  };
}
