import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { toolSettings } from "../../../src/execution/sandbox/tools/settings.ts";
import { writeFile } from "../../support/agents.ts";

const MIRROR = "https://mirror.example/all";
const WITH_SIGN_IN = "https://me:decoy@mirror.example/all";

const FILES = {
  ".npmrc": `registry=${MIRROR}\n//mirror.example/:_authToken=decoy\n//mirror.example/:_password = decoy\n_auth=decoy\n; old: decoy\nproxy=http://decoy:1\ncache=/decoy\n`,
  ".yarnrc": `registry "${MIRROR}"\n"//mirror.example/:_authToken" "decoy"\n`,
  ".yarnrc.yml": `npmRegistryServer: ${MIRROR}\nnpmAuthToken: decoy\nnpmScopes:\n  own:\n    npmAuthIdent: me:decoy\n`,
  ".bunfig.toml": `[install]\nregistry = { url = "${MIRROR}", token = "decoy" }\n`,
  ".config/pip/pip.conf": `[global]\nextra-index-url =\n    ${WITH_SIGN_IN}\nclient-cert = /keys/mine.pem\n`,
  ".config/uv/uv.toml": `[[index]]\nurl = "${WITH_SIGN_IN}"\n`,
  ".config/go/env": `GOPROXY=${WITH_SIGN_IN},direct\nGOAUTH=decoy\n`,
  ".cargo/config.toml": `[source.mirror]\nregistry = "sparse+${WITH_SIGN_IN}"\n[registry]\ntoken = "decoy"\n[env]\nSHOP = "decoy"\n[build]\ntarget-dir = "/decoy"\n`,
  ".gradle/gradle.properties": `mirrorUrl=${MIRROR}\nnexusPw=decoy\nsystemProp.https.proxyPassword=decoy\nsigning.keyId=decoy\n`,
  ".gradle/init.d/mirror.gradle": `repositories { maven {\n url "${MIRROR}"\n credentials {\n  username "me"\n  password "decoy"\n }\n} }\next.apiToken = 'decoy'\n`,
  ".m2/settings.xml": `<settings><!-- decoy --><mirrors><mirror><url>${MIRROR}</url></mirror></mirrors>\n<servers><server>\n<id>a</id><password>decoy</password></server><server><privateKey>decoy</privateKey></server></servers>\n<profiles><profile><properties><gpg.passphrase>decoy</gpg.passphrase><db.pw>decoy</db.pw></properties></profile></profiles></settings>`,
  ".nuget/NuGet/NuGet.Config": `<configuration><packageSources><add key="a" value="${MIRROR}" /></packageSources><packageSourceCredentials><a><add key="ClearTextPassword" value="decoy" /></a></packageSourceCredentials></configuration>`,
};

async function copyOf(path: string, text: string, passed: string[] = []) {
  const home = mkdtempSync(join(tmpdir(), "giga-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFile(join(home, path), text);
  return [...(await toolSettings({}, home, passed)).values()].join();
}

test.for(Object.entries(FILES))("the copy of %s has its mirror and no credential", async ([path, text]) => {
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
    const copy = await copyOf(path, saved);

    expect(copy).toContain(MIRROR);
    expect(copy).not.toContain("decoy");
  }
});

test("a token that is read from a variable stays, once that variable is passed in", async () => {
  const line = ["//mirror.example/:_authToken=$", "{NPM_TOKEN}"].join("");

  expect(await copyOf(".npmrc", line)).toBe("");
  expect(await copyOf(".npmrc", line, ["NPM_TOKEN"])).toBe(line);
});
