const ROOT = /<((?:[\w.-]+:)?(?:rss|feed|RDF))[\s>]/;
const LONGEST_PREAMBLE = 32_000;

/** The first tag that could open a feed, outside comments. */
export function rootOfFeed(text: string): { name: string; index: number } | undefined {
  const head = text.slice(0, LONGEST_PREAMBLE).replace(/<!--.*?(?:-->|$)/gs, (comment) => " ".repeat(comment.length));
  const match = ROOT.exec(head);
  return match ? { name: match[1] ?? "", index: match.index } : undefined;
}
