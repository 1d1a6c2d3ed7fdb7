import { Link } from "@tanstack/react-router";
import { DownloadIcon, RefreshCwIcon } from "lucide-react";
import type { Run } from "../../../../src/contracts/execution.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { elapsed, StatusMark, usageFacts } from "../../entities/run/status.tsx";
import { PullRequestView } from "../../entities/session/pull-request.tsx";
import { urlOf } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { download } from "../../shared/lib/download.ts";
import { lastName } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { LineCounts } from "../../shared/ui/code.tsx";
import { IconButton } from "../../shared/ui/controls.tsx";
import { Item, List, Section, Table } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

export function PullRequestChecks({ session: { id, project } }: { session: Session }) {
  const query = useApi("POST /api/sessions/{id}/pull-request/status", { id, body: {} });
  return (
    <Section
      title={t("pr")}
      actions={
        <IconButton
          label={t("refresh")}
          icon={RefreshCwIcon}
          busy={query.isFetching}
          onClick={() => void query.refetch()}
        />
      }
    >
      <Loaded query={query}>
        {(found) => (
          <PullRequestView pullRequest={found} cwd={project} sessionId={id} onChange={() => void query.refetch()} />
        )}
      </Loaded>
    </Section>
  );
}

export function ReplayComparison({ original, run }: { original: string; run: Run }) {
  const query = useApi("GET /api/runs/{id}/comparison", { id: original, query: { with: run.id } });
  return (
    <Section title={t("replay.compare")}>
      <Loaded query={query}>
        {({ runs, differences }) => (
          <>
            <Table
              label={t("replay.compare")}
              columns={[t("agent"), t("status"), t("tab.changes"), t("duration"), t("usage")]}
            >
              {runs.map((one) => (
                <tr key={one.id}>
                  <td>
                    <Link to="/sessions/$id" params={{ id: one.sessionId }} className="hover:underline">
                      {one.agent} {one.settings.model}
                    </Link>
                  </td>
                  <td>
                    <StatusMark status={one.status} labelled />
                  </td>
                  <td>{t("files", { count: one.changedFiles.length })}</td>
                  <td>{elapsed(one)}</td>
                  <td>{usageFacts(one.usage).join(" · ")}</td>
                </tr>
              ))}
            </Table>
            <List empty={t("replay.same")}>
              {differences.slice(0, 50).map((file) => (
                <Item key={file.path} title={file.path}>
                  <LineCounts {...file} />
                </Item>
              ))}
            </List>
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function Artifacts({ session: { id, workspace } }: { session: Session }) {
  const items = useApi("GET /api/sessions/{id}/artifacts", { id }).data?.items ?? [];
  const receipts = workspace.revisions ? (["html", "json"] as const) : [];
  const files = [
    ...receipts.map((format) => ({
      name: `receipt.${format}`,
      kind: "receipt" as const,
      href: urlOf("GET /api/sessions/{id}/receipt", { id, query: { format } }),
    })),
    ...items
      .slice(0, 100)
      .map((item) => ({ ...item, href: urlOf("GET /api/sessions/{id}/artifact", { id, query: { name: item.name } }) })),
  ];
  return (
    <Section title={t("artifacts")}>
      <List empty={t("nothing.found")}>
        {files.map(({ name, kind, href }) => (
          <Item key={name} title={name} detail={t(`artifact.${kind}`)}>
            <IconButton
              label={`${t("download")}: ${name}`}
              icon={DownloadIcon}
              onClick={() => download(href, lastName(name))}
            />
          </Item>
        ))}
      </List>
    </Section>
  );
}
