// Writes the licences of the bundled libraries, and a CycloneDX bill of materials, from what the last build recorded.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { RECORDS } from "./bundled.mjs";
import { root } from "./setup.mjs";

const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

const purlOf = ({ name, version }) => `pkg:npm/${name.replace("@", "%40")}@${version}`;

function describeLibrary(folder) {
  if (!existsSync(folder)) {
    const path = relative(root, folder);
    throw new Error(
      `${path} is inside a bundled library. Add it as a dev dependency, so that its licence can be read.`,
    );
  }
  const { name, version, license } = readJson(folder, "package.json");
  const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  if (typeof license !== "string") throw new Error(`${name} is bundled, and names no licence.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
  return { name, version, license, text: texts.join("\n\n") };
}

function bundledLibraries() {
  const folders = new Set(readdirSync(RECORDS).flatMap((file) => readJson(RECORDS, file)));
  const libraries = new Map([...folders].map(describeLibrary).map((library) => [purlOf(library), library]));
  return [...libraries.values()].sort((one, other) => purlOf(one).localeCompare(purlOf(other), "en"));
}

function noticeOf({ name, version, license, text }) {
  const body = text ? `\`\`\`\`text\n${text}\n\`\`\`\`` : "Its package has no licence file.";
  return `## ${name} ${version}\n\nLicence: ${license}\n\n${body}\n`;
}

function componentOf({ name, version, license }, delivery) {
  return {
    type: "library",
    "bom-ref": purlOf({ name, version }),
    name,
    version,
    purl: purlOf({ name, version }),
    licenses: [{ expression: license }],
    properties: [{ name: "gigaloom:delivery", value: delivery }],
  };
}

/** It has no time or serial number, so that the same build gives the same file. */
function billOfMaterials(bundled) {
  const own = readJson(root, "package.json");
  const beside = Object.keys({ ...own.dependencies, ...own.optionalDependencies });
  const locked = readJson(root, "package-lock.json").packages;
  const components = [
    ...bundled.map((library) => componentOf(library, "bundled")),
    ...beside.map((name) => componentOf({ name, ...locked[`node_modules/${name}`] }, "installed by npm")),
  ];
  return {
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    version: 1,
    metadata: { component: { ...componentOf(own, "bundled"), type: "application" } },
    components,
    dependencies: [{ ref: purlOf(own), dependsOn: components.map(({ purl }) => purl) }],
  };
}

export function writeNotices() {
  const bundled = bundledLibraries();
  const heading = `# Third-party notices\n\nGigaLoom's build contains code or fonts from these ${bundled.length} packages.\n`;
  writeFileSync(join(root, "THIRD_PARTY_NOTICES.md"), [heading, ...bundled.map(noticeOf)].join("\n"));
  writeFileSync(join(root, "sbom.cdx.json"), `${JSON.stringify(billOfMaterials(bundled), null, 2)}\n`);
}
