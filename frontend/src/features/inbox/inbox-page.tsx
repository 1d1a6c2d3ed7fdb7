import { Link } from "@tanstack/react-router";
import { CheckCheckIcon, CheckIcon, InboxIcon } from "lucide-react";
import type { AttentionItem } from "../../../../src/automation/api.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { useProjectName } from "../../entities/project/names.ts";
import { pageFor } from "../../entities/session/attention.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { formatAge } from "../../shared/lib/format.ts";
import { automationName, t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { LineCounts } from "../../shared/ui/code.tsx";
import { Button, IconButton } from "../../shared/ui/controls.tsx";
import { Item, List, PageFrame, Section } from "../../shared/ui/layout.tsx";
import { Empty, Loaded, WithCode } from "../../shared/ui/states.tsx";

function SessionLink({ item }: { item: AttentionItem }) {
  const nameOf = useProjectName();
  return (
    <Link {...pageFor(item)} className="block min-w-0 truncate hover:underline">
      {item.session ? item.title : automationName(item.title)}{" "}
      <span className="font-normal text-muted">· {nameOf(item.project)}</span>
    </Link>
  );
}

export function InboxPage() {
  const query = useApi("GET /api/attention");
  const markSeen = useAction((ids: string[]) => call("POST /api/attention/seen", { body: { ids } }), {
    refreshes: ["GET /api/attention"],
  });
  const items = query.data?.items ?? [];
  const waiting = items.filter((item) => item.kind === "waiting");
  const ended = items.filter((item) => item.kind !== "waiting");
  return (
    <PageFrame
      title={t("inbox")}
      actions={
        ended.length > 0 && (
          <Button icon={CheckCheckIcon} onClick={() => markSeen.mutate(ended.map(({ id }) => id))}>
            {t("inbox.clear")}
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {() =>
          items.length === 0 && (
            <Empty icon={InboxIcon} title={t("inbox.empty")}>
              {t("inbox.hint")}
            </Empty>
          )
        }
      </Loaded>
      {waiting.length > 0 && (
        <Section title={t("inbox.waiting")}>
          {waiting.map((item, index) => (
            <RequestCard key={item.id} item={item.request} isFirst={index === 0} from={<SessionLink item={item} />} />
          ))}
        </Section>
      )}
      {(["failed", "interrupted", "finished"] as const).map((kind) => {
        const group = ended.filter((item) => item.kind === kind);
        return (
          group.length > 0 && (
            <Section key={kind} title={t(`inbox.${kind}`)}>
              <List>
                {group.map((item) => (
                  <Item
                    key={item.id}
                    title={<SessionLink item={item} />}
                    detail={
                      <span className="line-clamp-2">
                        <WithCode text={said(item.summaryMessage ?? item.summary)} />
                      </span>
                    }
                  >
                    {item.session && item.session.changes.files > 0 && <LineCounts {...item.session.changes} />}
                    <span className="text-xs text-muted">{formatAge(item.time)}</span>
                    <IconButton label={t("inbox.seen")} icon={CheckIcon} onClick={() => markSeen.mutate([item.id])} />
                  </Item>
                ))}
              </List>
            </Section>
          )
        );
      })}
    </PageFrame>
  );
}
