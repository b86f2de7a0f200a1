import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Probot } from "probot";
import { acceptEvent } from "./accept-event.ts";
import type { Service } from "./service.ts";

/** GitHub sends nothing larger. */
const MAX_PAYLOAD_BYTES = 25 * 2 ** 20;

export async function createRoutes(service: Service, probot: Probot, draining: AbortSignal): Promise<RequestListener> {
  const { settings, queue, metrics, log } = service;
  const receive = await probot.getNodeMiddleware({ path: settings.webhookPath });
  probot.onAny(async ({ id, name, payload }) => {
    try {
      metrics.webhooks.inc({ outcome: (await acceptEvent(service, name, payload)) ? "queued" : "ignored" });
    } catch (error) {
      metrics.webhooks.inc({ outcome: "failed" });
      log.error({ delivery: id, err: error }, "A webhook could not be queued");
      // GitHub then records the delivery as failed, and catching up finds it.
      throw Object.assign(new Error("The event could not be queued."), { status: 503 });
    }
  });

  async function webhook(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readBody(request);
    if (body === undefined) send(response, 413, { error: "The payload is larger than any that GitHub sends." });
    else await receive(Object.assign(request, { body, url: settings.webhookPath }), response);
    if (response.statusCode < 400 || response.statusCode >= 500) return;
    metrics.webhooks.inc({ outcome: "rejected" });
    log.warn({ status: response.statusCode }, "Webhook rejected. If it came from GitHub, check WEBHOOK_SECRET");
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split("?")[0];
    // Probot's registration page gives GitHub the bare address as the webhook URL.
    if (request.method === "POST" && (path === settings.webhookPath || path === "/")) return webhook(request, response);
    if (path === "/healthz" || path === "/ping") return send(response, 200, { alive: true });
    if (path === "/readyz") {
      const depth = await queue.depth().catch(() => undefined);
      const ready = depth !== undefined && !draining.aborted;
      return send(response, ready ? 200 : 503, { ready, ...depth });
    }
    if (path !== "/metrics") return send(response, 404, { error: "Not found." });
    const text = await metrics.registry.metrics();
    response.writeHead(200, { "content-type": metrics.registry.contentType }).end(text);
  }

  return (request, response) => {
    route(request, response).catch((error) => {
      log.warn({ err: error }, "A request could not be read");
      if (!response.headersSent) send(response, 400, { error: "The request could not be read." });
    });
  };
}

/** Probot would buffer a body of any size before it checks the signature. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
  }
  return size <= MAX_PAYLOAD_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
