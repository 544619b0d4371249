import type { Page } from "playwright-core";
import type { Document } from "../../model/index.ts";
import { LIMITS, megabytes } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { snapshot } from "./in-page.ts";

/** The page as it stands now. */
export async function capture(page: Page): Promise<Document> {
  const { html, boxes } = await page.evaluate(snapshot);
  if (html.length > LIMITS.responseBytes)
    throw new SourceError(
      `it grew past the limit of ${megabytes(LIMITS.responseBytes)} for a page. Read fewer pages, or a shorter list.`,
    );
  return { kind: "html", text: html, url: page.url(), boxes };
}
