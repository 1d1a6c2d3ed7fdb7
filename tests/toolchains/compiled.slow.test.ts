import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { tarball } from "../support/packages.ts";
import { addToPath, checkNight, DECOY, install, inTerminal, startRegistry, TOOLCHAINS } from "./home.ts";

const DEBIAN_JARS = "/usr/share/maven-repo";

test("Cargo, with the user's mirror and one build folder for all projects", async ({ world, repo, giga }) => {
  const crate = tarball({
    "greeting-1.0.0/Cargo.toml": '[package]\nname = "greeting"\nversion = "1.0.0"\n',
    "greeting-1.0.0/src/lib.rs": 'pub const TEXT: &str = "hello";\n',
  });
  const cksum = createHash("sha256").update(crate).digest("hex");
  const registry = await startRegistry(
    (path) =>
      ({
        "/config.json": { dl: `${registry.url}/crates` },
        "/gr/ee/greeting": { name: "greeting", vers: "1.0.0", deps: [], features: {}, cksum },
        "/crates/greeting/1.0.0/download": crate,
      })[path],
  );
  repo.commit({
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\ngreeting = "1"\n',
    "src/lib.rs": '#[test]\nfn greets() { assert_eq!(greeting::TEXT, "hello"); }\n',
  });
  const mirror = `[source.crates-io]\nreplace-with = "mirror"\n[source.mirror]\nregistry = "sparse+${registry.url}/"\n`;
  writeFile(join(world.home, ".cargo/config.toml"), `${mirror}[build]\ntarget-dir = "${world.home}/builds"\n`);
  writeFile(join(world.home, ".cargo/credentials.toml"), `[registry]\ntoken = "${DECOY}"\n`);
  world.dropPrivileges();
  const toolchain = join(world.home, ".rustup/toolchains/stable");
  for (const part of ["bin/cargo", "bin/rustc", "lib"])
    install(world, join(TOOLCHAINS.rust, part), `.rustup/toolchains/stable/${part}`);
  addToPath(world, join(world.home, ".cargo/bin"));
  await inTerminal(world, `mkdir ~/.cargo/bin && ln -s ${toolchain}/bin/* ~/.cargo/bin`);
  const breaking = "sed -i s/hello/bye/ src/lib.rs";

  await checkNight(world, { setup: "cargo fetch", check: "cargo test --lib", host: registry.host, breaking });

  // The checkout's build is newer than the broken file, and Cargo would take it for that file's.
  const broken = await giga.run("test", `@sneak ${breaking}`, "--no-check");
  await inTerminal(world, "cargo test --lib");
  expect((await giga.failing.json(["check", broken.id])).checks).toMatchObject([{ exitCode: 101 }]);
});

test("Go, with the modules that the user has downloaded and no network", async ({ world, repo }) => {
  const files = { "go.mod": "module example.test/greeting\n", "text.go": 'package greeting\n\nconst Text = "hello"\n' };
  const entries = Object.entries(files).map(([name, text]) => [`example.test/greeting@v1.0.0/${name}`, strToU8(text)]);
  const served = {
    info: { Version: "v1.0.0" },
    mod: files["go.mod"],
    zip: Buffer.from(zipSync(Object.fromEntries(entries))),
  };
  const registry = await startRegistry((path) => served[path.split(".").at(-1)]);
  repo.commit({
    "go.mod": "module shop\n\ngo 1.20\n\nrequire example.test/greeting v1.0.0\n",
    "main.go":
      'package main\n\nimport "example.test/greeting"\n\nfunc main() {\n\tif greeting.Text != "hello" {\n\t\tpanic(1)\n\t}\n}\n',
  });
  writeFile(
    join(world.home, ".config/go/env"),
    `GOPROXY=${registry.url}\nGOSUMDB=off\nGOTOOLCHAIN=local\nGOFLAGS=-modcacherw\n`,
  );
  writeFile(join(world.home, "go/src/other/key.txt"), DECOY);
  world.dropPrivileges();
  addToPath(world, join(install(world, join(TOOLCHAINS.go, "go"), "sdk/go"), "bin"), join(world.home, "go/bin"));
  await inTerminal(world, "mkdir ~/go/bin && go mod tidy && go mod download && git add -A && git commit -qm Lock");
  registry.asked.length = 0;

  await checkNight(world, {
    setup: "go mod download",
    check: "test ! -e ~/go/src && go run .",
    breaking: "sed -i s/hello/bye/ main.go",
  });

  expect(registry.asked).toEqual([]);
});

