/** What sources deliver. */

export interface Document {
  kind: "html" | "text" | "json" | "feed";
  /** With line ends as `\n`. */
  text: string;
  /** The address that its links resolve against. */
  url?: string;
  /** The character set that it was read in, where that is a guess. */
  guessedEncoding?: string;
  /** It looks like XML, but is neither a feed nor XHTML. Selectors treat it as XML if it is well-formed. */
  isXml?: boolean;
  mail?: Mail;
  /** Set for a binary file. For a PDF, the worker fills in `text`, or says in `unread` why it could not. */
  file?: { bytes: Uint8Array; type: string; unread?: string };
  /** The text only says why the real one is missing, so no pattern runs on it. */
  isPlaceholder?: boolean;
  /** Of a rendered page: where the browser drew each element, in document order; `null` if it is not visible. */
  boxes?: (Box | null)[];
}

export type MailDocument = Document & { mail: Mail };

export const isMail = (document: Document): document is MailDocument => document.mail !== undefined;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Mail {
  /** A hash of its Message-ID, else of its content. It names the mail's page, and starts the names of its files. */
  key: string;
  subject: string;
  sender: { name: string; address: string };
  /** ISO 8601. */
  date?: string;
  /** List-Id. */
  list?: string;
  /** It has List-Id or List-Unsubscribe. Unknown for a mail that was forwarded inline. */
  isListMail?: boolean;
  /** Addresses that must not be published: the recipients', and a forwarder's. */
  recipients: string[];
  /** The full names of the reader and of a forwarder, which must not be published either. */
  recipientNames: string[];
  /** The targets of List-Unsubscribe. */
  unsubscribe: string[];
  attachments: Attachment[];
}

export interface Attachment {
  /** A safe file name, unique in the feed's folder. HTML and fields refer to it as `cid:<file>`. */
  file: string;
  /** The name that the sender gave it. */
  label: string;
  contentId?: string;
  content: Uint8Array;
}

const ROOT = /<((?:[\w.-]+:)?(?:rss|feed|RDF))[\s>]/;
const LONGEST_PREAMBLE = 32_000;

/** The first tag that could open a feed, outside comments. */
export function rootOfFeed(text: string): { name: string; index: number } | undefined {
  const head = text.slice(0, LONGEST_PREAMBLE).replace(/<!--.*?(?:-->|$)/gs, (comment) => " ".repeat(comment.length));
  const match = ROOT.exec(head);
  return match ? { name: match[1] ?? "", index: match.index } : undefined;
}

export const PDF = "application/pdf";
