import { CircleAlertIcon, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { t, tOr } from "../lib/preferences.ts";
import { type Message, useWords } from "../lib/said.ts";
import { Button, Spinner } from "./controls.tsx";
import { Remedy } from "./remedy.tsx";

export interface Failure extends Message {
  code?: string;
}

/** The service marks commands in its messages with backticks. */
export function WithCode({ text }: { text: string }) {
  return text.split("`").map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="font-mono text-xs">
        {part}
      </code>
    ),
  );
}

interface ProblemProps {
  error: Failure | null | undefined;
  /** For a page that has its own way to mend it. */
  withoutRemedy?: boolean;
  children?: ReactNode;
}

export function Problem({ error, withoutRemedy, children }: ProblemProps) {
  const { message, remedy, actions } = useWords(error);
  if (!error) return null;
  const headline = tOr(`error.${error.code}`, "");
  return (
    <div role="alert" className="flex gap-2 rounded-lg border border-bad/25 bg-removed p-2.5 text-sm">
      <CircleAlertIcon size={14} className="mt-0.5 shrink-0 text-bad" />
      <div className="min-w-0 space-y-1 whitespace-pre-wrap wrap-anywhere">
        {headline && <p className="font-medium">{headline}</p>}
        <p>
          <WithCode text={message} />
        </p>
        {!withoutRemedy && (
          <p className="text-muted empty:hidden">
            <Remedy text={remedy} actions={actions} />
          </p>
        )}
        {children}
      </div>
    </div>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-2 p-10 text-center">
      <Icon size={22} strokeWidth={1.5} className="text-muted" />
      <p className="font-medium">{title}</p>
      {children && <div className="space-y-3 text-sm text-muted">{children}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div role="status" className="m-auto flex items-center justify-center gap-2 p-6 text-sm text-muted">
      <Spinner /> {t("loading")}
    </div>
  );
}

export function Loaded<Data>({
  query,
  children,
}: {
  query: { data: Data | undefined; error: Error | null; refetch?(): unknown };
  children(data: Data): ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <div className="p-3">
      <Problem error={query.error}>
        {query.refetch && <Button onClick={() => query.refetch?.()}>{t("retry")}</Button>}
      </Problem>
    </div>
  );
}
