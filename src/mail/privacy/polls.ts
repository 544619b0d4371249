import { hasWords, isHeadingLine, type Line, linksIn, textIn } from "../../layout/line.ts";
import { POLL } from "../wording.ts";
import { hasKey } from "./redirects.ts";

/** The lines of each question about the issue itself that has a row of short links beside or below it. */
export function pollLines(lines: readonly Line[]): Line[] {
  const polls: Line[][] = [];
  let open: Line[] | undefined;
  for (const line of lines) {
    const unlinked = textIn(line.runs.filter(({ link }) => !link));
    const links = linksIn(line);
    const isShort = unlinked.length <= 160 && links.every(({ text }) => text.length <= 40);
    if (isShort && POLL.test(unlinked)) {
      open = [];
      polls.push(open);
    } else {
      // One line may stand between the question and its answers, to say why it is asked.
      const explains = open?.length === 1 && !open.some(hasLink) && !links.length;
      const isNextPart =
        (isHeadingLine(line) || line.ruled) && open?.at(-1)?.tag !== line.tag && open?.slice(-1).some(hasLink);
      if (!isShort || isNextPart || (hasWords(unlinked) && !explains)) open = undefined;
    }
    open?.push(line);
  }
  return polls.flatMap((poll) =>
    poll.flatMap(linksIn).filter(({ link }) => hasKey(link.href)).length > 1
      ? poll.slice(0, poll.findLastIndex(hasLink) + 1)
      : [],
  );
}

const hasLink = ({ runs }: Line) => runs.some(({ link }) => link);
