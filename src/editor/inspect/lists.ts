import { announcedFeeds } from "../../extract/channel.ts";
import { detectStructures, mainList, structureAround } from "../../extract/detect/index.ts";
import { tagOf } from "../../extract/detect/names.ts";
import { wholeOf } from "../../extract/fragment.ts";
import { openPage } from "../../extract/page.ts";
import { sceneOf } from "../../extract/scene.ts";
import { select } from "../../html/select.ts";
import { closest, type Element, elementsIn, isTag, names, type ParentNode } from "../../html/tree.ts";
import type { Document, Secrets, Structure } from "../../model.ts";
import { contentMasker } from "../../secrets.ts";
import type { Lists } from "../protocol.ts";

const MOST_LISTS = 12;

const REGIONS = names("main aside nav header footer section article");

/** The lists to step through, with the main one first. */
export function listsOf({ document, secrets }: { document: Document; secrets: Secrets }): Lists {
  const page = openPage(document, false);
  const scene = sceneOf(wholeOf(page), document);
  const main = mainList(scene);
  const found = "none" in main ? [] : [main];
  const others = detectStructures(scene).filter(({ css }) => css !== found[0]?.css);
  return {
    lists: [...found, ...others].slice(0, MOST_LISTS).map((list) => anchored(list, scene.root)),
    hasMain: found.length > 0,
    feeds: announcedFeeds(page).map(contentMasker(secrets)),
  };
}

export function listAround({ document, element }: { document: Document; element: number }): Structure | undefined {
  const scene = sceneOf(wholeOf(openPage(document, false)), document);
  const clicked = elementsIn([scene.root])[element];
  const list = clicked && structureAround(scene, clicked);
  return list && anchored(list, scene.root);
}

/** A bare tag may find just this list today, and any list that the page gains tomorrow. So it is told where it is. */
function anchored({ css, untilNext }: Structure, root: ParentNode): Structure {
  const members = /^[a-z][a-z\d]*$/.test(css) ? select([root], css) : [];
  const parent = parentOf(members[0]);
  if (!parent || parent.name === "body") return { css, untilNext };
  const region = closest(parent, ({ name }) => REGIONS.has(name));
  const child = `${tagOf(parent)} > ${css}`;
  const options = [child];
  if (region === parent) options.push(`${parent.name} ${css}`);
  else if (region) options.unshift(`${region.name} ${child}`);
  return { css: options.find((each) => select([root], each).length === members.length) ?? css, untilNext };
}

function parentOf(element: Element | undefined): Element | undefined {
  return element?.parent && isTag(element.parent) ? element.parent : undefined;
}
