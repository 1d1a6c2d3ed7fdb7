import { StethoscopeIcon } from "lucide-react";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Advice } from "../../shared/ui/remedy.tsx";
import { WithCode } from "../../shared/ui/states.tsx";

const TONES = { ok: "good", warning: "warn", error: "bad" } as const;

export function Doctor() {
  const check = useAction(() => call("POST /api/doctor", { body: {} }));
  const start = (
    <Button icon={StethoscopeIcon} busy={check.isPending} onClick={() => check.mutate()}>
      {t("doctor.start")}
    </Button>
  );
  return (
    <Section title={t("doctor")} hint={t("doctor.hint")} actions={start}>
      {check.data && (
        <List>
          {check.data.items.map(({ subject, subjectMessage, level, ...finding }) => (
            <Item
              key={subject}
              title={said(subjectMessage ?? subject)}
              detail={
                <>
                  <WithCode text={said(finding)} /> <Advice of={finding} part="remedy" />
                </>
              }
            >
              <Badge tone={TONES[level]}>{t(`doctor.${level}`)}</Badge>
            </Item>
          ))}
        </List>
      )}
    </Section>
  );
}
