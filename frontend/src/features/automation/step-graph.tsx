import { SkipForwardIcon } from "lucide-react";
import type { WorkflowRun } from "../../../../src/automation/api.ts";
import { StatusMark } from "../../entities/run/status.tsx";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { Graph, type GraphProps } from "../../shared/ui/graph.tsx";

interface Step {
  id: string;
  kind: string;
  needs: string[];
  status?: WorkflowRun["steps"][number]["status"];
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

export function StepGraph({ steps, ...graph }: { steps: Step[] } & Omit<GraphProps, "label" | "nodes">) {
  const nodes = steps.map((step) => ({ id: step.id, needs: step.needs, face: <StepFace step={step} /> }));
  return <Graph label={t("workflow.graph")} nodes={nodes} {...graph} />;
}
