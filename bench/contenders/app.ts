import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { AppServer } from "../../test/support/drivers/app.ts";
import type { Pull, WebhookEvent } from "../../test/support/github/model.ts";
import { reportCheck } from "../../test/support/github/world/checks.ts";
import { openPull } from "../../test/support/github/world/pulls.ts";
import { comment } from "../../test/support/github/world/remarks.ts";
import type { Input } from "../inputs/change.ts";
import type { Rig } from "../rig/rig.ts";
import { assertReport, describeTraffic, type Sample } from "../rig/sample.ts";
import { now } from "../rig/stopwatch.ts";
import { publishedReport } from "./published.ts";

const VERDICT = /^(POST|PATCH) .*\/check-runs/;
const PATIENCE_MS = 60_000;

/** Sends the events together and waits until the App is idle. Gives its requests, and the events that they caused. */
async function deliver(rig: Rig, server: AppServer, events: WebhookEvent[], { toVerdict = true } = {}) {
  const { deliveries } = rig.github;
  deliveries.ports = [server.port];
  const start = now();
  const isOut = () => rig.wire.since(start).some(({ line, end }) => VERDICT.test(line) && end < now());
  const caused = await rig.eventsOf(async () => {
    const sent = await Promise.all(events.map((event) => deliveries.send(event)));
    assert(sent.length > 0 && sent.every(({ ok }) => ok), "The App was sent no webhook, or refused one");
    // Asking the App whether it is idle would take its time, so that waits for the verdict.
    while (toVerdict && !isOut() && now() - start < PATIENCE_MS) await sleep(20);
    await server.idle();
  });
  rig.assertNoProblems();
  return { start, exchanges: rig.wire.since(start), caused };
}

function timed({ start, exchanges }: Awaited<ReturnType<typeof deliver>>): Sample {
  const traffic = describeTraffic(exchanges, start, VERDICT);
  return { ...traffic, ms: traffic.toVerdict };
}

/** The App has just gated another pull request here, so it holds a token and the base's rules, and nothing of this head. */
export async function openThroughApp(rig: Rig, server: AppServer, input: Input) {
  const repository = rig.host(input);
  await deliver(rig, server, await rig.eventsOf(() => openPull(repository, { head: input.neighbour })));
  let pull!: Pull;
  const events = await rig.eventsOf(async () => {
    pull = await rig.open(input, repository);
  });
  const delivered = await deliver(rig, server, events);
  assertReport(publishedReport(pull), input);
  assert(
    delivered.exchanges.some(({ line }) => line.includes(input.head) || /\/pulls\/\d+\/files/.test(line)),
    "The App did not ask what this head changes, so its cache may have held the answer",
  );
  return { pull, sample: timed(delivered), ownEvents: delivered.caused };
}

export async function timeApp(rig: Rig, server: AppServer, input: Input): Promise<Sample> {
  return (await openThroughApp(rig, server, input)).sample;
}

export async function timeApproval(rig: Rig, server: AppServer, input: Input): Promise<Sample> {
  const { pull } = await openThroughApp(rig, server, input);
  rig.github.clock.advance(120);
  const events = await rig.eventsOf(() => comment(pull, "APPROVE all", { by: "maintainer" }));
  const sample = timed(await deliver(rig, server, events));
  assertReport(publishedReport(pull), input, "PROMOTE");
  return sample;
}

/** The requests that each kind of event that calls for nothing costs. */
export async function countIdleRequests(rig: Rig, server: AppServer, input: Input): Promise<number[]> {
  const { pull, ownEvents } = await openThroughApp(rig, server, input);
  const prose = await rig.eventsOf(() => comment(pull, "Block size looks right to me.", { by: "maintainer" }));
  const check = await rig.eventsOf(() =>
    reportCheck(pull.repository, pull.head, { name: "lint", conclusion: "success" }),
  );
  const counts = [];
  for (const events of [prose, check, ownEvents]) {
    counts.push((await deliver(rig, server, events, { toVerdict: false })).exchanges.length);
  }
  return counts;
}
