// Preloaded into a process, this writes its peak resident size in kB to BENCH_PEAK_FILE when it ends.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");

// On Linux, `maxRSS` starts from the size of the parent process.
const STATUS = "/proc/self/status";

process.on("exit", () => {
  const peak = existsSync(STATUS)
    ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1]
    : process.resourceUsage().maxRSS;
  writeFileSync(process.env.BENCH_PEAK_FILE, String(peak));
});
