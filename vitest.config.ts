import { defineConfig } from "vitest/config";
import { embedYaml } from "./scripts/embed.ts";

export default defineConfig({
  plugins: [embedYaml],
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build-first.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
