import { textOf } from "../../html/text.ts";
import { childElements, closest, type Element, firstElement } from "../../html/tree.ts";
import type { Block } from "../../layout/layout.ts";

/** Whether there is more to the text than figures and punctuation. */
export const isWordy = (text: string) => /[a-zA-ZÀ-\u1fff\u3040-\ud7ff]/.test(text);

/** What a date refers to. A `future` one, such as a deadline, is never an item's; a `revision` is if it has no other. */
export type Occasion = "publication" | "revision" | "future";

const label = (words: string) => new RegExp(String.raw`(?:${words})\W*(?:(?:on|at|by|date|am|le|el)\W*)?$`, "i");
const OCCASIONS: [Occasion, RegExp][] = [
  [
    "future",
    label(
      String.raw`deadline|\bclos(?:es|ing)|expir(?:es|y)|\bends|until|\bdue|\bapply (?:by|before)|delivery|arrives|get it|opens|joined|frist|date limite|截止(?:日期|时间)?`,
    ),
  ],
  [
    "revision",
    label(String.raw`updated?|modified|edited|last \w+|aktualisiert|mis à jour|actualizado|обновлено|更新(?:日|时间)?`),
  ],
  [
    "publication",
    label(
      "published|publication|posted|released|created|veröffentlicht|publié|publicado|опубликовано|发布(?:日期|时间)?",
    ),
  ],
];

/** What the words just before a date say of it. */
export function occasionIn(words: string): Occasion | undefined {
  const tail = words.slice(-30);
  return tail ? OCCASIONS.find(([, pattern]) => pattern.test(tail))?.[0] : undefined;
}

/** The header of a column that names its rows. */
export const TITLE_HEADER =
  /\b(?:title|subject|topic|name|caption|headline|parties|titel|betreff|thema|titre|objet|t[ií]tulo|asunto|titolo|oggetto)\b|тема|название|标题|名称|件名|タイトル|제목/i;

/** Tells the text of the header above a block's cell. Blocks of one kind share a column, which is looked up once. */
export function columnHeaders(): (block: Block) => string {
  const known = new Map<number, string>();
  return ({ kind, element }) => {
    if (!known.has(kind)) known.set(kind, headerAbove(element));
    return known.get(kind) ?? "";
  };
}

function headerAbove(element: Element): string {
  const cell = closest(element, ({ name }) => name === "td");
  const table = cell && closest(cell, ({ name }) => name === "table");
  const top = table && firstElement(table.children, ({ name }) => name === "tr");
  if (!cell?.parent || !top || top === cell.parent) return "";
  const header = childElements(top)[childElements(cell.parent).indexOf(cell)];
  return header ? textOf([header]) : "";
}
