/** The user asked for something that cannot be done as asked: exit status 2. */
export class UsageError extends Error {}

const RESTORE = "Restore data/ from a backup or, to start afresh, move both data/ and feeds/ away.";

const DISK_ADVICE: Record<string, string> = {
  ENOSPC: "The disk is full: free some space.",
  EDQUOT: "The disk quota is used up: free some space.",
  SQLITE_FULL: "The disk is full: free some space.",
  EACCES: "Give the user that runs InfoScraper access to it.",
  EPERM: "Give the user that runs InfoScraper access to it.",
  ENOTDIR: "Something in that path is not a folder: move it away.",
  EEXIST: "It is in the way, or is not a folder where one is needed: move it away.",
  EFBIG: "The disk takes no file so large: raise its limit.",
  EROFS: "Move the home folder to a disk that can be written.",
  SQLITE_READONLY: "Give the user that runs InfoScraper write access to data/.",
  SQLITE_CANTOPEN: "Give the user that runs InfoScraper write access to data/.",
  SQLITE_IOERR: "Check that the disk under data/ has space and works.",
  SQLITE_CORRUPT: RESTORE,
  SQLITE_NOTADB: RESTORE,
};

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** An error's message on one line, with advice if the disk is the cause. */
export function messageOf(error: unknown): string {
  const message = (error instanceof Error ? error.message : String(error)).replace(/\s*\n\s*/g, " ").trim();
  const advice = DISK_ADVICE[codeOf(error)?.split("_", 2).join("_") ?? ""];
  return advice ? `${message}. ${advice}` : message;
}
