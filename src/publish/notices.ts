/** Notices, as the index shows them. */
import { DAY } from "../base/time.ts";
import type { DatedNotice } from "../model/index.ts";
import { HEALTH_WORDS, TABLE_TITLES } from "../model/state.ts";
import { timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";

const RECENT = 7 * DAY;
const MOST_HEADLINES = 3;

export const noticeAnchor = ({ id }: DatedNotice) => `notice-${id}`;

export function noticeText({ text, code }: DatedNotice): Markup {
  return markup`${text.split("\n").map((line) => markup`<p>${line}</p>`)}${code && markup`<pre>${code}</pre>`}`;
}

/** The week's notices, less the failures, mistakes and recoveries that the index shows anyway. */
export function newsAmong(notices: readonly DatedNotice[], now: number): DatedNotice[] {
  const routine = Object.values(HEALTH_WORDS);
  const isRoutine = (notice: DatedNotice) =>
    routine.includes(predicateOf(notice)) || Object.values(TABLE_TITLES).includes(notice.title);
  return notices.filter((notice) => notice.date > now - RECENT && !isRoutine(notice));
}

const subjectOf = ({ title }: DatedNotice) => title.slice(0, title.indexOf(" "));
const predicateOf = ({ title }: DatedNotice) => title.slice(title.indexOf(" ") + 1);

/** By a feed's id, a link to its latest news. */
export function newsLinks(news: readonly DatedNotice[]): Map<string, Markup> {
  const linkTo = (notice: DatedNotice) => markup`<a href="#${noticeAnchor(notice)}">${predicateOf(notice)}</a>`;
  return new Map(news.toReversed().map((notice) => [subjectOf(notice), linkTo(notice)]));
}

/** Few enough to leave the feeds in sight. Those with XML for the user to paste come first. */
export function headlines(news: readonly DatedNotice[], timezone: string): Markup {
  const lines = news
    .toSorted((a, b) => Number(!a.code) - Number(!b.code))
    .slice(0, MOST_HEADLINES)
    .map(
      (notice) =>
        markup`<li><a href="#${noticeAnchor(notice)}">${notice.title}</a> <span class="note fact">${timeIn(timezone, notice.date, false)}</span></li>\n`,
    );
  const more = news.length - lines.length;
  return markup`<ul class="lines">${lines}${more > 0 && markup`<li class="note"><a href="#notices">and ${more} more</a></li>`}</ul>`;
}

/** Never folded away: status.xml links here, and not every browser unfolds what a link leads to. */
export function noticeInFull(notice: DatedNotice, timezone: string): Markup {
  return markup`<article class="notice" id="${noticeAnchor(notice)}">
<h3>${notice.title}</h3>
<p class="note">${timeIn(timezone, notice.date)}</p>
${noticeText(notice)}
</article>
`;
}
