/** What the markup calls a part of a page, and what a line says of itself. Each is only ever a feature. */
import { memo } from "../../base/memo.ts";
import type { Element } from "../../html/tree.ts";

const NAMES = {
  comments: "comment comments commentlist respond disqus discussion replies",
  related: "related recommended recommendations similar popular trending recent latest more next prev previous upsell",
  byline:
    "author authors bio vcard byline meta date time timestamp tags tag category categories published user username avatar",
  menu: "nav navigation navbar menu submenu breadcrumb breadcrumbs pagination pager dropdown toolbar",
  footer: "footer copyright legal disclaimer disclosure",
  sidebar: "sidebar aside rail side",
  overlay: "modal popup dialog cookie cookies consent overlay drawer tooltip popover cart login",
  controls: "btn button buttons actions form filter filters facet search controls reactions vote",
  unseen: "hidden hide sr visually screen invisible mobile noprint",
  caption: "caption credit",
  card: "card cards teaser excerpt carousel slider swiper slide tile",
};
const CUE_OF_WORD = new Map(
  Object.entries(NAMES).flatMap(([cue, words]) => words.split(" ").map((word) => [word, cue])),
);

const CUE_OF_TAG: Record<string, string> = {
  nav: "inNav",
  navigation: "inNav",
  aside: "inAside",
  complementary: "inAside",
  footer: "inFooter",
  contentinfo: "inFooter",
  dialog: "overlay",
  label: "controls",
  button: "controls",
  figcaption: "caption",
  table: "inTable",
};

/** A class such as `tag-news` or `has-sidebar` says nothing of what the element is. */
const INCIDENTAL =
  /(?:^|\s)(?:tag|category|author|has|with|no|is|text)-(?!bio|box|info|name|card)\S+|(?<!\S)[^\s:[]*[:[]\S*/g;

function cuesInWords(written: string): string[] {
  const words = written.match(/[A-Z]?[a-z]+/g) ?? [];
  return [...new Set(words.flatMap((word) => CUE_OF_WORD.get(word.toLowerCase()) ?? []))];
}

const cuesInClasses = memo((classes: string) => cuesInWords(classes.replace(INCIDENTAL, "")));

/** One may come twice. */
export function cuesOf({ name, attribs }: Element): string[] {
  const { role = "", class: classes, id = "", itemprop, "data-testid": test } = attribs;
  const cues: string[] = [];
  for (const key of [name, role]) if (Object.hasOwn(CUE_OF_TAG, key)) cues.push(CUE_OF_TAG[key] ?? "");
  if (attribs["aria-hidden"] === "true") cues.push("unseen");
  if (name.includes("-")) cues.push(...cuesInWords(name));
  if (classes) cues.push(...cuesInClasses(classes));
  for (const written of [id.length < 30 && id, itemprop, test]) if (written) cues.push(...cuesInWords(written));
  return cues;
}

const BODY = /(?:entry|post|article|blog|story|message|page|main|content)[_-]{0,2}(?:content|body|text)/i;

export function isNamedBody({ attribs }: Element): boolean {
  return BODY.test(`${attribs.class} ${attribs.id} ${attribs.itemprop}`);
}

export const SENTENCE_END = /[.!?:。！？]["'”’)]?$/;

export const APPEAL =
  /\b(?:subscribe|newsletter|sign (?:up|in)|log ?in|cookies|privacy policy|terms of|rights reserved|affiliate|commission|follow us|share (?:this|on)|click here|javascript|your browser|inbox|contact us|advertisement)\b|©/i;

export const POINTER =
  /^(?:(?:read|see|learn|view|show|load) (?:more|also|all|next)|related|also read|posted|published|(?:last )?(?:updated|edited)|written by|by |tags?:|filed|photo|image|source|previous|next|reply|share|joined)/i;

/** A heading under which the page turns to other things. */
export const AFTERWORD =
  /^(?:related|similar|recommended|popular|trending|recent|latest|more (?:from|like|on|stories|articles|posts)|read (?:more|next)|keep reading|further reading|you (?:may|might)|about the author|leave a|share|subscribe|(?:\d+ )?(?:comments?|responses?|thoughts)|(?:customer )?reviews|table of contents|references|sources|explore more|other )/i;
