import type { Run } from "../../contracts/execution.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import type { Clock } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { sha256 } from "../../core/security.ts";
import { VERSION } from "../../core/version.ts";
import type { Sessions } from "../../sessions/api.ts";
import { type Span, type Timeline, timelineOf } from "./timeline.ts";

const INTERNAL_SPAN = 1;
const ERROR_STATUS = 2;
const TIMEOUT_MS = 10_000;

interface Deps {
  sessions: Sessions;
  clock: Clock;
  logger: Logger;
  userConfig(): UserConfig;
  environment(): Promise<Environment>;
}

const attributes = (values: Record<string, string | number | null>) =>
  Object.entries(values).flatMap(([key, value]) =>
    value === null
      ? []
      : { key, value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value } },
  );

/** A run as OTLP JSON. It holds timings and counts: no prompt, command, path or output. */
function traceOf({ id, sessionId, settings, status, usage, createdAt }: Run, { totalMs, spans }: Timeline): unknown {
  const spanId = (key: number): string => sha256(`${id} ${key}`).slice(0, 16);
  const moment = (offset: number): string => `${Date.parse(createdAt) + offset}000000`;
  const span = ({ seq, startMs, durationMs, failed }: Omit<Span, "kind" | "name">, name: string) => ({
    traceId: sha256(id).slice(0, 32),
    spanId: spanId(seq),
    name,
    kind: INTERNAL_SPAN,
    status: failed ? { code: ERROR_STATUS } : {},
    startTimeUnixNano: moment(startMs),
    endTimeUnixNano: moment(startMs + durationMs),
  });
  const about = attributes({
    "gigaloom.run.id": id,
    "gigaloom.run.status": status,
    "gen_ai.conversation.id": sessionId,
    "gen_ai.agent.name": settings.agent,
    "gen_ai.request.model": settings.model,
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
  });
  const root = {
    ...span({ seq: 0, startMs: 0, durationMs: totalMs, failed: status !== "succeeded" }, "run"),
    attributes: about,
  };
  let phase = 0;
  const children = spans.map((one) => {
    if (one.kind === "phase") phase = one.seq;
    return {
      ...span(one, one.kind === "phase" ? one.name : one.kind),
      parentSpanId: spanId(one.kind === "phase" ? 0 : phase),
    };
  });
  const resource = { attributes: attributes({ "service.name": "gigaloom", "service.version": VERSION }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "gigaloom" }, spans: [root, ...children] }] }] };
}

/** Does nothing unless the user has set `traces`. A failure is only logged. */
export async function exportTrace(deps: Deps, runId: string): Promise<void> {
  try {
    const { traces } = deps.userConfig();
    const run = traces ? deps.sessions.run(runId) : undefined;
    if (!traces || !run) return;
    const env = await deps.environment();
    const pairs = env.OTEL_EXPORTER_OTLP_HEADERS?.split(",").map((pair) =>
      pair.split(/=(.*)/, 2).map((part) => decodeURIComponent(part.trim())),
    );
    const headers = { ...Object.fromEntries(pairs ?? []), "content-type": "application/json" };
    const body = JSON.stringify(traceOf(run, await timelineOf(deps, run)));
    const { ok, status } = await fetchWith(env, TIMEOUT_MS)(traces, { method: "POST", headers, body });
    if (!ok) deps.logger.info(`The trace collector answered ${status}.`);
  } catch (error) {
    deps.logger.info(`The trace of ${runId} was not sent: ${reasonOf(error).message}`);
  }
}
