#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a tarball and from a git URL, and tries each installation.
set -euo pipefail

project=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server" 2>/dev/null; rm -rf "$scratch"' EXIT

fail() {
  echo "try-packaging: $1" >&2
  exit 1
}

try_check() {
  git init -q -b main
  "$rungate" init >/dev/null
  git add -A
  git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm "Set up Rungate"
  "$rungate" new greeting --goal "Add a greeting" --allow src/greeting/ >/dev/null
  mkdir -p src/greeting
  echo 'export const hello = "Hello";' >src/greeting/hello.ts
  "$rungate" check >"$scratch/out" || fail "check refused a change within its scope: $(cat "$scratch/out")"

  # The marker makes the check load its largest lazy chunk.
  printf '// %s: finish\n' TODO >src/other.ts
  local code=0
  "$rungate" check --format json >"$scratch/out" || code=$?
  [ "$code" = 1 ] || fail "check gave exit code $code for a change outside its scope"
  node -e '
    const failed = JSON.parse(fs.readFileSync(0, "utf8")).findings.map(({ check }) => check);
    assert(failed.includes("allowed-paths") && failed.includes("todo"), `found only: ${failed}`);
  ' <"$scratch/out"
}

# The App's GitHub is a closed port on this machine, so nothing leaves it.
try_serve() {
  local key port closed
  key=$(node -p 'crypto.generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" })')
  read -r port closed < <(node -e '
    const servers = [0, 0].map((port) => net.createServer().listen(port, "127.0.0.1"));
    servers[1].on("listening", () => {
      console.log(servers.map((server) => server.address().port).join(" "));
      for (const server of servers) server.close();
    });
  ')
  env -i PATH="$PATH" APP_ID=1 PRIVATE_KEY="$key" WEBHOOK_SECRET=packaging HOST=127.0.0.1 PORT="$port" \
    GITHUB_API_URL="http://127.0.0.1:$closed" RUNGATE_CATCH_UP_SECONDS=0 "$rungate" serve >"$scratch/log" 2>&1 &
  server=$!
  PORT=$port node --input-type=module -e '
    import assert from "node:assert";
    import { createHmac } from "node:crypto";
    import { setTimeout } from "node:timers/promises";

    const url = `http://127.0.0.1:${process.env.PORT}`;
    for (let tries = 0; !(await fetch(`${url}/readyz`).catch(() => undefined))?.ok; tries += 1) {
      assert(tries < 300, "the server never became ready");
      await setTimeout(100);
    }
    for (const [secret, status] of [["packaging", 200], ["wrong", 400]]) {
      const signature = `sha256=${createHmac("sha256", secret).update("{}").digest("hex")}`;
      const headers = {
        "content-type": "application/json",
        "x-github-event": "ping",
        "x-github-delivery": "1",
        "x-hub-signature-256": signature,
      };
      assert.equal((await fetch(`${url}/api/github/webhooks`, { method: "POST", headers, body: "{}" })).status, status);
    }
  ' || fail "serve did not answer as it should: $(cat "$scratch/log")"
  kill "$server"
  wait "$server" || fail "serve did not stop cleanly: $(cat "$scratch/log")"
  server=
}

try_installing() {
  local folder="$scratch/$1"
  mkdir -p "$folder/repository"
  npm install --prefix "$folder" --prefer-offline --no-audit --no-fund --loglevel=error "$2" >/dev/null
  rungate="$folder/node_modules/.bin/rungate"
  [ -f "$folder/node_modules/rungate/schemas/config.json" ] || fail "the $1 has no schemas"
  cd "$folder/repository"
  try_check
  try_serve
  echo "From the $1, rungate $("$rungate" --version) checks and serves."
}

# Packing builds, so it happens in a clone, where it cannot disturb the checkout's own dist/.
git init -q -b main "$scratch/source"
cd "$scratch/source"
git pull -q --depth 1 "$project" HEAD
npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error >/dev/null
npm pack --pack-destination "$scratch" --loglevel=error >/dev/null

try_installing tarball "$scratch"/rungate-*.tgz
try_installing git-url "git+file://$scratch/source"
