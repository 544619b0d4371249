/** What sets a row that is no item apart from the list's items, as a selector for such rows. */
import { compileSelector } from "../../html/select.ts";
import { classesOf, type Element, elementsIn, isTag } from "../../html/tree.ts";
import { tagOf } from "./names.ts";

/** Classes that tell a row's position, number, author or picture, and not its kind. */
const BY_CHANCE =
  /\d|^(?:has|with|no|author)[-_]|thumb|image|img|photo|picture|(?:^|[-_])(?:odd|even|first|last|alt|active|current|(?:un)?read|new)$/i;
const MOST_PARTS = 60;

export const kindNamesOf = (element: Element) =>
  classesOf(element).filter((name) => /^[a-z_][\w-]*$/i.test(name) && !BY_CHANCE.test(name));

/** The row's first trait that no example has. Without examples, at most half of the rows may have it. */
export function lookApart(row: Element, rows: readonly Element[], examples: readonly Element[]): string | undefined {
  const most = examples.length > 0 ? rows.length - 1 : rows.length / 2;
  return traitsOf(row, rows).find((css) => {
    const test = compileSelector(css, []);
    return test(row) && !examples.some(test) && rows.filter(test).length <= most;
  });
}

/** The surest first: its own names, where it leads, its container's names, what it holds, and what it lacks. */
function traitsOf(row: Element, rows: readonly Element[]): string[] {
  const parent = row.parent && isTag(row.parent) ? row.parent : undefined;
  const parts = elementsIn(row.children).slice(0, MOST_PARTS);
  const folders = [row, ...parts].flatMap(({ name, attribs: { href = "" } }) => {
    const [start] = /^(?:https?:\/\/[\w.-]+\/|\/)(?:[a-z_-]+\/)?/i.exec(name === "a" ? href : "") ?? [];
    return start && start !== "/" ? `a[href^="${start}"]` : [];
  });
  const isTopic = (name: string) => Number(/^(?:tag|category)-/.test(name));
  const usual = elementsIn(rows.findLast((each) => each !== row)?.children ?? []).slice(0, MOST_PARTS);
  return [
    ...new Set([
      ...kindNamesOf(row)
        .sort((a, b) => isTopic(a) - isTopic(b))
        .map((name) => `.${name}`),
      tagOf(row),
      ...folders.slice(0, 1).map((link) => (row.name === "a" ? link : `:has(${link})`)),
      ...(parent ? [...kindNamesOf(parent).map((name) => `.${name} > *`), `${tagOf(parent)} > *`] : []),
      ...parts.flatMap(kindNamesOf).map((name) => `:has(.${name})`),
      ...usual.flatMap(kindNamesOf).map((name) => `:not(:has(.${name}))`),
      ...["time", "h2", "h3"].map((name) => `:not(:has(${name}))`),
    ]),
  ];
}
