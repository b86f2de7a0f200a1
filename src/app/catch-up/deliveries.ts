import { acceptEvent } from "../accept-event.ts";
import type { Octokit } from "../clients.ts";
import type { Service } from "../service.ts";
import { pagesOf } from "./pages.ts";

interface Delivery {
  /** A bigint once it is past 2⁵³. */
  id: number | bigint;
  guid: string;
  event: string;
  status_code: number;
}

/** GitHub Enterprise Server keeps deliveries for a week, and github.com for three days. */
const REMEMBERED = 8 * 24 * 60 * 60 * 1000;
/** Each costs a request. After a longer outage, the sweep finds what the older ones were about. */
const MAX_DELIVERIES = 300;

/** Reads the payloads of the latest failed deliveries and queues them. Asking for redelivery could fail the same way. */
export async function replayFailedDeliveries(service: Service, app: Octokit): Promise<void> {
  const { store } = service;
  let listed = 0;
  for await (const page of pagesOf<Delivery[]>(app, "/app/hook/deliveries", { status: "failure" })) {
    // A server that does not know the filter lists every delivery.
    for (const { id, guid, event } of page.filter(({ status_code }) => status_code < 200 || status_code >= 300)) {
      if (await store.get(`replayed/${guid}`)) continue;
      await acceptEvent(service, event, await readPayload(app, id));
      await store.set(`replayed/${guid}`, "yes", REMEMBERED);
    }
    listed += page.length;
    if (listed >= MAX_DELIVERIES) return;
  }
}

async function readPayload(app: Octokit, id: Delivery["id"]): Promise<unknown> {
  try {
    return (await app.request(`GET /app/hook/deliveries/${id}`)).data.request.payload;
  } catch (error) {
    // It has expired since it was listed.
    if ((error as { status?: number }).status === 404) return undefined;
    throw error;
  }
}
