import { detectStructures, mainList } from "../../auto/lists/index.ts";
import type { Document, Secrets, Structure } from "../../model/index.ts";
import type { Lists } from "../../model/inspection.ts";
import { wholeOf } from "../../patterns/fragment.ts";
import { openPage, type Page } from "../../patterns/page.ts";
import { layoutOfFragment, pageRegion } from "../../patterns/region.ts";
import { contentMasker } from "../../secrets/mask.ts";
import { productOf } from "../../watch/product.ts";
import { announcedFeeds } from "../channel.ts";

const MOST_LISTS = 12;

/** The lists to step through, with the main one first. */
export function listsOf({ document, secrets }: { document: Document; secrets: Secrets }): Lists {
  const page = openPage(document);
  const region = pageRegion(page, document);
  const main = mainList(region);
  const found = "none" in main ? [] : [main];
  const others = detectStructures(region).filter(({ css }) => css !== found[0]?.css);
  return {
    lists: [...found, ...others].slice(0, MOST_LISTS).map(asStructure),
    hasMain: found.length > 0,
    isProduct: declaresProduct(document, page),
    feeds: announcedFeeds(page).map(contentMasker(secrets)),
  };
}

const asStructure = ({ css, untilNext }: Structure): Structure => ({ css, untilNext });

export function declaresProduct({ url }: Document, page: Page): boolean {
  return productOf(layoutOfFragment(wholeOf(page)), url) !== undefined;
}
