/** New items as a message to a service. Their text must stay text there: no header, markup or mention. */
import { count } from "../base/log.ts";
import { escapeText } from "../html/escape.ts";
import { foldSpaces, shorten } from "../html/text.ts";
import { isWebUrl } from "../html/url.ts";
import type { FeedInfo, Fields, Notify } from "../model/index.ts";

export interface Push {
  headers: Record<string, string>;
  body: string;
}

/** More items than this at once are a burst, which is one message. */
export const BURST_SIZE = 5;
/** Of a burst, in the formats for people. */
const MOST_LISTED = 10;
const MOST_IN_JSON = 100;
const [LONGEST_TITLE, LONGEST_LINK] = [200, 1000];
/** In bytes, under Discord's 2,000 characters and ntfy's 4,096 bytes. */
const LONGEST_MESSAGE = 1900;

const json = (value: unknown): Push => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

/** Services that take Slack's or Discord's format may know no other way to switch a mention off. */
const withoutMentions = (text: string) => text.replace(/(?<!\w)@(?=\w)/g, "@\u200b");

const FORMATS: Record<Notify["format"], (feed: FeedInfo, items: Fields[]) => Push> = {
  json: (feed, items) => json({ feed, count: items.length, items: items.slice(0, MOST_IN_JSON) }),

  ntfy(feed, items) {
    const title = headingOf(feed, items);
    const isPlain = /^[ -~]*$/.test(title) && !title.includes("=?");
    const click = items.length === 1 ? linkOf(items[0]) : feed.url.replace(/xml$/, "html");
    const headers = {
      "content-type": "text/plain; charset=utf-8",
      title: isPlain ? title : `=?UTF-8?B?${Buffer.from(title).toString("base64")}?=`,
      ...(click && { click }),
    };
    return { headers, body: listOf(items, "", (text, link) => (link ? `${text}\n${link}` : text)) };
  },

  slack(feed, items) {
    const safe = (text: string) => escapeText(withoutMentions(text));
    const line = (text: string, link?: string) => (link ? `${safe(text)}\n${escapeText(link)}` : safe(text));
    return json({ text: listOf(items, safe(headingOf(feed, items)), line), mrkdwn: false, unfurl_links: false });
  },

  discord(feed, items) {
    const safe = (text: string) => withoutMentions(text).replace(/[\\*_~`|<>[\]]|^[#-]/g, "\\$&");
    // Angle brackets keep a link from unfolding.
    const line = (text: string, link?: string) => (link ? `${safe(text)}\n<${link}>` : safe(text));
    return json({
      content: listOf(items, `**${safe(headingOf(feed, items))}**`, line),
      allowed_mentions: { parse: [] },
    });
  },
};

export const pushOf = (format: Notify["format"], feed: FeedInfo, items: Fields[]) => FORMATS[format](feed, items);

const oneLine = (text: string, length: number) =>
  shorten(foldSpaces(text.replace(/\p{Cc}/gu, " ")), length).toWellFormed();

function headingOf({ title }: FeedInfo, { length }: Fields[]): string {
  return `${oneLine(title, LONGEST_TITLE / 2)}${length > 1 ? `: ${count(length, "new item")}` : ""}`;
}

/** In ASCII, with nothing that could end it early. */
function linkOf({ link }: Fields = {}): string | undefined {
  const url = isWebUrl(link)
    ? URL.parse(link)?.href.replace(/[<>|`]|@(?=everyone|here|channel)/g, encodeURIComponent)
    : "";
  return url && url.length <= LONGEST_LINK ? url : undefined;
}

/** As many of the items as fit. */
function listOf(items: Fields[], heading: string, line: (title: string, link?: string) => string): string {
  const lines = heading ? [heading] : [];
  const fits = (text: string) => Buffer.byteLength([...lines, text].join("\n")) <= LONGEST_MESSAGE;
  let listed = 0;
  for (const item of items.slice(0, MOST_LISTED)) {
    const title = oneLine(item.title ?? "", LONGEST_TITLE) || "(untitled)";
    const text = [line(title, linkOf(item)), ...(listed === 0 ? [line(shorten(title, LONGEST_TITLE / 2))] : [])].find(
      fits,
    );
    if (!text) break;
    lines.push(text);
    listed++;
  }
  return [...lines, ...(listed < items.length ? [`…and ${items.length - listed} more`] : [])].join("\n");
}
