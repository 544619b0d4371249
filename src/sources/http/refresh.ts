/** A redirect by `<meta http-equiv="refresh">` or the header of that name. */
import { firstElement, isRefreshTag } from "../../html/tree.ts";
import type { Answer } from "./exchange.ts";

/** In seconds. A longer delay is a periodic reload or a session's time-out, and no redirect. */
const LONGEST_DELAY = 10;
const SEARCHED = 32 * 1024;

export async function refreshOf({ headers, body }: Answer, url: string): Promise<string | undefined> {
  const start = /html|^$/.test(headers["content-type"] ?? "") ? body.toString("utf8", 0, SEARCHED) : "";
  const mayHaveOne = /http-equiv\W{1,4}refresh/i.test(start) && !/<(?:rss|feed)\b/.test(start);
  // The parser is otherwise only loaded in workers.
  const root = mayHaveOne ? (await import("../../html/parse.ts")).parsePage(start) : undefined;
  const meta = firstElement(root ? [root] : [], isRefreshTag);
  const written = meta?.attribs.content ?? `${headers.refresh ?? ""}`;
  const [, delay, , target] =
    /^\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\2?\s*$/is.exec(written.slice(0, 8000)) ?? [];
  const next = target && Number(delay) <= LONGEST_DELAY ? URL.parse(target, url) : undefined;
  return next && /^https?:$/.test(next.protocol) && next.href.split("#")[0] !== url.split("#")[0]
    ? next.href
    : undefined;
}
