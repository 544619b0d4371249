/** An entry of an XML feed: its fields, and its content as the fragment that patterns run on. */
import type { AtomFeed, RssFeed } from "feedsmith";
import { isWebUrl, resolveUrl } from "../../html/url.ts";
import { APPENDIX } from "../../model/fields.ts";
import type { Fields } from "../../model/index.ts";
import { derived, type Fragment, type Match, wholeOf } from "../../patterns/fragment.ts";
import { readValue } from "../../patterns/values.ts";
import { distinctFiles, enclosureFields, type File, isPicture, isRecording, linksTo, mainFile } from "./files.ts";
import { companionsOf, episodeOf } from "./itunes.ts";
import { OLD_BODY } from "./mend.ts";
import type { ParsedFeed, ParsedItem } from "./parse.ts";
import { atomLineOf, bodyOf, isReadable, lineOf, type Prose } from "./text.ts";

export function readEntry(item: ParsedItem, feed: ParsedFeed, whole: Fragment): Match {
  const { atom, dc, dcterms, guid, itunes } = item;
  const base = rebase(item, whole.page.base);
  const absolute = (url: string | undefined) => url && (resolveUrl(url, base) ?? url);
  const id = guid?.value ?? atom?.id;
  const permalink = guid?.isPermaLink !== false && isWebUrl(guid?.value) ? guid.value : undefined;
  const link = absolute(item.link ?? linkOf(atom?.links, "alternate") ?? permalink);
  const { enclosure, picture, others } = filesOf(item, base);
  const fields: Fields = {
    id,
    title:
      lineOf({ value: item.title }) ??
      atomLineOf(atom?.title) ??
      lineOf({ value: dc?.titles?.[0] ?? itunes?.title ?? mediaOf(item).find(({ title }) => title)?.title?.value }),
    link,
    date:
      item.pubDate ??
      atom?.published ??
      dc?.dates?.[0] ??
      atom?.updated ??
      (dcterms?.issued ?? dcterms?.created ?? dcterms?.dates ?? dcterms?.modified)?.[0],
    author: authorOf(item) ?? feed.atom?.authors?.[0]?.name,
    category: [
      ...(item.categories ?? []).flatMap(({ name }) => name ?? []),
      ...(atom?.categories ?? []).flatMap(({ label, term }) => label ?? term ?? []),
      ...(dc?.subjects ?? []),
    ],
    image: absolute(picture ?? itunes?.image),
    ...enclosureFields(enclosure),
    ...episodeOf(itunes, base),
    ...companionsOf(item.podcast, base),
  };

  const fragmentOf = (prose: Prose = {}) => {
    const { kind, text } = bodyOf(prose);
    // Without an xml:base, relative addresses were most likely written for the entry's own page.
    const hasBase = [feed, item, prose].some(({ xml }) => xml?.base);
    return wholeOf({ ...derived(whole, text, kind).page, base: hasBase ? rebase(prose, base) : (link ?? base) });
  };
  const [content, fallback] = [mainProseOf(item, Boolean(id ?? link)), fallbackOf(item)];
  // An entry without an id is keyed by its content. Stored keys lack the fallback text, so that is only appended.
  const late = !content && !id && fallback ? readValue("description", fragmentOf(fallback)) : "";
  fields[APPENDIX] = late + linksTo(others, (content ?? fallback)?.value ?? "") || undefined;
  return { fragment: fragmentOf(content ?? (id ? fallback : undefined)), fields };
}

export function linkOf(links: readonly AtomFeed.Link<string>[] | undefined, relation: string): string | undefined {
  return links?.find(({ rel = "alternate", href }) => rel === relation && href)?.href;
}

export function rebase({ xml }: Pick<Prose, "xml">, base: string | undefined): string | undefined {
  return (xml?.base && resolveUrl(xml.base, base)) || base;
}

/** Media RSS lets the same elements stand in a group, in the item or in a file. */
const mediaOf = ({ media }: ParsedItem) => (media ? [...(media.groups ?? []), media, ...(media.contents ?? [])] : []);

/** The stored key of an entry with neither id nor link was made without its old body, which is then only a fallback. */
function mainProseOf(item: ParsedItem, isNamed: boolean): Prose | undefined {
  const { content, atom, description, media } = item;
  const caption = (media?.groups?.[0] ?? media)?.description;
  const captioned = { value: caption?.value, type: caption?.type ?? "text" };
  const full = isNamed || atom?.content?.type !== OLD_BODY ? atom?.content : undefined;
  return [{ value: content?.encoded }, full, { value: description }, atom?.summary, captioned].find(isReadable);
}

function fallbackOf(item: ParsedItem): Prose | undefined {
  const { atom, dc, dcterms, itunes } = item;
  if (atom?.content?.type === OLD_BODY) return atom.content;
  const value =
    (dc?.descriptions ?? dcterms?.descriptions ?? dcterms?.abstracts)?.[0] ??
    itunes?.summary ??
    itunes?.subtitle ??
    mediaOf(item).find(({ description }) => description)?.description?.value;
  return value ? { value } : undefined;
}

function authorOf({ atom, dc, dcterms, authors, itunes }: ParsedItem): string | undefined {
  const written = ({ name, email, link }: RssFeed.Person = {}) =>
    name && email ? `${email} (${name})` : (name ?? email ?? link);
  return (
    atom?.authors?.[0]?.name ?? dc?.creators?.[0] ?? written(authors?.[0]) ?? itunes?.author ?? dcterms?.creators?.[0]
  );
}

function filesOf(item: ParsedItem, base: string | undefined) {
  const { enclosures = [], atom, media } = item;
  const linked = (atom?.links ?? []).filter(({ rel }) => rel === "enclosure");
  const enclosed = distinctFiles([...enclosures, ...linked.map((link) => ({ ...link, url: link.href }))], base);
  // A group holds one work in several forms.
  const works = [...(media?.groups ?? []).map(({ contents = [] }) => contents), media?.contents ?? []]
    .flatMap((forms) => forms.toSorted((a, b) => Number(b.isDefault ?? 0) - Number(a.isDefault ?? 0)))
    .map(({ fileSize, title, ...file }): File => ({ ...file, length: fileSize, title: title?.value }));
  // A video that is given as a page or a player is no file.
  const recordings = distinctFiles(works, base).filter(isRecording);
  const enclosure = mainFile(enclosed) ?? recordings[0];
  const thumbnail = mediaOf(item).find(({ thumbnails }) => thumbnails)?.thumbnails?.[0];
  const picture = (thumbnail ?? [...enclosed, ...works].find(isPicture))?.url;
  // A picture beside a thumbnail is most often the same one.
  const shown = enclosed.find(isPicture);
  return { enclosure, picture, others: enclosed.filter((file) => file !== enclosure && file !== shown) };
}
