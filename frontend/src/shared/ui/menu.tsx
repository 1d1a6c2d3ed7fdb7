import { Menu } from "@base-ui/react/menu";
import { EllipsisIcon, type LucideIcon } from "lucide-react";
import { cx } from "../lib/format.ts";
import { buttonClass } from "./controls.tsx";

export interface MenuEntry {
  label: string;
  icon?: LucideIcon;
  /** Why it cannot be done now. */
  unavailable?: string | undefined;
  run(): void;
}

interface Props {
  label: string;
  entries: (MenuEntry | false | undefined | null)[];
  icon?: LucideIcon;
  className?: string;
}

export function ActionMenu({ label, entries, icon: Icon = EllipsisIcon, className = buttonClass("quiet") }: Props) {
  return (
    <Menu.Root>
      <Menu.Trigger aria-label={label} title={label} className={cx(className, "aspect-square px-0!")}>
        <Icon size={14} />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner sideOffset={4} align="end" className="z-50">
          <Menu.Popup className="card max-w-72 min-w-48 p-1 text-sm shadow-lg outline-none">
            {entries
              .flatMap((entry) => entry || [])
              .map(({ label: text, icon: EntryIcon, unavailable, run }) => (
                <Menu.Item
                  key={text}
                  disabled={unavailable !== undefined}
                  onClick={run}
                  className="flex cursor-default gap-2 rounded px-2 py-1.5 outline-none data-disabled:text-muted data-highlighted:bg-wash"
                >
                  {EntryIcon && <EntryIcon size={14} className="mt-0.5 shrink-0 text-muted" />}
                  <span>
                    {text}
                    {unavailable && <span className="block text-xs">{unavailable}</span>}
                  </span>
                </Menu.Item>
              ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
