// Takes the App's place: a plain Probot app that greets each new PR after acknowledging its webhook.
import { createServer } from "node:http";
import { createNodeMiddleware, Probot } from "probot";

const { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET, GITHUB_API_URL, HOST, PORT } = process.env;
const probot = new Probot({ appId: APP_ID, privateKey: PRIVATE_KEY, secret: WEBHOOK_SECRET, baseUrl: GITHUB_API_URL });
let pending = 0;

function greet(context) {
  pending += 1;
  context.octokit.rest.issues.createComment(context.issue({ body: "Hello" })).finally(() => {
    pending -= 1;
  });
}

const webhooks = await createNodeMiddleware((app) => app.on("pull_request.opened", greet), { probot });
createServer((request, response) => {
  if (request.url === "/readyz") response.end(JSON.stringify({ ready: true, pending, delayed: 0 }));
  else webhooks(request, response);
}).listen(Number(PORT), HOST);
