/**
 * Recovers a page's template, from the top down: the children of blocks of one kind are sorted into kinds by how they
 * are built. So a list that is split over like containers is one kind, and an advert between its items is another.
 */
import { memo } from "../base/memo.ts";
import { names } from "../html/tree.ts";
import type { Block } from "./layout.ts";

const DEPTH = 4;
const BREADTH = 40;
/** A block is compared with this many kinds at most, which keeps the work in line with the page's size. */
const RIVALS = 12;
/** Authors add these within a text, so they say nothing about the template. */
const WORDING = names("em strong b i u code sup sub mark small font");

const ITEM_TAGS = names("li article");

/** The tag paths and the class names near the top of a block. */
type Build = { paths: Set<number>; classes: Set<string> };

/** Every kind that has several blocks, each in document order. Sets each block's `kind`. */
export function sortIntoKinds(root: Block): Block[][] {
  const kinds = [[root]];
  for (const parents of kinds) {
    for (const kind of cluster(parents.flatMap(({ children }) => children))) {
      for (const block of kind) block.kind = kinds.length;
      kinds.push(kind);
    }
  }
  return kinds.filter((kind) => kind.length > 1);
}

function cluster(blocks: Block[]): Block[][] {
  if (blocks.length < 2) return blocks.length ? [blocks] : [];
  const kinds: Block[][] = [];
  const byTag = new Map<string, Block[][]>();
  const built = memo(buildOf);
  for (const block of blocks) {
    const rivals = byTag.get(block.element.name) ?? [];
    byTag.set(block.element.name, rivals);
    const at = rivals.findIndex((kind) => [kind.at(-1), kind[0]].some((each) => each && areAlike(block, each, built)));
    const [kind = []] = at < 0 ? [] : rivals.splice(at, 1);
    if (kind.push(block) === 1) kinds.push(kind);
    if (rivals.unshift(kind) > RIVALS) rivals.pop();
  }
  return kinds;
}

/** The more the blocks' own classes agree, the more their contents may differ. */
function areAlike(a: Block, b: Block, built: typeof buildOf): boolean {
  if (a.margin !== b.margin) return false;
  const sameName = a.element.attribs.class === b.element.attribs.class;
  if (!a.children.length && !b.children.length && sameName) return true;
  const [one, other] = [built(a), built(b)];
  const paths = overlap(one.paths, other.paths);
  const classes = overlap(one.classes, other.classes);
  const likeness = one.classes.size || other.classes.size ? (paths + classes) / 2 : paths;
  const inRow = a.parent === b.parent && (a.parent?.children.length ?? 0) > 2;
  if (sameName && inRow && (a.classes.length || ITEM_TAGS.has(a.element.name))) return likeness >= 0.3;
  if (sameName || a.classes.some((name) => b.classes.includes(name))) return likeness >= 0.5;
  return likeness >= 0.8;
}

/** From 0, for nothing in common, to 1. */
function overlap<T>(a: Set<T>, b: Set<T>): number {
  let shared = 0;
  for (const value of a) if (b.has(value)) shared++;
  return a.size + b.size ? (2 * shared) / (a.size + b.size) : 1;
}

function buildOf(block: Block): Build {
  const build: Build = { paths: new Set(), classes: new Set() };
  const queue = [{ block, path: 0, depth: 0 }];
  for (const { block: at, path, depth } of queue) {
    if (depth === DEPTH) break;
    let last = 0;
    let repeats = 0;
    for (const child of at.children) {
      if (queue.length > BREADTH) break;
      const { name } = child.element;
      const childPath = WORDING.has(name) ? path : extend(path, name);
      repeats = childPath === last ? repeats + 1 : 0;
      last = childPath;
      if (repeats > 5) continue;
      if (childPath) build.paths.add(childPath);
      for (const name of child.classes) build.classes.add(name);
      // A mere wrapper costs no depth: what tells two cards apart may lie under many.
      queue.push({ block: child, path: childPath, depth: at.children.length > 1 ? depth + 1 : depth });
    }
  }
  return build;
}

function extend(path: number, name: string): number {
  let hash = path + 1;
  for (let at = 0; at < name.length; at++) hash = (Math.imul(hash, 131) + name.charCodeAt(at)) & 0x3fffffff;
  return hash;
}
