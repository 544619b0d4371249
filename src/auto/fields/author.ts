import { findDate } from "../../dates/find.ts";
import { Hint } from "../../layout/hints.ts";
import { type Block, covers, type Layout, overlaps, type RunRange, textWithin } from "../../layout/layout.ts";
import { PROFILE } from "../../layout/targets.ts";
import { isWordy } from "./labels.ts";

const BY = /(?:^|[ ,·•|])(?:by|von|par|por|door|author:|autor:|auteur ?:|автор:|作者[:：]) ?:?(?: |$|(?<=：))/i;
/** A capitalised name after "by", at the start of a line or after a date or "posted". */
const BYLINE = /(?:^|[·•|\d,] |(?:[Pp]osted|[Ww]ritten|[Pp]ublished|ago) )(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or):? (\p{Lu}.*)/u;
const END_OF_NAME = / ?[·•|»—–(] ?| - | (?:on|in|at|am|le|el|from)(?: |$)/;
const NO_NAME = /^(?:posted|published|undefined|null)$|\/\//i;
const LONGEST_NAME = 80;

/** The names that link to profiles, or else the one that the markup calls the author, or else the one after "by". */
export function inferAuthor(item: Layout, title?: RunRange, language?: string) {
  const { runs, lines } = item;
  const isApart = (range: RunRange) => range.to > range.from && !(title && overlaps(range, title));
  const mayName = (block: Block) => isApart(block) && !(block.within & (Hint.revised | Hint.date));
  const nameAt = (range: RunRange) => nameIn(spaced(item, range), language);

  const profiles = item.links.flatMap(({ block }) => (mayName(block) && isProfile(block, item) ? block : []));
  const together = profiles.filter(({ from }) => runs[from]?.line === runs[profiles[0]?.from ?? 0]?.line);
  const names = new Set(together.slice(0, 10).flatMap((block) => nameAt(block) ?? []));
  if (names.size > 0) return [...names].join(", ");

  const isName = ({ hints, within }: Block) => hints & Hint.author || (within & Hint.author && hints & Hint.title);
  const marked = item.blocks.filter((block) => isName(block) && mayName(block)).slice(0, 10);
  const inner = marked.find((block) => !marked.some((other) => covers(block, other) && !covers(other, block)));
  for (const { from, to } of inner ? lines.filter((line) => overlaps(line, inner)).slice(0, 3) : []) {
    const name = inner && nameAt({ from: Math.max(from, inner.from), to: Math.min(to, inner.to) });
    if (name) return name;
  }

  for (const line of lines.slice(0, 12).filter(isApart)) {
    const text = spaced(item, line);
    const name = text.length < 100 && nameIn(BYLINE.exec(text)?.[1] ?? "", language);
    if (name && !/ \p{Ll}{4,}/u.test(name)) return name;
  }
  return undefined;
}

function isProfile({ element, hints, within, text, from }: Block, item: Layout): boolean {
  if (within & Hint.icon && text < 3) return false;
  const before = item.runs[from - 1];
  const followsBy = !!before && /(?:^|[\d·•|] |posted |ago )by$/i.test(before.text.slice(-12));
  return (
    (hints & Hint.author) > 0 ||
    PROFILE.test(element.attribs.href ?? "") ||
    (followsBy && textWithin(item, before.line).length < 160)
  );
}

function spaced({ runs }: Layout, { from, to }: RunRange): string {
  const texts = runs.slice(from, to).map(({ text }) => text);
  return texts.join(" ").replaceAll(" ,", ",").slice(0, 200);
}

/** The name in "Posted by Ann Lee on 3 March". */
export function nameIn(text: string, language?: string): string | undefined {
  const by = BY.exec(text);
  const isLeadIn = by && (by.index === 0 || !/von|par|por|door/i.test(by[0]));
  const rest = isLeadIn ? text.slice(by.index + by[0].length) : text;
  const date = /\d/.test(rest) ? findDate(rest, { language }) : undefined;
  const name = rest
    .slice(0, date?.start)
    .split(END_OF_NAME)[0]
    ?.replace(/[,:/ ]{1,3}$/, "")
    .trim();
  const isName = name && name.length <= LONGEST_NAME && isWordy(name) && !NO_NAME.test(name);
  return isName ? name : undefined;
}
