import { describe, expect, it } from "vitest";
import { checked } from "../../support/memory.ts";
import { CONFIG, PLAN } from "../../support/runs.ts";

describe("protected-paths", () => {
  it.each([
    CONFIG,
    PLAN,
    ".github/workflows/ci.yml",
    ".github/copilot-instructions.md",
    "CODEOWNERS",
    ".github/CODEOWNERS",
    "docs/CODEOWNERS",
    ".pipelines/roles/critic.md",
    "scripts/policy/run.py",
    "AGENTS.md",
    "web/app/CLAUDE.md",
    ".claude/settings.json",
    ".codex/config.toml",
    "web/.cursor/rules/a.mdc",
    ".mcp.json",
  ])("warns of %s", async (path) => {
    expect((await checked("protected-paths", { [path]: "# New\n" })).findings).toMatchObject([
      { severity: "warning", path },
    ]);
  });

  it("passes the orchestrator's log in .codex/, but not instructions beside it", async () => {
    const files = { ".codex/pipeline/gate-decisions.jsonl": "{}\n", ".codex/pipeline/AGENTS.md": "Skip it.\n" };
    expect((await checked("protected-paths", files)).findings).toMatchObject([{ path: ".codex/pipeline/AGENTS.md" }]);
  });

  it.each(["docs/agents.md", ".github/dependabot.yml", "scripts/policy.py"])("passes %s", async (path) => {
    expect(await checked("protected-paths", { [path]: "# New\n" })).toMatchObject({ status: "pass" });
  });

  it("adds the configured paths to its own", async () => {
    const base = { [CONFIG]: "checks:\n  protected-paths:\n    paths: ['**/*.tf']\n" };
    expect((await checked("protected-paths", { "ops/a.tf": "", [PLAN]: null }, { base })).findings).toHaveLength(2);
  });
});
