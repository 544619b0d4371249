import type { CustomFetch } from "openid-client";
import { LIMITS } from "../../model/limits.ts";
import { exchange } from "./exchange.ts";

/** `fetch` for a library that talks to a server of the user's choice. Node's own knows no proxy, and none of our limits. */
export const trustedFetch: CustomFetch = async (address, { method, headers, body }) => {
  const question = { url: new URL(address), method, headers, body: body?.toString(), isTrusted: true };
  const answer = await exchange(question, LIMITS.requestSeconds * 1000);
  return new Response(answer.body.length > 0 ? answer.body.toString() : null, {
    status: answer.status,
    headers: Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
};
