import { serve } from "../app/serve.ts";
import { readArguments } from "./arguments.ts";
import type { Shell } from "./shell.ts";

/** Returns once the server listens, which then keeps the process alive. */
export async function run(args: string[], shell: Shell): Promise<number> {
  readArguments("serve", args, {});
  await serve(shell.env);
  return 0;
}
