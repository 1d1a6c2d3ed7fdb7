import { PanelLeftIcon } from "lucide-react";
import { Children, type ComponentProps, Fragment, type ReactNode } from "react";
import { cx } from "../lib/format.ts";
import { t } from "../lib/preferences.ts";
import { createStore } from "../lib/store.ts";
import { IconButton } from "./controls.tsx";
import { WithCode } from "./states.tsx";

/** On a phone the session list takes the whole screen while this is set. */
export const navigationOpen = createStore(false);

export function Bar({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <header className={cx("flex min-h-12 shrink-0 items-center gap-x-2 border-b px-3", className)}>
      <IconButton
        label={t("nav.open")}
        icon={PanelLeftIcon}
        className="md:hidden"
        onClick={() => navigationOpen.set(true)}
      />
      {children}
    </header>
  );
}

export function PageFrame({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <>
      <Bar>
        <h1 className="mr-auto truncate pl-1 font-semibold">{title}</h1>
        {actions}
      </Bar>
      <Scroller label={title}>
        <div className="mx-auto max-w-5xl space-y-7 p-4 md:p-6">{children}</div>
      </Scroller>
    </>
  );
}

/** A region that scrolls, also from the keyboard. */
export function Scroller({ label, className, ...rest }: ComponentProps<"section"> & { label: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it could not be scrolled without a mouse otherwise
      tabIndex={0}
      className={cx("min-h-0 min-w-0 flex-1 overflow-auto outline-none", className)}
      {...rest}
    />
  );
}

export function Section({
  title,
  hint,
  actions,
  children,
}: {
  title: string;
  hint?: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="min-w-0 space-y-2.5">
      <div className="flex flex-wrap items-end gap-2">
        <div className="mr-auto min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {hint && (
            <p className="text-sm text-muted">
              <WithCode text={hint} />
            </p>
          )}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function List({ empty, children }: { empty?: string; children: ReactNode }) {
  if (empty && Children.toArray(children).length === 0) return <p className="card p-4 text-sm text-muted">{empty}</p>;
  return <ul className="card divide-y">{children}</ul>;
}

export function Item({ title, detail, children }: { title: ReactNode; detail?: ReactNode; children?: ReactNode }) {
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-2.5 text-sm">
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
        <div className="font-medium">{title}</div>
        {detail && <div className="text-muted">{detail}</div>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </li>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[max-content_1fr] gap-x-5 gap-y-2 text-sm">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="min-w-0 wrap-anywhere">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

interface TableProps {
  label: string;
  columns: string[];
  /** A phone shows only the first column and the last. */
  isBrief?: boolean;
  children: ReactNode;
}

export function Table({ label, columns, isBrief, children }: TableProps) {
  return (
    <Scroller label={label} className={cx("card", isBrief && "max-md:[&_tr>:not(:first-child,:last-child)]:hidden")}>
      <table className="w-full text-sm whitespace-nowrap tabular-nums [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2 [&_tbody_tr]:border-t">
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} className="text-left font-medium text-muted">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Scroller>
  );
}

const TONES = { good: "text-good", bad: "text-bad", warn: "text-warn", muted: "text-muted" };

export function Badge({ tone = "muted", children }: { tone?: keyof typeof TONES; children: ReactNode }) {
  return (
    <span className={cx("shrink-0 rounded-full border px-2 py-0.5 text-xs font-normal whitespace-nowrap", TONES[tone])}>
      {children}
    </span>
  );
}

export function Output({ text, label }: { text: string; label: string }) {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it drops a terminal's colour codes
  const plain = text.replace(/\x1b\[[\d;?]*[a-zA-Z]/g, "").trimEnd();
  // Reversed, so that it starts scrolled to the end, where a command says how it went.
  return (
    <Scroller label={label} className="flex max-h-64 flex-col-reverse rounded-md border bg-side">
      <pre className="code p-2.5">{plain}</pre>
    </Scroller>
  );
}
