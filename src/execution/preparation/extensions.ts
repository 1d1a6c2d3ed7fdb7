import type { GivenSkill, McpRelay } from "../../contracts/extensions.ts";
import { abortable } from "../../core/concurrency.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { ProcessDeps, RunContext } from "../context.ts";
import type { SessionAgent } from "../structured/sessions.ts";

type Deps = Pick<ProcessDeps, "folder" | "spawn" | "tools">;

/** Starts the run's MCP servers. They stay with a warm agent, and each call goes to the turn then in progress. */
export async function openRelay(
  { tools, spawn, folder }: Deps,
  run: RunContext,
  cwd: string,
  link: SessionAgent["link"],
): Promise<McpRelay | undefined> {
  if (!run.settings.mcp?.length) return undefined;
  const opening = tools.relay(
    run.settings.mcp,
    { cwd, env: { ...run.callerEnv, GIGALOOM_RUN_TOKEN: link.token, GIGALOOM_DATA_DIR: folder.root }, spawn },
    async (action) => (await link.approve?.(action)) ?? { allowed: false, by: "run-ended" },
  );
  return abortable(opening, run.signal).catch((error: unknown) => {
    void opening.then(
      (relay) => relay.close(),
      () => undefined,
    );
    throw error;
  });
}

export function reportUnseen({ recorder, harness }: RunContext, relay: McpRelay | undefined): void {
  const unseen = relay?.unseen() ?? [];
  if (unseen.length > 0) {
    recorder.notice("mcp_unused", say("runs.serversUnseen", { harness: harness.name, servers: listOf(unseen) }));
  }
}

export function skillsMessage(skills: readonly GivenSkill[] = []): string {
  const files = (folder: string | null): string => (folder ? ` Files that it names are in ${folder}.` : "");
  return skills
    .map(
      ({ name, folder, instructions }) =>
        `The user asks you to follow the skill "${name}".${files(folder)}\n\n<skill>\n${instructions}\n</skill>\n\n`,
    )
    .join("");
}
