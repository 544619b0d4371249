import { hashOf, versionOf } from "../base/hash.ts";
import type { Feed, Rules, Source } from "../model/index.ts";
import { isEml } from "../model/sources.ts";
import { checkFieldNames } from "./field-names.ts";
import { RESERVED_IDS } from "./language.ts";
import { namesIn } from "./merges.ts";
import { joinRules, readRules } from "./rules.ts";
import { childrenNamed, expanded, needsVersions, report, type Scope } from "./scope.ts";
import { type Mailboxes, readSources } from "./sources.ts";
import type { XmlElement } from "./xml.ts";

/** What a feed takes from its own file and from the others. */
export interface Surroundings {
  defaults: Record<string, string>;
  everywhere: Rules;
  fileRules: Rules;
  mailboxes: Mailboxes;
}

/** Reads a valid `<feed>`. There is none while one of its mailboxes has a mistake. */
export function readFeed(scope: Scope, element: XmlElement, around: Surroundings): Feed | undefined {
  const attributes = { ...around.defaults, ...element.attributes };
  const { id = "", title, description, link, image, language, category, explicit } = attributes;
  const { schedule, timezone, keep, retain, changes, empty, split } = attributes;
  if (RESERVED_IDS.includes(id))
    report(scope, element, `The id "${id}" is taken by InfoScraper's own files. Choose another.`, "id");

  const own = readRules(scope, element);
  const withFile = joinRules(around.fileRules, own);
  const rules = joinRules(around.everywhere, withFile);
  const sources = readSources(scope, element, around.mailboxes, [language, timezone], { near: own, far: withFile });
  if (sources.length === 0)
    report(scope, element, '<feed> needs a source: <web url="…"/>, <mail …/>, <file path="…"/> or <merge/>.');
  if (!sources.every((source) => source !== undefined)) return undefined;

  const feed = {
    id,
    place: element.place,
    channel: { title, description, link, image, language, category, explicit },
    schedule: schedule?.trim() ?? usualSchedule(id, sources),
    timezone: timezone ?? machineZone(),
    keep: Number(keep ?? 100),
    retain: retain === undefined ? undefined : Number(retain),
    changes: namesIn(changes ?? ""),
    emptyOk: empty === "ok",
    split,
    sources,
    rules,
    secrets: scope.secrets,
    isPrivate: isPrivate(element, scope.variables),
  };
  checkFieldNames(scope, element, feed);
  return { version: needsVersions(scope, element) ? versionOf(feed) : "", ...feed };
}

/** The minute depends on the id, which spreads feeds out. Those of one mailbox run together, to share a connection. */
function usualSchedule(id: string, sources: Source[]): string {
  const minuteOf = (name: string) => Number.parseInt(hashOf(name).slice(0, 6), 16) % 60;
  const [first] = sources;
  if (first?.kind !== "mail" || sources.some(({ kind }) => kind === "web")) return `${minuteOf(id)} * * * *`;
  return `${[0, 10, 20, 30, 40, 50].map((minute) => minute + (minuteOf(first.mailbox.id) % 10))} * * * *`;
}

let zone: string | undefined;

function machineZone(): string {
  zone ??= new Intl.DateTimeFormat().resolvedOptions().timeZone?.replace("Etc/Unknown", "UTC") ?? "UTC";
  return zone;
}

/** Whether a `<feed>` reads mail or logs in. It goes by the XML, since a feed that has a mistake may have published before. */
export function isPrivate(feed: XmlElement, variables: Scope["variables"]): boolean {
  const attributesOf = (element: XmlElement) => expanded({ variables }, element);
  const logsIn = (web: XmlElement) =>
    childrenNamed(web, "login").length > 0 ||
    childrenNamed(web, "header").some((header) =>
      /^(?:cookie|authorization)$/i.test(attributesOf(header).name ?? ""),
    ) ||
    /^[^/]*\/\/[^/?#]*@/.test(attributesOf(web).url ?? "");
  return feed.children.some((source) =>
    source.name === "web" ? logsIn(source) : source.name === "mail" || isEml(attributesOf(source).path ?? ""),
  );
}
