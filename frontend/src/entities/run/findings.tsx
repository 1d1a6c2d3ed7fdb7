import { placeOf, wordsOf } from "../../../../src/contracts/finding-words.ts";
import type { Finding } from "../../../../src/contracts/findings.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Badge } from "../../shared/ui/layout.tsx";
import { WithCode } from "../../shared/ui/states.tsx";

const TONES = { hold: "bad", look: "warn", note: undefined } as const;
const COLORS = { hold: "text-bad", look: "text-warn", note: "text-muted" } as const;

/** With the output that supports it. */
export function FindingCard({ finding }: { finding: Finding }) {
  const { kind, level, path, command, output } = finding;
  return (
    <div className="space-y-1 text-sm">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={TONES[level]}>{t(`finding.${kind}`)}</Badge>
        {path && <code className="font-mono text-xs text-muted wrap-anywhere">{placeOf(finding)}</code>}
      </p>
      <p className="wrap-anywhere">
        <WithCode text={said(wordsOf(finding))} />
      </p>
      {output && (
        <details>
          <summary className="min-h-6 text-muted hover:text-ink">{t("finding.output")}</summary>
          <pre className="rounded bg-wash p-2 font-mono text-xs whitespace-pre-wrap wrap-anywhere">
            {`$ ${command}\n${output}`}
          </pre>
        </details>
      )}
    </div>
  );
}

const keyOf = (finding: Finding): string => [finding.kind, placeOf(finding), finding.text].join();

export function Findings({ findings, className = "" }: { findings: readonly Finding[]; className?: string }) {
  if (findings.length === 0) return null;
  return (
    <ul aria-label={t("findings")} className={`space-y-3 ${className}`}>
      {findings.map((finding) => (
        <li key={keyOf(finding)}>
          <FindingCard finding={finding} />
        </li>
      ))}
    </ul>
  );
}

/** One line for each, where there is no room for more. */
export function FindingLines({ findings }: { findings: readonly Finding[] }) {
  return findings.map((finding) => (
    <span
      key={keyOf(finding)}
      className={`line-clamp-3 text-xs whitespace-normal wrap-anywhere ${COLORS[finding.level]}`}
    >
      {t(`finding.${finding.kind}`)}
      {finding.path && ` · ${placeOf(finding)}`}: <WithCode text={said(wordsOf(finding))} />
    </span>
  ));
}
