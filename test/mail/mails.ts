import { openIssue } from "../../src/mail/issue.ts";
import type { Mail } from "../../src/model/index.ts";

export const READER = "pat.reader@example.org";

function open(kind: "html" | "text", text: string, mail: Partial<Mail>) {
  const sender = { name: "Allotment Notes", address: "notes@example.com" };
  const usual = {
    key: "k",
    subject: "Frost is coming",
    sender,
    recipients: [READER],
    recipientNames: [],
    unsubscribe: [],
    attachments: [],
  };
  return openIssue({ kind, text, mail: { ...usual, ...mail } });
}

export const htmlIssue = (html: string, mail: Partial<Mail> = {}) => open("html", html, mail);
export const textIssue = (text: string, mail: Partial<Mail> = {}) => open("text", text, mail);

/** An opaque click counter's address, different for each name. */
export const tracked = (name: string | number) => `https://click.example.com/ls/Zk3x9Qw7Lm2p${name}`;

/** Headlines, each with a text that shares next to no words with the others. */
export const NEWS = [
  [
    "Ferry timetable changes in spring",
    "The harbour board cuts two evening crossings and adds an early sailing for commuters. Islanders asked for it last winter, after storms stranded nurses on the mainland twice. Tickets stay at their present price, although freight rises slightly. A review follows in October, when passenger counts are known.",
  ],
  [
    "Library opens a seed exchange",
    "Gardeners may borrow beans, lettuce or marigolds from a wooden cabinet beside the periodicals. Volunteers label every packet by variety. Whoever grows something returns fresh seeds after harvest, so that strains adapt to local soil. Workshops about drying tomatoes begin soon, taught by a retired botanist.",
  ],
  [
    "Chess club wins the county cup",
    "Four juniors defeated the reigning champions in a tense final on Saturday. Their captain sacrificed a bishop, forcing resignation within eleven moves. Parents cheered quietly, as tournament rules demand. The trophy will be displayed at school until summer, then travel to the national round with its owners.",
  ],
  [
    "Bakery revives a forgotten loaf",
    "An old recipe for barley bread turned up behind an oven during repairs. The dough ferments overnight, giving a sour crumb under a thick crust. Customers queue from seven, and shelves are empty by nine. Millers upriver have promised enough flour to double production before the festival weekend.",
  ],
] as const;

export const HEADLINES = NEWS.map(([title]) => title);

/** Each piece of news in the same markup. */
export const each = (write: (title: string, text: string, at: number) => string, between = "") =>
  NEWS.map(([title, text], at) => write(title, text, at)).join(between);

/** As a mail program wraps text. */
export const wrap = (text: string) => text.replace(/(.{1,70})(?: |$)/g, "$1\n").trimEnd();

export const FOOTER = `<p>You received this email because you signed up.</p><p><a href="${tracked("leave")}">Unsubscribe</a></p>`;
