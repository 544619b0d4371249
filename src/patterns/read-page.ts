import { structureOf } from "../auto/lists/index.ts";
import type { Pattern, Structure } from "../model/index.ts";
import type { Context } from "./context.ts";
import { wholeOf } from "./fragment.ts";
import { type Found, itemsOf } from "./items.ts";
import type { Page } from "./page.ts";
import { patternsFor } from "./plan.ts";
import { regionOf } from "./region.ts";

/** A page's items: by the plan, else by an earlier repair, else by the list in which its old items are found again. */
export function readPage(plan: readonly Pattern[], page: Page, context: Context): Found {
  const { memory, examples, needs = [], emptyOk, patterns } = context;
  const own = itemsOf(plan, page, context);
  const detected = context.detected.length > 0 ? context.detected : memory?.detected;
  if (own.items.length > 0 || emptyOk) return { ...own, memory: { detected } };

  const attempt = (structure: Structure | undefined): Found | undefined => {
    const repaired = structure && { css: structure.css, untilNext: structure.untilNext };
    const found = repaired && itemsOf(patternsFor(repaired, patterns), page, context);
    return found?.items.length ? { ...found, memory: { detected, repaired } } : undefined;
  };
  const mayRepair = examples && page.kind === "html";
  const repair =
    attempt(memory?.repaired) ??
    attempt(mayRepair ? structureOf(regionOf(wholeOf(page), context.document), examples) : undefined);
  const lost = examples && repair && needs.find((name) => !repair.items.some(({ fields }) => fields[name]));
  if (lost)
    return {
      ...own,
      memory,
      problem: `It was redesigned. Its items are now in css="${repair.memory?.repaired?.css}", but the field "${lost}" needs a new pattern.`,
    };
  const problem =
    context.noList ??
    (detected
      ? "The list that was detected on it is gone. If it has another now, `infoscraper detect` shows the selector."
      : 'The patterns find nothing in it. See `infoscraper preview ID --explain`; if scripts load its items, add render="true".');
  return repair ?? { ...own, memory, problem };
}
