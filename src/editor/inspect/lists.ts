import { announcedFeeds } from "../../extract/channel.ts";
import { detectStructures, mainList, structureAround } from "../../extract/detect/index.ts";
import { wholeOf } from "../../extract/fragment.ts";
import { openPage } from "../../extract/page.ts";
import { sceneOf } from "../../extract/scene.ts";
import { elementsIn } from "../../html/tree.ts";
import type { Document, Secrets, Structure } from "../../model.ts";
import { contentMasker } from "../../secrets.ts";
import type { Lists } from "../protocol.ts";

const MOST_LISTS = 12;

/** The lists to step through, with the main one first. */
export function listsOf({ document, secrets }: { document: Document; secrets: Secrets }): Lists {
  const page = openPage(document, false);
  const scene = sceneOf(wholeOf(page), document);
  const main = mainList(scene);
  const found = "none" in main ? [] : [main];
  const others = detectStructures(scene).filter(({ css }) => css !== found[0]?.css);
  return {
    lists: [...found, ...others].slice(0, MOST_LISTS).map(asStructure),
    hasMain: found.length > 0,
    feeds: announcedFeeds(page).map(contentMasker(secrets)),
  };
}

export function listAround({ document, element }: { document: Document; element: number }): Structure | undefined {
  const scene = sceneOf(wholeOf(openPage(document, false)), document);
  const clicked = elementsIn([scene.root])[element];
  const list = clicked && structureAround(scene, clicked);
  return list && asStructure(list);
}

const asStructure = ({ css, untilNext }: Structure): Structure => ({ css, untilNext });
