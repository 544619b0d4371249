export const MB = 1024 * 1024;

export const LIMITS = {
  responseBytes: 20 * MB,
  mailBytes: 30 * MB,
  tableBytes: 10 * MB,
  feedBytes: 5 * MB,
  requestSeconds: 30,
  imapSeconds: 120,
  imapBytesPerSecond: 10 * 1024,
  redirects: 10,
  pauseSeconds: 3600,
  patternSeconds: 5,
  patternSecondsPerMegabyte: 5,
  workerBytes: 4096 * MB,
  filterSeconds: 10,
  onChangeSeconds: 30,
  itemsPerDocument: 10_000,
  parts: 1000,
  /** That one `<each>` makes. */
  copies: 50_000,
  articlePages: 10,
  pdfSeconds: 30,
  pdfPages: 1000,
  /** In characters, of a PDF that an item links to. */
  pdfDescription: 100_000,
  requestsPerHost: 4,
  /** On a page of search results. */
  results: 25,
  queryLength: 200,
  queryWords: 16,
} as const;

/** Why a query of so many words is refused, if it is. */
export function queryProblem({ length }: string, words: number): string | undefined {
  if (length <= LIMITS.queryLength && words <= LIMITS.queryWords) return undefined;
  return `A search takes up to ${LIMITS.queryWords} words and ${LIMITS.queryLength} characters. Keep the rarest words.`;
}

/** How long patterns or rules may work on a text of this length. Most pages need a tenth of it, dense tables over half. */
export function secondsFor(length: number): number {
  return LIMITS.patternSeconds + Math.floor((LIMITS.patternSecondsPerMegabyte * length) / MB);
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}
