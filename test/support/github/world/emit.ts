import { randomUUID } from "node:crypto";
import type { Json, Repository, WebhookEvent } from "../model.ts";
import { userShape } from "../shapes/accounts.ts";
import { repositoryShape } from "../shapes/repository.ts";

export interface Cause {
  /** The step happens, but its event is lost. */
  silent?: boolean;
  fromActions?: boolean;
}

export function emit(
  repository: Repository,
  name: string,
  payload: Json,
  { silent, fromActions, sender, pull, audience }: Cause & Pick<WebhookEvent, "sender" | "pull" | "audience">,
) {
  if (silent || !repository.organization) return;
  const { world } = repository;
  const whole = { ...payload, repository: repositoryShape(repository), sender: userShape(world, sender) };
  const event = { guid: randomUUID(), name, payload: whole, repository, sender, pull, audience, fromActions };
  for (const listener of world.listeners) listener(event);
}
