/** A page's items. If they are gone, the feed is repaired, or told why that is not possible. */

import { mainList } from "../auto/lists/index.ts";
import { gist } from "../auto/lists/look.ts";
import { linksAround, newcomersTo } from "../auto/lists/newcomers.ts";
import { structureOf } from "../auto/lists/repair.ts";
import { itemShapeTest } from "../auto/lists/shapes.ts";
import { wallIn } from "../auto/lists/walls.ts";
import { textOf } from "../html/text.ts";
import { canonicalLink } from "../html/url.ts";
import { layoutOf } from "../layout/walk.ts";
import type { Item, KnownItem, Memory, Pattern, Structure } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { openPage, type Page } from "../patterns/page.ts";
import { pageRegion } from "../patterns/region.ts";
import { chainOf, type Scope } from "../patterns/scope.ts";
import { scopesOf } from "../patterns/walk.ts";
import { type Found, itemsAmong } from "./items.ts";
import { mixesTextAndTree, patternsFor } from "./plan.ts";
import { whyNone, whyUnreadable } from "./problems.ts";

/** With fewer of its items missing, a list has only moved on. */
const FEWEST_MISSING = 3;

export function readPage(plan: readonly Pattern[], page: Page, context: Context): Found {
  const { known = [], emptyOk } = context;
  const found = byPatterns(plan, page, context);
  if (page.kind !== "html" || page.vocabulary) {
    if (found.items.length > 0) return found;
    const problem = whyUnreadable(plan, page, context) ?? (emptyOk ? undefined : whyNone(plan, page, context));
    return problem ? { ...found, problem } : found;
  }

  const missing = missingFrom(found.items, known);
  const hasShrunk = missing.length >= FEWEST_MISSING && found.items.length <= known.length / 2;
  const isBroken = found.items.length === 0 ? known.length > 0 : hasShrunk;
  const repaired = isBroken ? repair(plan, page, context, found, missing) : undefined;
  if (repaired) return repaired;

  const wall =
    mayBeWall(found.items, known, missing) &&
    wallIn(layoutOf(pageRegion(page, context.document)), emptyOk || found.items.length > 0);
  if (wall) return { items: [], problem: wall };
  const isNormal = found.items.length > 0 || (emptyOk && !hasUnseenExample(plan, context));
  return isNormal ? found : { ...found, problem: whyNone(plan, page, context) };
}

/** Whether the feed has only examples that it has never seen, and so can never find anything. */
function hasUnseenExample(plan: readonly Pattern[], { memory }: Context): boolean {
  const matcher = plan.find(({ kind }) => kind === "item")?.matcher;
  const examples = matcher?.kind === "auto" && !memory?.detected ? (matcher.examples ?? []) : [];
  return examples.length > 0 && !examples.some(({ look }) => look);
}

/** Only if nothing familiar is left. A feed of one item may be meant to report that a site is down. */
function mayBeWall(items: readonly Item[], known: readonly KnownItem[], missing: readonly KnownItem[]): boolean {
  return items.length === 0 || (known.length > 1 && missing.length === known.length && !areShapedLike(items, known));
}

/** Whether most of the items have addresses like the known ones'. */
function areShapedLike(items: readonly Item[], known: readonly KnownItem[]): boolean {
  const isShaped = itemShapeTest(known);
  return items.filter(({ fields: { link } }) => link && isShaped(canonicalLink(link))).length > items.length / 2;
}

/** The items that the patterns find, and those of an earlier repair for as long as it finds any. */
function byPatterns(plan: readonly Pattern[], page: Page, context: Context): Found {
  const { memory = {} } = context;
  const scopes = scopesOf(plan, page, context);
  const own = itemsAmong(scopes, context);
  const chosen = new Map(scopes.flatMap(chainOf).flatMap(({ chosen }) => (chosen ? [[chosen.list.css, chosen]] : [])));
  const lists = [...chosen.values()];
  const isJoined = lists.some((each) => each.isJoined);
  const unmet =
    context.isOneList && lists.length > 0 ? [] : (memory.detected ?? []).filter(({ css }) => !chosen.has(css));
  const detected = [...lists.map(({ list }) => list), ...unmet];

  const mended = memory.repaired ? byStructure(memory.repaired, page, context) : [];
  const inBoth = new Set(mended.map(linkAndTitle));
  const items = [...mended, ...own.filter((item) => !inBoth.has(linkAndTitle(item)))];
  const repaired = mended.length > 0 || own.length === 0 ? memory.repaired : undefined;
  const { skipped, ...links } = detected.length > 0 || repaired ? {} : skippedBeside(scopes, page, context);
  const now = { detected: detected.length > 0 ? detected : undefined, repaired, ...links };
  return { items, memory: now, change: isJoined ? "joined" : undefined, skipped };
}

