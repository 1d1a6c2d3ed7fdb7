import { type LucideIcon, Trash2Icon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RouteName } from "../../../../src/ui/api.ts";
import { t } from "../lib/preferences.ts";
import { Button, IconButton } from "./controls.tsx";
import { FormDialog } from "./dialog.tsx";

interface Props {
  /** On the button, and on the one that confirms. */
  label: string;
  /** What it acts on. */
  subject?: string;
  /** What will be lost. */
  warning: ReactNode;
  icon?: LucideIcon;
  iconOnly?: boolean;
  disabled?: boolean;
  act(): Promise<unknown>;
  refreshes?: RouteName[];
}

/** For what cannot be undone. It acts on what was there when it was clicked, also if the page changes meanwhile. */
export function AskButton(props: Props) {
  const { label, icon, iconOnly, disabled } = props;
  const [asked, setAsked] = useState<Props>();
  const button = { icon, disabled, onClick: () => setAsked(props) };
  return (
    <>
      {iconOnly ? <IconButton label={label} {...button} /> : <Button {...button}>{label}</Button>}
      {asked && (
        <FormDialog
          title={asked.subject ?? asked.label}
          action={asked.label}
          submit={asked.act}
          refreshes={asked.refreshes}
          onClose={() => setAsked(undefined)}
        >
          <div className="text-sm text-muted">{asked.warning}</div>
        </FormDialog>
      )}
    </>
  );
}

export function RemoveButton(props: Pick<Props, "subject" | "warning" | "act" | "refreshes">) {
  return <AskButton iconOnly label={t("remove")} icon={Trash2Icon} {...props} />;
}
