import type { IncomingHttpHeaders } from "node:http";
import { DAY } from "../../base/time.ts";

/** The milliseconds for which an answer asks to be left alone, up to a day. */
export function retryAfter(headers: IncomingHttpHeaders): number | undefined {
  const asked = headers["retry-after"] ?? "";
  const rest = /^\d+(?:\.\d+)?$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(rest) ? undefined : Math.min(Math.max(0, Math.ceil(rest)), DAY);
}
