import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { createStore } from "../../shared/lib/store.ts";
import { type Choice, Picker } from "../../shared/ui/controls.tsx";

/** Where the automation page starts things. */
export const chosenLabel = createStore("");

/** Shows nothing until a worker has a label. */
export function WorkerPicker({
  value,
  onChange,
}: {
  value: string | null | undefined;
  onChange(label: string | null): void;
}) {
  const labels = [...new Set(useApi("GET /api/workers").data?.items.flatMap((worker) => worker.labels))];
  if (labels.length === 0 && !value) return null;
  return (
    <Picker
      quiet
      label={t("worker.where")}
      value={value ?? ""}
      choices={[["", t("worker.here")], ...labels.map((label): Choice<string> => [label, label])]}
      onChange={(label) => onChange(label || null)}
    />
  );
}
