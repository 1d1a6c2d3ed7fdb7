import type { Turn } from "../../../../contracts/harness.ts";
import type { Action } from "../../../../contracts/permissions.ts";
import { type Handler, when } from "../../../sdk/handlers.ts";
import { type TurnItems, unwrapCommand } from "./events.ts";
import { CommandApproval, Elicitation, FileApproval, PermissionsApproval, UserInput } from "./protocol.ts";

/** Answers what Codex asks during a turn. */
export function answerRequests(turn: Turn, { running }: TurnItems): Record<string, Handler<Promise<unknown>>> {
  const isAllowed = async (action: Action): Promise<boolean> => (await turn.approve(action)).allowed;
  const decide = async (action: Action) => ({ decision: (await isAllowed(action)) ? "accept" : "decline" });

  return {
    "item/commandExecution/requestApproval": when(CommandApproval, ({ command, reason, networkApprovalContext }) => {
      const detail = reason ?? undefined;
      if (networkApprovalContext) return decide({ kind: "network", target: networkApprovalContext.host, detail });
      // While the sandbox is trusted, Codex asks only in order to leave it.
      return decide({
        kind: "command",
        target: unwrapCommand(command ?? ""),
        detail,
        leavesSandbox: turn.trustSandbox || undefined,
      });
    }),
    "item/fileChange/requestApproval": when(FileApproval, ({ itemId, reason }) =>
      decide({
        kind: "edit",
        target: "files that Codex did not name",
        ...running.get(itemId),
        detail: reason ?? undefined,
      }),
    ),
    "item/permissions/requestApproval": when(PermissionsApproval, async ({ permissions, reason }) => {
      const target = `sandbox permissions ${JSON.stringify(permissions)}`;
      const allowed = await isAllowed({ kind: "tool", target, detail: reason ?? undefined, leavesSandbox: true });
      return { permissions: allowed ? permissions : {}, scope: "turn" };
    }),
    "mcpServer/elicitation/request": when(Elicitation, async ({ serverName, message, _meta }) => {
      if (_meta?.codex_approval_kind !== "mcp_tool_call") return { action: "decline" };
      const calls = [...running.values()].filter(({ target }) => target.startsWith(`${serverName}/`));
      const call =
        calls.find(({ target }) => message?.includes(`"${target.slice(serverName.length + 1)}"`)) ?? calls.at(-1);
      const detail = JSON.stringify(_meta.tool_params) ?? message;
      const allowed = await isAllowed({ kind: "tool", target: call?.target ?? serverName, detail });
      return allowed ? { action: "accept", content: {} } : { action: "decline" };
    }),
    "item/tool/requestUserInput": when(UserInput, async ({ questions }) => {
      const answers: Record<string, { answers: string[] }> = {};
      for (const { id, question, options } of questions) {
        const answer = await turn.ask({ question, choices: options ?? [] });
        answers[id] = { answers: answer === undefined ? [] : [answer] };
      }
      return { answers };
    }),
  };
}
