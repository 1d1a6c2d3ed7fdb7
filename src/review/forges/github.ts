import * as z from "zod";
import { WebAddress } from "../../contracts/serialization.ts";
import { parseJson } from "../../core/json-codec.ts";
import { type Client, RateLimit, refused } from "./client.ts";
import { pullsQuery, QUERIES } from "./github-queries.ts";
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

const PULLS_A_REQUEST = 50;

const STATUSES: Record<string, Check["status"]> = {
  SUCCESS: "passed",
  NEUTRAL: "passed",
  SKIPPED: "passed",
  PENDING: "pending",
  EXPECTED: "pending",
  // It waits for a person, which no repair can change.
  ACTION_REQUIRED: "pending",
};

const maybe = z.string().nullish();
const nodesOf = <Node extends z.ZodType>(node: Node) => z.object({ nodes: z.array(node) });
const PageInfo = z.object({ hasNextPage: z.boolean(), endCursor: maybe });
const pageOf = <Node extends z.ZodType>(node: Node) => nodesOf(node).extend({ pageInfo: PageInfo });

const Reply = z.object({
  data: z.looseObject({ repository: z.unknown().optional() }).nullish(),
  errors: z.array(z.object({ type: maybe, message: z.string(), path: z.array(z.unknown()).nullish() })).default([]),
});
const Identified = z.object({ id: z.string() });
const Opened = z.object({ number: z.int(), url: WebAddress });
const Stated = Opened.extend({ state: z.enum(["OPEN", "CLOSED", "MERGED"]) });
const Found = Stated.extend({
  baseRefName: z.string(),
  isCrossRepository: z.boolean().nullish(),
  headRepository: z.object({ nameWithOwner: z.string() }).nullish(),
});

const CheckRun = z.object({
  name: z.string(),
  conclusion: maybe,
  detailsUrl: maybe,
  databaseId: z.number().nullish(),
  title: maybe,
  summary: maybe,
});
const Status = z.object({ context: z.string(), state: z.string(), targetUrl: maybe, description: maybe });
const Rollup = z.object({ contexts: pageOf(z.union([CheckRun, Status])) });
const WithChecks = z.object({
  commits: nodesOf(z.object({ commit: z.object({ oid: z.string(), statusCheckRollup: Rollup.nullable() }) })),
});
const Read = Stated.extend({
  ...WithChecks.shape,
  headRefOid: z.string(),
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  updatedAt: z.string(),
  totalCommentsCount: z.int().nullable(),
});

const Said = z.object({
  id: z.string(),
  body: z.string(),
  url: z.string(),
  author: z.object({ __typename: z.string(), login: z.string() }).nullable(),
});
const Standing = z.object({ authorCanPushToRepository: z.boolean() });
const Thread = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string(),
  line: z.int().nullable(),
  originalLine: z.int().nullable(),
  comments: nodesOf(Said.extend({ pullRequestReview: Standing.extend({ state: z.string() }).nullable() })),
});
const Issue = z.object({
  number: z.int(),
  title: z.string(),
  body: maybe,
  labels: nodesOf(z.object({ name: z.string() })).nullish(),
});

function checkOf(found: z.infer<typeof CheckRun | typeof Status>): Check {
  if ("context" in found) {
    const { context: name, state, targetUrl, description } = found;
    return {
      name,
      status: STATUSES[state] ?? "failed",
      url: webLink(targetUrl),
      job: null,
      description: description ?? "",
    };
  }
  const { name, conclusion, detailsUrl, databaseId, title, summary } = found;
  return {
    name,
    status: STATUSES[conclusion ?? "PENDING"] ?? "failed",
    url: webLink(detailsUrl),
    job: databaseId ? String(databaseId) : null,
    description: [title, summary].filter(Boolean).join("\n"),
  };
}

