import { setTimeout as sleep } from "node:timers/promises";
import { statusOf } from "../../github/api.ts";

const LONGEST_PAUSE = 60;
const MOST_FAULTS_IN_A_ROW = 5;

export interface Pace {
  /** Seconds before the second look. Each pause is half as long again, up to a minute. */
  readonly interval: number;
  readonly timeout: number;
}

/** Looks until the answer is settled or the time is up, and gives the last answer. */
export async function poll<T>(look: () => Promise<T>, isSettled: (answer: T) => boolean, pace: Pace): Promise<T> {
  const deadline = Date.now() / 1000 + pace.timeout;
  const longest = Math.max(LONGEST_PAUSE, pace.interval);
  let faults = 0;
  for (let pause = pace.interval; ; pause = Math.min(pause * 1.5, longest)) {
    const left = (): number => deadline - Date.now() / 1000;
    try {
      const answer = await look();
      if (isSettled(answer) || left() <= 0) return answer;
      faults = 0;
      await sleep(Math.min(pause, left()) * 1000);
    } catch (error) {
      const delay = retryDelay(error, pause);
      faults += 1;
      if (delay === undefined || delay > left() || faults > MOST_FAULTS_IN_A_ROW) throw error;
      await sleep(delay * 1000);
    }
  }
}

/** Seconds to wait, or undefined where trying again will not help. */
function retryDelay(error: unknown, pause: number): number | undefined {
  const status = statusOf(error) ?? 500;
  if (status >= 500) return pause;
  const headers = (error as { response?: { headers: Record<string, string> } }).response?.headers ?? {};
  if (headers["retry-after"]) return Math.max(Number(headers["retry-after"]) || LONGEST_PAUSE, pause);
  if (headers["x-ratelimit-remaining"] === "0") {
    return Math.max(Number(headers["x-ratelimit-reset"]) - Date.now() / 1000 || LONGEST_PAUSE, pause);
  }
  return status === 429 ? LONGEST_PAUSE : undefined;
}
