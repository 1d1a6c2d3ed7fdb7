import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { folderAt, type Repository } from "./repository.ts";
import type { World } from "./world.ts";

/** Gives the world's repository a bare `origin` on disk. */
export function addRemote({ root, repo, env }: World): Repository {
  const path = join(root, "origin.git");
  repo.git("clone", "--quiet", "--bare", repo.path, path);
  repo.git("remote", "add", "origin", path);
  return folderAt(path, env);
}

export function addHook({ repo }: World, name: string, script: string): void {
  repo.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(join(repo.path, ".git/hooks", name), 0o755);
}

const CHECKS = [
  {
    __typename: "CheckRun",
    name: "unit",
    status: "COMPLETED",
    conclusion: "FAILURE",
    detailsUrl: "http://github.localhost/run/1",
  },
  { __typename: "StatusContext", context: "deploy", state: "PENDING" },
];

/** As much of GitHub's GraphQL API as `gh pr create`, `pr view` and `issue list` use. The real `gh` reaches it as its proxy. */
export async function startGitHub({ repo }: World) {
  const opened: Record<string, unknown>[] = [];
  const issues: { number: number; title: string; body: string }[] = [];
  const state = { dropsAnswers: false };
  const rollup = {
    nodes: [{ commit: { statusCheckRollup: { contexts: { nodes: CHECKS, pageInfo: { hasNextPage: false } } } } }],
  };
  const pull = (input: Record<string, unknown>) => ({
    ...input,
    id: "PR_1",
    number: 1,
    state: "OPEN",
    url: "http://github.localhost/acme/shop/pull/1",
    statusCheckRollup: rollup,
  });
  const server = createServer(async (request, response) => {
    const { query = "", variables = {} } = JSON.parse((await readText(request)) || "{}");
    const shop = {
      id: "R_1",
      name: "shop",
      owner: { login: "acme" },
      viewerPermission: "WRITE",
      defaultBranchRef: { name: "main" },
    };
    let data: unknown = { repository: shop, repo_000: shop, viewer: { login: "test" } };
    if (query.includes("createPullRequest")) {
      opened.push(variables.input);
      if (state.dropsAnswers) return response.destroy();
      data = { createPullRequest: { pullRequest: pull(variables.input) } };
    } else if (query.includes("pullRequests(")) {
      data = {
        repository: {
          ...shop,
          pullRequests: { nodes: opened.filter(({ headRefName }) => headRefName === variables.headRefName).map(pull) },
        },
      };
    } else if (query.includes("issues(")) {
      const from = Number(variables.endCursor ?? 0);
      const to = from + variables.limit;
      const pageInfo = { hasNextPage: to < issues.length, endCursor: `${to}` };
      const page = { totalCount: issues.length, nodes: issues.slice(from, to), pageInfo };
      data = { repository: { hasIssuesEnabled: true, issues: page } };
    } else if (query.includes("RepositoryNetwork")) data = { repo_000: shop, viewer: { login: "test" } };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  repo.git("remote", "set-url", "--push", "origin", repo.git("remote", "get-url", "origin"));
  repo.git("remote", "set-url", "origin", "http://github.localhost/acme/shop.git");
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const gh = execFileSync("sh", ["-c", "command -v gh"], { encoding: "utf8" }).trim();
  return {
    opened,
    issues,
    state,
    folder: dirname(gh),
    env: {
      GH_HOST: "github.localhost",
      GH_TOKEN: "made-up-token",
      GH_ENTERPRISE_TOKEN: "made-up-token",
      HTTP_PROXY: proxy,
      NO_PROXY: "127.0.0.1",
    },
  };
}
