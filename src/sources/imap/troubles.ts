/** Why an IMAP server says no, what cures it, and how long to leave the server alone. */
import type { Mailbox } from "../../model/index.ts";

export interface Trouble {
  what: string;
  cure: string;
  /** The first rest and the longest, in minutes. */
  rest: [first: number, longest: number];
  /** The server asks us to slow down. */
  isLimit?: boolean;
}

/** Providers lock accounts that keep failing to log in. */
const AGAINST_LOCKOUT: Trouble["rest"] = [5, 360];

function refusal({ id, oauth }: Mailbox): Trouble {
  return {
    what: oauth ? "refused the OAuth token" : "refused the password",
    cure: oauth
      ? `Check the mailbox's user, and run \`infoscraper login ${id}\`.`
      : 'Gmail, Fastmail and iCloud need an app password, and Microsoft needs oauth="microsoft".',
    rest: AGAINST_LOCKOUT,
  };
}

export const NEEDS_TLS: Trouble = {
  what: "takes no login without encryption",
  cure: 'Write security="starttls" or security="tls".',
  rest: [0, 0],
};

const TOO_MANY_CONNECTIONS: Trouble = {
  what: "has too many connections",
  cure: "Close other mail programs that use this account, or wait.",
  rest: [5, 5],
  isLimit: true,
};

const OVER_LIMIT: Trouble = {
  what: "is limiting this account",
  cure: "That ends by itself. If it comes back, choose a slower schedule or a smaller since, and check other programs that download this mail.",
  rest: [15, 60],
  isLimit: true,
};

const IMAP_OFF: Trouble = {
  what: "has IMAP turned off for this account",
  cure: "Turn it on in the account's settings, or ask its administrator to.",
  rest: [5, 30],
};

const NOT_CONNECTED: Trouble = {
  what: "took the login but did not open the mailbox",
  cure: "Check that IMAP is on for it, and that user is the account that signed in. Microsoft also says this for a while when it is busy.",
  rest: [5, 30],
};

const UNAVAILABLE: Trouble = {
  what: "cannot take the login now",
  cure: "The trouble is on its side, and should pass.",
  rest: [0, 0],
};

const EXPIRED: Trouble = {
  what: "says that the login has expired",
  cure: "Get a new password from the provider or, with OAuth, run `infoscraper login` again.",
  rest: AGAINST_LOCKOUT,
};

const BARRED: Trouble = {
  what: "does not let this account in",
  cure: "Check the mailbox's user, sign in on the provider's website, or ask its administrator.",
  rest: AGAINST_LOCKOUT,
};

/** RFC 5530 codes that settle the matter, whatever the words. */
const BY_CODE: Record<string, Trouble> = { EXPIRED, PRIVACYREQUIRED: NEEDS_TLS };

/** Codes that leave room for the words to say more: Dovecot calls too many connections UNAVAILABLE. */
const BY_BROAD_CODE: Record<string, Trouble> = {
  UNAVAILABLE,
  SERVERBUG: UNAVAILABLE,
  INUSE: TOO_MANY_CONNECTIONS,
  LIMIT: OVER_LIMIT,
  OVERQUOTA: OVER_LIMIT,
  THROTTLED: OVER_LIMIT,
  AUTHORIZATIONFAILED: BARRED,
  CONTACTADMIN: BARRED,
};

/** Gmail sends nothing but ALERT, and Microsoft no code at all. */
const BY_WORDS: [RegExp, Trouble][] = [
  [/(?:too many|maximum number of) (?:\w+ ){0,2}(?:connections|sessions)|connection limit/i, TOO_MANY_CONNECTIONS],
  [/(?:bandwidth|rate) limit|throttled|too many (?:requests|commands)|server unavailable\. 15/i, OVER_LIMIT],
  [/\bIMAP4? (?:\w+ ){0,2}(?:disabled|not enabled|turned off)|not enabled for IMAP/i, IMAP_OFF],
  [/authenticated but not connected/i, NOT_CONNECTED],
];

/** "Invalid credentials or IMAP is disabled" may be a wrong password, which must not be tried often. */
const BLAMES_PASSWORD = /(?:invalid|wrong|incorrect) (?:credentials|password)|login failures|failed logins/i;

/** The trouble that a server's words name, at any command. */
export const troubleIn = (words: string): Trouble | undefined => BY_WORDS.find(([sign]) => sign.test(words))?.[1];

/** The trouble behind a NO. What is not known to be something else is a refused login, since that rests longest. */
export function troubleBehind(mailbox: Mailbox, code: string, words: string): Trouble {
  if (code === "AUTHENTICATIONFAILED") return refusal(mailbox);
  const broad = BY_BROAD_CODE[code];
  const said = !broad && BLAMES_PASSWORD.test(words) ? undefined : troubleIn(words);
  return BY_CODE[code] ?? said ?? broad ?? refusal(mailbox);
}
