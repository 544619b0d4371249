import { type Anchor, hasWords, type Image, isCell, isSmall, type Line, type Run, textIn } from "../../layout/line.ts";
import type { Findings } from "./findings.ts";
import { withoutNames } from "./names.ts";
import { headsNothing, leadsToNotice, withoutNotices, withoutStraySeparators } from "./notices.ts";
import { pollLines } from "./polls.ts";
import { publicImage, publicLink, publicText } from "./public-url.ts";

const LARGEST_EMOJI = 72;
const EMOJI = /^(?:\p{Extended_Pictographic}|\p{Emoji_Component}){1,12}$/u;

/** The lines without what is the reader's own, and without the bars and buttons that only a mail needs. */
export function cleanLines(lines: readonly Line[], findings: Findings): Line[] {
  const polls = new Set(pollLines(lines));
  const cleaned = keepShown(lines, (line, at) => {
    if (polls.has(line)) return [];
    const runs = publicRuns(withoutNotices(line, lines[at - 1], findings), findings);
    const isShorter = textIn(runs) !== textIn(line.runs) || pictures(runs) < pictures(line.runs);
    return isShorter && line.tag !== "pre" ? withoutStraySeparators(runs) : runs;
  });
  const headed = keepShown(cleaned, (line, at) => (headsNothing(line, cleaned[at + 1]) ? [] : line.runs));
  return withoutNames(headed, findings.names, ({ link, text }) => !!link && findings.isConfirming(text));
}

const pictures = (runs: readonly Run[]) => runs.filter(({ image }) => image).length;

/** The lines that still show something with their new runs. */
function keepShown(lines: readonly Line[], runsOf: (line: Line, at: number) => Run[]): Line[] {
  const kept: Line[] = [];
  let dropped: Line | undefined;
  for (const [at, line] of lines.entries()) {
    const runs = runsOf(line, at);
    const text = textIn(runs);
    const untouched = text === textIn(line.runs);
    const holder = line.path.at(-1);
    const shows =
      runs.some(({ image }) => image) || (untouched ? /[^\s|·•]/.test(text) && text.trim() !== "." : hasWords(text));
    if (shows || (holder && isCell(holder)) || line.tag === "hr") {
      kept.push(dropped ? { ...afterGap(line, dropped), runs } : { ...line, runs });
      dropped = undefined;
    } else {
      if (!untouched && !dropped && leadsToNotice(kept.at(-1))) dropped = kept.pop();
      dropped = dropped ? afterGap(line, dropped) : line;
    }
  }
  return kept;
}

/** A line takes over the break that stood above a dropped one. */
function afterGap(line: Line, dropped: Line): Line {
  return {
    ...line,
    continues: line.continues && dropped.continues,
    depth: Math.min(line.depth, dropped.depth),
    ruled: line.ruled || dropped.ruled,
  };
}

function publicRuns(runs: readonly Run[], findings: Findings): Run[] {
  // Runs that shared a link's object share that of its public form.
  const links = new Map<Anchor | undefined, Anchor>();
  for (const { link } of runs) {
    const href = link && publicLink(link.href, findings);
    if (href) links.set(link, { href });
  }
  const amongWords = hasWords(textIn(runs));
  const cleaned = joinAlike(runs).flatMap((run): Run | Run[] => {
    const link = links.get(run.link);
    const { image } = run;
    if (!image) {
      const text = publicText(run.text, findings, run.marks.includes("code"));
      // A footnote's number says nothing without its link.
      return run.link && !link && /^\[\d+\]$/.test(text) ? [] : { ...run, link, text };
    }
    if (isEmoji(image)) return { ...run, link, image: undefined, text: image.alt };
    const isIcon = isSmall(image) && (!amongWords || run.link);
    const src = !isIcon && publicImage(image, findings);
    const alt = findings.names.redact(publicText(image.alt, findings));
    return src ? { ...run, link, image: { ...image, src, alt } } : [];
  });
  return withoutSpreadAddress(cleaned, findings);
}

const isEmoji = ({ alt, width = 0 }: Image) => EMOJI.test(alt) && !/^\d+$/.test(alt) && width <= LARGEST_EMOJI;

/** Where the reader's address is spread over differently styled runs, they become one that is without it. */
function withoutSpreadAddress(runs: Run[], findings: Findings): Run[] {
  const open = runs.filter(({ link, image }) => !image && !(link && findings.isConfirming(link.href)));
  const [first] = open;
  if (!first || open.length < 2 || !findings.addresses.heldBy(textIn(open))) return runs;
  const merged = { ...first, link: undefined, text: findings.addresses.redact(textIn(open)) };
  const rest = new Set(open.slice(1));
  return runs.filter((run) => !rest.has(run)).map((run) => (run === first ? merged : run));
}

/** A change of language counts only between words, and never beside an e-mail address, which must be judged whole. */
function changesLanguage(last: Run, run: Run): boolean {
  if (last.language === run.language || `${last.text}${run.text}`.includes("@")) return false;
  return /\s/.test(last.text.slice(-1) + run.text.charAt(0)) || /^[.,;:!?)]+(?:\s|$)/.test(run.text);
}

/** Joins runs that look the same. Senders break a long URL over several elements, so that it can wrap. */
function joinAlike(runs: readonly Run[]): Run[] {
  const result: Run[] = [];
  for (const run of runs) {
    const last = result.at(-1);
    const looksSame = last?.link === run.link && last?.size === run.size && last.marks.join() === run.marks.join();
    if (looksSame && !last.image && !run.image && !changesLanguage(last, run)) last.text += run.text;
    else result.push({ ...run });
  }
  return result;
}
