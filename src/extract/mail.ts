import { storiesOf } from "../auto/stories/index.ts";
import { isHidden } from "../html/styles.ts";
import { closest, isTag, isText, originalOf } from "../html/tree.ts";
import type { Issue } from "../mail/issue.ts";
import type { Pattern } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { nodesOf } from "../patterns/fragment.ts";
import type { Page } from "../patterns/page.ts";
import { chainOf, type Scope } from "../patterns/scope.ts";
import { scopesOf } from "../patterns/walk.ts";
import { maskFields } from "../secrets/mask.ts";
import { type Found, itemsAmong } from "./items.ts";
import { matchersIn, planFor, uses } from "./plan.ts";

/** A mail's page, its items, and what it adds to its sender's history. */
export function readMail(plan: readonly Pattern[], page: Page, context: Context, issue: Issue): Found {
  const matcher = matchersIn(plan).find((each) => each.kind === "auto");
  const whole = matcher && { matcher, stories: storiesOf(issue, { ...matcher, history: context.history }) };
  const history = { issues: [], looks: {}, ...whole?.stories.history, frame: issue.frame };
  return { ...itemsOf(plan, page, { ...context, whole }, issue), history };
}

/** The items that the patterns find, or else the whole mail as one. */
function itemsOf(plan: readonly Pattern[], page: Page, context: Context, issue: Issue): Found {
  const { emptyOk, patterns, mask } = context;
  const stories = itemsAmong(withoutHidden(scopesOf(plan, page, context)), context);
  const { subject = "", sender, date } = context.document.mail ?? {};
  const { title = "", author = "" } = maskFields(
    issue.tidy({ title: subject, author: sender?.name || sender?.address }),
    mask,
  );
  // What patterns cut from a whole mail stays off its page too.
  const html = stories[0]?.whole ? (stories[0].fields.description ?? "") : mask(issue.html);
  const link = issue.link && mask(issue.link);
  const asPage = { title: title || "(no subject)", author, date, html, link, confirms: issue.confirms || undefined };
  if (stories.length > 0) return { items: stories, issue: asPage };

  // Where `auto` finds no stories the mail is an essay, and nothing is amiss.
  const isEssay = uses(patterns, "auto");
  if (emptyOk && !isEssay) return { items: [] };
  const cuts = patterns.filter(({ kind }) => kind === "cut");
  const items = itemsAmong(scopesOf(planFor(cuts, context.document), page, context), context);
  return {
    items,
    issue: asPage,
    problem: isEssay
      ? undefined
      : `The patterns find nothing in the mail "${asPage.title}", so it is published whole. See \`infoscraper preview <ID> --explain\`.`,
  };
}

/** Patterns match a mail's copy for small screens too. If they match nothing else, that is what they were written for. */
function withoutHidden(scopes: Scope[]): Scope[] {
  const hidden = new Set([...new Set(scopes.flatMap(chainOf))].filter(isAllHidden));
  const shown = scopes.filter((scope) => !chainOf(scope).some((each) => hidden.has(each)));
  return shown.length > 0 ? shown : scopes;
}

function isAllHidden({ uncut }: Scope): boolean {
  if (uncut.isWhole || uncut.page.kind !== "html") return false;
  const nodes = nodesOf(uncut).filter((node) => isTag(node) || (isText(node) && node.data.trim()));
  return nodes.length > 0 && nodes.every((node) => closest(isTag(node) ? originalOf(node) : node, isHidden));
}
