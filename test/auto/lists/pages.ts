import { expect } from "vitest";
import { mainList } from "../../../src/auto/lists/index.ts";
import type { Detected } from "../../../src/auto/lists/structure.ts";
import { parsePage } from "../../../src/html/parse.ts";
import { select, withSiblingsUntilNext } from "../../../src/html/select.ts";
import { type ChildNode, elementsIn } from "../../../src/html/tree.ts";
import type { Region } from "../../../src/layout/layout.ts";
import type { Structure } from "../../../src/model/index.ts";

export const SITE = "https://example.org";

export interface Post {
  n: number;
  title: string;
  href: string;
  date: string;
  summary: string;
}

const SUBJECTS = ["The harbour", "A night train", "Our orchard", "The old observatory", "A paper mill", "The ferry"];
const EVENTS = ["reopens after repairs", "turns fifty", "finds a new owner", "is mapped at last", "gets a roof"];

/** Up to thirty posts in a row have different titles. */
export function posts(count: number, from = 1): Post[] {
  return Array.from({ length: count }, (_, at) => {
    const n = from + at;
    const title = `${SUBJECTS[n % SUBJECTS.length]} ${EVENTS[n % EVENTS.length]}`;
    return {
      n,
      title,
      href: `/news/story-${n}`,
      date: `${1 + (n % 28)} March 2024`,
      summary: `Neighbours had waited a long time for it, and came in numbers when word spread: ${title.toLowerCase()}.`,
    };
  });
}

export function each<T>(values: T[], render: (value: T, at: number) => string): string {
  return values.map(render).join("\n");
}

export function chunks<T>(values: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(values.length / size) }, (_, at) => values.slice(at * size, (at + 1) * size));
}

export const link = ({ href, title }: Post) => `<a href="${href}">${title}</a>`;

export const card = (post: Post, classes = "teaser") =>
  `<div class="${classes}"><img src="/${post.n}.jpg"><h2>${link(post)}</h2>
  <span class="when">${post.date}</span><p>${post.summary}</p></div>`;

export const bareList = (some: Post[]) => `<ul>${each(some, (post) => `<li>${link(post)}</li>`)}</ul>`;

export const prose = (paragraphs: number) =>
  `<p>${"The tide came in slowly that morning, and the boats that had lain in the mud all night began to lift. ".repeat(4)}</p>`.repeat(
    paragraphs,
  );

const TOPICS = ["Home", "About us", "Contact", "Local news", "Sport", "Weather", "Jobs", "Subscribe", "Help"];

const menu = (size: number) =>
  `<ul>${each([...Array(size).keys()], (n) => `<li><a href="/section-${n}">${TOPICS[n % TOPICS.length]}</a></li>`)}</ul>`;

/** A site's frame, with no semantic tag or telling name, and with menus far longer than any list in the tests. */
export function page(content: string, side = "", head = ""): string {
  return `<!doctype html><html><head><title>The Coast Post</title>${head}</head><body>
    <div class="top"><a href="/"><img src="/logo.png"></a>${menu(60)}</div>
    <div class="middle"><div class="wide">${content}</div><div class="narrow">${side}${menu(25)}</div></div>
    <div class="bottom">${menu(12)}<p>© The Coast Post</p></div></body></html>`;
}

export function regionOf(html: string): Region {
  return { root: parsePage(html), base: `${SITE}/news/`, url: `${SITE}/news/` };
}

/** What a feed that remembers the structure finds. */
export function membersOf({ css, untilNext }: Structure, { root }: Region): ChildNode[][] {
  const found = select([root], css);
  return untilNext ? withSiblingsUntilNext(found) : found.map((element) => [element]);
}

export function listOf(scene: Region): Detected {
  const list = mainList(scene);
  if ("none" in list) throw new Error(list.none);
  const again = membersOf(list, scene);
  expect(again.length === list.members.length && again.every(([head], at) => head === list.members[at]?.[0])).toBe(
    true,
  );
  return list;
}

/** For each member, the posts that it links to. */
export function storiesIn(members: ChildNode[][] = []): string[] {
  return members.map((member) => {
    const numbers = elementsIn(member).flatMap(({ attribs }) => /story-(\d+)/.exec(attribs.href ?? "")?.[1] ?? []);
    return [...new Set(numbers)].join("+");
  });
}

export const numbersOf = (some: Post[]) => some.map(({ n }) => String(n));

/** The same page with every class and id replaced by a meaningless one. */
export function renamed(html: string): string {
  const scramble = (name: string) =>
    `q${[...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1e9, 7).toString(36)}`.replace(
      /\d/g,
      (digit) => "abcdefghij".charAt(Number(digit)),
    );
  return html.replace(/\b(class|id)="([^"]*)"/g, (_, name, value) => `${name}="${value.replace(/\S+/g, scramble)}"`);
}
