import { dirname } from "node:path";
import { createStandIn, FORGE_PROGRAMS, PAGE, TOKEN } from "./stand-in.ts";

const PROJECT = 7;
const USERS = ["author", "reviewer", "stranger"];
const STATUSES = { passed: "success", failed: "failed", pending: "running" };

function pageOf(all, { searchParams }) {
  const page = Number(searchParams.get("page"));
  const headers = { "x-next-page": page * PAGE < all.length ? `${page + 1}` : "" };
  return { headers, body: all.slice((page - 1) * PAGE, page * PAGE) };
}

const shown = ({ number, state, head, base, checks, comments }) => ({
  iid: number,
  web_url: `http://gitlab.invalid/acme/shop/-/merge_requests/${number}`,
  state: state === "open" ? "opened" : state,
  target_branch: base,
  source_project_id: PROJECT,
  sha: head,
  merge_commit_sha: state === "merged" ? head : null,
  updated_at: "2026-01-01T00:00:00Z",
  user_notes_count: comments.length,
  head_pipeline: checks.length > 0 ? { id: number, project_id: PROJECT, sha: head } : null,
});

const discussionOf = ({ id, author, text, path, line }) => ({
  id: `d${id}`,
  notes: [
    {
      id,
      type: path ? "DiffNote" : null,
      body: text,
      system: false,
      author: { id: USERS.indexOf(author), username: author },
      position: path && { new_path: path, new_line: line, old_line: null },
    },
  ],
});

function answer(stage, method, url, body) {
  const { pulls, issues } = stage;
  const [, project, rest] = /^\/api\/v4\/projects\/([^/]+)\/?(.*)$/.exec(url.pathname) ?? [];
  if (project !== "acme%2Fshop" && project !== `${PROJECT}`) return undefined;
  const [first, second] = rest.match(/\d+/g) ?? [];
  const asked = (name) => url.searchParams.get(name);
  const pull = pulls[first - 1];
  switch (`${method} ${rest.replace(/[\da-f]{40}|d?\d+/g, "N")}`) {
    case "GET ":
      return { body: { id: PROJECT } };
    case "GET merge_requests":
      return pageOf(
        pulls
          .filter(({ branch }) => branch === asked("source_branch"))
          .map(shown)
          .reverse(),
        url,
      );
    case "POST merge_requests": {
      const { title, description, source_branch: branch, target_branch: base } = body;
      return { status: 201, body: shown(stage.open({ title, body: description, branch, base })) };
    }
    case "GET merge_requests/N":
      return pull && { body: shown(pull) };
    case "PUT merge_requests/N":
      return { body: shown(Object.assign(pull, { body: body.description, title: body.title ?? pull.title })) };
    case "GET repository/commits/N/statuses": {
      const { checks } = pulls[asked("pipeline_id") - 1];
      return pageOf(
        checks.map(({ id, name, status }) => ({ id, name, status: STATUSES[status], allow_failure: false })),
        url,
      );
    }
    case "GET jobs/N/trace":
      return { body: pulls.flatMap(({ checks }) => checks).find(({ id }) => `${id}` === first).log };
    case "GET merge_requests/N/discussions":
      return pageOf(pull.comments.map(discussionOf), url);
    case "POST merge_requests/N/discussions/N/notes": {
      const { path, line } = pull.comments.find(({ id }) => `${id}` === second);
      stage.comment(pull.number, "author", body.body, { path, line });
      return { status: 201, body: {} };
    }
    case "GET members/all/N":
      return USERS[first] === "stranger" ? undefined : { body: { access_level: 30 } };
    case "GET issues": {
      const chosen = issues.filter(
        ({ labels }) =>
          asked("labels")
            ?.split(",")
            .every((one) => labels.includes(one)) ?? true,
      );
      return pageOf(
        chosen.map(({ number, title, body: description }) => ({ iid: number, title, description })),
        url,
      );
    }
    default:
      return undefined;
  }
}

/** As much of GitLab's API as GigaLoom uses, for the real `glab`. */
export async function startGitLab() {
  const { stage, serve } = createStandIn();
  const url = await serve((...request) => answer(stage, ...request));
  return {
    ...stage,
    config: { kind: "gitlab", url },
    variable: "GITLAB_TOKEN",
    folder: dirname(FORGE_PROGRAMS.glab),
    env: { GITLAB_TOKEN: TOKEN },
  };
}
