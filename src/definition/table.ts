/** Turns the config files into the typed table of feeds. A mistake costs only the feeds that it could affect. */
import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import type { Feed, Mistake, Place, Rules, Secrets, Table } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { expandEach } from "./each.ts";
import { isPrivate, readFeed, type Surroundings } from "./feed.ts";
import { SERVER_TAG, withoutComments } from "./loose.ts";
import { readMailbox } from "./mailbox.ts";
import { faultyMerges, linkMerges } from "./merges.ts";
import { joinRules, NO_RULES, readRules } from "./rules.ts";
import { childrenNamed, report, type Scope } from "./scope.ts";
import { impliedServer, readServer } from "./server.ts";
import type { Mailboxes } from "./sources.ts";
import { isSlipFor } from "./suggest.ts";
import { validate, validateTag } from "./validate.ts";
import { parseXml, type Tree, type XmlElement } from "./xml.ts";

export interface TableFile {
  /** As messages name it. */
  name: string;
  folder: string;
  text: string;
  /** Where the caller has parsed it already. */
  tree?: Tree;
}

/** The files by their names, and what reading them has gathered so far. */
interface Reading extends Omit<Scope, "folder"> {
  /** A file that is not XML has no root. */
  files: Map<string, TableFile & { root?: XmlElement }>;
  /** Where each element that must be unique first stood, by how messages name it. */
  firsts: Map<string, Place>;
}

const MOST_MISTAKES_PER_ELEMENT = 1000;

/** With a `focus`, only the feed of that id is fit to run, and the others are checked. */
export function buildTable(given: readonly TableFile[], variables: Scope["variables"], focus?: string): Table {
  const mistakes: Mistake[] = [];
  const files = new Map(given.map((file) => [file.name, { ...file, root: rootOf(file, mistakes) }]));
  const reading: Reading = { files, variables, focus, mistakes, secrets: {}, firsts: new Map() };
  const roots = [...files.values()].flatMap(({ root }) => root ?? []);
  const all = (name: string) => roots.flatMap((root) => childrenNamed(root, name));

  const mailboxes: Mailboxes = new Map();
  const mailboxSecrets = new Map<string, Secrets>();
  for (const element of all("mailbox")) {
    const id = element.attributes.id ?? "";
    const mailbox = attempt(reading, element, (scope) => {
      mailboxSecrets.set(id, scope.secrets);
      return readMailbox(scope, element);
    });
    mailboxes.set(id, mailbox);
  }
  const everywhere = readEverywhere(reading, all("everywhere"));
  const sound = roots.flatMap((root) => readFeeds(reading, root, { mailboxes, everywhere: everywhere ?? NO_RULES }));
  const ids = new Set(all("feed").flatMap(({ attributes }) => attributes.id ?? []));
  const faulty = faultyMerges(sound, roots.length === files.size ? ids : undefined);
  for (const mistake of faulty.values()) mistakes.push(mistake);
  const feeds = everywhere ? sound.filter((feed) => !faulty.has(feed)) : [];
  linkMerges(feeds);
  shareHostSettings(feeds);

  const hasPrivate = () => all("feed").some((element) => isPrivate(element, variables));
  const servers = all("server").map((element) =>
    attempt(reading, element, (scope) => readServer(scope, element, hasPrivate())),
  );
  const [server = impliedServer(variables)] = servers;
  const isServerSure = !servers.includes(undefined) && (server.token || !mayHideServer(reading, servers.length > 0));

  for (const feed of feeds) {
    for (const source of feed.sources)
      if (source.kind === "mail") Object.assign(feed.secrets, mailboxSecrets.get(source.mailbox.id));
    // A feed's files hold their own address, so a move is an edit of every feed.
    feed.version = hashOf(feed.version, server.address);
  }
  return {
    feeds,
    mailboxes: [...mailboxes.values()].filter((mailbox) => mailbox !== undefined),
    server: isServerSure ? server : undefined,
    mistakes: withRows(mistakes).sort(byPlace),
    secrets: reading.secrets,
  };
}

function rootOf({ name, text, tree }: TableFile, mistakes: Mistake[]): XmlElement | undefined {
  const root = tree ?? parseXml(text, name);
  if ("message" in root) mistakes.push(root);
  else if (root.name !== "feeds") report({ mistakes }, root, `Put this <${root.name}> inside <feeds>…</feeds>.`);
  else return expandEach(root);
  return undefined;
}

