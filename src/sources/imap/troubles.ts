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

function refusal({ id, oauth }: Mailbox): Trouble {
  return {
    what: oauth ? "refused the OAuth token" : "refused the password",
    cure: oauth
      ? `Check the mailbox's user, and run \`infoscraper login ${id}\`.`
      : 'Check that the account can sign in on its website. Gmail, Fastmail and iCloud need an app password, and Microsoft needs oauth="microsoft".',
    // Providers lock accounts that keep failing to log in.
    rest: [5, 360],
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

const NOT_OPENED: Trouble = {
  what: "does not open this mailbox by IMAP",
  cure: "Turn IMAP on in the account's settings, and check that user is the account that signed in. Microsoft also says this for a while when it is busy.",
  rest: [5, 30],
};

const UNAVAILABLE: Trouble = {
  what: "cannot take the login now",
  cure: "The trouble is on its side, and should pass.",
  rest: [0, 0],
};

/** RFC 5530 codes. The words may say more: Dovecot calls too many connections UNAVAILABLE. */
const BY_CODE: Record<string, Trouble> = {
  UNAVAILABLE,
  SERVERBUG: UNAVAILABLE,
  INUSE: TOO_MANY_CONNECTIONS,
  LIMIT: OVER_LIMIT,
  OVERQUOTA: OVER_LIMIT,
  THROTTLED: OVER_LIMIT,
  PRIVACYREQUIRED: NEEDS_TLS,
};

/** Gmail sends nothing but ALERT, and Microsoft no code at all. */
const BY_WORDS: [RegExp, Trouble][] = [
  [/(?:too many|maximum number of) (?:\w+ ){0,2}(?:connections|sessions)|connection limit/i, TOO_MANY_CONNECTIONS],
  [/(?:bandwidth|rate) limit|throttled|too many (?:requests|commands)|server unavailable\. 15/i, OVER_LIMIT],
  [/\bIMAP4? (?:\w+ ){0,2}(?:disabled|not enabled|turned off)|not enabled for IMAP/i, NOT_OPENED],
  [/authenticated but not connected/i, NOT_OPENED],
];

/** "Invalid credentials or IMAP is disabled" may be a wrong password, which must not be tried often. */
const BLAMES_PASSWORD = /(?:invalid|wrong|incorrect) (?:credentials|password)|login failures|failed logins/i;

/** The trouble that a server's words name, at any command. */
export const troubleIn = (words: string): Trouble | undefined => BY_WORDS.find(([sign]) => sign.test(words))?.[1];

/** The trouble behind a NO. An unknown one counts as a refused login, which has the longest rest. */
export function troubleBehind(mailbox: Mailbox, code: string, words: string): Trouble {
  const isRefusal = /^(?:AUTHENTICATIONFAILED|EXPIRED)$/.test(code) || (!BY_CODE[code] && BLAMES_PASSWORD.test(words));
  return (isRefusal ? undefined : (troubleIn(words) ?? BY_CODE[code])) ?? refusal(mailbox);
}
