import { escapeText } from "../html/escape.ts";
import { parseFragment, parsePage } from "../html/parse.ts";
import { plainTextToHtml } from "../html/plain-text.ts";
import { type StyleOf, styleReader } from "../html/styles.ts";
import { foldSpaces } from "../html/text.ts";
import { firstElement } from "../html/tree.ts";
import { bodySize, type Line, textIn, totalLength } from "../layout/line.ts";
import { mailLines } from "../layout/mail-lines.ts";
import { writeLines } from "../layout/write-lines.ts";
import { senderOf } from "../model/fields.ts";
import type { Fields, Mail, MailDocument, SenderHistory } from "../model/index.ts";
import { frameHashes, withoutBars, withoutHeadline } from "./frame.ts";
import { findAddresses } from "./privacy/addresses.ts";
import { cleanLines } from "./privacy/clean.ts";
import { type Findings, findingsIn } from "./privacy/findings.ts";
import { footerStart } from "./privacy/footer.ts";
import { publicImage, publicLink, publicText } from "./privacy/public-url.ts";
import { destinationOf, isRedirector } from "./privacy/redirects.ts";

export type Issue = ReturnType<typeof openIssue>;

/** A mail, ready to be published. In HTML and fields, its files are `cid:<attachment.file>`. `last` is the frame of its sender's last issue. */
export function openIssue(
  { kind, text, url, mail }: MailDocument,
  styleOf = styleReader(text),
  last?: SenderHistory["frame"],
) {
  const page = parsePage(kind === "html" ? text : plainTextToHtml(text));
  const lines = unwrapPreformatted(mailLines([page], styleOf), styleOf);
  const base = firstElement([page], ({ name }) => name === "base")?.attribs.href ?? url;
  const footer = footerStart(lines);
  const findings = findingsIn(lines, footer, mail, base);
  const clean = (some: Line[]) => cleanLines(some, findings);
  let whole: { html: string; link?: string } | undefined;

  function readWhole() {
    const unframed = clean(withoutBars(lines, last?.key === mail.key ? "" : last?.marks));
    const article = withoutHeadline(unframed, findings.asksToConfirm ? "" : mail.subject);
    return { html: withAttachments(writeLines(article.lines, bodySize(lines)), mail), link: article.link };
  }

  function tidyHtml(source: string): string {
    if (source === whole?.html) return source;
    const nodes = parseFragment(source);
    return writeLines(clean(mailLines(nodes, styleOf, nodes.length === 1 ? nodes[0] : undefined)));
  }

  return {
    key: mail.key,
    subject: mail.subject,
    /** Its list, or else its From. */
    sender: senderOf(mail),
    address: mail.sender.address.toLowerCase(),
    /** It asks its reader to confirm a new subscription. */
    confirms: findings.asksToConfirm,
    /** What the sender's next issue is compared with. */
    frame: { key: mail.key, marks: frameHashes(lines) },
    /** The whole mail, readable and private, with links to its attachments at the end. */
    get html() {
      whole ??= readWhole();
      return whole.html;
    },
    /** Where the heading led that repeated its subject, and that `html` is without. */
    get link() {
      whole ??= readWhole();
      return whole.link;
    },
    /** Its lines above the footer, as they are written. `part` is the source of a slice of the mail. */
    bodyLines(part = text): Line[] {
      if (part === text) return lines.slice(0, footer);
      const own = mailLines(parseFragment(kind === "html" ? part : plainTextToHtml(part, text)), styleOf);
      return own.slice(0, footerStart(own));
    },
    /** The lines without what is private. */
    clean,
    /** Makes any item of this mail readable and private. */
    tidy: (fields: Fields) =>
      mapFields(fields, (value, name) => (name === "description" ? tidyHtml(value) : tidyField(value, name, findings))),
  };
}

/** For text that came from elsewhere, such as a page that greets the reader who followed a link from the mail. */
export function withoutAddresses(fields: Fields, recipients: readonly string[]): Fields {
  return mapFields(fields, findAddresses(recipients).redact);
}

/** Some senders make their HTML by putting the text version in one `<pre>`. */
function unwrapPreformatted(lines: Line[], styleOf: StyleOf): Line[] {
  const total = totalLength(lines);
  return lines.flatMap((line) => {
    const text = line.tag === "pre" ? textIn(line.runs) : "";
    const isPlain = line.runs.every((run) => !run.image && (!run.link || run.link.href.includes(run.text.trim())));
    return text.length > Math.max(total * 0.8, 500) && isPlain
      ? mailLines(parseFragment(plainTextToHtml(text)), styleOf)
      : line;
  });
}

function tidyField(value: string, name: string, findings: Findings): string | undefined {
  if (name === "link" || name === "enclosure") return publicLink(value, findings);
  if (name !== "image") {
    const text = findings.names.redact(publicText(value, findings));
    return text === value ? value : foldSpaces(text);
  }
  // A picture's URL often holds another, which is the original that a server resizes.
  const url = URL.parse(value);
  const src = url && isRedirector(url) ? destinationOf(value) : value;
  return publicImage({ src, alt: "" }, findings);
}

function mapFields(fields: Fields, change: (value: string, name: string) => string | undefined): Fields {
  const changed: Fields = {};
  for (const [name, value] of Object.entries(fields)) {
    const result = Array.isArray(value)
      ? value.flatMap((one) => change(one, name) || [])
      : value && change(value, name);
    if (result !== undefined) changed[name] = result;
  }
  return changed;
}

function withAttachments(html: string, { attachments }: Mail): string {
  const entries = attachments
    .filter(({ file }) => !html.includes(`"cid:${file}"`))
    .map(({ file, label }) => `<li><a href="cid:${file}">${escapeText(label)}</a></li>`);
  return entries.length ? `${html}${html && "<hr>"}<ul>${entries.join("")}</ul>` : html;
}
