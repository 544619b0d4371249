import type { Fields, Mail } from "./index.ts";

/** The fields that reach the feed. Any other serves templates, rules and scripts. */
export const STANDARD_FIELDS = [
  "title",
  "link",
  "description",
  "date",
  "author",
  "category",
  "image",
  "enclosure",
  "id",
];

/** These tell one item from another, so a source's values never set them. */
export const OWN_FIELDS = STANDARD_FIELDS.filter((name) => name !== "author" && name !== "category");

/** Of an item of a `<watch>`: the passages that changed, whole, as they were and as they are. Only scripts and rules see them. */
export const WATCH_BEFORE = "watch-before";
export const WATCH_AFTER = "watch-after";

/** What a note on a `<watch>` begins with, if it names something that is not reported. */
export const MUTED = "muted:";

/** Of a feed's entry: HTML that joins its description after patterns have run, and has no part in what identifies it. */
export const APPENDIX = "<appendix>";

const OUR_WORDS = /<summary>Show more<\/summary>|(?<=>)Whole issue(?=<\/a><\/\w+>$)/g;

/** A published description without what rules have put into it, where nobody looks for words. */
export function withoutOurWords(description: string): string {
  return description.replace(OUR_WORDS, "");
}

export function withoutBlanks(fields: Fields): Fields {
  const kept: Fields = {};
  for (const name in fields) if (fields[name]?.length) kept[name] = fields[name];
  return kept;
}

/** The field `sender`: a mail's list, without the name before it that may change, or else its From address. */
export function senderOf({ list = "", sender }: Pick<Mail, "list" | "sender">): string {
  return senderNamed(list) || (sender.address || sender.name).toLowerCase();
}

/** The address or the List-Id in "Town News <news.town.example>". */
export const senderNamed = (text: string) => (/<([^<>]+)>/.exec(text)?.[1] ?? text).trim().toLowerCase();

/** Whether a `<whole>` means the sender: by its list, its address or its `@domain`. */
export function namesSender(whole: string, sender: string, address: string): boolean {
  return whole === sender || whole === address || (whole.startsWith("@") && address.endsWith(whole));
}
