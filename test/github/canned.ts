import { Octokit } from "@octokit/rest";
import nock from "nock";
import { afterAll, afterEach, beforeAll } from "vitest";

const BASE_URL = "http://127.0.0.1:9";
const silent = () => {};

export const REPO = "/repos/acme/ledger";
export const api = {
  octokit: new Octokit({ baseUrl: BASE_URL, log: { debug: silent, info: silent, warn: silent, error: silent } }),
  owner: "acme",
  repo: "ledger",
};

/** Turns the network off for the file's tests, and returns what starts a set of canned answers. */
export function withoutNetwork(): () => nock.Scope {
  beforeAll(() => nock.disableNetConnect());
  afterEach(() => nock.cleanAll());
  afterAll(() => nock.enableNetConnect());
  return () => nock(BASE_URL);
}
