/** Whether a text is a feed. `start` is its beginning, less any declaration and comments. */
export function isFeed(_text: string, start: string): boolean {
  return /^<(?:rss|feed|rdf:RDF)[\s>]/.test(start);
}
