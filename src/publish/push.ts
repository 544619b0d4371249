/** New items as a message to a service. Their text must stay text there: no header, markup or mention. */

import { count } from "../base/log.ts";
import { escapeText } from "../html/escape.ts";
import { foldSpaces, shorten, textOfCleaned } from "../html/text.ts";
import { isWebUrl } from "../html/url.ts";
import { withoutOurWords } from "../model/fields.ts";
import { escapeInBody, splitHoles, typeOfBody } from "../model/holes.ts";
import type { FeedInfo, Fields, Notify } from "../model/index.ts";
import { withoutToken } from "../secrets/share.ts";

interface Push {
  headers: Record<string, string>;
  body: string;
}

interface Sharing {
  token?: string;
  share?: string;
}

/** More items than this at once are a burst, which is one message. */
export const BURST_SIZE = 5;
/** How many items of a burst a message for people lists. */
export const MOST_LISTED = 10;
const MOST_IN_JSON = 100;
const [LONGEST_TITLE, LONGEST_FIELD, LONGEST_LINK] = [200, 500, 1000];
/** In bytes, under Discord's 2,000 characters and ntfy's 4,096 bytes. */
const LONGEST_MESSAGE = 1900;

const json = (value: unknown): Push => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

/** Services that take Slack's or Discord's format may know no other way to switch a mention off. */
const withoutMentions = (text: string) => text.replace(/(?<!\w)@(?=\w)/g, "@\u200b");

/** What a service is told of the feed. `page` is one that strangers may be shown. */
interface Sender {
  title: string;
  page?: string;
}

const SERVICES: Record<Exclude<Notify["format"], "json" | "body">, (feed: Sender, items: Fields[]) => Push> = {
  ntfy(feed, items) {
    const title = headline(feed, items);
    const isPlain = /^[ -~]*$/.test(title) && !title.includes("=?");
    const click = (items.length === 1 && linkOf(items[0])) || linkOf({ link: feed.page });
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
    return json({
      text: listOf(items, line(headline(feed, items), moreOf(feed, items)), line),
      mrkdwn: false,
      unfurl_links: false,
    });
  },

  discord(feed, items) {
    const safe = (text: string) => withoutMentions(text).replace(/[\\*_~`|<>[\]]|^[#-]/g, "\\$&");
    // Angle brackets keep a link from unfolding.
    const linked = (text: string, link?: string) => (link ? `${text}\n<${link}>` : text);
    const heading = linked(`**${safe(headline(feed, items))}**`, moreOf(feed, items));
    return json({
      content: listOf(items, heading, (text, link) => linked(safe(text), link)),
      allowed_mentions: { parse: [] },
    });
  },
};

/** JSON goes to the user's own program. A service, and whoever reads along there, never gets the server's token. */
export function pushOf(
  { format, body = "" }: Pick<Notify, "format" | "body">,
  feed: FeedInfo,
  items: Fields[],
  { token, share }: Sharing,
): Push {
  if (format === "json") return json({ feed, count: items.length, items: items.slice(0, MOST_IN_JSON) });
  const page = (token ? share : feed.url)?.replace(/xml$/, "html");
  const safe = items.map(({ title = "", link = "" }) => ({
    title: withoutToken(title, token),
    link: withoutToken(link, token) === link ? link : undefined,
  }));
  const sender = { title: withoutToken(feed.title, token), page };
  if (format !== "body") return SERVICES[format](sender, safe);
  const [{ description = "", ...item } = {}] = items;
  const fields: Fields =
    items.length > 1
      ? { title: headline(sender, safe), link: page, description: listOf(safe, "", (title) => title) }
      : { ...item, ...safe[0], description: foldSpaces(textOfCleaned(withoutOurWords(description))) };
  return filledBody(body, { feed: feed.id, ...fields }, token);
}

/** Texts are cut to fit Pushover, which takes 250 characters as a title and 1,024 as a message. */
function filledBody(body: string, fields: Fields, token: string | undefined): Push {
  const valueFor = (name: string) => {
    const text = withoutToken([Object.hasOwn(fields, name) ? fields[name] : []].flat().join(", "), token);
    return isWebUrl(text) ? text : shorten(text, name === "title" ? LONGEST_TITLE : LONGEST_FIELD);
  };
  return {
    headers: { "content-type": typeOfBody(body) },
    body: splitHoles(body)
      .map((piece) => (typeof piece === "string" ? piece : escapeInBody(valueFor(piece.hole), body)))
      .join(""),
  };
}

/** A burst leads to the feed's page, where all of its items are. */
const moreOf = ({ page }: Sender, items: Fields[]) => (items.length > 1 ? linkOf({ link: page }) : undefined);

const oneLine = (text: string, length: number) =>
  shorten(foldSpaces(text.replace(/\p{Cc}/gu, " ")), length).toWellFormed();

function headline({ title }: Sender, { length }: Fields[]): string {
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
