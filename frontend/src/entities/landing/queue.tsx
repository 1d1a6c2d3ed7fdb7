import type { Landing } from "../../../../src/contracts/landing.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { List } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { CheckRound } from "./check-round.tsx";
import { LandingItem, SessionLink } from "./landing-item.tsx";

const SHOWN = 200;

/** One for each branch that is being checked. */
function Rounds({ landings }: { landings: Landing[] }) {
  const checking = landings.filter(({ status }) => status === "checking");
  const firsts = new Map(checking.map((landing) => [`${landing.project} ${landing.onto}`, landing]));
  return [...firsts].map(([key, { onto, checkRunId }]) => {
    const count = checking.filter((landing) => landing.checkRunId === checkRunId).length;
    return (
      <div key={key} className="card space-y-1 p-3">
        <h3 className="text-sm font-medium">{t("landing.round", { count, branch: onto })}</h3>
        {checkRunId && <CheckRound runId={checkRunId} />}
      </div>
    );
  });
}

/** What waits comes first, oldest first, and then what has ended. A rebuild only repeats what is listed already. */
function inOrder(all: Landing[]): Landing[] {
  const landings = all.filter(({ rebuildId, error }) => !rebuildId || error);
  const waiting = landings.filter(({ finishedAt }) => !finishedAt).toReversed();
  return [...waiting, ...landings.filter(({ finishedAt }) => finishedAt)];
}

/** Of one project, or of all. */
export function LandingQueue({ project }: { project?: string | undefined }) {
  const query = useApi("GET /api/landings", { query: { cwd: project, limit: SHOWN } });
  return (
    <Loaded query={query}>
      {({ items }) => (
        <div className="space-y-2.5">
          <Rounds landings={items} />
          <List empty={t("landings.none")}>
            {inOrder(items).map((landing) => (
              <LandingItem
                key={landing.id}
                landing={landing}
                isLatest={items.find(({ sessionId }) => sessionId === landing.sessionId) === landing}
                title={<SessionLink id={landing.sessionId}>{landing.title}</SessionLink>}
              />
            ))}
          </List>
        </div>
      )}
    </Loaded>
  );
}
