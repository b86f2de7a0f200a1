import { Failure } from "../snapshot/failure.ts";
import { complain, print, type Shell } from "./shell.ts";

interface Command {
  /** Gives the exit code. */
  run(args: string[], shell: Shell): Promise<number>;
}

/** Loaded on demand, so that no command pays for another's libraries at start-up. */
const commands: Readonly<Record<string, () => Promise<Command>>> = {
  check: () => import("./check.ts"),
  serve: () => import("./serve.ts"),
};

/** Never rejects: any fault is one line on stderr and exit code 2. */
export async function runCommand(argv: string[], shell: Shell): Promise<number> {
  try {
    return await dispatch(argv, shell);
  } catch (error) {
    if (error instanceof Failure) complain(shell, `${error.message} ${error.fix}`);
    else complain(shell, error instanceof Error ? error.message : String(error));
    return 2;
  }
}

async function dispatch([name = "", ...args]: string[], shell: Shell): Promise<number> {
  if (["--version", "-v", "-V"].includes(name)) {
    print(shell, (await import("../../package.json")).version);
    return 0;
  }
  const load = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!load) throw new Failure(`There is no command \`${name}\`.`, "See `rungate --help`.");
  return (await load()).run(args, shell);
}
