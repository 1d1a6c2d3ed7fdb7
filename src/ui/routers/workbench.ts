import { homedir } from "node:os";
import * as z from "zod";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { portableEnvironment } from "../../core/environment.ts";
import { complaint } from "../../core/problems.ts";
import { HarnessStatus } from "../../execution/api.ts";
import { Workbench, workbenchOf } from "../../harnesses/api.ts";
import { FolderListing, listFolders, readWorkspaceEntry, WorkspaceEntry } from "../../projects/api.ts";
import { folder, GitObject, paging, repeated } from "../schemas/parameters.ts";
import { route } from "./route.ts";

const Path = z.string().regex(/^[^\0]*$/, complaint("complaint.path"));

export const workbenchRoutes = {
  "GET /api/harnesses/{id}/workbench": route({
    summary: "The models, effort levels and slash commands to offer for an agent. It starts the agent to ask",
    internal: true,
    reply: Workbench.extend(HarnessStatus.pick({ status: true, problem: true }).shape).extend({
      accounts: z.array(z.string()),
    }),
    async handle({ id }, { harnesses, execution, environment, providers }) {
      const harness = harnesses.get(id);
      const env = portableEnvironment(await environment.get());
      const found = await execution.readiness.statusOf(harness, env, { probe: true });
      return {
        ...workbenchOf(harness, found),
        status: found.status,
        problem: found.problem,
        accounts: providers.accounts.list(id),
      };
    },
  }),
  "GET /api/sessions/{id}/files": route({
    summary: "List a folder of the session's workspace, or read the start of a file in it",
    query: z.object({ path: Path.default("").describe("Relative to the workspace") }),
    reply: WorkspaceEntry,
    handle: ({ id, query }, { sessions }) => readWorkspaceEntry(sessions.resolve(id).session.workspace, query.path),
  }),
  "GET /api/sessions/{id}/diff/file": route({
    summary: "One file's patch from a diff that was listed without patches",
    internal: true,
    query: z.object({
      from: GitObject,
      to: GitObject,
      path: repeated.pipe(z.array(Path).min(1).max(2)).describe("Both names, when it was renamed"),
    }),
    reply: z.object({ patch: z.string(), truncated: z.boolean(), isGenerated: z.boolean() }),
    async handle({ id, query }, { sessions, projects }) {
      const trees = projects.trees(sessions.resolve(id).session.project);
      const [[found], isGenerated] = await Promise.all([
        trees.patchesAt(query, query.path),
        trees.isGenerated(query.path.at(-1) ?? ""),
      ]);
      return { patch: "", truncated: false, ...found, isGenerated };
    },
  }),
  "GET /api/files": route({
    summary: "Find files by a few letters of their path, in a session's workspace or else in a project",
    query: z.object({
      sessionId: z.string().optional(),
      cwd: folder.optional(),
      q: z.string().max(200).default(""),
      limit: paging.limit,
    }),
    reply: pageOf(z.string()),
    async handle({ query }, { sessions, projects, execution }) {
      const session = query.sessionId ? sessions.resolve(query.sessionId).session : undefined;
      const root = session?.project ?? (await execution.sessions.locate(query.cwd ?? "")).project.root;
      const place = session && projects.workspaces.exists(session.workspace) ? session.workspace.path : root;
      return wholePage(await projects.searchFiles(place, query.q, query.limit));
    },
  }),
  "GET /api/folders": route({
    summary: "The folders inside one, for choosing a project",
    internal: true,
    query: z.object({ path: Path.default("~").describe("Absolute, or starting with ~") }),
    reply: FolderListing,
    handle: ({ query }) => listFolders(query.path.trim().replace(/^~(?=\/|$)/, homedir)),
  }),
};
