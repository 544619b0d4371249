/** What `infoscraper add` and the add page share, so that both write the same feed. */
import { feedOf } from "../definition/lone-feed.ts";
import { autoElement, elementOf } from "../definition/write.ts";
import type { Document, Example, Feed, Source } from "../model/index.ts";
import { type Preview, preview } from "../refresh/preview.ts";
import type { Workers } from "../refresh/services.ts";

/** The page's list, its list with each item's article, or its changes. */
export const CHOICES = ["list", "full", "watch"] as const;
export type Choice = (typeof CHOICES)[number];

/** `detected` is given where the items have to be detected, unlike those of RSS or JSON. */
export function patternsFor(choice: Choice, detected?: { examples?: Example[]; nots?: Example[] }): string[] {
  if (choice === "watch") return ["<watch/>"];
  const follow = choice === "full" ? ["<follow/>"] : [];
  if (detected) return [autoElement(detected.examples ?? [], detected.nots ?? [], follow)];
  return follow.length > 0 ? [elementOf("item", {}, follow)] : [];
}

/** What a feed of these elements would make of the documents. Errors call its source `label`. */
export function tryFeed(elements: string[], label: string, documents: Document[], workers: Workers): Promise<Preview> {
  const feed = feedOf("new", elements);
  const source = { ...(feed.sources[0] as Source), label };
  return preview(feed, workers, { given: { source, documents }, follows: false });
}

export function feedReading(feeds: readonly Feed[], url: string | undefined): Feed | undefined {
  return feeds.find(({ sources }) => sources.some((source) => source.kind === "web" && source.url === url));
}
