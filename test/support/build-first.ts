import { execSync } from "node:child_process";

/** Tests run the command, the App and the Action as built, so they must never meet an older build. */
export function setup() {
  if (!process.env.RUNGATE_BUILD_DIR) execSync("npm run -s build", { stdio: "inherit" });
}
