import { join } from "node:path";
import * as z from "zod";
import { uploadOf } from "../../attachments/api.ts";
import { Attachment, MAX_ATTACHMENT_BYTES } from "../../contracts/attachments.ts";
import { RunRequest } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { ExaminedInitPlan, examineInitPlan } from "../../diagnostics/api.ts";
import { inspectUpload, RunPreview, refuseSensitive } from "../../execution/api.ts";
import {
  editorCommand,
  InitPlan,
  InstructionSource,
  launchEditor,
  NewNote,
  Note,
  readInstructionFiles,
  readWorkspaceEntry,
} from "../../projects/api.ts";
import type { Application } from "../container.ts";
import { folder, repeated, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, rootOf, route } from "./route.ts";

const InProject = z.object({ cwd: folder });
const searchPath = z.string().optional().describe("The PATH to look for its programs on; by default, the service's");

const reviewerFinder =
  ({ environment, execution, userConfig }: Application, path: string | undefined) =>
  async () => {
    const { agent, reviewer } = userConfig();
    const env = await environment.get();
    return reviewer ? undefined : execution.readiness.secondReady({ ...env, PATH: path ?? env.PATH ?? "" }, agent);
  };

export const contextRoutes = {
  "POST /api/runs/preview": route({
    summary: "What a run would send and what it would be allowed, without starting it",
    body: RunRequest,
    reply: RunPreview,
    handle: ({ body }, { execution }) => execution.runs.preview(body),
  }),
  "POST /api/attachments": route({
    summary: "Store a file for a run to attach",
    body: z.strictObject({ name: Attachment.shape.name, base64: z.string(), allowSensitive: z.boolean().optional() }),
    maxBodyBytes: Math.ceil(MAX_ATTACHMENT_BYTES * 1.4),
    reply: Attachment,
    async handle({ body }, { attachments, environment }) {
      const upload = uploadOf(body.name, Buffer.from(body.base64, "base64"));
      if (!body.allowSensitive) {
        refuseSensitive(await inspectUpload(upload, createRedactor(secretsIn(await environment.get()))));
      }
      return attachments.save(upload);
    },
  }),
  "GET /api/memory": route({
    summary: "A project's notes for its agents",
    query: InProject.extend({ tag: repeated }),
    reply: pageOf(Note),
    handle: async ({ query }, service) =>
      wholePage(
        service.projects.memory.list(await rootOf(service, query), query.tag.length > 0 ? query.tag : undefined),
      ),
  }),
  "POST /api/memory": route({
    summary: "Add a note",
    body: NewNote.extend(InProject.shape),
    reply: Note,
    handle: async ({ body: { cwd, ...note } }, service) =>
      service.projects.memory.add(await rootOf(service, { cwd }), note),
  }),
  "DELETE /api/memory/{id}": route({
    summary: "Remove a note",
    query: InProject,
    reply: Note,
    handle: async ({ id, query }, service) => service.projects.memory.remove(await rootOf(service, query), id),
  }),
  "POST /api/project/instructions": route({
    summary: "The instructions that an agent starts with in a project, in the order that it gets them",
    body: WithEnvironment.extend({ cwd: folder, agent: z.string() }),
    reply: pageOf(InstructionSource),
    async handle({ body }, service) {
      const root = await rootOf(service, body);
      const env = await callerEnvironment(service, body);
      const files = readInstructionFiles(root, service.harnesses.get(body.agent).instructionFiles?.(env) ?? []);
      return wholePage([
        ...files,
        ...service.projects.memory.list(root).map(({ id, text }) => ({ origin: "memory" as const, name: id, text })),
      ]);
    },
  }),
  "GET /api/project/init": route({
    summary: "The .giga/config.toml that would be written, proposed from the project's files",
    query: InProject.extend({ searchPath }),
    reply: ExaminedInitPlan,
    async handle({ query }, service) {
      const root = await rootOf(service, query);
      const path = query.searchPath ?? (await service.environment.get()).PATH ?? "";
      return examineInitPlan(await service.projects.bootstrap.plan(root, reviewerFinder(service, path)), root, path);
    },
  }),
  "POST /api/project/init": route({
    summary: "Write it",
    body: InProject.extend({ digest: z.string().optional(), searchPath }),
    reply: InitPlan,
    handle: async ({ body }, service) =>
      service.projects.bootstrap.write(
        await rootOf(service, body),
        body.digest,
        reviewerFinder(service, body.searchPath),
      ),
  }),
  "DELETE /api/project/init": route({
    summary: "Remove it again, unless it was edited",
    query: InProject,
    reply: InitPlan,
    handle: async ({ query }, service) => service.projects.bootstrap.undo(await rootOf(service, query)),
  }),
  "POST /api/sessions/{id}/editor": route({
    summary: "Open the session's workspace, or a file in it, in the user's editor",
    body: WithEnvironment.extend({
      path: z.string().default(""),
      terminal: z.boolean().default(false).describe("Only return the command, for the caller's terminal"),
    }),
    reply: z.object({ command: z.array(z.string()) }),
    async handle({ id, body }, service) {
      const { workspace } = service.sessions.resolve(id).session;
      const env = await callerEnvironment(service, body);
      const entry = await readWorkspaceEntry({ ...workspace, localFiles: [] }, body.path);
      const command = editorCommand(join(workspace.path, entry.path), service.userConfig().editor, env, body);
      if (!body.terminal) launchEditor(command, env);
      return { command };
    },
  }),
};
