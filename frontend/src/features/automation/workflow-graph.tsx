import { Link } from "@tanstack/react-router";
import { SkipForwardIcon } from "lucide-react";
import { useState } from "react";
import type { AutomationView, WorkflowRun } from "../../../../src/automation/api.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { StatusMark } from "../../entities/run/status.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { buttonClass } from "../../shared/ui/controls.tsx";
import { Output, Scroller, Section } from "../../shared/ui/layout.tsx";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { Problem, WithCode } from "../../shared/ui/states.tsx";

const WIDTH = 168;
const HEIGHT = 52;
const GAP_X = 40;
const GAP_Y = 14;

type Steps = WorkflowRun["steps"];

/** Each step stands one column right of the furthest step that it needs. */
function placesOf(steps: Steps): Map<string, { x: number; y: number }> {
  const columns = new Map<string, number>();
  function columnOf(id: string): number {
    if (!columns.has(id))
      columns.set(id, Math.max(-1, ...(steps.find((step) => step.id === id)?.needs.map(columnOf) ?? [])) + 1);
    return columns.get(id) ?? 0;
  }
  return new Map(
    steps.map(({ id }, index) => [
      id,
      {
        x: columnOf(id) * (WIDTH + GAP_X),
        y: steps.slice(0, index).filter((other) => columnOf(other.id) === columnOf(id)).length * (HEIGHT + GAP_Y),
      },
    ]),
  );
}

export function WorkflowGraph({ view: { steps = [], outputs = {}, sessionId } }: { view: AutomationView }) {
  const [chosen, setChosen] = useState<string>();
  const places = placesOf(steps);
  const at = (id: string) => places.get(id) ?? { x: 0, y: 0 };
  const size = {
    width: Math.max(0, ...steps.map(({ id }) => at(id).x)) + WIDTH,
    height: Math.max(0, ...steps.map(({ id }) => at(id).y)) + HEIGHT,
  };
  const edge = (from: string, to: string): string => {
    const x = at(from).x + WIDTH;
    const y = at(from).y + HEIGHT / 2;
    const endX = at(to).x;
    const endY = at(to).y + HEIGHT / 2;
    return `M${x} ${y}C${x + GAP_X / 2} ${y} ${endX - GAP_X / 2} ${endY} ${endX} ${endY}`;
  };
  const step = steps.find(({ id }) => id === chosen) ?? steps.findLast(({ output, error }) => output || error);
  const requests =
    useApi("GET /api/inbox").data?.items.filter(
      (item) => item.sessionId === sessionId || steps.some(({ runIds }) => runIds.includes(item.runId)),
    ) ?? [];
  return (
    <>
      <Scroller label={t("workflow.graph")} className="card bg-side p-4">
        <div className="relative" style={size}>
          <svg {...size} aria-hidden="true" className="absolute fill-none stroke-muted/50">
            {steps.flatMap(({ id, needs }) => needs.map((need) => <path key={`${need} ${id}`} d={edge(need, id)} />))}
          </svg>
          {steps.map(({ id, kind, status }) => (
            <button
              key={id}
              type="button"
              aria-pressed={id === step?.id}
              className="card absolute flex items-center gap-2 px-3 text-left text-sm aria-pressed:border-accent"
              style={{ left: at(id).x, top: at(id).y, width: WIDTH, height: HEIGHT }}
              onClick={() => setChosen(id)}
            >
              {status === "skipped" ? (
                <SkipForwardIcon size={14} className="text-muted" />
              ) : (
                <StatusMark status={status === "pending" ? "queued" : status} />
              )}
              <span className="min-w-0">
                <span className="block truncate font-medium">{id}</span>
                <span className="text-xs text-muted">
                  {status === "skipped" ? t("step.skipped") : tOr(`kind.${kind}`, kind)}
                </span>
              </span>
            </button>
          ))}
        </div>
      </Scroller>
      {steps.map(
        ({ id, warning }) =>
          warning && (
            <p key={id} className="text-sm text-warn">
              <WithCode text={warning} />
            </p>
          ),
      )}
      {requests.map((item) => (
        <RequestCard key={item.id} item={item} />
      ))}
      {step && (
        <Section
          title={step.id}
          actions={step.runIds.slice(-5).map((id) => (
            <Link key={id} to="/runs/$id" params={{ id }} className={buttonClass()}>
              {t("run")}
            </Link>
          ))}
        >
          {step.error && <Problem error={{ message: step.error }} />}
          {step.kind === "command" ? (
            <Output label={t("call.output")} text={step.output} />
          ) : (
            <Markdown text={step.output} />
          )}
        </Section>
      )}
      {Object.entries(outputs).map(([name, text]) => (
        <Section key={name} title={`${t("call.output")}: ${name}`}>
          <Markdown text={text} />
        </Section>
      ))}
    </>
  );
}
