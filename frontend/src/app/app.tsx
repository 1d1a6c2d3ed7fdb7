import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { KeyRoundIcon } from "lucide-react";
import { useEffect, useLayoutEffect, useState } from "react";
import { signedOut } from "../shared/api/client.ts";
import { queryClient, refreshOnReturn } from "../shared/api/queries.ts";
import { guardAgainstSlips } from "../shared/commands/slips.ts";
import { runShortcut } from "../shared/commands/table.ts";
import { language, t, theme } from "../shared/lib/preferences.ts";
import { useCatalog } from "../shared/lib/said.ts";
import { useStore } from "../shared/lib/store.ts";
import { connect } from "../shared/streaming/stream.ts";
import { buttonClass } from "../shared/ui/controls.tsx";
import { Empty, WithCode } from "../shared/ui/states.tsx";
import { createAppRouter } from "./router.tsx";

export function App() {
  const [router] = useState(createAppRouter);
  const lang = useStore(language);
  const chosenTheme = useStore(theme);
  useLayoutEffect(() => {
    document.documentElement.lang = lang;
    document.documentElement.dataset.theme = chosenTheme;
  }, [lang, chosenTheme]);
  const lacksWords = !useCatalog(lang === "ru") && lang === "ru";
  const isSignedOut = useStore(signedOut);
  useEffect(() => {
    if (isSignedOut) return;
    const listening = new AbortController();
    const { signal } = listening;
    connect();
    guardAgainstSlips(signal);
    addEventListener("keydown", runShortcut, { signal });
    addEventListener("focus", refreshOnReturn, { signal });
    return () => listening.abort();
  }, [isSignedOut]);

  if (lacksWords) return null;
  if (isSignedOut) {
    return (
      <main className="flex h-dvh">
        <Empty icon={KeyRoundIcon} title={t("signIn")}>
          {location.protocol === "https:" ? (
            <a href="/sign-in" className={buttonClass("accent")}>
              {t("mcp.login")}
            </a>
          ) : (
            <WithCode text={t("signIn.hint")} />
          )}
        </Empty>
      </main>
    );
  }
  return (
    <QueryClientProvider client={queryClient}>
      <RouterProvider key={lang} router={router} />
    </QueryClientProvider>
  );
}
