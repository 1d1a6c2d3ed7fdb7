import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { request as secureRequest } from "node:https";
import { join } from "node:path";
import Provider from "oidc-provider";
import { expect, onTestFinished } from "vitest";
import { ROUTES } from "../../src/ui/routers/table.ts";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/browser-fixtures.ts";
import { freePort } from "../support/cluster.ts";
import { filesUnder } from "../support/packages.ts";
import { listen } from "../support/sites.ts";

/** A real OpenID Connect provider, whose sign-in form takes any name, and the service listening for a team over TLS. */
async function serveTeam(world) {
  const port = await freePort();
  const tls = join(world.root, "tls.pem");
  const origin = `https://localhost:${port}`;
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-keyout", `${tls}.key`, "-out", tls],
    { stdio: "ignore" },
  );
  const issuer = await listen((request, response) => handle(request, response));
  const handle = new Provider(issuer, {
    clients: [{ client_id: "gigaloom", client_secret: "made-up-secret", redirect_uris: [`${origin}/sign-in`] }],
    claims: { email: ["email", "email_verified"] },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub.split(" ")[0]}@example.com`, email_verified: !sub.includes(" ") }),
    }),
  }).callback();
  writeFile(join(world.root, "secret"), "made-up-secret\n");
  const configure = (viewers = '"viewer@example.com"') =>
    world.configure(
      `[team]\norigin = "${origin}"\nissuer = "${issuer}"\nclient_id = "gigaloom"\nclient_secret = { file = "${world.root}/secret" }\ntls_cert = "${tls}"\ntls_key = "${tls}.key"\noperators = ["Operator@example.com"]\nviewers = [${viewers}]`,
    );
  configure();
  expect((await world.giga.exec(["service", "start", "--listen", `127.0.0.1:${port}`])).stderr).toContain(
    "can run any command",
  );
  const status = (method, path, headers = {}) =>
    new Promise((resolve, reject) =>
      secureRequest(
        origin + path,
        { method, headers, family: 4, servername: "localhost", ca: readFileSync(tls) },
        (answer) => resolve(answer.destroy().statusCode),
      )
        .on("error", reject)
        .end(),
    );
  return { origin, configure, status };
}

async function signIn(browser, origin, name) {
  const context = await browser.newContext({
    ignoreHTTPSErrors: true,
    locale: "en",
    viewport: { width: 1440, height: 900 },
  });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  // The provider's own pages ask for a web font.
  await page.route(/fonts\./, (route) => route.abort());
  await page.goto(origin);
  await page.getByRole("link", { name: "Sign in" }).click();
  await page.locator("[name=login]").fill(name);
  await page.locator("[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  await page.waitForURL(`${origin}/**`);
  await page.getByRole("heading", { level: 1 }).waitFor();
  return page;
}

test("a person signs themselves out", async ({ browser, giga, world }) => {
  const page = await signIn(browser, (await serveTeam(world)).origin, "viewer");

  await page.getByRole("button", { name: "Sign out viewer@example.com" }).click();

  await page.getByRole("link", { name: "Sign in" }).waitFor();
  expect((await giga.json(["team", "list"])).items).toEqual([]);
});

test("listening beyond loopback needs an HTTPS origin and OpenID Connect", async ({ giga, world }) => {
  const refusal = async () => (await giga.failing.json(["service", "start", "--listen", "127.0.0.1:0"])).error.message;

  expect(await refusal()).toContain("needs a public HTTPS origin and OpenID Connect");
  world.configure('[team]\norigin = "http://localhost"');
  expect(await refusal()).toContain("team.origin: must be an https address");
});

test("an operator approves under their own name until they are revoked, and strangers stay out", async ({
  browser,
  giga,
  world,
}) => {
  const { origin, status } = await serveTeam(world);
  const run = await giga.detach("test", "@shell touch a");
  const page = await signIn(browser, origin, "operator");

  await page.goto(`${origin}/inbox`);
  await page
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();

  await giga.wait(run);
  expect(
    JSON.stringify(
      await (await giga.api()).call("GET /api/sessions/{id}/receipt", { id: run.sessionId, query: { format: "json" } }),
    ),
  ).toContain('"person":"operator@example.com"');
  await giga.json(["team", "revoke", "operator@example.com"]);
  await page.getByRole("link", { name: "Sign in" }).waitFor();
  for (const name of ["stranger", "operator unverified"])
    await (await signIn(browser, origin, name)).getByText("neither an operator nor a viewer").waitFor();
  const late = await page.request.get(`${origin}/sign-in?code=late`, { headers: { "accept-language": "ru-RU,ru" } });
  expect(await late.text()).toMatch(/<html lang="ru">[\s\S]*Войти не удалось/);
  const owner = { authorization: `Bearer ${(await giga.api()).token}` };
  expect([
    await status("GET", "/api/runs", owner),
    await status("GET", "/gateway/v1/models", owner),
    await status("GET", "/healthz", { host: "127.0.0.1" }),
  ]).toEqual([401, 401, 403]);
});

test("a viewer looks, and on every route changes nothing and opens no terminal", async ({ browser, giga, world }) => {
  const { origin, status, configure } = await serveTeam(world);
  const run = await giga.run("test", "@sneak echo quince > a\n@say finished");
  const page = await signIn(browser, origin, "viewer");
  await page.goto(`${origin}/sessions/${run.sessionId}`);
  for (const text of ["is a viewer here", "finished"]) await page.getByText(text).first().waitFor();
  const [{ name, value }] = (await page.context().cookies(origin)).filter(
    (cookie) => cookie.name === "__Host-gigaloom",
  );
  const headers = {
    cookie: `${name}=${value}`,
    "x-gigaloom-csrf": JSON.parse(await page.evaluate("localStorage['gigaloom.csrf']")),
  };
  const stored = () => filesUnder(world.folderOf(run.sessionId));
  const before = stored();

  const allowed = [];
  for (const { method, path } of ROUTES.filter((route) => route.path !== "/api/me")) {
    if ((await status(method, path.replace("{id}", run.sessionId), headers)) !== 403) allowed.push(`${method} ${path}`);
  }

  expect(
    allowed.filter((route) => !route.startsWith("GET ") || /terminal|folders|files|settings|raw/.test(route)),
  ).toEqual([]);
  expect([
    allowed.includes("GET /api/sessions/{id}/diff"),
    stored(),
    JSON.parse(before["manifest.json"]).workspace.reviewedDigest,
  ]).toEqual([true, before, null]);
  configure("");
  await page.getByRole("link", { name: "Sign in" }).waitFor();
});
