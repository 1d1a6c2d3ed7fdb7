import { describe, expect, test } from "vitest";
import { describePullRequest } from "../../../src/contracts/pull-request-words.ts";
import { addressOf, environmentFor, forgeAt, pathOn } from "../../../src/review/forges/addresses.ts";
import { bodyOf, defused } from "../../../src/review/pulls/body.ts";
import { decideNext, markOf } from "../../../src/review/pulls/deciding.ts";
import { endOfLog, repairPrompt } from "../../../src/review/pulls/prompt.ts";

const failed = { name: "unit", status: "failed" };
const comment = { id: "1", author: "reviewer", text: "Rename it.", isFromWriter: true, isResolved: false };

function next({ state = "OPEN", head = "new", checks = [], comments = [], conflictsWith = null, ...known }) {
  return decideNext(
    { heads: ["old", "new"], handled: [], repairs: 0, ...known },
    { pull: { state, head, checks }, comments, conflictsWith },
  );
}

describe("what to do next", () => {
  test.for([
    ["there are no checks", {}],
    ["another job still runs", { checks: [failed, { name: "lint", status: "pending" }] }],
    ["the failure is of the commit before our push", { head: "old", checks: [failed] }],
    ["the failure was handed back", { checks: [failed], handled: ["check new unit"] }],
    ["the comment is a stranger's", { comments: [{ ...comment, isFromWriter: false }] }],
    ["the comment is resolved", { comments: [{ ...comment, isResolved: true }] }],
    ["the comment has our answer", { comments: [comment, { ...comment, id: "2", text: `Done.\n\n${markOf("1")}` }] }],
    ["three repairs were enough", { repairs: 3 }],
  ])("it waits when %s", ([, given]) => {
    expect(next(given)).toEqual({ do: "wait" });
  });

  test("all that is wrong goes back in one repair, and only once", () => {
    const wrong = { checks: [failed], comments: [comment], conflictsWith: "tip" };
    const { events, ...repair } = next({ ...wrong, handled: ["check old unit", "conflict old"] });

    expect(repair).toEqual({ do: "repair", failures: [failed], comments: [comment], conflictsWith: "tip" });
    expect(next({ ...wrong, handled: events })).toEqual({ do: "wait" });
  });

  test("a reviewer who quotes our answer is still heard", () => {
    expect(next({ comments: [{ ...comment, text: `> ${markOf("0")}\n\nNot yet.` }] }).do).toBe("repair");
  });

  test("it stops at a fourth repair or another's push, and ends with a merge", () => {
    expect(next({ checks: [failed], repairs: 3 })).toEqual({ do: "stop", why: "tooManyRepairs" });
    expect(next({ head: "theirs" })).toEqual({ do: "stop", why: "foreignPush" });
    expect(next({ head: "theirs", state: "MERGED", checks: [failed] })).toEqual({ do: "end" });
  });

  test("no checks do not read as passed", () => {
    expect(describePullRequest({ state: "OPEN", checks: [], isFollowed: false })).toBe("open, no checks");
  });
});

describe("which forge a remote is on", () => {
  const own = { kind: "gitea", url: "https://git.example/code/", token_env: "GITLAB_TOKEN" };

  test.for([
    ["https://github.com/acme/shop.git", "github acme/shop"],
    ["https://user:secret@GitHub.com/acme/shop/", "github acme/shop"],
    ["git@github.com:acme/shop.git", "github acme/shop"],
    ["ssh://git@ssh.github.com:443/acme/shop", "github acme/shop"],
    ["git@gitlab.com:acme/tools/shop.git", "gitlab acme/tools/shop"],
    ["https://codeberg.org/acme/shop", "gitea acme/shop"],
    ["https://git.example/code/acme/shop.git", "gitea acme/shop"],
    ["ssh://git@git.example:2222/acme/shop.git", "gitea acme/shop"],
    ["https://git.example:8443/code/acme/shop.git", undefined],
    ["https://gitlab.com.example/acme/shop", undefined],
    ["/srv/git/shop.git", undefined],
    ["file:///srv/git/shop.git", undefined],
  ])("%s", ([remote, expected]) => {
    const address = addressOf(remote);
    const forge = address && forgeAt(address, [own], {});

    expect(forge && `${forge.kind} ${pathOn(forge, address)}`).toBe(expected);
  });

  test("a token that belongs to one forge is not given to another's program", () => {
    expect(environmentFor({ kind: "gitlab" }, [own], { GITLAB_TOKEN: "a", PATH: "b" })).toEqual({ PATH: "b" });
  });
});

describe("text", () => {
  const description = { summary: "It adds up.", checks: ["`true` passed"], findings: [], closes: [7] };

  test("a body fills a template as Windows saves it, and ticks no box", () => {
    const template =
      "\ufeff---\r\nname: PR\r\n---\r\n## What changed\r\n\r\n## How was it tested?\r\n\r\n- [ ] By hand\r\n";

    expect(bodyOf(description, template)).toBe(
      "## What changed\n\nIt adds up.\n\n## How was it tested?\n\n- [ ] By hand\n\nChecks:\n- `true` passed\n\nCloses #7",
    );
  });

  test("an agent's words merge nothing, close nothing and call nobody", () => {
    const words = defused("/merge\n@team Fixes #3, ![x](http://a.example) <!-- and `@types/node`");

    expect(words).not.toMatch(/^\/merge|@team|Fixes|!\[|<!/m);
    expect(words).toContain("`@types/node`");
  });

  test("a log ends at its error, and every line from the forge is quoted", () => {
    const log = endOfLog("2026-01-01T00:00:00.1Z \x1b[31mFAIL\x1b[0m\rcart\n##[error]Exit code 1.\nPost job cleanup.");
    const prompt = repairPrompt(
      { failures: [{ name: "a\nb", log }], comments: [{ ...comment, text: "One\rTwo" }] },
      "main",
      [],
    );

    expect(prompt).toContain('"a\\nb" failed. Its log ends:\n\n> FAIL\n> cart\n> ##[error]Exit code 1.\n\n');
    expect(prompt).toContain("> One\n> Two");
  });
});
