// Loaded into the service under test with --require. It is how a test crashes the real service at a chosen write,
// or moves its clocks. FAULT holds the order at start, and the file FAULT_FILE holds one for each SIGUSR2.
const fs = require("node:fs");
const childProcess = require("node:child_process");
const { StatementSync } = require("@photostructure/sqlite");

const { writeSync, readFileSync } = fs;
let crashAt = 0;
let wholeTree = false;
let passed = 0;
let wallShift = 0;
let elapsedShift = 0;

function obey(order) {
  ({ crashAt = 0, wholeTree = false, wallShift = wallShift, elapsedShift = elapsedShift } = JSON.parse(order));
  writeSync(1, `boundaries ${passed}\n`);
  passed = 0;
}

const boundary = () => ++passed === crashAt && process.kill(wholeTree ? -process.pid : process.pid, "SIGKILL");

/** A kill between two writes leaves the same state wherever it falls, so one boundary after each covers them all. */
function afterEach(owner, name, applies = () => true) {
  const original = owner[name];
  owner[name] = function (...args) {
    const result = original.apply(this, args);
    if (applies(this)) boundary();
    return result;
  };
}

for (const name of ["writeFileSync", "renameSync", "mkdirSync"]) afterEach(fs, name);
afterEach(childProcess, "spawn");

// The test starts the next service itself, so a standby must not.
const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  const child = spawn(program, args?.[2]?.startsWith("standby ") ? ["-c", "read -r _; read -r _"] : args, options);
  // Each line that a starter is given starts a program.
  if (args?.[1] === "starter") afterEach(child.stdin, "write");
  return child;
};
afterEach(StatementSync.prototype, "run", (statement) =>
  /^(COMMIT|DELETE FROM outbox|.* (processes|side_effects|unsettled)\b)/.test(statement.sourceSQL),
);

const wall = Date.now;
const elapsed = performance.now.bind(performance);
Date.now = () => wall() + wallShift;
performance.now = () => elapsed() + elapsedShift;

if (process.env.FAULT) obey(process.env.FAULT);
process.on("SIGUSR2", () => obey(readFileSync(process.env.FAULT_FILE, "utf8")));
