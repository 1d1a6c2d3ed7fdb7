import { placeOf, wordsOf } from "../../../../src/contracts/finding-words.ts";
import type { Finding } from "../../../../src/contracts/findings.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Badge, Output } from "../../shared/ui/layout.tsx";
import { WithCode } from "../../shared/ui/states.tsx";

const TONES = { hold: "bad", look: "warn", note: undefined } as const;
const COLORS = { hold: "text-bad", look: "text-warn", note: "text-muted" } as const;

export function FindingHead({ finding }: { finding: Finding }) {
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <Badge tone={TONES[finding.level]}>{t(`finding.${finding.kind}`)}</Badge>
      {finding.path && <code className="font-mono text-xs text-muted wrap-anywhere">{placeOf(finding)}</code>}
    </span>
  );
}

/** With the output that supports it, which `isOpen` shows at once. */
export function FindingCard({ finding, isOpen }: { finding: Finding; isOpen?: boolean | undefined }) {
  const { command, output } = finding;
  return (
    <div className="space-y-1 text-sm">
      <FindingHead finding={finding} />
      <p className="wrap-anywhere">
        <WithCode text={said(wordsOf(finding))} />
      </p>
      {output && (
        <details open={isOpen} className="[&>section]:max-h-44">
          <summary className="min-h-6 text-muted wrap-anywhere hover:text-ink">
            {t("finding.output")} {command && <code className="font-mono text-xs">$ {command}</code>}
          </summary>
          <Output text={output} label={`${t("finding.output")}: ${placeOf(finding)}`} />
        </details>
      )}
    </div>
  );
}

export const keyOf = (finding: Finding): string => [finding.kind, placeOf(finding), finding.text].join();

interface ListProps {
  findings: readonly Finding[];
  className?: string;
  isOpen?: boolean;
}

export function Findings({ findings, className = "", isOpen }: ListProps) {
  if (findings.length === 0) return null;
  return (
    <ul aria-label={t("findings")} className={`space-y-3 ${className}`}>
      {findings.map((finding) => (
        <li key={keyOf(finding)}>
          <FindingCard finding={finding} isOpen={isOpen} />
        </li>
      ))}
    </ul>
  );
}

/** One line for each, where there is no room for more. */
export function FindingLines({ findings, isSettled }: { findings: readonly Finding[]; isSettled?: boolean }) {
  return findings.map((finding) => (
    <span
      key={keyOf(finding)}
      className={`line-clamp-2 text-xs whitespace-normal wrap-anywhere ${isSettled ? "text-muted" : COLORS[finding.level]}`}
    >
      {t(`finding.${finding.kind}`)}
      {finding.path && ` · ${placeOf(finding)}`}: <WithCode text={said(wordsOf(finding))} />
    </span>
  ));
}
