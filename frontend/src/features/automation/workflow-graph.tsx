import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { AutomationView } from "../../../../src/automation/api.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { buttonClass } from "../../shared/ui/controls.tsx";
import { Output, Section } from "../../shared/ui/layout.tsx";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { Problem, WithCode } from "../../shared/ui/states.tsx";
import { StepGraph } from "./step-graph.tsx";

export function WorkflowGraph({ view: { steps = [], outputs = {}, sessionId } }: { view: AutomationView }) {
  const [chosen, setChosen] = useState<string>();
  const step = steps.find(({ id }) => id === chosen) ?? steps.findLast(({ output, error }) => output || error);
  const requests =
    useApi("GET /api/inbox").data?.items.filter(
      (item) => item.sessionId === sessionId || steps.some(({ runIds }) => runIds.includes(item.runId)),
    ) ?? [];
  return (
    <>
      <StepGraph steps={steps} chosen={step?.id} onChoose={setChosen} />
      {steps.map(
        ({ id, warning, warningMessage }) =>
          warning && (
            <p key={id} className="text-sm text-warn">
              <WithCode text={said(warningMessage ?? warning)} />
            </p>
          ),
      )}
      {requests.map((item, index) => (
        <RequestCard key={item.id} item={item} isFirst={index === 0} />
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
          {step.error && <Problem error={step.errorMessage ?? { message: step.error }} withoutRemedy />}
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
