import { useNavigate } from "@tanstack/react-router";
import { t } from "../../../shared/lib/preferences.ts";
import { FormButton } from "../../../shared/ui/dialog.tsx";

export type FileKind = "agents" | "workflows" | "schedules" | "evals";

export const pathFor = (kind: FileKind, name: string): string => `.giga/${kind}/${name}.yaml`;

/** Opens the editor on a template. Nothing is written until it is saved there. */
export function NewFile({ cwd, kind, taken }: { cwd: string; kind: FileKind; taken: readonly string[] }) {
  const navigate = useNavigate();
  async function submit({ name }: { name: string }): Promise<void> {
    if (!/^[A-Za-z][\w-]{0,63}$/.test(name.trim())) throw new Error(t("file.badName"));
    if (taken.includes(name.trim())) throw new Error(t("file.nameTaken", { name }));
    await navigate({ to: "/edit", search: { project: cwd, path: pathFor(kind, name.trim()) } });
  }
  return (
    <FormButton
      title={t(`new.${kind}`)}
      action={t("file.create")}
      fields={[{ name: "name", label: t("name") }]}
      submit={submit}
    />
  );
}
