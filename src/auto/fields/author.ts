import { findDate } from "../../dates/find.ts";
import { PROFILE } from "../../layout/targets.ts";
import { Hint } from "./hints.ts";
import { holds, isWordy, lengthOf, type Outline, type Part, type Range, textIn } from "./outline.ts";

const BY = /(?:^|[ ,·•|])(?:by|von|par|por|door|author:|autor:|auteur ?:|автор:|作者[:：]) ?:?(?: |$|(?<=：))/i;
/** A capitalised name after "by", at the start of a line or after a date or "posted". */
const BYLINE = /(?:^|[·•|\d,] |(?:[Pp]osted|[Ww]ritten|[Pp]ublished|ago) )(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or):? (\p{Lu}.*)/u;
const END_OF_NAME = / ?[·•|»—–(] ?| - | (?:on|in|at|am|le|el|from)(?: |$)/;
const LONGEST_NAME = 80;

/** Whom the markup calls the author, or else whose profile is linked, or else who follows "by". */
export function inferAuthor(outline: Outline, title: Range | undefined, language: string | undefined) {
  const isApart = (range: Range) =>
    range.to > range.from && !(title && title.to > title.from && (holds(range, title) || holds(title, range)));
  const named = (text: string) => nameIn(text, language);
  const parts = outline.parts.filter((part) => isApart(part) && !(part.within & (Hint.revised | Hint.date)));
  const profiles = parts.filter(
    (part) =>
      (isProfile(part) || followsBy(part, outline)) && !(part.within & Hint.icon && lengthOf(outline, part) < 3),
  );
  const [first] = profiles;
  if (first) {
    const together = profiles.filter(({ from }) => outline.pieces[from]?.line === outline.pieces[first.from]?.line);
    const names = new Set(together.slice(0, 10).flatMap((part) => named(textIn(outline, part)) ?? []));
    if (names.size > 0) return [...names].join(", ");
  }
  const isName = ({ hints, within }: Part) => hints & Hint.author || (within & Hint.author && hints & Hint.title);
  const marked = parts.filter(isName).slice(0, 10);
  const innermost = marked.find(
    (part) =>
      !marked.some(
        (other) => other.from >= part.from && other.to <= part.to && other.to - other.from < part.to - part.from,
      ),
  );
  if (innermost) {
    const { from, to } = innermost;
    const lines = outline.lines.filter((line) => line.from < to && from < line.to).slice(0, 3);
    for (const line of lines) {
      const name = named(spaced(outline, { from: Math.max(from, line.from), to: Math.min(to, line.to) }));
      if (name) return name;
    }
  }
  for (const line of outline.lines.slice(0, 12)) {
    const name = isApart(line) && lengthOf(outline, line) < 100 && BYLINE.exec(spaced(outline, line))?.[1];
    const found = name ? named(name) : undefined;
    if (found && !/ \p{Ll}{4,}/u.test(found)) return found;
  }
  return undefined;
}

function isProfile(part: Part): boolean {
  if (part.link !== part) return false;
  const { href = "", rel } = part.element.attribs;
  return rel === "author" || (part.hints & Hint.author) > 0 || PROFILE.test(href);
}

function followsBy(part: Part, outline: Outline): boolean {
  const before = part.link === part ? outline.pieces[part.from - 1] : undefined;
  return (
    !!before && /(?:^|[\d·•|] |posted |ago )by$/i.test(before.text.slice(-12)) && lengthOf(outline, before.line) < 150
  );
}

function spaced({ pieces }: Outline, { from, to }: Range): string {
  return pieces
    .slice(from, to)
    .map(({ text }) => text)
    .join(" ")
    .replaceAll(" ,", ",")
    .slice(0, 200);
}

/** The name in "Posted by Ann Lee on 3 March". */
function nameIn(text: string, language: string | undefined): string | undefined {
  const by = BY.exec(text);
  const isLeadIn = by && (by.index === 0 || !/von|par|por|door/i.test(by[0]));
  const rest = isLeadIn ? text.slice(by.index + by[0].length) : text;
  const date = /\d/.test(rest) ? findDate(rest, { language }) : undefined;
  const name = rest
    .slice(0, date?.start)
    .split(END_OF_NAME)[0]
    ?.replace(/[,:/ ]{1,3}$/, "")
    .trim();
  return name && name.length <= LONGEST_NAME && isWordy(name) && !/^(?:posted|published)$/i.test(name)
    ? name
    : undefined;
}
