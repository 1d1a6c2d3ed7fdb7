import type { ChangePlan } from "../../../../src/integrations/api.ts";
import type { RouteInput, RouteName } from "../../../../src/ui/api.ts";
import { call } from "../../shared/api/client.ts";
import { refresh } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List } from "../../shared/ui/layout.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

export type Change = RouteInput<"POST /api/integrations/preview">["body"];

const TONES = { add: "good", replace: "warn", remove: "bad" } as const;
const refreshes: RouteName[] = ["GET /api/integrations", "GET /api/harnesses", "POST /api/harnesses/probe"];

export const previewChange = (body: Change): Promise<ChangePlan> => call("POST /api/integrations/preview", { body });

const apply = ({ digest }: ChangePlan) => call("POST /api/integrations/apply", { body: { digest } });

export function PlanDialog({
  title,
  plan,
  isUndo,
  onClose,
}: {
  title: string;
  plan: ChangePlan;
  isUndo?: boolean;
  onClose(): void;
}) {
  const undo = () =>
    previewChange({ action: "undo", undoes: plan.digest })
      .then(apply)
      .then(() => refresh(...refreshes));
  const confirm = () =>
    apply(plan).then(() => toast(t("install.done"), isUndo || plan.changes.length === 0 ? undefined : undo));
  return (
    <FormDialog title={title} action={t("install.confirm")} submit={confirm} refreshes={refreshes} onClose={onClose}>
      <List empty={t("install.nothing")}>
        {plan.changes.map(({ effect, path, detail }) => (
          <Item key={path + detail} title={path} detail={<code className="font-mono text-xs">{detail}</code>}>
            <Badge tone={TONES[effect]}>{t(`effect.${effect}`)}</Badge>
          </Item>
        ))}
      </List>
      {plan.noteMessages.map((note) => (
        <p key={note.message} className="text-sm text-warn wrap-anywhere">
          {said(note)}
        </p>
      ))}
    </FormDialog>
  );
}
