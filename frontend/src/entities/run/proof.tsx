import type { Proof } from "../../../../src/contracts/proof.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Badge } from "../../shared/ui/layout.tsx";
import { Findings } from "./findings.tsx";

const TONES = { proven: "good", unproven: "warn", unknown: undefined, none: undefined } as const;

export function ProofSummary({ proof: { tests, findings } }: { proof: Pick<Proof, "tests" | "findings"> }) {
  return (
    <div className="space-y-1 text-sm text-muted">
      <p className="flex flex-wrap items-center gap-2">
        <Badge tone={TONES[tests]}>{t(`proof.${tests}`)}</Badge>
        {t(`proof.${tests}.why`)}
      </p>
      <Findings findings={findings} className="pt-2 text-ink" />
    </div>
  );
}
