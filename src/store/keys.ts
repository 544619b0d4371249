import { digest } from "../digest.ts";
import { canonicalLink } from "../html/url.ts";
import type { Fields, Gathered, Item } from "../model.ts";
import { tally } from "../tally.ts";

/** An item of a document, with all that tells it from others. Keys are stored: how one is made never changes. */
export interface Sighting {
  item: Item;
  keys: Keys;
  /** Differently titled items of the document have this link. */
  sharesLink: boolean;
  /** The document shows it under another date too, as it does an event that recurs. */
  hasTwin: boolean;
  /** The absolute date that it shows. */
  stated: string | null;
  /** Differs when the item was edited, but not when only a link's token or a "3 hours ago" has moved on. */
  print: string;
  /** Its mark, if that is enough to know it by next time. */
  mark?: string;
}

export interface Keys {
  id?: string;
  mail?: string;
  link?: string;
  linkAndTitle?: string;
  /** A story's link from one sender, and the same with the story's text. */
  story?: string;
  storyAndText?: string;
  content?: string;
  undated?: string;
  title?: string;
}

/** The document's items, less those that it shows twice. */
export function sightingsOf(source: string, { extraction, mail, addresses }: Gathered): Sighting[] {
  const ownAddresses = addresses.map(canonicalLink);
  const sightings = new Map<string, Sighting>();
  const ambiguousIds = idsOfSeveral(extraction.items);
  for (const item of extraction.items) {
    const { id, title = "", link: written, description, date, image, ...others } = item.fields;
    const canonical = written && canonicalLink(written);
    const link = canonical && !ownAddresses.includes(canonical.replace(/#$/, "")) ? canonical : undefined;
    const name = title.toLowerCase();
    const key = (kind: string, ...parts: unknown[]) => digest(kind, ...parts);
    const sender = link && mail?.sender.address.toLowerCase();
    const keys: Keys = {
      id: id && !ambiguousIds.has(id) ? key("id", source, id) : undefined,
      title: name ? key("title", source, name) : undefined,
    };
    if (item.whole) keys.mail = key("mail", mail?.key);
    else {
      keys.content = key("content", item.content);
      keys.undated = item.undated && key("undated", item.undated);
      keys.link = link && key("link", link);
      keys.linkAndTitle = link && key("link", link, name);
      if (sender !== undefined)
        Object.assign(keys, {
          story: key("story", sender, link),
          storyAndText: key("story", sender, link, item.content),
        });
    }

    const stated = item.absoluteDate ? (date ?? null) : null;
    const identity = keys.id ?? keys.mail ?? `${keys.linkAndTitle ?? keys.content} ${stated?.slice(0, 10)}`;
    const first = sightings.get(identity);
    if (first) {
      first.mark = undefined;
      continue;
    }
    const print = digest(item.content, canonical, others);
    sightings.set(identity, {
      item,
      keys,
      sharesLink: false,
      hasTwin: false,
      stated,
      print,
      mark: item.mark,
    });
  }
  return withRelations([...sightings.values()]);
}

/** An id that items with other titles and links share is none: its pattern has caught a category, say. */
function idsOfSeveral(items: readonly Item[]): Set<string | undefined> {
  const last = new Map(items.map(({ fields }) => [fields.id, fields]));
  const differs = ({ id, title, link }: Fields) => last.get(id)?.title !== title && last.get(id)?.link !== link;
  return new Set(items.flatMap(({ fields }) => (differs(fields) ? [fields.id] : [])));
}

function withRelations(all: Sighting[]): Sighting[] {
  const selfOf = ({ keys }: Sighting) => keys.linkAndTitle ?? keys.content;
  const dated = new Set(all.filter(({ stated }) => stated).map(selfOf));
  // An undated mention, such as a pinned copy, is no second occasion.
  const sightings = all.filter((sighting) => sighting.stated || sighting.keys.id || !dated.has(selfOf(sighting)));
  const [links, selves] = [tally(sightings.map(({ keys }) => keys.link)), tally(sightings.map(selfOf))];
  return sightings.map((sighting) => {
    const sharesLink = sighting.keys.link !== undefined && (links.get(sighting.keys.link) ?? 0) > 1;
    const hasTwin = (selves.get(selfOf(sighting)) ?? 0) > 1;
    const standsAlone = !sharesLink && !hasTwin && sightings.length === all.length;
    return { ...sighting, sharesLink, hasTwin, mark: standsAlone ? sighting.mark : undefined };
  });
}
