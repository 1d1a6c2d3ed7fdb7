import * as z from "zod";
import { minimalEnvironment } from "../../core/environment.ts";
import { complaint } from "../../core/problems.ts";
import {
  Committed,
  fingerprintOf,
  openSigner,
  Proposed,
  PublishPreview,
  Pushed,
  Receipt,
  receiptPage,
  Verified,
  verifyReceipt,
} from "../../review/api.ts";
import { Session } from "../../sessions/api.ts";
import { consent, undoing, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, route, type Service } from "./route.ts";
import { sendText } from "./writer.ts";

const Step = WithEnvironment.extend(consent);
const paths = z.array(z.string()).optional().describe("Only these files or folders");
const allowSecrets = z.boolean().optional();

async function optionsOf<Body extends z.infer<typeof Step>>(
  { body, signal }: { body: Body; signal: AbortSignal },
  service: Service,
) {
  return { ...body, signal, env: await callerEnvironment(service, body) };
}

export const publishingRoutes = {
  "POST /api/sessions/{id}/publish-preview": route({
    summary: "What a commit, push or pull request would do, with a drafted text and any secret in the change",
    body: WithEnvironment.extend({ step: z.enum(["commit", "push"]).default("commit"), paths }),
    reply: PublishPreview,
    handle: async ({ id, body }, service) =>
      service.review.previewPublishing(id, { ...body, env: await callerEnvironment(service, body) }),
  }),
  "POST /api/sessions/{id}/commit": route({
    summary:
      "Commit the reviewed change on the session's branch, with hooks and signing. Closing the request cancels it",
    body: Step.extend({
      message: z.string().trim().min(1, complaint("complaint.empty")).max(100_000).optional(),
      paths,
    }),
    reply: Committed,
    handle: async (request, service) => service.review.commit(request.id, await optionsOf(request, service)),
  }),
  "DELETE /api/sessions/{id}/commit": route({
    summary: "Take the latest commit off the session's branch, unless it was pushed. Its id is the `undoId`",
    query: undoing,
    reply: Session,
    handle: ({ id, query }, { review }) => review.undoCommit(id, query.undoId),
  }),
  "POST /api/sessions/{id}/push": route({
    summary: "Push the session's branch, never with force",
    body: Step.extend({ allowSecrets }),
    reply: Pushed,
    handle: async (request, service) => service.review.push(request.id, await optionsOf(request, service)),
  }),
  "POST /api/sessions/{id}/pull-request": route({
    summary: "Push, and open a pull request on GitHub, GitLab or Gitea",
    body: Step.extend({
      allowSecrets,
      title: z.string().trim().min(1).max(256).optional(),
      body: z.string().max(60_000).optional(),
      base: z.string().optional(),
      draft: z.boolean().optional(),
    }),
    reply: Proposed,
    handle: async (request, service) => service.review.openPullRequest(request.id, await optionsOf(request, service)),
  }),
  "GET /api/sessions/{id}/receipt": route({
    summary: "The session's signed receipt, as JSON or as a page",
    query: z.object({ format: z.enum(["json", "html"]).default("json") }),
    reply: Receipt,
    streams: "application/octet-stream",
    async handle({ id, query }, { review, folder }) {
      const receipt = await review.receipt(id);
      return query.format === "json"
        ? receipt
        : sendText("application/octet-stream", receiptPage(receipt, openSigner(folder)));
    },
  }),
  "GET /api/receipts/key": route({
    summary: "The fingerprint of the key that signs this installation's receipts",
    reply: z.object({ fingerprint: z.string() }),
    handle: (_, { folder }) => ({ fingerprint: fingerprintOf(openSigner(folder).publicKey) }),
  }),
  "POST /api/receipts/verify": route({
    summary: "Verify a receipt's text, and optionally that a commit is its change",
    body: z.strictObject({
      text: z.string(),
      key: z.string().optional(),
      commit: z.object({ ref: z.string(), cwd: z.string() }).optional(),
    }),
    reply: Verified,
    handle: ({ body: { text, key, commit } }, { folder }) =>
      verifyReceipt(text, { folder, key, commit: commit && { ...commit, env: minimalEnvironment(process.env) } }),
  }),
};
