import { SkipForwardIcon } from "lucide-react";
import type { WorkflowRun } from "../../../../src/automation/api.ts";
import { StatusMark } from "../../entities/run/status.tsx";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { Scroller } from "../../shared/ui/layout.tsx";

const WIDTH = 168;
const HEIGHT = 52;
const LEVEL_GAP = 36;
const NEIGHBOUR_GAP = 14;

interface Step {
  id: string;
  kind: string;
  needs: string[];
  status?: WorkflowRun["steps"][number]["status"];
}

interface Props {
  steps: Step[];
  /** Levels go down instead of to the right. */
  downwards?: boolean;
  chosen?: string | undefined;
  onChoose?(id: string): void;
}

/** Each step stands one level beyond the furthest step that it needs. */
function placesOf(steps: Step[], downwards: boolean): Map<string, { x: number; y: number }> {
  const levels = new Map<string, number>();
  function levelOf(id: string): number {
    const needs = steps.find((step) => step.id === id)?.needs ?? [];
    if (!levels.has(id)) levels.set(id, Math.max(-1, ...needs.map(levelOf)) + 1);
    return levels.get(id) ?? 0;
  }
  return new Map(
    steps.map(({ id }, index) => {
      const level = levelOf(id);
      const position = steps.slice(0, index).filter((other) => levelOf(other.id) === level).length;
      const place = downwards
        ? { x: position * (WIDTH + NEIGHBOUR_GAP), y: level * (HEIGHT + LEVEL_GAP) }
        : { x: level * (WIDTH + LEVEL_GAP), y: position * (HEIGHT + NEIGHBOUR_GAP) };
      return [id, place];
    }),
  );
}

function edge(from: { x: number; y: number }, to: { x: number; y: number }, downwards: boolean): string {
  const bend = LEVEL_GAP / 2;
  if (downwards) {
    const x = from.x + WIDTH / 2;
    const y = from.y + HEIGHT;
    const endX = to.x + WIDTH / 2;
    return `M${x} ${y}C${x} ${y + bend} ${endX} ${to.y - bend} ${endX} ${to.y}`;
  }
  const x = from.x + WIDTH;
  const y = from.y + HEIGHT / 2;
  const endY = to.y + HEIGHT / 2;
  return `M${x} ${y}C${x + bend} ${y} ${to.x - bend} ${endY} ${to.x} ${endY}`;
}

function StepFace({ step: { id, kind, status } }: { step: Step }) {
  return (
    <>
      {status === "skipped" && <SkipForwardIcon size={14} className="text-muted" />}
      {status && status !== "skipped" && <StatusMark status={status === "pending" ? "queued" : status} />}
      <span className="min-w-0">
        <span className="block truncate font-medium">{id}</span>
        <span className="text-xs text-muted">
          {status === "skipped" ? t("step.skipped") : tOr(`kind.${kind}`, kind)}
        </span>
      </span>
    </>
  );
}

export function StepGraph({ steps, downwards = false, chosen, onChoose }: Props) {
  const places = placesOf(steps, downwards);
  const at = (id: string) => places.get(id) ?? { x: 0, y: 0 };
  const size = {
    width: Math.max(0, ...steps.map(({ id }) => at(id).x)) + WIDTH,
    height: Math.max(0, ...steps.map(({ id }) => at(id).y)) + HEIGHT,
  };
  const Node = onChoose ? "button" : "div";
  return (
    <Scroller label={t("workflow.graph")} className="card bg-side p-4">
      <div className={downwards ? "relative mx-auto" : "relative"} style={size}>
        <svg {...size} aria-hidden="true" className="absolute fill-none stroke-muted/50">
          {steps.flatMap(({ id, needs }) =>
            needs.map((need) => <path key={`${need} ${id}`} d={edge(at(need), at(id), downwards)} />),
          )}
        </svg>
        {steps.map((step) => (
          <Node
            key={step.id}
            aria-pressed={onChoose && step.id === chosen}
            className="card absolute flex items-center gap-2 px-3 text-left text-sm aria-pressed:border-accent"
            style={{ left: at(step.id).x, top: at(step.id).y, width: WIDTH, height: HEIGHT }}
            onClick={() => onChoose?.(step.id)}
          >
            <StepFace step={step} />
          </Node>
        ))}
      </div>
    </Scroller>
  );
}
