import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { useSettled } from "../../shared/hooks/use-settled.ts";
import { cx, formatTime, lastName } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, SearchBox } from "../../shared/ui/controls.tsx";
import { Dialog } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Scroller } from "../../shared/ui/layout.tsx";
import { Loaded, Problem } from "../../shared/ui/states.tsx";

function Preview({ id, cwd, onBack }: { id: string; cwd: string; onBack(): void }) {
  const navigate = useNavigate();
  const query = useApi("POST /api/native/{id}/preview", { id, body: { cwd } });
  const bring = useAction(
    async () => {
      const { sessionId } = await call("POST /api/native/{id}/import", { id, body: { cwd } });
      await navigate({ to: "/sessions/$id", params: { id: sessionId } });
    },
    { inline: true },
  );
  return (
    <>
      <Scroller label={t("native")} className="max-h-[50vh] space-y-2 text-sm whitespace-pre-wrap wrap-anywhere">
        <Loaded query={query}>
          {({ messages }) =>
            messages.slice(-200).map(({ role, text, time }) => (
              <p
                key={time + role + text}
                className={cx(
                  role === "user" && "rounded-lg bg-wash px-3 py-1.5",
                  role === "tool" && "truncate font-mono text-xs text-muted",
                )}
              >
                {text.slice(0, 4000)}
              </p>
            ))
          }
        </Loaded>
      </Scroller>
      <Problem error={bring.error} />
      <div className="flex justify-end gap-2">
        <Button onClick={onBack}>{t("native.back")}</Button>
        <Button look="accent" busy={bring.isPending} onClick={() => bring.mutate()}>
          {t("native.continue")}
        </Button>
      </div>
    </>
  );
}

export function NativeHistory({ cwd, onClose }: { cwd: string; onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<string>();
  const query = useApi("POST /api/native/discover", { body: { cwd, q: useSettled(typed, 250) } }, { keep: true });
  return (
    <Dialog title={t("native")} onClose={onClose}>
      {chosen ? (
        <Preview id={chosen} cwd={cwd} onBack={() => setChosen(undefined)} />
      ) : (
        <>
          <SearchBox label={t("native.search")} value={typed} onChange={setTyped} />
          <Loaded query={query}>
            {({ items, skipped }) => (
              <List empty={t("native.none")}>
                {[
                  ...items.map(({ id, path, agent, prompt, updatedAt }) => (
                    <Item
                      key={path}
                      detail={`${agent} · ${formatTime(updatedAt)}`}
                      title={
                        <button
                          type="button"
                          className="line-clamp-2 text-left hover:underline"
                          onClick={() => setChosen(id)}
                        >
                          {prompt}
                        </button>
                      }
                    />
                  )),
                  ...skipped.slice(0, 20).map(({ path, reasonMessage }) => (
                    <Item key={path} title={lastName(path)} detail={said(reasonMessage)}>
                      <Badge tone="warn">{t("native.skipped")}</Badge>
                    </Item>
                  )),
                ]}
              </List>
            )}
          </Loaded>
        </>
      )}
    </Dialog>
  );
}
