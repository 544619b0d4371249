import type { ImapFlow } from "imapflow";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";

export class Overdue extends SourceError {}

const causes = new WeakMap<ImapFlow, unknown>();

/** Closes the connection. Its commands then fail with this cause, whatever imapflow makes of them. */
export function cutOff(client: ImapFlow, cause: unknown): void {
  causes.set(client, cause);
  client.close();
}

/**
 * The command's result, unless it is late: then the connection is closed. imapflow times only silence, and a server
 * that drips is never silent. `bytes` is the size of the mail that the command fetches, which earns it more time.
 */
export function inTime<Result>(client: ImapFlow, command: Promise<Result>, bytes = 0): Promise<Result> {
  const seconds = LIMITS.imapSeconds + Math.floor(bytes / LIMITS.imapBytesPerSecond);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Overdue(`${client.host} took longer than the limit of ${seconds} s for a command.`));
      client.close();
    }, seconds * 1000);
    command
      .finally(() => {
        clearTimeout(timer);
        if (causes.has(client)) reject(causes.get(client));
      })
      .then(resolve, reject);
  });
}
