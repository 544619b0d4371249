/** How long a server is left alone after it has refused us. A rate limit is saved in data/, for every process to obey. */
import { hashOf } from "../../base/hash.ts";
import { count } from "../../base/log.ts";
import { MINUTE } from "../../base/time.ts";
import type { Mailbox } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { Kept } from "../kept.ts";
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
export const lastLimit = ({ host, port, user }: Mailbox, data: string) =>
  Kept.of<Rest>(data, `limit-${hashOf(host, port, user)}`, { what: "", message: "", times: 0, from: 0, until: 0 });

/** A server that limits fetching still takes the login, so a limit counts as a repeat by how soon it comes. */
const SAME_LIMIT = 120 * MINUTE;

export function noteLimit(mailbox: Mailbox, data: string, trouble: Trouble, message: string): Limited {
  const last = lastLimit(mailbox, data);
  const rest = restAfter(trouble, message, Date.now() < last.state.until + SAME_LIMIT ? last.state : undefined);
  try {
    last.update(rest);
  } catch {
    // The refresh must end all the same, and the database will report a full disk.
  }
  return new Limited(rest);
}
