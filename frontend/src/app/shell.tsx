import { Link, Outlet, useLocation, useNavigate } from "@tanstack/react-router";
import { HandIcon } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { pageFor } from "../entities/session/attention.ts";
import { useApi } from "../shared/api/queries.ts";
import { useCommands } from "../shared/commands/table.ts";
import { useSettled } from "../shared/hooks/use-settled.ts";
import { cx } from "../shared/lib/format.ts";
import { language, t, theme } from "../shared/lib/preferences.ts";
import { useStore } from "../shared/lib/store.ts";
import { connected } from "../shared/streaming/stream.ts";
import { Spinner } from "../shared/ui/controls.tsx";
import { navigationOpen } from "../shared/ui/layout.tsx";
import { WithCode } from "../shared/ui/states.tsx";
import { Toasts, toast } from "../shared/ui/toasts.tsx";
import { Sidebar } from "../widgets/navigation/sidebar.tsx";
import { useAttention } from "./use-attention.ts";

const overlays = () => import("../widgets/navigation/palette.tsx");
const Palette = lazy(async () => ({ default: (await overlays()).Palette }));
const ShortcutHelp = lazy(async () => ({ default: (await overlays()).ShortcutHelp }));

const BLIP_MS = 700;

export function Shell() {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const attention = useAttention();
  const me = useApi("GET /api/me").data?.person;
  const [overlay, setOverlay] = useState<"palette" | "help">();
  const online = useSettled(useStore(connected), BLIP_MS);
  const listOpen = useStore(navigationOpen);
  const elsewhere = attention.filter((item) => !pathname.endsWith(pageFor(item).params.id));
  const asking = elsewhere.filter(({ kind }) => kind === "waiting").length;

  useEffect(() => navigationOpen.set(false), [pathname]);
  useCommands([
    { label: t("palette"), keys: "mod+K", run: () => setOverlay(overlay ? undefined : "palette") },
    { label: t("shortcuts"), keys: "shift+Slash", run: () => setOverlay("help") },
    {
      label: t("nav.attention"),
      keys: "U",
      run: () => (elsewhere[0] ? void navigate(pageFor(elsewhere[0])) : toast(t("inbox.empty"))),
    },
    ...(["light", "dark", "system"] as const).map((name) => ({
      label: `${t("theme")}: ${t(`theme.${name}`)}`,
      run: () => theme.set(name),
    })),
    language.get() === "en"
      ? { label: "Язык: русский", run: () => language.set("ru") }
      : { label: "Language: English", run: () => language.set("en") },
  ]);

  return (
    <div className="flex h-dvh overflow-hidden max-md:flex-col">
      <div className="contents shrink-0 flex-col md:flex">
        <Sidebar waiting={attention.length} onPalette={() => setOverlay("palette")} />
        <Toasts />
      </div>
      <main className={cx("flex min-h-0 min-w-0 flex-1 flex-col", listOpen && "max-md:hidden")}>
        {!online && (
          <p role="status" className="flex items-center justify-center gap-2 border-b bg-wash p-1.5 text-sm text-warn">
            <Spinner />{" "}
            <span>
              <WithCode text={t("offline.banner")} />
            </span>
          </p>
        )}
        {me?.role === "viewer" && (
          <p className="border-b bg-wash p-1.5 text-center text-sm text-muted">
            {t("team.viewing", { name: me.name })}
          </p>
        )}
        {asking > 0 && pathname !== "/inbox" && (
          <Link
            to="/inbox"
            className="flex items-center justify-center gap-2 border-b bg-wash p-2 text-sm text-warn md:hidden"
          >
            <HandIcon size={14} /> {t("inbox.asking", { count: asking })}
          </Link>
        )}
        <Outlet />
      </main>
      <Suspense>
        {overlay === "palette" && <Palette onClose={() => setOverlay(undefined)} />}
        {overlay === "help" && <ShortcutHelp onClose={() => setOverlay(undefined)} />}
      </Suspense>
    </div>
  );
}
