import { Link, useNavigate } from "@tanstack/react-router";
import {
  ActivityIcon,
  BlocksIcon,
  CommandIcon,
  InboxIcon,
  ListChecksIcon,
  LogOutIcon,
  SettingsIcon,
  SquarePenIcon,
  WorkflowIcon,
  XIcon,
} from "lucide-react";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { showKeys, useCommands } from "../../shared/commands/table.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import mark from "../../shared/styles/mark.svg";
import { IconButton } from "../../shared/ui/controls.tsx";
import { navigationOpen } from "../../shared/ui/layout.tsx";
import { Pane } from "../../shared/ui/pane.tsx";
import { SessionList } from "./session-list.tsx";

const PAGES = [
  { to: "/", label: "session.new", icon: SquarePenIcon, keys: "N" },
  { to: "/inbox", label: "inbox", icon: InboxIcon, keys: "I" },
  { to: "/tasks", label: "tasks", icon: ListChecksIcon, keys: "T" },
  { to: "/runs", label: "runs", icon: ActivityIcon, keys: "R" },
  { to: "/automation", label: "automation", icon: WorkflowIcon, keys: "A" },
  { to: "/integrations", label: "integrations", icon: BlocksIcon, keys: "G" },
  { to: "/settings", label: "settings", icon: SettingsIcon, keys: "Comma" },
] as const;

export function Sidebar({ waiting, onPalette }: { waiting: number; onPalette(): void }) {
  const navigate = useNavigate();
  const open = useStore(navigationOpen);
  const me = useApi("GET /api/me").data?.person;
  const signOut = useAction(() => call("DELETE /api/me"), { refreshes: ["GET /api/me"] });
  useCommands([
    ...PAGES.map(({ to, label, keys }) => ({ label: t(label), keys, run: () => void navigate({ to }) })),
    { label: t("landings"), run: () => void navigate({ to: "/landings" }) },
  ]);
  return (
    <Pane
      name="sidebar"
      label={t("nav")}
      side="left"
      widths={[200, 264, 480]}
      className={cx("min-h-0 flex-1 bg-side md:max-w-none!", !open && "max-md:hidden")}
    >
      <div className="flex h-12 shrink-0 items-center gap-2 pr-2 pl-4">
        <img src={mark} alt="" className="size-5" />
        <span className="mr-auto font-semibold tracking-tight">GigaLoom</span>
        {me && (
          <IconButton label={t("team.leave", { name: me.name })} icon={LogOutIcon} onClick={() => signOut.mutate()} />
        )}
        <IconButton label={`${t("palette")} (${showKeys("mod+K")})`} icon={CommandIcon} onClick={onPalette} />
        <IconButton label={t("close")} icon={XIcon} className="md:hidden" onClick={() => navigationOpen.set(false)} />
      </div>
      <nav className="space-y-px px-2">
        {PAGES.map(({ to, label, icon: Icon }) => (
          <Link
            key={to}
            to={to}
            activeOptions={{ includeSearch: false }}
            onClick={() => navigationOpen.set(false)}
            className="flex h-7 items-center gap-2 rounded-md px-2 text-sm hover:bg-wash aria-[current=page]:bg-wash max-md:h-9"
          >
            <Icon size={14} className="text-muted" />
            {t(label)}
            {to === "/inbox" && waiting > 0 && (
              <span className="ml-auto text-xs font-medium text-accent tabular-nums">{waiting}</span>
            )}
          </Link>
        ))}
      </nav>
      <SessionList />
    </Pane>
  );
}