function byStructure(structure: Structure, page: Page, context: Context): Item[] {
  const patterns = patternsFor(structure, context.patterns);
  const located = mixesTextAndTree(patterns) && !page.located ? openPage(context.document, true) : page;
  return itemsAmong(scopesOf(patterns, located, context), context);
}

const linkAndTitle = ({ fields: { link, title } }: Item) => `${link} ${title}`;

function missingFrom(items: readonly Item[], known: readonly KnownItem[]): KnownItem[] {
  const links = new Set(known.length > 0 ? items.map(({ fields }) => fields.link && canonicalLink(fields.link)) : []);
  const unlinked = known.filter(({ link }) => !link || !links.has(link));
  const titles = new Set(unlinked.length > 0 ? items.map(({ fields }) => gist(fields.title ?? "")) : []);
  return unlinked.filter(({ title = "" }) => !titles.has(gist(title)));
}

/** Written patterns are never widened, but the first new row of their list that they miss is reported. */
function skippedBeside(scopes: readonly Scope[], page: Page, context: Context): Memory & Pick<Found, "skipped"> {
  const { known = [], memory: { had, passed } = {}, mask } = context;
  if (passed === "told") return { passed };
  const members = scopes.flatMap(({ fragment }) => (fragment.nodes && fragment.page === page ? [fragment.nodes] : []));
  if (members.length < FEWEST_MISSING || page.kind !== "html") return { had };
  const region = pageRegion(page, context.document);
  const found = newcomersTo(linksAround(members, region, had), known, region, true);
  const first = found.newcomers.find(({ isNew }) => isNew);
  return first ? { passed: "told", skipped: mask(textOf([first.element])).slice(0, 80) } : { had: found.had };
}

/** Goes on from the list in which the missing items are found again or, where none is left, from one with addresses like theirs. */
function repair(plan: readonly Pattern[], page: Page, context: Context, own: Found, missing: KnownItem[]) {
  const region = pageRegion(page, context.document);
  const mayHaveMoved = own.items.length > 0 || context.emptyOk;
  const showing = structureOf(region, missing);
  const found = showing ?? (mayHaveMoved ? undefined : mainList(region));
  if (!found || "none" in found) return undefined;
  const structure = { css: found.css, untilNext: found.untilNext };
  // The old list goes on too, in case the items have only moved to a list of past ones.
  const old = mayHaveMoved && !found.untilNext ? own.memory?.detected?.filter(({ untilNext }) => !untilNext) : [];
  const css = [found, ...(old ?? [])].map((each) => each.css).join(", ");
  const { nots, had } = context.memory?.detected?.[0] ?? {};
  const memory = context.isOneList
    ? { detected: [{ ...structure, css, nots, had }] }
    : { ...own.memory, repaired: structure };
  const result = byPatterns(plan, page, { ...context, memory });

  const regained = missing.length - missingFrom(result.items, missing).length;
  const isArchive =
    mayHaveMoved && (regained < FEWEST_MISSING || regained < (result.items.length - own.items.length) / 3);
  // What the user chose may have been one section of a far longer list.
  const isWider = !context.isOneList && result.items.length > 2 * missing.length;
  if (result.items.length === 0 || isArchive || (!showing && (isWider || !areShapedLike(result.items, missing))))
    return undefined;
  const lost = context.needs?.find((name) => !result.items.some(({ fields }) => fields[name]));
  if (!lost) return { ...result, change: "repaired" as const };
  return {
    items: [],
    problem: `It was redesigned. Its items are now in css="${found.css}", but the field "${lost}" needs a new pattern.`,
  };
}
