// Starting a process costs more the larger its parent is, so this small one starts and times them all.
const { spawnSync } = require("node:child_process");

process.on("message", ({ args, cwd, env, input }) => {
  const options = { cwd, env, input, encoding: "utf8", maxBuffer: 1 << 28, timeout: 60_000 };
  const start = Number(process.hrtime.bigint()) / 1e6;
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  process.send({ start, ms: Number(process.hrtime.bigint()) / 1e6 - start, status, stdout, stderr });
});
