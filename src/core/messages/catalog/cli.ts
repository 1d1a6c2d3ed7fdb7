import type { TerminalEntry } from "../entry.ts";

export const CLI = {
  "cli.noAutomationStarted": {
    message: "This project has started no {kind}.",
    remedy: "Start one with `giga {kind} run`.",
  },
  "cli.unknownDefinition": {
    message: "There is none named {name}.",
    remedy: "See `giga {kind} list`.",
  },
  "cli.notGigaLoom": {
    message: "Something other than GigaLoom answered, with status {status}.",
    remedy: "Check the address with `giga service status`.",
  },
  "cli.arenaHasNoWinner": {
    message: "{id} has no winner.",
    remedy: "Wait for it, or choose one with `giga arena pick {id} AGENT`.",
  },
  "cli.commandAfterDashes": {
    message: "The command goes after `--`, and only a session's id before it.",
    remedy: "For example: `giga exec -- npm test`, or `giga exec ses_4f -- npm test`.",
  },
  "cli.unknownShell": {
    message: "There is no completion for {shell}.",
    remedy: "Choose one of {shells}.",
  },
  "cli.queueInUse": {
    message: "A service has the data folder, so its queue cannot be repaired.",
    remedy: "Run `giga service stop`, and try again.",
  },
  "cli.emptyRequestId": {
    message: "The id is empty.",
    remedy: "See `giga inbox{flags}`.",
  },
  "cli.digestNamesOne": {
    message: "A digest names one session's change.",
    remedy: "Land one session with --expect, or several without it.",
  },
  "cli.nothingToLand": {
    message: "No session here has a change that waits.",
    remedy: "See `giga session list`.",
  },
  "cli.allTakesNoIds": {
    message: "--all takes no ids.",
    remedy: "Leave out one or the other.",
  },
  "cli.neverQueued": {
    message: "{typed} was never queued.",
    remedy: "See `giga landing list`.",
  },
  "cli.folderExists": {
    message: "{folder} already exists.",
    remedy: "Choose another name.",
  },
  "cli.toolFailed": {
    message: "{output}",
    remedy: "`giga mcp probe {name} --json` shows its tools and their arguments.",
  },
  "cli.previewStopped": {
    message: "The preview was stopped before it was up.",
    remedy: "Start it again.",
  },
  "cli.detachOrStop": {
    message: "--detach starts a preview, and --stop ends one.",
    remedy: "Pass only one of them.",
  },
  "cli.reviewNeedsTerminal": {
    message: "`giga review` asks about each hunk, so it needs a terminal.",
    remedy: "In a script, use `giga diff`, `giga discard -- PATH` and `giga apply`.",
  },
  "cli.patchOnTerminal": {
    message: "--patch prints raw bytes, which could upset a terminal.",
    remedy: "Send it to a file or a pipe.",
  },
  "cli.promptNotText": {
    message: "The prompt is not UTF-8 text.",
    remedy: "Save the file as UTF-8.",
  },
  "cli.promptEmpty": {
    message: "The prompt is empty.",
    remedy: 'Say what you want done: `giga run "fix the failing test"`, or pipe it in with `giga run -`.',
  },
  "cli.notEnded": {
    message: "{ids} {count, plural, one {has} other {have}} not ended yet.",
    remedy: "Wait again, or `giga cancel` it.",
  },
  "cli.steerNeedsText": {
    message: "There is an id but no message.",
    remedy: "Use `giga steer {id} TEXT`.",
  },
  "cli.unknownSchedule": {
    message: "There is no schedule named {name}.",
    remedy: "See `giga schedule list`.",
  },
  "cli.serviceHasFolder": {
    message: "A service already has this data folder.",
    remedy: "Stop it with `giga service stop`.",
  },
  "cli.taskNotBegun": {
    message: "{id} has not begun, so it has no change.",
    remedy: "`giga task show {id}` says how it stands.",
  },
  "cli.importNeedsOneSource": {
    message: "Tasks are imported either from a file or from issues.",
    remedy: "Use `giga task import FILE`, or `giga task import --issues [--label L]`.",
  },
  "cli.detachNeedsFollow": {
    message: "--detach leaves following running, and nothing is to be followed.",
    remedy: "Add --follow, or leave out --detach.",
  },
  "cli.nothingToEdit": {
    message: "The command names nothing to change.",
    remedy: "Pass --prompt, --title, --after or a run option.",
  },
  "cli.editorFailed": {
    message: "{editor} failed, so the task is as it was.",
    remedy: "Pass --prompt, --title, --after or a run option.",
  },
  "cli.unknownReportFormat": {
    message: "The name {path} does not say which format to write.",
    remedy: "End it in .md, .html or .json.",
  },
  "cli.terminalUnclear": {
    message: "{isAmbiguous, select, true {Several terminals are} other {No terminal is}} open.",
    remedy: "See `giga terminal list`.",
  },
  "cli.workerHasNoToken": {
    message: "This worker has no token.",
    remedy: "Export GIGALOOM_WORKER_TOKEN as what `giga worker add NAME` prints on the hub.",
  },
  "cli.hubNotHttps": {
    message: "{hub} is not an https address.",
    remedy: "Give the hub's team.origin, or http://127.0.0.1:PORT through an SSH tunnel.",
  },
  "cli.insideRun": {
    message: "This command is inside a GigaLoom run, and cannot do that from there.",
    remedy: "Ask the user to do this from their own terminal.",
  },
  "cli.planChanged": {
    message: "The plan is no longer the one that was expected.",
    remedy: "Look at it again with --dry-run.",
  },
  "cli.outputNotWritten": {
    message: "{path} could not be written: {cause}",
    remedy: "Choose another --output.",
  },
  "cli.notFile": {
    message: "{path} is not a file.",
    remedy: "Give the path of one that exists.",
  },
  "cli.terminalCut": {
    message: "The connection to the terminal was cut.",
    remedy: "`giga terminal list` shows whether it still runs.",
  },
  "cli.serviceEndedAtStart": { message: "The service ended while it was starting." },
  "cli.serviceSilent": { message: "Another process holds the data folder, but no service answers." },
  "cli.serviceNotStopped": { message: "The service (pid {pid}) has not stopped." },
  "cli.seeServiceLog": { remedy: "See {hasPath, select, true {{path}} other {`giga service logs`}}." },
  "cli.serviceStoppedEarly": {
    message: "The service stopped before it answered.",
    remedy: "Check with `giga ps --all` what took effect, then try again.",
  },
  "cli.serviceWasStopped": {
    message: "The service was told to stop, so this command no longer follows the work.",
    remedy: "Nothing is lost. Type `giga` to see where it stands, and how to go on.",
  },
  "cli.folderGone": {
    message: "The current folder no longer exists.",
    remedy: "Change to one that does.",
  },
  "cli.notOwnSession": {
    message: "An agent can message only the sessions that it started.",
    remedy: "Start a new one.",
  },
  "cli.needsSubcommand": { message: "{command} needs a subcommand." },
  "cli.seeHelp": { remedy: "See `{command} --help`." },
  "cli.unknownCommand": {
    message: "unknown command ''{word}''",
    remedy: "Did you mean {guesses}?",
  },
  "cli.flagsBeforeAgent": {
    message: "These flags go before an agent's name, and --model needs --provider.",
    remedy: "For example: `giga --provider ID --model M codex`.",
  },
  "cli.commentEmpty": { message: "The comment is empty.", remedy: "Write its text after the place." },
  "cli.commentLine": {
    message: "{path} has no line {line} of text.",
    remedy: "`giga diff` shows the files and their lines.",
  },
  "cli.commentPlace": { message: "{place} names no line.", remedy: "Write FILE:LINE, such as src/cart.ts:12." },
  "cli.noComments": { message: "{place} has no unsent comment.", remedy: "`giga comment list` shows those that wait." },
  "cli.emptyId": {
    message: "The id is empty.",
    remedy: "Give an id, or leave it out.",
  },
  "cli.sessionUnclear": {
    message: "{why}:\n{sessions}",
    remedy: "Add the id of the one that you mean.",
  },
  "cli.cannotAsk": {
    message: "{question} There is no terminal to ask on.",
    remedy: "Pass --yes to confirm.",
  },
  "cli.undoTakesNoPaths": {
    message: "--undo takes back a whole {step}.",
    remedy: "Leave out the paths.",
  },
  "cli.declined": {
    message: "Nothing was changed.",
    remedy: "Run the command again when you want it.",
  },
} as const satisfies Record<`cli.${string}`, TerminalEntry>;
