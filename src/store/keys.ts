/** The keys by which an item is found again after it has left its page. They are stored: how one is made never changes. */
import { hashOf } from "../base/hash.ts";
import { canonicalLink } from "../html/url.ts";
import type { Traits } from "./sightings.ts";
import { withoutTokens } from "./tokens.ts";

export const keyOf = {
  id: (source: string, id: string) => hashOf("id", source, id),
  mail: (mail: string) => hashOf("mail", mail),
  link: (link: string) => hashOf("link", link),
  /** A story's link, from one sender. */
  story: (sender: string, link: string) => hashOf("story", sender.toLowerCase(), link),
  content: (content: string) => hashOf("content", content),
  title: (source: string, title: string) => hashOf("title", source, title),
};

/** A link or a guid, without all that is known or was learnt to vary. */
export function steadyId(id: string, tokens: readonly string[]): string {
  return withoutTokens(canonicalLink(id), tokens);
}

/** The keys of any item but a whole mail. */
export function keysOf({ givenId, link, title, content }: Traits, source: string, tokens: readonly string[]): string[] {
  const ids = givenId ? new Set([givenId, steadyId(givenId, tokens)]) : [];
  return [
    ...[...ids].map((id) => keyOf.id(source, id)),
    ...(link ? [keyOf.link(withoutTokens(link, tokens))] : []),
    ...(title ? [keyOf.title(source, title)] : []),
    keyOf.content(content),
  ];
}
