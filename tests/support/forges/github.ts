import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { addRemote } from "../remotes.ts";
import type { World } from "../world.ts";
import { createStandIn, PAGE, TOKEN } from "./stand-in.ts";

const HOST = "github.localhost";
const CONCLUSIONS = { passed: "SUCCESS", failed: "FAILURE", canceled: "CANCELLED", pending: null };

const urlOf = (number) => `http://${HOST}/acme/shop/pull/${number}`;

function pageOf(all, cursor, size = PAGE) {
  const from = Number(cursor ?? 0);
  return {
    nodes: all.slice(from, from + size),
    pageInfo: { hasNextPage: from + size < all.length, endCursor: `${from + size}` },
  };
}

function shown({ number, state, head, base, checks, comments, fork }, cursor) {
  const runs = checks.map(({ id, name, status }) => ({ name, databaseId: id, conclusion: CONCLUSIONS[status] }));
  const statusCheckRollup = runs.length > 0 ? { contexts: pageOf(runs, cursor) } : null;
  return {
    id: `PR_${number}`,
    number,
    url: urlOf(number),
    state: state.toUpperCase(),
    baseRefName: base,
    headRefOid: head,
    isCrossRepository: Boolean(fork),
    headRepository: { nameWithOwner: fork ?? "acme/shop" },
    mergeCommit: state === "merged" ? { oid: head } : null,
    updatedAt: "2026-01-01T00:00:00Z",
    totalCommentsCount: comments.length,
    commits: { nodes: [{ commit: { oid: head, statusCheckRollup } }] },
  };
}

function commentsOf(query, { number, comments }) {
  const said = ({ id, author, text }) => ({
    id: `C_${id}`,
    body: text,
    url: `${urlOf(number)}#${id}`,
    author: { __typename: "User", login: author },
    pullRequestReview: { state: "COMMENTED", authorCanPushToRepository: author !== "stranger" },
  });
  if (query.includes("reviews(")) return [];
  if (!query.includes("reviewThreads(")) return comments.filter(({ path }) => !path).map(said);
  return comments
    .filter(({ path }) => path)
    .map((one) => ({
      ...one,
      id: `T_${one.id}`,
      isResolved: false,
      originalLine: null,
      comments: { nodes: [said(one)] },
    }));
}

function mutate(stage, query, input) {
  const pull = stage.pulls[Number((input.pullRequestId ?? input.subjectId)?.slice(3)) - 1];
  if (query.includes("createPullRequest")) {
    const { title, body, draft, baseRefName: base, headRefName, headRepositoryId } = input;
    const opened = stage.open({
      title,
      body,
      draft,
      base,
      branch: headRefName.split(":").at(-1),
      fork: headRepositoryId,
    });
    return { createPullRequest: { pullRequest: shown(opened) } };
  }
  if (query.includes("updatePullRequest")) Object.assign(pull, { body: input.body, title: input.title ?? pull.title });
  else if (query.includes("addComment")) stage.comment(pull.number, "author", input.body);
  else {
    const isAsked = ({ id }) => `T_${id}` === input.pullRequestReviewThreadId;
    const { number, comments } = stage.pulls.find((one) => one.comments.some(isAsked));
    const { path, line } = comments.find(isAsked);
    stage.comment(number, "author", input.body, { path, line });
  }
  return {};
}

function repositoryOf({ pulls, issues }, query, { owner, name, number, endCursor, headRefName, labels, limit }) {
  if (query.includes("issues(")) {
    const chosen = issues.filter((issue) => !labels || labels.some((label) => issue.labels.includes(label)));
    const nodes = chosen.map((issue) => ({
      ...issue,
      labels: { nodes: issue.labels.map((label) => ({ name: label })) },
    }));
    return { issues: pageOf(nodes, endCursor, limit) };
  }
  if (headRefName) {
    return {
      pullRequests: {
        nodes: pulls
          .filter(({ branch }) => branch === headRefName)
          .map((pull) => shown(pull))
          .reverse(),
      },
    };
  }
  if (query.includes("page:"))
    return { pullRequest: { page: pageOf(commentsOf(query, pulls[number - 1]), endCursor) } };
  if (number) return { pullRequest: shown(pulls[number - 1], endCursor) };
  const named = Array.from(query.matchAll(/pull(\d+):/g), ([, one]) => [
    `pull${one}`,
    pulls[one - 1] ? shown(pulls[one - 1]) : null,
  ]);
  return named.length > 0 ? Object.fromEntries(named) : { id: `${owner}/${name}` };
}

/** As much of GitHub's API as GigaLoom uses. The real `gh` reaches it as its proxy. */
export async function startGitHub() {
  const { stage, serve } = createStandIn();
  const proxy = await serve((_, { pathname }, { query, variables }) => {
    if (query?.startsWith("mutation")) return { body: { data: mutate(stage, query, variables.input) } };
    if (query) return { body: { data: { repository: repositoryOf(stage, query, variables) } } };
    const login = /collaborators\/(\w+)\/permission$/.exec(pathname)?.[1];
    if (login) return { body: { permission: login === "stranger" ? "read" : "write" } };
    const job = stage.pulls.flatMap(({ checks }) => checks).find(({ id }) => pathname.endsWith(`/jobs/${id}/logs`));
    return job && { body: job.log };
  });
  return {
    ...stage,
    stage,
    config: { kind: "github", url: `http://${HOST}` },
    variable: "GH_TOKEN",
    folder: dirname(execFileSync("sh", ["-c", "command -v gh"], { encoding: "utf8" }).trim()),
    env: { GH_HOST: HOST, GH_TOKEN: TOKEN, HTTP_PROXY: proxy, NO_PROXY: "127.0.0.1" },
  };
}

/** The world's `origin` is on the stand-in, and its commits go to a folder. */
export async function hostOnGitHub(world: World) {
  const origin = addRemote(world);
  const github = await startGitHub();
  world.repo.git("remote", "set-url", "origin", `http://${HOST}/acme/shop.git`);
  world.repo.git("config", `url.${origin.path}.insteadOf`, `http://${HOST}/acme/shop.git`);
  github.stage.tipOf = (branch) => origin.git("rev-parse", branch);
  return { origin, github, env: { ...github.env, PATH: `${world.env.PATH}:${github.folder}` } };
}
