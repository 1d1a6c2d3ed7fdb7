import type { Command } from "commander";
import type { Cli } from "./context.ts";

/** Adds a command's arguments, options and action. */
export type Define = (command: Command, cli: Cli) => void;

interface Entry {
  summary: string;
  load(): Promise<Define>;
}

const run = () => import("./commands/run.ts");
const runs = () => import("./commands/runs.ts");
const inbox = () => import("./commands/inbox.ts");
const review = () => import("./commands/review.ts");

const entry = <Name extends string>(
  summary: string,
  module: () => Promise<Record<NoInfer<Name>, Define>>,
  name: Name,
): Entry => ({
  summary,
  load: async () => (await module())[name],
});

/** Every command, by its heading in the help. Only the one that was typed is loaded. */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  "Start work:": {
    run: entry("Give an agent a task in a worktree of its own", run, "defineRun"),
    chat: entry("The same, turn after turn", () => import("./commands/chat.ts"), "defineChat"),
    demo: entry(
      "See the whole job with a scripted agent; no account needed",
      () => import("./commands/demo.ts"),
      "defineDemo",
    ),
    ui: entry("Open the Cockpit in a browser", () => import("./commands/ui.ts"), "defineUi"),
  },
  "Follow it:": {
    ps: entry("List unfinished runs", () => import("./commands/ps.ts"), "definePs"),
    show: entry("Show one run", runs, "defineShow"),
    logs: entry("Print what a run or session said and did", () => import("./commands/logs.ts"), "defineLogs"),
    wait: entry("Wait for a run to end, and exit as it did", runs, "defineWait"),
    steer: entry("Add a message to a run in progress", runs, "defineSteer"),
    cancel: entry("Stop a run and all that it started", runs, "defineCancel"),
    retry: entry("Run a prompt again in the same session", run, "defineRetry"),
  },
  "Answer it:": {
    inbox: entry("List what waits for you", inbox, "defineInbox"),
    approve: entry("Allow an action or accept a plan", inbox, "defineApprove"),
    deny: entry("Refuse an action or dismiss a plan", inbox, "defineDeny"),
    answer: entry("Answer an agent's question", inbox, "defineAnswer"),
  },
  "Land it:": {
    diff: entry("Review a session's change", review, "defineDiff"),
    apply: entry("Merge the reviewed change into your checkout", review, "defineApply"),
    discard: entry("Drop a session's change, saving it to a ref first", review, "defineDiscard"),
  },
  "Models:": {
    provider: entry(
      "Model endpoints that any agent can run on",
      () => import("./commands/provider.ts"),
      "defineProvider",
    ),
    account: entry(
      "Sign agents in and out, in separate accounts",
      () => import("./commands/account.ts"),
      "defineAccount",
    ),
    gateway: entry("Use your providers from any other client", () => import("./commands/gateway.ts"), "defineGateway"),
    usage: entry("Show tokens and cost by day, agent and project", () => import("./commands/usage.ts"), "defineUsage"),
  },
  "Manage:": {
    session: entry(
      "List, search, rename, pin, archive, fork, export and delete sessions",
      () => import("./commands/session.ts"),
      "defineSession",
    ),
    project: entry("Show and trust this project's settings", () => import("./commands/project.ts"), "defineProject"),
    rule: entry(
      "Allow, ask and deny rules, grants and the audit log",
      () => import("./commands/rule.ts"),
      "defineRule",
    ),
    harness: entry("List agents, and add any that speaks ACP", () => import("./commands/harness.ts"), "defineHarness"),
    service: entry(
      "Start, stop and inspect the background service",
      () => import("./commands/service.ts"),
      "defineService",
    ),
    settings: entry("Show and change your settings", () => import("./commands/settings.ts"), "defineSettings"),
    backup: entry("Create, verify and restore backups", () => import("./commands/backup.ts"), "defineBackup"),
    clean: entry(
      "Remove old worktrees and logs, saving to a ref first",
      () => import("./commands/clean.ts"),
      "defineClean",
    ),
  },
};
