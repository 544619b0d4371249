/** A share address serves one feed, and gives away neither the server's token nor any other feed. */
import { createHmac } from "node:crypto";
import type { Feed } from "../model/index.ts";
import { MASK } from "./mask.ts";

/** Where feeds/ is published. */
export interface Site {
  /** With the token and a final slash. It is empty for the library, which publishes nothing. */
  address: string;
  token?: string;
}

export const SHARE_FOLDER = "share";

export function shareKey(token: string, id: string): string {
  return createHmac("sha256", token).update(id).digest("hex").slice(0, 32);
}

/** The server's address without the token. */
export const rootOf = ({ address, token }: Site) => (token ? address.slice(0, -token.length - 1) : address);

/** The share address of a feed's RSS file. A private feed has none, and without a token no feed needs one. */
export function shareAddress({ id, isPrivate }: Feed, site: Site): string | undefined {
  if (!site.token || isPrivate) return undefined;
  return `${rootOf(site)}${SHARE_FOLDER}/${shareKey(site.token, id)}/${id}.xml`;
}

/** An item may link to one of our own pages, or come from one. */
export function withoutToken(text: string, token: string | undefined): string {
  return token ? text.replaceAll(`/${token}/`, `/${MASK}/`) : text;
}
