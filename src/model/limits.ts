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
  /** The feeds or sources that one `<each>` makes. */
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

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}
