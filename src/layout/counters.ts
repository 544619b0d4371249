/** Counts of views, likes and comments, which keep rising while an item stays the same. */
import { replaceSpans } from "../html/text.ts";
import { type AnyNode, type Element, isTag, isText } from "../html/tree.ts";
import type { Span } from "../model/index.ts";

const SEEN_OR_LIKED = `views? viewed visits? hits? reads? likes? liked hearts? claps? kudos reactions? aufrufe?
  ansicht(?:en)? zugriffe? gelesen gefällt\\smir vues? lectures? j['’]aime vistas? visitas? visualizaci(?:ón|ones)
  lecturas? me\\sgusta visualizaç(?:ão|ões) curtidas? visualizzazion[ei] mi\\spiace weergaven? bekeken visninga?e?r?
  katselukerta?a zobrazení megtekintés vizualizări beğeni dilihat suka προβολές צפיות مشاهد(?:ة|ات)
  (?:wyświetle|polubie)(?:ni[ae]|ń) görüntülen?me lượt\\s(?:xem|thích|đọc) (?:просмотр|лайк|перегляд)(?:[аиыу]|[оі]в)?
  [次条條人个個]?(?:浏览|瀏覽|阅读|閱讀|观看|播放|点赞|点击|赞)[量数數]? (?:件の|回)?(?:いいね|閲覧|視聴|ビュー)数? 조회수? 추천 좋아요
  [👁👀👍👏❤♥♡]\\ufe0f?`;
const OTHER_COUNTS = `plays? downloads? stars? (?:up|down)?votes? points? shares? reposts? retweets? boosts? comments?
  repl(?:y|ies) responses? answers? discuss kommentare? antwort(?:en)? commentaires? réponses? partages? comentarios?
  respuestas? comentários? respostas? comment[io] rispost[ae] reacties? kommentarer kommentt(?:i|ia) odpowiedzi?
  komentář\\p{L}? hozzászólás comentarii yorum komentar bình\\sluận σχόλι[αο] תגובות تعليق(?:ات?)?
  комментари(?:[йяи]|ев) komentarz[aey]? ответ(?:[аы]|ов)? коментар(?:[аияі]|ів)?
  [次条條人个個]?(?:评论|評論|回复|回覆)[量数數]? (?:件の|回)?コメント数? 댓글 [👎💬🗨🔁🔥▲]\\ufe0f?`;

const anyWordOf = (list: string) => `(?:${list.split(/\s+/).join("|")})`;
const LABEL = anyWordOf(`${SEEN_OR_LIKED} ${OTHER_COUNTS}`);
/** A counter fills a line, or a part of one between separators. If words follow, it is part of a sentence. */
const [OPENS, CLOSES] = [String.raw`(?:^|[\n·•|(\d]|[,\-–—] ) ?`, String.raw`(?= ?(?:$|[\n·•|)\d]|[,\-–—]\s|by ))`];

const NUMBER = /\d+(?:[.,\s]\d{3}|[.,]\d\d?(?= ?[km万]))*(?: ?[km]\b|万)?\+?/gi;
const LABEL_AFTER = new RegExp(`\\s?(?:times |mal |keer |kali )?${LABEL}${CLOSES}`, "iuy");
/** "Penalty: 3 points" and "bought 500 shares" count other things. */
const AMBIGUOUS = /shares?|points?|votes?|stars?|answers?|responses?|hits?|plays?|visits?|lectures?/i;
const NOTHING_BEFORE = new RegExp(`${OPENS}$| {2}$`, "u");
const LABEL_BEFORE = new RegExp(`${OPENS}${LABEL}\\s?[:：(]?\\s?$`, "iu");
const NOTHING_AFTER = new RegExp(`(?: times?| mal| ?[回次회개])?${CLOSES}`, "iuy");
/** What is left of "Views: 12", and what stands there before the first. */
const LABEL_ALONE = new RegExp(
  `(?<=^|[\\n·•|] ?)(?:(?:no|one|(?:leave|add) a|keine|ein|aucun|un|sin) )?${LABEL}(?: yet)?[:：()\\s]{0,4}(?=$|[\\n·•|])`,
  "giu",
);

