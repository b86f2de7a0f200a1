import { type Logger, pino } from "pino";
import type { Job } from "./job.ts";

export type Log = Logger;

/** What Octokit, Node and ioredis put on their errors. */
export interface Fault extends Error {
  status?: number;
  code?: string;
  errors?: { type?: string }[];
  request?: { method?: string; url?: string };
}

export function createLog(level: string): Log {
  return pino({ name: "rungate", level, serializers: { err: describeError, job: describeJob } });
}

/**
 * Never the message or the error's own fields: Octokit's hold request and response bodies, a webhook's hold its
 * payload, and a parser's quote the text.
 */
export function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack = "", status, code, errors, cause } = error as Fault;
  return {
    type: name,
    status,
    code,
    graphql: Array.isArray(errors) ? [...new Set(errors.map((item) => item?.type))] : undefined,
    at: stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ {4}at ).*/gm) : [],
    cause: cause === undefined || depth >= 3 ? undefined : describeError(cause, depth + 1),
  };
}

function describeJob(job: Job): object {
  return {
    kind: job.kind,
    installation: job.installation,
    repository: "repo" in job ? `${job.owner}/${job.repo}` : undefined,
    number: "number" in job ? job.number : undefined,
  };
}