/** A run that was canceled in favour of a later one stays in the commit's list, and is no failure. */
function withoutSuperseded(all: readonly z.infer<typeof CheckRun | typeof Status>[]) {
  const runs = all.filter((one) => "name" in one);
  const isSuperseded = ({ name, conclusion, databaseId }: z.infer<typeof CheckRun>): boolean =>
    conclusion === "CANCELLED" &&
    runs.some((other) => other.name === name && (other.databaseId ?? 0) > (databaseId ?? 0));
  return all.filter((one) => "context" in one || !isSuperseded(one));
}

function commentOf({ id, body, url, author }: z.infer<typeof Said>, canWrite: boolean): Comment {
  const place = { path: null, line: null, thread: null, isResolved: false, isReview: true };
  const isFromWriter = canWrite && author?.__typename === "User";
  return { ...place, id, url, text: body, author: author?.login ?? "", isFromWriter };
}

function createGraph(client: Client, base: string) {
  async function ask(query: string, variables: object) {
    const answer = await client.send("POST", "graphql", { query, variables });
    const { data, errors } = client.parse(Reply, parseJson(answer.text));
    if (errors.some(({ type }) => type?.startsWith("RATE_LIMIT"))) throw new RateLimit(client.host, answer.headers);
    // One pull request that is gone does not hide the others.
    const faults = errors.filter(({ type, path }) => type !== "NOT_FOUND" || !/^pull\d/.test(String(path?.[1])));
    if (faults.length > 0) throw refused(client.host, faults.map(({ message }) => message).join(" "));
    return data;
  }

  async function query<T>(text: string, schema: z.ZodType<T>, variables = {}, repository = base): Promise<T> {
    const [owner, name] = repository.split("/");
    return client.parse(schema, (await ask(text, { ...variables, owner, name }))?.repository);
  }

  return {
    query,
    change: (text: string, input: object) => ask(text, { input }),
    async ofPull<T>(text: string, number: number, node: z.ZodType<T>): Promise<T[]> {
      const schema = z.object({ pullRequest: z.object({ page: pageOf(node) }) });
      return allPages(async (endCursor) => (await query(text, schema, { number, endCursor })).pullRequest.page);
    },
  };
}
type Graph = ReturnType<typeof createGraph>;

interface Page<T> {
  nodes: T[];
  pageInfo: z.infer<typeof PageInfo>;
}

async function allPages<T>(read: (endCursor: string | null) => Promise<Page<T> | undefined>, first?: Page<T>) {
  const nodes: T[] = [];
  for (let page = first ?? (await read(null)); page; ) {
    nodes.push(...page.nodes);
    const { hasNextPage, endCursor } = page.pageInfo;
    page = hasNextPage && endCursor ? await read(endCursor) : undefined;
  }
  return nodes;
}

async function pullOf(graph: Graph, read: z.infer<typeof Read>): Promise<Pull> {
  const { number, url, state, headRefOid: head, mergeCommit, updatedAt, totalCommentsCount } = read;
  const checksIn = ({ commits }: z.infer<typeof WithChecks>) =>
    commits.nodes.find(({ commit }) => commit.oid === head)?.commit.statusCheckRollup?.contexts;
  const more = async (endCursor: string | null) =>
    checksIn(
      (await graph.query(QUERIES.checks, z.object({ pullRequest: WithChecks }), { number, endCursor })).pullRequest,
    );
  const first = checksIn(read);
  const checks = first ? withoutSuperseded(await allPages(more, first)).map(checkOf) : [];
  const activity = `${updatedAt} ${totalCommentsCount}`;
  return { number, url, state, head, checks, activity, mergeCommit: mergeCommit?.oid ?? null };
}

