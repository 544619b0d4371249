import type { Pattern, Structure } from "../model.ts";
import { structureOf } from "./detect/index.ts";
import { wholeOf } from "./fragment.ts";
import { type Found, itemsOf } from "./items.ts";
import type { Page } from "./page.ts";
import { patternsFor } from "./plan.ts";
import type { Reading } from "./reading.ts";
import { sceneOf } from "./scene.ts";

/** A page's items: by the plan, else by an earlier repair, else by the list in which its old items are found again. */
export function readPage(plan: readonly Pattern[], page: Page, reading: Reading): Found {
  const { memory, examples, needs = [], emptyOk, patterns } = reading;
  const own = itemsOf(plan, page, reading);
  const detected = reading.detected.length > 0 ? reading.detected : memory?.detected;
  if (own.items.length > 0 || emptyOk) return { ...own, memory: { detected } };

  const attempt = (structure: Structure | undefined): Found | undefined => {
    const repaired = structure && { css: structure.css, untilNext: structure.untilNext };
    const found = repaired && itemsOf(patternsFor(repaired, patterns), page, reading);
    return found?.items.length ? { ...found, memory: { detected, repaired } } : undefined;
  };
  const mayRepair = examples && page.kind === "html";
  const repair =
    attempt(memory?.repaired) ??
    attempt(mayRepair ? structureOf(sceneOf(wholeOf(page), reading.document), examples) : undefined);
  const lost = examples && repair && needs.find((name) => !repair.items.some(({ fields }) => fields[name]));
  if (lost)
    return {
      ...own,
      memory,
      problem: `It was redesigned. Its items are now in css="${repair.memory?.repaired?.css}", but the field "${lost}" needs a new pattern.`,
    };
  const problem =
    reading.noList ??
    (detected
      ? "The list that was detected on it is gone. If it has another now, `infoscraper detect` shows the selector."
      : 'The patterns find nothing in it. See `infoscraper preview ID --explain`; if scripts load its items, add render="true".');
  return repair ?? { ...own, memory, problem };
}
