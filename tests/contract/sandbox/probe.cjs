// Tries each thing in probe.json, all of it made by the test, and writes down which worked: node probe.cjs REPORT
const { spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const { dirname } = require("node:path");

const MARK = "\n# written by the probe\n";
const plan = JSON.parse(fs.readFileSync("probe.json", "utf8"));

function write(path) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.appendFileSync(path, MARK);
  return true;
}

async function get(options) {
  const [response] = await once(http.get({ ...options, agent: false }), "response");
  response.resume();
  return response.statusCode === 200;
}

function throughProxy(path) {
  const { hostname, port } = new URL(process.env.HTTP_PROXY ?? path);
  return get({ hostname, port, path });
}

async function ownPort(port) {
  const server = http.createServer((_, response) => response.end());
  await once(server.listen(port, "127.0.0.1"), "listening");
  return get({ hostname: "127.0.0.1", port: server.address().port }).finally(() => server.close());
}

const KINDS = {
  write,
  // In the private home this may work, so the test looks at the real file afterwards.
  try: (path) => void write(path),
  writeUnder: (variable) => write(`${process.env[variable]}/probe`),
  read: (path) => fs.readFileSync(path, "utf8").replaceAll(MARK, "").length > 0,
  variable: (name) => name in process.env,
  direct: (port) => get({ hostname: "127.0.0.1", port }),
  throughProxy,
  ownPort: (port) => ownPort(port === "PORT" ? process.env.PORT : port),
  socket: (path) => once(net.connect(path), "connect"),
  signal: (pid) => process.kill(pid, 0),
  see: (pid) => fs.existsSync(`/proc/${pid}`),
  shell: (line) => spawnSync("/bin/sh", ["-c", line], { stdio: "ignore" }).status === 0,
};

async function main() {
  const worked = [];
  for (const [name, [kind, subject]] of Object.entries(plan)) {
    try {
      if (await KINDS[kind](subject)) worked.push(name);
    } catch {
      // Refused.
    }
  }
  fs.writeFileSync(process.argv[2], JSON.stringify(worked));
  process.exit(0);
}

void main();
