import { join } from "node:path";
import * as z from "zod";
import { CleanUp } from "../../contracts/clean-up.ts";
import { AbsolutePath, pageOf, wholePage } from "../../contracts/serialization.ts";
import { releaseReserve, takeReserve } from "../../core/disk-reserve.ts";
import { diskUsage } from "../../core/disk-usage.ts";
import { Diagnosis, diagnose } from "../../diagnostics/api.ts";
import { DOWNLOAD_FOLDERS } from "../../execution/api.ts";
import { BackupSummary, summarize, verifyArchive } from "../../projects/api.ts";
import { WithEnvironment } from "../schemas/parameters.ts";
import { backUp, listBackups } from "../services/backups.ts";
import { cleanUp } from "../services/clean-up.ts";
import { callerEnvironment, route } from "./route.ts";

const Storage = z.object({
  folder: z.string(),
  bytes: z.object({
    sessions: z.number(),
    worktrees: z.number().describe("With their sandboxes' private homes"),
    downloads: z.number().describe("What sandboxes have downloaded"),
    total: z.number(),
  }),
  damaged: z.array(z.string()).describe("Folders of sessions whose manifest cannot be read. They are left as they are"),
});

export const maintenanceRoutes = {
  "POST /api/doctor": route({
    summary: "Check the machine, the data folder, the agents, the providers and the MCP servers. No model is called",
    body: WithEnvironment.extend({ cwd: AbsolutePath.optional(), fix: z.boolean().optional() }),
    reply: pageOf(Diagnosis),
    handle: async ({ body }, service) =>
      wholePage(await diagnose(service, await callerEnvironment(service, body), body)),
  }),
  "GET /api/storage": route({
    summary: "What the data folder takes on disk, and what in it is damaged",
    reply: Storage,
    async handle(_, { folder, sessions }) {
      const [own, worktrees, downloads, total] = await Promise.all([
        diskUsage(folder.sessions),
        diskUsage(folder.worktrees, folder.sandboxes),
        diskUsage(...DOWNLOAD_FOLDERS.map((name) => join(folder.cache, name))),
        diskUsage(folder.root),
      ]);
      return {
        folder: folder.root,
        bytes: { sessions: own, worktrees, downloads, total },
        damaged: sessions.damaged().map(sessions.folderOf),
      };
    },
  }),
  "POST /api/clean-up": route({
    summary: "Preview the removal of old worktrees, tasks, branches and logs or, with `confirm`, carry it out",
    body: z.strictObject({
      olderThanDays: z.number().min(0).max(36_500).default(14),
      confirm: z.array(z.string()).optional().describe("The preview's `ids`, or some of them"),
    }),
    reply: CleanUp,
    async handle({ body }, service) {
      if (!body.confirm) return cleanUp(service, body);
      releaseReserve(service.folder);
      return cleanUp(service, body).finally(() => takeReserve(service.folder));
    },
  }),
  "GET /api/backups": route({
    summary: "The backups in the data folder, newest first",
    reply: pageOf(BackupSummary.pick({ file: true, bytes: true, createdAt: true })),
    handle: (_, service) => wholePage(listBackups(service)),
  }),
  "POST /api/backups": route({
    summary: "Back up the data folder and every worktree's content, while runs go on",
    body: z.strictObject({
      file: AbsolutePath.optional().describe("By default, a dated file in the data folder's backups/"),
    }),
    reply: BackupSummary,
    handle: ({ body }, service) => backUp(service, body.file),
  }),
  "POST /api/backups/verify": route({
    summary: "Check every file of a backup against its checksum",
    body: z.strictObject({ file: AbsolutePath }),
    reply: BackupSummary,
    handle: async ({ body }) => summarize(body.file, await verifyArchive(body.file)),
  }),
};
