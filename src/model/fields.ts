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

/** These fields identify an item, so the values of a `<with>` never set them. */
export const OWN_FIELDS = STANDARD_FIELDS.filter((name) => name !== "author" && name !== "category");

/** Fields of a watch's item: the changed passages before and after. Only scripts and rules see them. */
export const WATCH_BEFORE = "watch-before";
export const WATCH_AFTER = "watch-after";

/** What a note on a `<watch>` begins with, if it names something that is not reported. */
export const MUTED = "muted:";

/**
 * A field of a source feed's entry: HTML that is added to its description after the patterns have run. It is in no key.
 */
export const APPENDIX = "<appendix>";

const OUR_WORDS = /<summary>Show more<\/summary>|(?<=>)Whole issue(?=<\/a><\/\w+>$)/g;

/** A published description without the labels that we added, so that rules and search do not match those. */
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
