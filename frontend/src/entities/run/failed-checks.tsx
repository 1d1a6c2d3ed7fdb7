import type { Run } from "../../../../src/contracts/execution.ts";
import { useApi } from "../../shared/api/queries.ts";
import { CallLine } from "../session/call.tsx";

/** The checks that failed at a run's end, each with its output. */
export function FailedChecks({ run: { id, checks } }: { run: Pick<Run, "id" | "checks"> }) {
  const enabled = checks.some(({ passed }) => !passed);
  const all = useApi("GET /api/runs/{id}/checks", { id }, { enabled, fixed: true }).data?.items ?? [];
  const failed = all.slice(-checks.length).filter(({ passed }) => !passed);
  return failed.map(({ command, output, exitCode }) => (
    <CallLine key={command} kind="check" status="failed" target={command} output={output} exitCode={exitCode} />
  ));
}