async function commentsOn(client: Client, graph: Graph, base: string, number: number): Promise<Comment[]> {
  const canWrite = askingOnce(async (login: string) => {
    const path = `repos/${base}/collaborators/${encodeURIComponent(login)}/permission`;
    const found = await client.lookUp(path, z.object({ permission: z.string() }));
    return found?.permission === "admin" || found?.permission === "write";
  });
  const reviews = await graph.ofPull(QUERIES.reviews, number, Said.extend(Standing.shape));
  const comments = reviews.map((review) => commentOf(review, review.authorCanPushToRepository));
  for (const thread of await graph.ofPull(QUERIES.threads, number, Thread)) {
    const place = { thread: thread.id, isResolved: thread.isResolved, path: thread.path };
    for (const { pullRequestReview: review, ...said } of thread.comments.nodes) {
      if (!review || review.state === "PENDING") continue;
      const line = thread.line ?? thread.originalLine;
      comments.push({ ...commentOf(said, review.authorCanPushToRepository), ...place, line });
    }
  }
  for (const said of await graph.ofPull(QUERIES.talk, number, Said)) {
    const isWriter = said.author?.__typename === "User" && (await canWrite(said.author.login));
    comments.push({ ...commentOf(said, isWriter), isReview: false });
  }
  return comments;
}

export function gitHub(client: Client, { base, head }: Repositories): Forge {
  const graph = createGraph(client, base);
  const isFork = head !== base;
  const idOf = async (repository: string) => (await graph.query(QUERIES.repository, Identified, {}, repository)).id;
  const pullId = async (number: number) =>
    (await graph.query(QUERIES.pullId, z.object({ pullRequest: Identified }), { number })).pullRequest.id;
  const isOurs = ({ isCrossRepository, headRepository }: z.infer<typeof Found>): boolean =>
    isFork ? headRepository?.nameWithOwner.toLowerCase() === head.toLowerCase() : !isCrossRepository;

  return {
    comments: (number) => commentsOn(client, graph, base, number),
    async find(headRefName) {
      const { pullRequests } = await graph.query(QUERIES.find, z.object({ pullRequests: nodesOf(Found) }), {
        headRefName,
      });
      return openFirst(pullRequests.nodes.filter(isOurs).map((found) => ({ ...found, base: found.baseRefName })));
    },
    async open({ branch, base: baseRefName, title, body, draft = false }) {
      // The owner's name alone does not find a fork that an organisation owns.
      const from = isFork
        ? { headRefName: `${head.split("/")[0]}:${branch}`, headRepositoryId: await idOf(head) }
        : { headRefName: branch };
      const made = await graph.change(QUERIES.open, {
        repositoryId: await idOf(base),
        ...from,
        baseRefName,
        title,
        body,
        draft,
      });
      return client.parse(z.object({ pullRequest: Opened }), made?.createPullRequest).pullRequest;
    },
    async edit(number, text) {
      await graph.change(QUERIES.edit, { pullRequestId: await pullId(number), ...text });
    },
    async read(numbers) {
      const pulls: Pull[] = [];
      for (let first = 0; first < numbers.length; first += PULLS_A_REQUEST) {
        const query = pullsQuery(numbers.slice(first, first + PULLS_A_REQUEST));
        for (const read of Object.values(await graph.query(query, z.record(z.string(), Read.nullable())))) {
          if (read) pulls.push(await pullOf(graph, read));
        }
      }
      return pulls;
    },
    async log({ job }) {
      if (!job) return "";
      const { status, text } = await client.send(
        "GET",
        `repos/${base}/actions/jobs/${job}/logs`,
        undefined,
        [403, 404, 410],
      );
      return status < 300 ? text : "";
    },
    async reply(number, { thread, url }, body) {
      if (thread) await graph.change(QUERIES.reply, { pullRequestReviewThreadId: thread, body });
      else await graph.change(QUERIES.comment, { subjectId: await pullId(number), body: `${url}\n\n${body}` });
    },
    async issues(labels) {
      // The search, which `gh issue list --label` uses, ends at 1,000. This filter takes any of its labels.
      const variables = { limit: 100, labels: labels.length > 0 ? labels.slice(0, 1) : null };
      const schema = z.object({ issues: pageOf(Issue) });
      const all = await allPages(
        async (endCursor) => (await graph.query(QUERIES.issues, schema, { ...variables, endCursor })).issues,
      );
      return all
        .filter((issue) => hasLabels(issue.labels?.nodes ?? [], labels.slice(1)))
        .map(({ number, title, body }) => ({ number, title, body: body ?? "" }));
    },
  };
}