test("Maven, with a mirror and a password in settings.xml, through the proxy", async ({ world, repo }) => {
  const jarAt = (path: string) => (existsSync(path) && statSync(path).isFile() ? readFileSync(path) : undefined);
  // Debian's plugin names a list of JUnit's versions that Debian does not install with it.
  const emptyList = `<project><modelVersion>4.0.0</modelVersion><groupId>org.junit</groupId><artifactId>junit-bom</artifactId>
<version>debian</version><packaging>pom</packaging></project>`;
  const served = (path: string) => (path.endsWith("junit-bom-debian.pom") ? emptyList : jarAt(join(DEBIAN_JARS, path)));
  const registry = await startRegistry(served, "127.0.0.2");
  const [plugin] = (
    await inTerminal(
      world,
      `ls ${DEBIAN_JARS}/org/apache/maven/plugins/maven-compiler-plugin/*/*.jar | sort -V | tail -1`,
    )
  ).match(/[\d.]+(?=\.jar)/);
  repo.commit({
    ".gitignore": "target\n",
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.release>11</maven.compiler.release></properties>
<dependencies><dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>debian</version></dependency></dependencies></project>`,
    "src/main/java/Shop.java": 'class Shop { String text = org.apache.commons.lang3.StringUtils.trim("hello"); }\n',
  });
  // Java goes direct to a host that begins with "127.". Written as one number, the same address goes through the proxy.
  const url = registry.url.replace("127.0.0.2", String(0x7f_00_00_02));
  const mirror = `<mirror><id>own</id><mirrorOf>*</mirrorOf><url>${url}</url></mirror>`;
  const server = `<server><id>own</id><username>me</username><password>${DECOY}</password></server>`;
  writeFile(
    join(world.home, ".m2/settings.xml"),
    `<settings><mirrors>${mirror}</mirrors><servers>${server}</servers></settings>`,
  );
  Object.assign(world.env, { NO_PROXY: "127.0.0.1,127.0.0.2", no_proxy: "127.0.0.1,127.0.0.2" });
  world.dropPrivileges();
  const goal = `org.apache.maven.plugins:maven-compiler-plugin:${plugin}`;

  await checkNight(world, {
    setup: "mvn -q validate",
    check: `mvn -q ${goal}:compile`,
    host: registry.host,
    breaking: "sed -i s/trim/cut/ src/main/java/Shop.java",
  });

  expect(registry.asked.join()).toContain("commons-lang3");
});

test("CMake, with a library that is installed in the home folder", async ({ world, repo }) => {
  repo.commit({
    ".gitignore": "build\n",
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nfind_path(GREETING greeting.h REQUIRED)\ninclude_directories(\${GREETING})\nadd_executable(shop shop.c)\nenable_testing()\nadd_test(shop shop)\n`,
    "shop.c": "#include <greeting.h>\nint main(void) { return GREETINGS != 1; }\n",
  });
  writeFile(join(world.home, ".local/include/greeting.h"), "#define GREETINGS 1\n");
  writeFile(join(world.home, ".local/state/history"), DECOY);
  world.env.CMAKE_PREFIX_PATH = join(world.home, ".local");
  world.dropPrivileges();

  await checkNight(world, {
    setup: "cmake -B build",
    check: "cmake --build build && ctest --test-dir build",
    breaking: "sed -i s/1/2/ shop.c",
  });
});
