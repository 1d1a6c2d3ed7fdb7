import { type Entry, entry } from "../registry.ts";

const run = () => import("./run.ts");
const runs = () => import("./runs.ts");
const inbox = () => import("./inbox.ts");
const check = () => import("./check.ts");
const review = () => import("./review.ts");

const land = () => import("./land.ts");
const pr = () => import("./pr.ts");
const publish = () => import("./publish.ts");
const history = () => import("./history.ts");
const receipt = () => import("./receipt.ts");

/** Every command, by its heading in the help. Only the one that was typed is loaded. */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  "Start work:": {
    run: entry("Give an agent a job, in a git worktree of its own", run, "defineRun"),
    chat: entry("Talk with an agent in the terminal, turn after turn", () => import("./chat.ts"), "defineChat"),
    task: entry("Hand over a backlog, and review what came of it", () => import("./task.ts"), "defineTask"),
    demo: entry("See the whole job with a scripted agent; no account needed", () => import("./demo.ts"), "defineDemo"),
    ui: entry("Open the Cockpit in a browser", () => import("./ui.ts"), "defineUi"),
    native: entry("Find and continue the agents' own conversations", () => import("./native.ts"), "defineNative"),
    terminal: entry(
      "A shell, or an agent's own UI, in a session's worktree",
      () => import("./terminal.ts"),
      "defineTerminal",
    ),
    init: entry("Propose set-up and checks for this project", () => import("./init.ts"), "defineInit"),
  },
  "Follow it:": {
    ps: entry("List unfinished runs", () => import("./ps.ts"), "definePs"),
    show: entry("Show one run", runs, "defineShow"),
    logs: entry("Print what a run or session said and did", () => import("./logs.ts"), "defineLogs"),
    wait: entry("Wait for runs to end, and exit as they did", runs, "defineWait"),
    steer: entry("Add a message to a run in progress", runs, "defineSteer"),
    cancel: entry("Stop a run and all that it started", runs, "defineCancel"),
    retry: entry("Run a prompt again in the same session", run, "defineRetry"),
    rewind: entry("Take files and conversation back to an earlier turn", history, "defineRewind"),
    handoff: entry("Continue a session with another agent", history, "defineHandoff"),
    replay: entry("Repeat a run from its start, and compare the two", history, "defineReplay"),
  },
  "Answer it:": {
    inbox: entry("List what waits for you", inbox, "defineInbox"),
    approve: entry("Allow an action or accept a plan", inbox, "defineApprove"),
    deny: entry("Refuse an action or dismiss a plan", inbox, "defineDeny"),
    answer: entry("Answer an agent's question", inbox, "defineAnswer"),
  },
  "Land it:": {
    diff: entry("Show a session's change", review, "defineDiff"),
    review: entry(
      "Go through a change hunk by hunk, to keep, drop or comment",
      () => import("./review-hunks.ts"),
      "defineReview",
    ),
    comment: entry(
      "Comment on lines of a change, and send that to the agent",
      () => import("./comment.ts"),
      "defineComment",
    ),
    check: entry("Run a session's checks again, with no agent", check, "defineCheck"),
    exec: entry("Run a command in a session's worktree", check, "defineExec"),
    preview: entry("Run the changed app, and print its address", () => import("./preview.ts"), "definePreview"),
    files: entry("List or read the files in a session's worktree", () => import("./files.ts"), "defineFiles"),
    open: entry("Open a session's worktree in your editor", history, "defineOpen"),
    apply: entry("Merge the reviewed change into your checkout", review, "defineApply"),
    land: entry("Put changes on a branch, if the checks pass on the result", land, "defineLand"),
    landing: entry("List, follow and cancel what is in the landing queue", land, "defineLanding"),
    discard: entry("Drop a session's change or some files of it, saving it to a ref first", review, "defineDiscard"),
    commit: entry("Commit the reviewed change on the session's branch", publish, "defineCommit"),
    push: entry("Push a session's branch", publish, "definePush"),
    pr: entry("Open a pull request for a session's branch", pr, "definePr"),
    receipt: entry("Export and verify the signed record of a change", receipt, "defineReceipt"),
  },
  "Automate:": {
    agent: entry(
      "Saved agents: a harness with settings and instructions",
      () => import("./workflow.ts"),
      "defineAgent",
    ),
    workflow: entry(
      "Run a graph of agent, command and approval steps",
      () => import("./workflow.ts"),
      "defineWorkflow",
    ),
    schedule: entry("Start work at set times", () => import("./schedule.ts"), "defineSchedule"),
    arena: entry(
      "Give one job to several agents, and rank them by your checks",
      () => import("./arena.ts"),
      "defineArena",
    ),
    eval: entry("Measure agents on your own cases or history", () => import("./eval.ts"), "defineEval"),
    promote: entry("Turn a run into an agent, workflow or eval file", () => import("./workflow.ts"), "definePromote"),
  },
  "Models:": {
    provider: entry("Model endpoints that any agent can run on", () => import("./provider.ts"), "defineProvider"),
    account: entry("Sign agents in and out, in separate accounts", () => import("./account.ts"), "defineAccount"),
    gateway: entry("Use your providers from any other client", () => import("./provider.ts"), "defineGateway"),
  },
  "Extend:": {
    mcp: entry("MCP servers that any agent can be given", () => import("./mcp.ts"), "defineMcp"),
    skill: entry("Skills that any agent can be given", () => import("./skill.ts"), "defineSkill"),
    integration: entry(
      "Find and install servers, skills, plugins and agents",
      () => import("./integration.ts"),
      "defineIntegration",
    ),
    plugin: entry("npm packages that add agents and catalogs to GigaLoom", () => import("./plugin.ts"), "definePlugin"),
  },
  "Share:": {
    worker: entry("Do another machine's runs, or list and admit workers", () => import("./worker.ts"), "defineWorker"),
    team: entry("See and end the sign-ins to this service", () => import("./team.ts"), "defineTeam"),
  },
  "Manage:": {
    session: entry(
      "List, search, rename, pin, archive, fork, export and delete sessions",
      () => import("./session.ts"),
      "defineSession",
    ),
    project: entry("Show and trust this project's settings", () => import("./project.ts"), "defineProject"),
    memory: entry("Notes that this project's agents are told", () => import("./memory.ts"), "defineMemory"),
    rule: entry("Allow, ask and deny rules, grants and the audit log", () => import("./rule.ts"), "defineRule"),
    harness: entry("List agents, and add any that speaks ACP", () => import("./harness.ts"), "defineHarness"),
    service: entry("Start, stop and inspect the background service", () => import("./service.ts"), "defineService"),
    settings: entry("Show and change your settings", () => import("./settings.ts"), "defineSettings"),
    usage: entry("Show tokens and cost by day, agent and project", () => import("./usage.ts"), "defineUsage"),
    backup: entry("Create, verify and restore backups", () => import("./backup.ts"), "defineBackup"),
    clean: entry(
      "Show disk usage, and remove old worktrees, tasks, branches and logs",
      () => import("./clean.ts"),
      "defineClean",
    ),
    doctor: entry(
      "Find what stands in the way of a run, and how to mend it",
      () => import("./doctor.ts"),
      "defineDoctor",
    ),
    completion: entry("Print tab completion for your shell", () => import("./completion.ts"), "defineCompletion"),
    inventory: entry("List every command, route, event and export", () => import("./inventory.ts"), "defineInventory"),
    support: entry("Write a bundle for a bug report", receipt, "defineSupport"),
  },
};
