import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";

it("fails a request whose answer breaks off, and does not take it for an empty one", async () => {
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "application/json", "content-length": 99 });
    response.write('{"permission":', () => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  vi.stubEnv("GITHUB_REPOSITORY", "acme/ledger");
  vi.stubEnv("GITHUB_API_URL", `http://127.0.0.1:${server.address().port}`);
  for (const name of ["https_proxy", "HTTPS_PROXY"]) vi.stubEnv(name, undefined);
  // The toolkit reads the address as it is imported.
  const { connect } = await import("../../action/connect.ts");
  await expect(connect("token").octokit.request("GET /repos/acme/ledger")).rejects.toMatchObject({ status: 500 });
});
