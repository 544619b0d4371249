import { type Inferred, inferFields } from "../../../src/auto/fields/index.ts";
import { parsePage } from "../../../src/html/parse.ts";
import { select, withSiblingsUntilNext } from "../../../src/html/select.ts";

export const SITE = "https://example.org";
export const context = { base: `${SITE}/list`, url: `${SITE}/list`, timezone: "UTC", now: 0, language: "en" };

export const TITLES = ["Otters return to the river", "Bridge closed", "A short history of the town's seven bakeries"];

/** The fields of the page's `.i` elements, each with the siblings that follow it if `runs` is set. */
export function infer(html: string, { runs = false, language = "en" } = {}): Inferred[] {
  const matches = select([parsePage(html)], ".i");
  return inferFields(runs ? withSiblingsUntilNext(matches) : matches.map((match) => [match]), { ...context, language });
}

/** Three members from one template, in which TITLE is a title and {n} a number from 1. */
export function list(template: string): string {
  const html = TITLES.map((title, index) => template.replaceAll("TITLE", title).replace(/\{n\}/g, `${index + 1}`)).join(
    "",
  );
  return template.startsWith("<tr") ? `<table>${html}</table>` : html;
}
