import { findDate } from "../../dates/find.ts";
import { shorten } from "../../html/text.ts";
import { Hint } from "../../layout/hints.ts";
import { covers, isOneLine, type Layout, type TextRun } from "../../layout/layout.ts";
import { isNameless } from "../../layout/link-labels.ts";
import { shareInAddress } from "../../layout/targets.ts";
import { columnHeaders, isWordy, TITLE_HEADER } from "./labels.ts";
import type { ItemLink } from "./link.ts";
import { hasOwnWords, type ItemTitle, titlesIn } from "./title-nominees.ts";
import { type Election, elect, sharing } from "./vote.ts";

const LONGEST_TITLE = 300;
const LONGEST_LINE = 120;

export function inferTitles(
  items: readonly Layout[],
  links: readonly ItemLink[][],
  language?: string,
): Election<ItemTitle> {
  const all = items.map((item, index) => titlesIn(item, links[index] ?? []));
  const shared = sharing(all, ({ text }) => text);
  const numbered = sharing(all, ({ text }) => withoutFigures(text));
  const headerOf = columnHeaders();
  const isHeading = ({ hints }: ItemTitle) => (hints & Hint.heading) > 0;
  return elect(
    all,
    {
      aHeading: [1.5, isHeading],
      theMainHeading: [1, (title) => !!title.item.title && title.source !== "label" && covers(title.item.title, title)],
      aLesserHeading: [-1, (title) => isHeading(title) && title.from >= (title.item.title?.to ?? title.to)],
      calledATitle: [2.5, ({ hints }) => (hints & Hint.title) > 0],
      bold: [1, ({ hints }) => (hints & (Hint.bold | Hint.heading)) === Hint.bold],
      linked: [2.5, ({ link }) => (link && !link.isAside ? 1 - link.shared : 0)],
      holdsAnotherLink: [-2, holdsAnotherLink],
      repeatedInALabel: [1.5, ({ source, labels, text }) => source !== "label" && labels.includes(text)],
      spelledInTheAddress: [2, ({ text, link, links }) => shareInAddress(text, (link ?? links[0])?.url ?? "")],
      severalWords: [1.5, ({ text }) => Math.min(1, text.length / 25)],
      early: [1.5, ({ from }) => 1 / (1 + from / 2)],
      onlyALabel: [-3, ({ source }) => source === "label"],
      calledSomethingElse: [-3, ({ hints }) => (hints & (Hint.aside | Hint.author | Hint.trimming)) > 0],
      severalTexts: [-3, isComposite],
      aSentence: [-1, ({ from, text }) => from > 0 && text.length > 60 && text.endsWith(".")],
      // A changelog's headings are versions and dates, so those lose less.
      aDateOrANumber: [-5.5, (title) => isFigures(title.text, language) && (isHeading(title) ? 1 / 3 : 1)],
      aCallToAction: [-7, ({ text }) => isNameless(text)],
      aCode: [-2, (title) => !isHeading(title) && shareOfFigures(title.text)],
      numberedLikeOthers: [
        -1,
        (title) => !isHeading(title) && numbered(withoutFigures(title.text)) - shared(title.text),
      ],
      underAHeaderForTitles: [2, ({ block }) => TITLE_HEADER.test(headerOf(block))],
      sharedWithOthers: [-6, ({ text }) => shared(text)],
    },
    Number.NEGATIVE_INFINITY,
  );
}

function holdsAnotherLink(title: ItemTitle): boolean {
  const held = title.links.filter(({ link: { block } }) => block.to > block.from && covers(title, block));
  return held.some(({ page, isAside }) => isAside || page !== held[0]?.page);
}

/** Several lines, or boxes that only the style sheet keeps apart. A heading may be broken by a `<br>`. */
function isComposite(title: ItemTitle): boolean {
  const { source, block, item, from, to } = title;
  if (source !== "element" || to - from < 2) return false;
  if (block.within & (Hint.heading | Hint.title) && hasOwnWords(block, item)) return false;
  if (!isOneLine(item, title)) return true;
  const isGlued = (run: TextRun, index: number) => index > 0 && !run.gap && !(run.block.within & Hint.trimming);
  const runs = item.runs.slice(from, to);
  return (runs.length > 2 || runs.some(isGlued)) && runs.every(({ block }) => block.to - block.from === 1);
}

const withoutFigures = (text: string) => (text.length > 60 ? text : text.replace(/\d+/g, "0"));

/** How much of a short text is words with figures in them, as a file number is. A version does name its release. */
function shareOfFigures(text: string): number {
  if (text.length > 60 || !/\d/.test(text)) return 0;
  const figures = text.split(" ").filter((word) => /\d/.test(word) && !/^v\d+\.\d|[\u3040-\ud7ff]/i.test(word));
  return figures.join(" ").length / text.length;
}

function isFigures(text: string, language: string | undefined): boolean {
  if (text.length < 2 || !isWordy(text) || /^[A-Z]{0,5}[-/\d]{5,}$/.test(text)) return true;
  const date = text.length < 45 && /\d/.test(text) ? findDate(text, { language }) : undefined;
  return date !== undefined && date.end - date.start > 0.55 * text.length;
}

/** A title that the page cut short is whole in its label. A paragraph gives its first sentence. */
export function titleText({ text: shown, source, labels }: ItemTitle): string {
  const stem = /^(.{4,}?) ?(?:\.{2,}|…+)$/.exec(shown)?.[1];
  const text = (stem && labels.find((label) => label.startsWith(stem) && label.length > stem.length)) || shown;
  if (source !== "line" || text.length <= LONGEST_LINE) return shorten(text, LONGEST_TITLE);
  return (
    /^.{20,119}?(?:(?<=[a-z\d]{3})[.!?](?= [^a-z])|[。！？])/.exec(text)?.[0] ??
    (text.length <= 200 && !/[.!?]( |$)/.test(text) ? text : shorten(text, LONGEST_LINE))
  );
}
