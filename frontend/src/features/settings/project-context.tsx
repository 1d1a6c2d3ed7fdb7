import { ShieldCheckIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import type { RouteName } from "../../../../src/ui/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { refresh, useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, IconButton, Picker } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Output, Section } from "../../shared/ui/layout.tsx";
import { Loaded, Problem } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

export function ProjectInit({ cwd }: { cwd: string }) {
  const plan = useApi("GET /api/project/init", { query: { cwd } }).data;
  const refreshes: RouteName[] = ["GET /api/project/init", "GET /api/project"];
  const write = useAction(
    async () => {
      await call("POST /api/project/init", { body: { cwd, digest: plan?.digest } });
      toast(t("init.done"), () =>
        call("DELETE /api/project/init", { query: { cwd } }).then(() => refresh(...refreshes)),
      );
    },
    { refreshes },
  );
  if (!plan) return null;
  const warnings = plan.warnings.map((warning) => <Problem key={warning.message} error={warning} />);
  if (plan.exists) return warnings;
  return (
    <Section
      title={t("init")}
      hint={t("init.hint")}
      actions={
        <Button look="accent" busy={write.isPending} onClick={() => write.mutate()}>
          {t("init.write")}
        </Button>
      }
    >
      <Output label={t("init")} text={plan.content} />
      {warnings}
    </Section>
  );
}

export function ProjectMemory({ cwd }: { cwd: string }) {
  const query = useApi("GET /api/memory", { query: { cwd } });
  const refreshes: RouteName[] = ["GET /api/memory", "POST /api/project/instructions"];
  const remove = useAction(
    async (id: string) => {
      const { text, tags } = await call("DELETE /api/memory/{id}", { id, query: { cwd } });
      toast(t("memory.removed"), () =>
        call("POST /api/memory", { body: { cwd, text, tags } }).then(() => refresh(...refreshes)),
      );
    },
    { refreshes },
  );
  const add = (
    <FormButton
      title={t("memory.add")}
      action={t("add")}
      fields={[
        { name: "text", label: t("memory.note"), lines: 3 },
        { name: "tags", label: t("memory.tags"), optional: true },
      ]}
      submit={({ text, tags }) => call("POST /api/memory", { body: { cwd, text, tags: tags.match(/[^\s,]+/g) ?? [] } })}
      refreshes={refreshes}
    />
  );
  return (
    <Section title={t("memory")} hint={t("memory.hint")} actions={add}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("memory.none")}>
            {items.map(({ id, text, tags }) => (
              <Item key={id} title={<span className="font-normal whitespace-pre-wrap">{text}</span>}>
                {tags.map((tag) => (
                  <Badge key={tag}>{tag}</Badge>
                ))}
                <IconButton label={t("remove")} icon={Trash2Icon} onClick={() => remove.mutate(id)} />
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

export function Instructions({ cwd }: { cwd: string }) {
  const agents = useAgents().filter(({ kind }) => kind !== "scripted");
  const [agent, setAgent] = useState("codex");
  const query = useApi("POST /api/project/instructions", { body: { cwd, agent } }, { keep: true });
  return (
    <Section
      title={t("instructions")}
      hint={t("instructions.hint")}
      actions={
        <Picker
          label={t("agent")}
          value={agent}
          choices={agents.map(({ id, name }) => [id, name])}
          onChange={setAgent}
        />
      }
    >
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("nothing.found")}>
            {items.map(({ origin, name, text }) => (
              <Item
                key={name}
                title={origin === "memory" ? t("memory.note") : name}
                detail={<Output label={name} text={text} />}
              />
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

export function Receipts({ cwd }: { cwd: string }) {
  const fingerprint = useApi("GET /api/receipts/key").data?.fingerprint;
  const [file, setFile] = useState<File>();
  async function verify({ key, ref }: Record<"key" | "ref", string>): Promise<void> {
    const body = { text: (await file?.text()) ?? "", key: key || undefined, commit: ref ? { ref, cwd } : undefined };
    const { title, warningMessages } = await call("POST /api/receipts/verify", { body });
    toast([t("receipt.valid", { title }), ...warningMessages.map(said)].join(" "));
  }
  const check = (
    <FormButton
      icon={ShieldCheckIcon}
      title={t("receipt.verify")}
      action={t("verify")}
      fields={[
        { name: "key", label: t("receipt.key"), optional: true },
        { name: "ref", label: t("receipt.commit"), placeholder: "HEAD", optional: true },
      ]}
      submit={verify}
    >
      <input
        type="file"
        required
        className="field"
        aria-label={t("artifact.receipt")}
        onChange={({ target }) => setFile(target.files?.[0])}
      />
    </FormButton>
  );
  return (
    <Section title={t("receipts")} hint={t("receipts.hint")} actions={check}>
      <p className="card code p-3">{fingerprint}</p>
    </Section>
  );
}