/** Reads a `<feeds>` or a child of it, if that is valid. There is a result only if reading found no mistake either. */
function attempt<Result>(reading: Reading, element: XmlElement, read: (scope: Scope) => Result): Result | undefined {
  const folder = reading.files.get(element.place.file)?.folder ?? ".";
  const scope: Scope = { folder, variables: reading.variables, focus: reading.focus, mistakes: [], secrets: {} };
  if (element.name === "feeds") validateRoot(scope, element);
  else {
    validate(scope, element, "feeds");
    const uniques = element.name === "everywhere" ? childrenNamed(element, "clean", "fold") : [element];
    for (const unique of uniques) checkUnique(scope, unique, reading.firsts);
  }
  const result = scope.mistakes.length === 0 ? read(scope) : undefined;
  reading.mistakes.push(...scope.mistakes.slice(0, MOST_MISTAKES_PER_ELEMENT));
  Object.assign(reading.secrets, scope.secrets);
  return scope.mistakes.length === 0 ? result : undefined;
}

/** Checks what applies to every feed of a file. An unknown element may be a misspelt rule, so it counts. */
function validateRoot(scope: Scope, root: XmlElement): void {
  validateTag(scope, root);
  for (const child of root.children) {
    if (!["feed", "mailbox", "server", "everywhere"].includes(child.name)) validate(scope, child, "feeds");
  }
}

function checkUnique(scope: Scope, element: XmlElement, firsts: Reading["firsts"]): void {
  const { id } = element.attributes;
  const isSingle = element.name !== "feed" && element.name !== "mailbox";
  const name = isSingle ? `<${element.name}>` : `<${element.name} id="${id}">`;
  const first = firsts.get(name);
  if (!first) firsts.set(name, element.place);
  else if (id || isSingle)
    report(scope, element, `${name} is already at ${formatPlace(first)}. ${id ? "Rename" : "Remove"} one.`, "id", name);
}

/** The rules of every `<everywhere>`, as if they stood in one. They are unknown while a mistake could be in them. */
function readEverywhere(reading: Reading, elements: XmlElement[]): Rules | undefined {
  const each = elements.map((element) => attempt(reading, element, (scope) => readRules(scope, element)));
  const mayHideOne = [...reading.files.values()].some(({ root, text }) =>
    root
      ? root.children.some(({ name }) => isSlipFor(name, "everywhere"))
      : /<everywhere\b/i.test(withoutComments(text)),
  );
  if (mayHideOne || !each.every((rules) => rules !== undefined)) return undefined;
  const all = each.reduce(joinRules, NO_RULES);
  return all.includes.length > 1 ? { ...all, includes: [all.includes.flat()] } : all;
}

/** A mistake in what a file's feeds share costs them all, but their own mistakes are still reported. */
function readFeeds(reading: Reading, root: XmlElement, shared: Pick<Surroundings, "mailboxes" | "everywhere">): Feed[] {
  const rules = attempt(reading, root, (scope) => readRules(scope, root));
  const around = { defaults: rules ? root.attributes : {}, fileRules: rules ?? NO_RULES, ...shared };
  const feeds = childrenNamed(root, "feed").flatMap(
    (element) => attempt(reading, element, (scope) => readFeed(scope, element, around)) ?? [],
  );
  return rules ? feeds : [];
}

/** A mistake may hide the `<server>` with its token, or a private feed that needs one. */
function mayHideServer({ files, mistakes }: Reading, hasServer: boolean): boolean {
  return [...files.values()].some(({ name, text, root }) => {
    if (hasServer) return !root && /<(?:mail|login)\b/.test(text);
    return text.match(SERVER_TAG) && mistakes.some(({ place }) => place.file === name);
  });
}

const webSources = (feeds: readonly Feed[]) =>
  feeds.flatMap(({ sources }) => sources.filter((source) => source.kind === "web"));

/** The hosts that the user has written themselves. */
export function trustedHosts(feeds: readonly Feed[]): Set<string> {
  return new Set(webSources(feeds).flatMap(({ url, isUntrusted }) => (isUntrusted ? [] : new URL(url).hostname)));
}

/** Trust and the longest `pause` belong to a host, whichever feed names it. */
function shareHostSettings(feeds: readonly Feed[]): void {
  const trusted = trustedHosts(feeds);
  for (const sources of groupBy(webSources(feeds), ({ url }) => new URL(url).host).values()) {
    const longest = sources.reduce((most, { pause = 0 }) => Math.max(most, pause), 0);
    for (const source of sources) {
      source.pause = longest || undefined;
      source.isUntrusted &&= !trusted.has(new URL(source.url).hostname);
    }
  }
}

function byPlace({ place: a }: Mistake, { place: b }: Mistake): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}

/** Names the `<with>` of each. What is wrong in the same way for every row is said once. */
function withRows(mistakes: Mistake[]): Mistake[] {
  const same = groupBy(mistakes, (each) => (each.place.row ? `${formatPlace(each.place)} ${each.message}` : each));
  return [...same.values()].map(([first, ...others]) => {
    const more = others.length > 0 ? `, and ${others.length} more` : "";
    const { row } = first.place;
    return row ? { ...first, message: `${first.message} (For the <with> at line ${row}${more}.)` } : first;
  });
}
