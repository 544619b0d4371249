/** What a `<watch>` sees on a page, or why the page is not the one to look at. */

import { errorIn, wallIn } from "../auto/lists/walls.ts";
import { hashBytes } from "../base/hash.ts";
import { shorten, textOf } from "../html/text.ts";
import type { Layout } from "../layout/layout.ts";
import { withoutBlanks } from "../model/fields.ts";
import type { Fields, Pattern, Snapshot, WatchedLine } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { wholeOf } from "../patterns/fragment.ts";
import type { Page } from "../patterns/page.ts";
import { layoutOfFragment } from "../patterns/region.ts";
import { namedFields } from "../patterns/scope.ts";
import { withAbsoluteUrls } from "../patterns/values.ts";
import { scopesOf } from "../patterns/walk.ts";
import { maskFields } from "../secrets/mask.ts";
import { WORD } from "../watch/compare.ts";
import { contentOfPage } from "../watch/content.ts";
import type { List } from "../watch/order.ts";
import { productOf } from "../watch/product.ts";
import { channelOf } from "./channel.ts";
import { contentOfMatches } from "./watched-matches.ts";

export interface Taken {
  snapshot: Snapshot;
  lists: List[];
  /** Of the item. Its title is what the thing is called. */
  fields: Fields;
  /** The watch has no matcher, so clocks and counters in its lines are muted. */
  isMainText: boolean;
}

/** These fields describe the item, and are not compared. */
const UNWATCHED = ["title", "description", "category", "id"];

const NO_MATCH =
  'Its <watch> finds nothing in it. See `infoscraper preview <ID> --explain`; if it may well be empty, add empty="ok" to the feed.';
const NO_TEXT = 'The page shows no text. If scripts load it, add render="true" to its <web>.';

export function takeSnapshot(plan: readonly Pattern[], page: Page, context: Context): Taken | { problem: string } {
  const { document, memory, tracer, mask } = context;
  const before = memory?.watched;
  const watch = plan.find(({ kind }) => kind === "watch") as Pattern;
  const scopes = scopesOf(plan, page, context);
  // The first match to set a field wins.
  const named: Fields = withoutBlanks(
    withAbsoluteUrls(Object.assign({}, ...scopes.map(namedFields).reverse()), page.base),
  );
  const own = Object.entries(named).filter(([name]) => !UNWATCHED.includes(name));

  const whole = watch.matcher ? undefined : scopes[0]?.fragment;
  const layout = whole && page.kind === "html" && !document.isXml ? layoutOfFragment(whole) : undefined;
  const declared = layout && productOf(layout, document.url, context.priceLanguage);
  const product = declared ? (declared.name ?? "") : before?.product;
  const isPriced = product !== undefined || watch.children.some(({ name }) => name === "price" || name === "stock");
  if (declared) tracer?.note(watch, "the page declares a product, whose price and stock are watched");
  const fragments = declared ? [] : scopes.map(({ fragment }) => fragment);
  const content = layout && !declared ? contentOfPage(layout) : contentOfMatches(fragments, document);
  const shown = [...content.lines, ...content.details];

  const { title } = maskFields(channelOf(page, document), mask);
  const watched = (lines: WatchedLine[]) =>
    whole && isPriced ? [] : lines.map((line) => ({ ...line, text: mask(line.text) }));
  const { file } = document;
  if (file?.unread && watch.matcher) return { problem: `${file.unread} Leave out the matcher, to watch its bytes.` };
  const snapshot: Snapshot = {
    time: context.now,
    title,
    product: product && mask(product),
    fields: maskFields({ ...declared?.fields, ...Object.fromEntries(own) }, mask) as Record<string, string>,
    lines: watched(content.lines),
    details: watched(content.details),
    bytes: file?.unread ? { hash: hashBytes(file.bytes), size: file.bytes.length } : undefined,
  };

  const all = page.kind === "html" ? (layout ?? layoutOfFragment(wholeOf(page))) : undefined;
  snapshot.size = all?.root.text;
  const mayBeWall = all && !declared && !isOwnPage(snapshot, before, whole ? undefined : all);
  const wall = mayBeWall && (errorIn(all) ?? wallIn(all, true) ?? (whole && noticeInPlace(snapshot, before, all)));
  const hasFields = Object.keys(snapshot.fields).length > 0 || snapshot.bytes;
  const isEmpty = !hasFields && (shown.every(({ isAside }) => isAside) || (whole && isPriced && !before));
  if (wall || (isEmpty && !context.emptyOk))
    return { problem: wall || (watch.matcher || (shown.length > 0 && isPriced) ? NO_MATCH : NO_TEXT) };

  const heading = file
    ? shown.find(({ text }, at) => at === 0 && text.length < 80)?.text
    : layout?.title && textOf([layout.title.element]);
  const address = document.url && mask(document.url).replace(/^\w+:\/\/|\/?(?:[?#].*)?$/g, "");
  const fields = {
    price: declared?.fields.price,
    stock: declared?.fields.stock,
    link: document.url,
    image: declared?.image,
    ...named,
    title: named.title || product || title || heading || address,
    date: undefined,
    id: undefined,
  };
  const lists = snapshot.lines.length > 0 ? content.lists : [];
  return { snapshot, lists, fields: maskFields(withoutBlanks(fields), mask), isMainText: whole !== undefined };
}

/**
 * A watched page may itself say "closed for maintenance". It is no wall if it keeps most of its words, or if the watch's
 * matcher finds a small part of `matchedIn` under the same title.
 */
function isOwnPage(now: Snapshot, before: Snapshot | undefined, matchedIn: Layout | undefined): boolean {
  const textIn = ({ lines }: Snapshot) => lines.flatMap(({ text, isAside }) => (isAside ? [] : text)).join(" ");
  const text = textIn(now);
  if (matchedIn && text && text.length < matchedIn.root.text / 2 && (before ?? now).title === now.title) return true;
  const [words, earlier] = [new Set(text.match(WORD)), [...new Set(before && textIn(before).match(WORD))]];
  return earlier.filter((word) => words.has(word)).length > earlier.length / 2;
}

const SHORTEST_PAGE = 300;

/** A page that has changed keeps something, if only its menu. A few words in place of all of it are an error or a notice. */
function noticeInPlace(now: Snapshot, before: Snapshot | undefined, { root }: Layout): string | undefined {
  const earlier = new Set(before?.lines.map(({ text }) => text));
  const hasShrunk = root.text > 0 && root.text < Math.min(SHORTEST_PAGE, (before?.size ?? 0) / 3);
  if (!hasShrunk || now.lines.some(({ text }) => earlier.has(text))) return undefined;
  return `In place of the page there is only "${shorten(textOf([root.element]), 80)}". If that is what it now says, run \`infoscraper reset <ID>\`.`;
}
