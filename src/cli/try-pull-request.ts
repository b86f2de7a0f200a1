import { type Assessment, assessFailure } from "../evaluate.ts";
import { inspectPullRequest } from "../github/inspect.ts";
import { explain, findPullRequest, needToken, tokenOf } from "./remote.ts";
import type { Shell } from "./shell.ts";

/** Whatever goes wrong becomes an ERROR report. */
export async function tryPullRequest(argument: string, shell: Shell): Promise<Assessment> {
  try {
    const { api, number } = await findPullRequest(argument, shell);
    // GitHub's GraphQL API has no anonymous access.
    if (!tokenOf(shell.env)) throw needToken("Reading a pull request needs a token, even if it is public.");
    return await inspectPullRequest(api, { number, keys: shell.env });
  } catch (error) {
    return assessFailure(error, { head: "" }, explain(error, "the pull request"));
  }
}
