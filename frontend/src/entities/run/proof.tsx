import type { Proof } from "../../../../src/contracts/proof.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Badge } from "../../shared/ui/layout.tsx";

const TONES = { proven: "good", unproven: "warn", none: undefined } as const;

export function ProofSummary({ proof: { tests, touched } }: { proof: Pick<Proof, "tests" | "touched"> }) {
  return (
    <div className="space-y-1 text-sm text-muted">
      <p className="flex flex-wrap items-center gap-2">
        <Badge tone={TONES[tests]}>{t(`proof.${tests}`)}</Badge>
        {t(`proof.${tests}.why`)}
      </p>
      {touched.map(({ path, kind, change }) => (
        <p key={path} className="wrap-anywhere">
          {t(`proof.${kind}`)}: <code className="text-warn">{path}</code> ({t(`proof.${change}`)})
        </p>
      ))}
    </div>
  );
}
