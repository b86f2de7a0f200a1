import { runCommand } from "./run-command.ts";

// A reader such as `head` may close the pipe early. The exit code still gives the verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = 2;
  });
}

// `process.exit` would drop what a pipe has not taken yet.
runCommand(process.argv.slice(2), process).then((code) => {
  process.exitCode ??= code;
});
