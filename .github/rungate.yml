# yaml-language-server: $schema=../schemas/config.json
require_run:
  branches: ["claude/**", "codex/**", "copilot/**", "cursor/**"]

checks:
  protected-paths:
    # The committed bundle is the gate on this repository's next pull request.
    paths: [action.yml, action/dist/, .ci/]
