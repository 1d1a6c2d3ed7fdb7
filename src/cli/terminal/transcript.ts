import type { EventData, SessionEvent } from "../../contracts/events.ts";
import { duration, keepEnd, truncate } from "../../core/text.ts";
import type { Output } from "./output.ts";
import { indent, oneLine, plain, upcoming } from "./text.ts";
import { VERBS } from "./views.ts";

const TAIL_LENGTH = 4000;
const TAIL_LINES = 12;
const STEP_MARKS = { pending: "○", active: "◐", done: "●" };

export interface Transcript {
  show(event: SessionEvent): void;
  /** Ends a line that streamed text left open. */
  settle(): void;
}

/** Shows events as they come: the agent's words on stdout, all else on stderr. Output is shown when its call fails. */
export function createTranscript(out: Output, { withPrompts = false, verbose = false } = {}): Transcript {
  const { paint } = out.stderr;
  const tails = new Map<string, string>();
  const trials = new Set<string>();
  let openLine: Output["stdout"] | undefined;

  function settle(): void {
    openLine?.write("\n");
    openLine = undefined;
  }
  function stream(channel: Output["stdout"], text: string, style: (text: string) => string = String): void {
    if (openLine !== channel) settle();
    channel.write(style(plain(text)));
    openLine = text.endsWith("\n") ? undefined : channel;
  }
  function note(line: string): void {
    settle();
    out.note(line);
  }
  function showEnd(id: string, failed: boolean): void {
    const tail = plain(tails.get(id) ?? "").trimEnd();
    if (failed && tail) note(paint.dim(indent(tail.split("\n").slice(-TAIL_LINES).join("\n"), "  │ ")));
    tails.delete(id);
  }
  function showToolEnd({ id, status, exitCode }: EventData<"tool.finished">): void {
    // A trial is often meant to fail, and the findings quote the output that matters.
    const isTrial = trials.delete(id);
    showEnd(id, status === "failed" && !isTrial);
    if (isTrial && status !== "canceled") note(paint.dim(`  it ${status === "failed" ? "fails" : "passes"} there`));
    else if (status === "failed") note(paint.red(`  ✗ failed${exitCode ? ` with exit code ${exitCode}` : ""}`));
  }

  function show({ type, data }: SessionEvent): void {
    switch (type) {
      case "run.queued":
      case "run.edited":
        return withPrompts ? note(paint.bold(indent(plain(data.prompt), "› "))) : undefined;
      case "run.status":
        if (!data.resumesAt || Date.parse(data.resumesAt) <= Date.now()) return undefined;
        return note(paint.yellow(`Waiting until ${upcoming(data.resumesAt)}. \`giga retry\` tries now.`));
      case "run.steered":
        return note(paint.bold(indent(plain(data.text), "› ")));
      case "message.delta":
        return stream(out.stdout, data.text);
      case "message.completed":
        return settle();
      case "reasoning.delta":
        return verbose ? stream(out.stderr, data.text, paint.dim) : undefined;
      case "tool.started":
        if (data.kind === "trial") trials.add(data.id);
        return note(paint.dim(`• ${VERBS[data.kind]} ${truncate(oneLine(data.target), 200)}`));
      case "check.started":
        return note(paint.dim(`• Check ${oneLine(data.command)}`));
      case "tool.output":
      case "check.output":
        if (verbose) return stream(out.stderr, data.text, paint.dim);
        return void tails.set(data.id, keepEnd((tails.get(data.id) ?? "") + data.text, TAIL_LENGTH));
      case "tool.finished":
        return showToolEnd(data);
      case "check.finished":
        showEnd(data.id, !data.passed);
        return note(
          data.passed
            ? paint.green(`  ✓ passed in ${duration(data.durationMs)}`)
            : paint.red(`  ✗ failed with exit code ${data.exitCode}`),
        );
      case "plan.updated":
        return note(
          paint.dim(data.steps.map(({ status, text }) => `  ${STEP_MARKS[status]} ${oneLine(text)}`).join("\n")),
        );
      case "policy.decided":
      case "approval.resolved":
        if (data.decision.allowed || data.decision.by === "run-ended") return undefined;
        return note(paint.yellow(`  ✗ denied${data.decision.reason ? `: ${oneLine(data.decision.reason)}` : ""}`));
      case "notice":
        return note(`${paint.yellow("note:")} ${plain(data.message)}`);
      default:
        return undefined;
    }
  }

  return { show, settle };
}
