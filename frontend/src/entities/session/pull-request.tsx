import { verdictOf } from "../../../../src/contracts/pull-request-checks.ts";
import type { PullRequest } from "../../../../src/contracts/pull-requests.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Item, List } from "../../shared/ui/layout.tsx";
import { Problem } from "../../shared/ui/states.tsx";

const TONES = { passed: "good", failed: "bad", pending: "muted", none: "muted" } as const;

const link = (href: string | null, text: string) => (
  <a href={href ?? undefined} target="_blank" rel="noreferrer" className="hover:underline">
    {text}
  </a>
);

export function PullRequestBadge({ pullRequest }: { pullRequest: PullRequest }) {
  const { state, problem, isFollowed } = pullRequest;
  if (state !== "OPEN") return <Badge tone={state === "MERGED" ? "good" : "muted"}>{t(`pr.${state}`)}</Badge>;
  if (problem && !isFollowed) return <Badge tone="warn">{t("pr.stopped")}</Badge>;
  const verdict = verdictOf(pullRequest);
  return <Badge tone={TONES[verdict]}>{t(`pr.checks.${verdict}`)}</Badge>;
}

interface Props {
  pullRequest: PullRequest;
  cwd: string;
  sessionId: string | null;
  onChange?(): void;
}

/** A pull request with its checks, and the way to follow it or stop that. */
export function PullRequestView({ pullRequest, cwd, sessionId, onChange }: Props) {
  const { url, state, checks, isFollowed, repairs, problem } = pullRequest;
  const toggle = useAction(async (id: string) => {
    if (isFollowed) await call("POST /api/pull-requests/unfollow", { body: { cwd, sessionId: id } });
    else await call("POST /api/sessions/{id}/pull-request/follow", { id, body: {} });
    onChange?.();
  });
  return (
    <>
      <List>
        <Item
          title={link(url, url)}
          detail={isFollowed ? t("pr.followed", { repairs }) : repairs > 0 && t("pr.repairs", { repairs })}
        >
          <PullRequestBadge pullRequest={pullRequest} />
          {state === "OPEN" && sessionId && (
            <Button busy={toggle.isPending} onClick={() => toggle.mutate(sessionId)}>
              {t(isFollowed ? "pr.unfollow" : "pr.follow")}
            </Button>
          )}
        </Item>
        {checks.map((check) => (
          <Item key={`${check.name} ${check.url}`} title={link(check.url, check.name)}>
            <Badge tone={TONES[check.status]}>{t(`call.${check.status}`)}</Badge>
          </Item>
        ))}
      </List>
      {problem && <Problem error={problem} />}
    </>
  );
}
