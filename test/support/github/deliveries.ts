import { createHmac, randomBytes } from "node:crypto";
import { request } from "node:http";
import type { WebhookEvent, World } from "./model.ts";
import { nodeId } from "./shapes/accounts.ts";

export const WEBHOOK_PATH = "/api/github/webhooks";
const TIMEOUT_MS = 10_000;
/** Delivery ids are 64-bit, so they do not survive a trip through a JavaScript number. */
const FIRST_ID = 3_800_000_000_000_000_001n;

export interface Delivery {
  id: bigint;
  event: WebhookEvent;
  headers: Record<string, string>;
  body: string;
  at: string;
  redelivery: boolean;
  /** 0 when no answer came. */
  status: number;
  ok: boolean;
  /** By `performance.now()`. */
  start: number;
  durationMs: number;
}
export type Deliveries = ReturnType<typeof createDeliveries>;

/** Sends the App its signed webhooks. A failed delivery is logged and, as on GitHub, never repeated unasked. */
export function createDeliveries(world: World) {
  const inFlight = new Set<Promise<Delivery>>();
  let count = 0;

  async function deliver(event: WebhookEvent, redelivery: boolean): Promise<Delivery> {
    const installationId = event.repository.organization?.installationId ?? 0;
    const body = JSON.stringify({
      ...event.payload,
      installation: { id: installationId, node_id: nodeId("I", installationId) },
    });
    const headers = {
      "content-type": "application/json",
      "user-agent": "GitHub-Hookshot/stand-in",
      "x-github-event": event.name,
      "x-github-delivery": event.guid,
      "x-hub-signature-256": `sha256=${createHmac("sha256", deliveries.secret).update(body).digest("hex")}`,
    };
    const [id, at, start] = [FIRST_ID + BigInt(count), world.clock.now(), performance.now()];
    const port = deliveries.ports[count++ % deliveries.ports.length];
    const status = port === undefined || deliveries.fails(event) ? 0 : await post(port, headers, body);
    const ok = status >= 200 && status < 300;
    const delivery = {
      id,
      event,
      headers,
      body,
      at,
      redelivery,
      status,
      ok,
      start,
      durationMs: performance.now() - start,
    };
    deliveries.log.push(delivery);
    return delivery;
  }

  const deliveries = {
    secret: randomBytes(16).toString("hex"),
    /** The loopback ports of the App's replicas, which take deliveries in turn. */
    ports: [] as number[],
    log: [] as Delivery[],
    /** Replace this to make chosen deliveries fail before they reach the App. */
    fails: (_event: WebhookEvent): boolean => false,
    /** While this is a list, events are put on it instead of being sent, to be sent late, twice or out of order. */
    held: undefined as WebhookEvent[] | undefined,
    started: () => count,
    send(event: WebhookEvent, { redelivery = false } = {}): Promise<Delivery> {
      const sending = deliver(event, redelivery).finally(() => inFlight.delete(sending));
      inFlight.add(sending);
      return sending;
    },
    async settled() {
      while (inFlight.size > 0) await Promise.all(inFlight);
    },
  };

  world.listeners.add((event) => {
    if (!world.app.events.includes(event.name) || (event.audience ?? world.app) !== world.app) return;
    if (deliveries.held) deliveries.held.push(event);
    else void deliveries.send(event);
  });
  return deliveries;
}

function post(port: number, headers: Record<string, string>, body: string): Promise<number> {
  return new Promise((resolve) => {
    const options = {
      host: "127.0.0.1",
      port,
      path: WEBHOOK_PATH,
      method: "POST",
      headers,
      agent: false,
      timeout: TIMEOUT_MS,
    };
    const outgoing = request(options, (response) => resolve(response.resume().statusCode ?? 0));
    outgoing.on("timeout", () => outgoing.destroy());
    outgoing.on("error", () => resolve(0));
    outgoing.end(body);
  });
}
