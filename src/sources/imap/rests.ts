/** How long a server is left alone after a trouble. A limit's rest is kept in data/, so that every process keeps to it. */
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../base/hash.ts";
import { count } from "../../base/log.ts";
import { MINUTE } from "../../base/time.ts";
import { writeWhole } from "../../base/write-file.ts";
import type { Mailbox } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import type { Trouble } from "./troubles.ts";

export interface Rest {
  what: string;
  message: string;
  /** How many times in a row the server has had this trouble. */
  times: number;
  from: number;
  until: number;
}

/** The server has asked us to slow down. That says nothing of any mail or folder. */
export class Limited extends SourceError {
  constructor({ message, until }: Rest) {
    super(`${message} It is left alone for ${count(Math.ceil((until - Date.now()) / MINUTE), "minute")}.`, until);
  }
}

export function restAfter({ what, rest: [first, longest] }: Trouble, message: string, last?: Rest): Rest {
  const times = last?.what === what ? last.times + 1 : 1;
  const from = Date.now();
  return { what, message, times, from, until: from + Math.min(first * 3 ** (times - 1), longest) * MINUTE };
}

/** A clock that was set back ends a rest. */
export const isResting = ({ from, until }: Rest) => Date.now() >= from && Date.now() < until;

/** A limit is the account's, whatever its password or token. */
const pathOf = ({ host, port, user }: Mailbox, data: string) => join(data, `limit-${hashOf(host, port, user)}.json`);

export function lastLimit(mailbox: Mailbox, data: string): Rest | undefined {
  try {
    return JSON.parse(readFileSync(pathOf(mailbox, data), "utf8"));
  } catch {
    return undefined;
  }
}

/** A server that limits fetching still takes the login, so it is time that tells whether a limit is the last one again. */
const SAME_LIMIT = 120 * MINUTE;

export function noteLimit(mailbox: Mailbox, data: string, trouble: Trouble, message: string): Limited {
  const last = lastLimit(mailbox, data);
  const rest = restAfter(trouble, message, last && Date.now() < last.until + SAME_LIMIT ? last : undefined);
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    writeWhole(pathOf(mailbox, data), JSON.stringify(rest), { mode: 0o600 });
  } catch {
    // The refresh must end all the same, and the database will tell of a full disk.
  }
  return new Limited(rest);
}
