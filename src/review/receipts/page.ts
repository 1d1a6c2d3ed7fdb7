import { describeFinding } from "../../contracts/finding-words.ts";
import { html, reportPage } from "../../core/html.ts";
import { type Entry, entriesOf, type Receipt, type ReceiptEntry } from "./models.ts";
import { fingerprintOf, type Signer } from "./signing.ts";

const DATA_START = '<script type="application/json" id="receipt">';
const DATA_END = "</script>";

const facts = (rows: [name: string, value: string | null | undefined][]) =>
  html`<table>${rows.map(([name, value]) => value && html`<tr><th>${name}<td>${value}`)}</table>\n`;

function describeConfinement({ sandboxed }: Entry<"run">): string | undefined {
  if (sandboxed === undefined) return undefined;
  return sandboxed
    ? "In the sandbox, which held its files, variables and connections. MCP servers ran outside."
    : "Not in GigaLoom's sandbox. It could have changed things that this receipt does not show.";
}

function describeEntry(entry: ReceiptEntry) {
  switch (entry.kind) {
    case "session":
      return facts([
        ["Project", entry.project],
        ["Base commit", entry.base],
        ["Issued", `${entry.issuedAt} by ${entry.issuer}`],
      ]);
    case "run":
      return html`<h2>Turn${entry.rewound && ", rewound"}</h2><blockquote>${[entry.prompt, ...entry.steering].join("\n\n")}</blockquote>${facts(
        [
          ["Agent", [entry.agent, entry.agentVersion, entry.model].filter(Boolean).join(" ")],
          ["Result", `${entry.status}, in ${entry.settings.mode} mode with ${entry.settings.permissions} permissions`],
          ["Confinement", describeConfinement(entry)],
          ["Not enforced", entry.notEnforced?.join(", ")],
          [
            "Attachments",
            entry.settings.attachments?.map(({ name, hash }) => `${name} (${hash.slice(0, 12)})`).join("\n"),
          ],
          ["Tools", entry.tools.map(({ kind, target }) => `${kind}: ${target}`).join("\n")],
          [
            "Approvals",
            entry.approvals
              .map(
                ({ target, decision }) =>
                  `${decision.allowed ? "Allowed" : "Denied"} by ${decision.person ?? decision.by}: ${target}`,
              )
              .join("\n"),
          ],
          [
            "Checks",
            entry.checks
              .map(
                ({ command, passed, tree }) =>
                  `${command} ${passed ? "passed" : "failed"} on tree ${tree?.slice(0, 12)}`,
              )
              .join("\n"),
          ],
        ],
      )}`;
    case "change":
      return html`<h2>Change</h2>${facts([
        [
          "Files",
          entry.files.map(({ path, reviewed }) => (reviewed === false ? `${path} (not reviewed)` : path)).join("\n"),
        ],
        ["Findings", entry.findings?.map(describeFinding).join("\n")],
        ["Tree", entry.tree],
        ["Digest", entry.digest],
      ])}`;
    case "landing":
      return html`<h2>Landed ${entry.way === "land" ? "through the queue" : `by ${entry.way}`}</h2>${facts([
        ["Commit", entry.commit],
        ["Tree", entry.tree],
        ["Branch", entry.branch],
        ["Passed", entry.checked && `${entry.checked.checks.join("\n")}\non tree ${entry.checked.tree}`],
        ["Pushed to", entry.remote],
        ["Pull request", entry.pullRequest],
      ])}`;
    case "summary":
      return entry.warnings.length > 0
        ? entry.warnings.map((warning) => html`<p class="bad">${warning}</p>`)
        : html`<p class="good">${entry.landedTreeWasChecked ? "The tree that landed is the one that was reviewed and checked." : "Reviewed and checked, and not landed yet."}</p>`;
  }
}

/** The page carries the receipt, and a second signature over what it shows. */
export function receiptPage(receipt: Receipt, signer: Signer): string {
  const entries = receipt.entries.map(({ entry }) => entry);
  const sections = [...entries.slice(-1), ...entries.slice(0, -1)].map(describeEntry);
  const footer = html`<p>Signed by ${fingerprintOf(receipt.publicKey)}. Check this page with <code>giga receipt verify</code>.</p>`;
  const shown = reportPage(`Receipt: ${entriesOf(receipt, "session")[0]?.title}`, [sections, footer]);
  return `${shown}${DATA_START}${JSON.stringify({ receipt, pageSignature: signer.sign(shown) }).replaceAll("<", "\\u003c")}${DATA_END}\n`;
}

/** Gives nothing for text that is not such a page, or that has anything after its data. */
export function splitPage(text: string): { shown: string; json: string } | undefined {
  const at = text.lastIndexOf(DATA_START);
  const page = text.trimEnd();
  const json = page.slice(at + DATA_START.length, -DATA_END.length);
  return at !== -1 && page.endsWith(DATA_END) && !json.includes("<") ? { shown: text.slice(0, at), json } : undefined;
}
