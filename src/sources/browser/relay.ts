import type { BrowserContext, Route } from "playwright-core";
import { escapeAttribute } from "../../html/escape.ts";
import type { Document } from "../../model/index.ts";
import { request, type Session } from "../http/client.ts";

/** Pictures matter only for the room that they take, and a failed one makes some pages swap its address. */
const BLANK_PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="180"><rect width="320" height="180" fill="#ddd"/></svg>';

const HOP_HEADERS =
  /^(?::|host$|connection$|content-length$|content-encoding$|transfer-encoding$|sec-ch-ua|user-agent$)/;

/** Answers the context's requests: the first with the document, the others through our own client. */
export async function relayRequests(context: BrowserContext, document: Document, session: Session): Promise<void> {
  let isFirst = true;
  await context.route("**/*", async (route) => {
    const type = route.request().resourceType();
    const isDocument = isFirst;
    isFirst = false;
    try {
      if (isDocument) await route.fulfill({ contentType: "text/html; charset=utf-8", body: document.text });
      else if (type === "image") await route.fulfill({ contentType: "image/svg+xml", body: BLANK_PICTURE });
      else if (["media", "font", "ping", "eventsource"].includes(type)) await route.abort();
      else await relay(route, session);
    } catch {
      // To the page this is a failed request, as in any browser.
      await route.abort().catch(() => {});
    }
  });
}

async function relay(route: Route, session: Session): Promise<void> {
  const asked = route.request();
  const response = await request({ ...session, cookies: undefined }, asked.url(), {
    method: asked.method(),
    headers: withoutHopHeaders(await asked.allHeaders()),
    body: asked.postDataBuffer() ?? undefined,
  });
  // The browser would not let us relay the request that follows a real redirect.
  if (asked.isNavigationRequest() && response.url !== asked.url()) {
    return route.fulfill({
      contentType: "text/html",
      body: `<meta http-equiv="refresh" content="0;url=${escapeAttribute(response.url)}">`,
    });
  }
  return route.fulfill({ status: response.status, headers: withoutHopHeaders(response.headers), body: response.body });
}

function withoutHopHeaders(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, [value].flat().join("\n")]));
}
