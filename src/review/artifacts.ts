import type { Readable } from "node:stream";
import * as z from "zod";
import { outputOf } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import type { ReviewDeps } from "./models.ts";
import { draftOf } from "./publishing/draft.ts";

export const Artifact = z.object({ name: z.string(), kind: z.enum(["patch", "pull-request", "check-output", "file"]) });
export type Artifact = z.infer<typeof Artifact>;

type Content = Iterable<string> | Readable;

function* checkOutput({ sessions }: ReviewDeps, sessionId: string, checkId: string): Generator<string> {
  for (const { type, data } of sessions.eventsOfTypes(sessionId, ["check.output"])) {
    if (type === "check.output" && data.id === checkId) yield data.text;
  }
}

/** What a session produced, each with the way to read it. */
export async function artifactsOf(
  deps: ReviewDeps,
  session: Session,
): Promise<(Artifact & { open(): Content | Promise<Content> })[]> {
  const { projects, sessions } = deps;
  const checks = [...sessions.eventsOfTypes(session.id, ["check.started"])].flatMap(({ type, data }, index) =>
    type === "check.started"
      ? {
          name: `checks/${index + 1}-${data.command.replace(/\W+/g, "-").slice(0, 40)}.log`,
          kind: "check-output" as const,
          open: () => checkOutput(deps, session.id, data.id),
        }
      : [],
  );
  if (!session.workspace.revisions) return checks;
  const range = { from: session.workspace.revisions.start, to: await projects.workspaces.currentTree(session) };
  const trees = projects.trees(session.project);
  const changes = await trees.changes(range);
  if (changes.length === 0) return checks;
  const { title, body } = draftOf(deps, session);
  const generated = changes.filter(({ file, mode }) => file.status === "added" && mode.startsWith("100"));
  return [
    { name: "change.patch", kind: "patch", open: async () => outputOf(await trees.streamPatch(range)) },
    { name: "pull-request.md", kind: "pull-request", open: () => [`# ${title}\n\n${body}\n`] },
    ...checks,
    ...generated.map(({ file, object }) => ({
      name: `files/${file.path}`,
      kind: "file" as const,
      open: () => outputOf(trees.streamObject(object)),
    })),
  ];
}