/** The text without its counters. A line break stands wherever an element began or ended. */
export function withoutCounters(text: string): string {
  return replaceSpans(text, countsIn(text), "\n").replace(LABEL_ALONE, "");
}

/** Where its counters stand, each with its label. A label without a count may be a category, and is none. */
export function countersIn(text: string): Span[] {
  return countsIn(text).map(({ start, end, label }) => ({ start: start - label, end }));
}

const NAMES_VIEWS_OR_LIKES = new RegExp(anyWordOf(SEEN_OR_LIKED), "iu");

/** Those of them that count views or likes. */
export function viewsAndLikesIn(text: string): Span[] {
  return countersIn(text).filter(({ start, end }) => NAMES_VIEWS_OR_LIKES.test(text.slice(start, end)));
}

/** Each count with the label after it, or with the length of the one before. */
function countsIn(text: string): (Span & { label: number })[] {
  const startsAt = (pattern: RegExp, index: number) => {
    pattern.lastIndex = index;
    return pattern.test(text);
  };
  const counts = [];
  for (const { 0: number, index } of text.matchAll(NUMBER)) {
    const end = index + number.length;
    const ending = [LABEL_AFTER, NOTHING_AFTER].find((pattern) => startsAt(pattern, end));
    if (!ending) continue;
    const before = text.slice(Math.max(0, index - 30), index);
    const isAmbiguous = AMBIGUOUS.test(text.slice(end, ending.lastIndex));
    if (ending === NOTHING_AFTER ? !LABEL_BEFORE.test(before) : isAmbiguous && !NOTHING_BEFORE.test(before)) continue;
    const label = ending === NOTHING_AFTER ? LABEL_BEFORE.exec(before)?.[0].replace(/^[\d\s\p{P}|]+/u, "") : "";
    counts.push({ start: index, end: ending.lastIndex, label: label?.length ?? 0 });
  }
  return counts;
}

const LINE_OF_A_NUMBER = /^\(?\d[\d.,]*[km]?\)?$/im;
const BARE_NUMBER = /^\(?\d[\d.,]{0,10}[km]?\)?$/i;
/** "list-view" and "views-field" name layouts, so the word must be plural or be followed by "count". */
const MARKED =
  /(?:^|[\s_-])(?:views|hits|eye|(?:like|heart|thumbs?-up|reaction|(?:up)?vote|share|comment)s?|replies|(?:view|like|vote|share|comment|reply)s?[_-]?(?:count(?:er)?|num(?:ber)?|icon))(?:\s|$)/i;

/** The bare numbers that only their markup, or the icon before them, shows to be counters. `text` is that of the nodes. */
export function markedCounters(text: string, nodes: readonly AnyNode[]): string[] {
  return LINE_OF_A_NUMBER.test(text) ? markedAmong(nodes) : [];
}

function markedAmong(nodes: readonly AnyNode[], found: string[] = []): string[] {
  for (const node of nodes) {
    if (isTag(node)) markedAmong(node.children, found);
    else if (isText(node) && BARE_NUMBER.test(node.data.trim())) {
      const around = [node.parent, node.parent?.parent, elementBefore(node), node.parent && elementBefore(node.parent)];
      if (around.some((each, index) => each && isTag(each) && isMarked(each, index >= 2))) found.push(node.data.trim());
    }
  }
  return found;
}

function elementBefore({ prev }: AnyNode): AnyNode | null {
  return prev && isText(prev) && !prev.data.trim() ? prev.prev : prev;
}

function isMarked({ name, attribs }: Element, asIcon: boolean): boolean {
  if (asIcon && !["i", "svg", "img"].includes(name)) return false;
  return MARKED.test(`${attribs.class} ${attribs.title} ${attribs["aria-label"]} ${attribs.alt}`);
}
