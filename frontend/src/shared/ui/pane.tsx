import type { CSSProperties, ReactNode } from "react";
import { cx } from "../lib/format.ts";
import { t } from "../lib/preferences.ts";
import { useSaved } from "../lib/store.ts";

const KEY_STEP = 24;

interface Props {
  name: string;
  label: string;
  /** The side of the window that it sits on. */
  side: "left" | "right";
  widths: [min: number, initial: number, max: number];
  className?: string;
  children: ReactNode;
}

/** A side pane whose width the user sets, and which fills a phone's screen. */
export function Pane({ name, label, side, widths: [min, initial, max], className, children }: Props) {
  const [width, setWidth] = useSaved(`width.${name}`, initial);
  const direction = side === "left" ? 1 : -1;
  const resize = (by: number): void => setWidth(Math.round(Math.min(max, Math.max(min, width + by * direction))));
  return (
    <section
      aria-label={label}
      style={{ "--width": `${width}px` } as CSSProperties}
      className={cx(
        "relative flex min-w-0 shrink-0 flex-col max-md:w-full md:w-(--width) md:max-w-[70%]",
        side === "left" ? "md:border-r" : "md:border-l",
        className,
      )}
    >
      {children}
      <hr
        tabIndex={0}
        aria-orientation="vertical"
        aria-label={t("pane.resize", { name: label })}
        aria-valuenow={width}
        aria-valuemin={min}
        aria-valuemax={max}
        className={cx(
          "absolute top-0 z-10 h-full w-1.5 cursor-col-resize touch-none border-0 hover:bg-accent/30 max-md:hidden",
          side === "left" ? "-right-1" : "-left-1",
        )}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          if (currentTarget.hasPointerCapture(pointerId)) resize(clientX - currentTarget.getBoundingClientRect().x - 3);
        }}
        onKeyDown={({ key }) => resize({ ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key] ?? 0)}
      />
    </section>
  );
}
