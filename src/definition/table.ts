import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import type { Feed, Mailbox, Mistake, Place, Rules, Secrets, Table } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { expandEach } from "./each.ts";
import { readFeed, type Surroundings } from "./feed.ts";
import { mentionsEverywhere } from "./intent.ts";
import { withPlainLineEnds } from "./lines.ts";
import { readMailbox } from "./mailbox.ts";
import type { Memory, Recall } from "./memory.ts";
import { faultyMerges, linkMerges } from "./merges.ts";
import { isPrivate } from "./private.ts";
import { joinRules, NO_RULES, readRules } from "./rules.ts";
import { childrenNamed, type Outcome, report, type Scope } from "./scope.ts";
import { impliedServer, readServer } from "./server.ts";
import type { Mailboxes } from "./sources.ts";
import { isSlipFor } from "./suggest.ts";
import { validate, validateTag } from "./validate.ts";
import { parseXml, type XmlElement } from "./xml.ts";

export interface TableFile {
  /** As messages name it. */
  name: string;
  folder: string;
  text: string;
}

/** An element, with the folder of its file. */
interface Placed {
  element: XmlElement;
  folder: string;
}

/** What the reading of all the files has gathered so far. */
interface Progress {
  variables: Scope["variables"];
  mistakes: Mistake[];
  secrets: Secrets;
  /** Where each feed, mailbox and server first stood, by how messages name it. */
  firsts: Map<string, Place>;
}

const MOST_MISTAKES_PER_ELEMENT = 1000;

/** Turns the files into a table. A mistake costs only the feeds that it could affect. */
export function buildTable(files: readonly TableFile[], variables: Scope["variables"], memory?: Memory): Table {
  const progress: Progress = { variables, mistakes: [], secrets: {}, firsts: new Map() };
  const { mistakes, secrets } = progress;
  const roots = files.flatMap((file) => parseRoot(file, mistakes, memory));

  const soundMailboxes: Mailbox[] = [];
  const mailboxes: Mailboxes = new Map();
  const mailboxSecrets = new Map<string, Secrets>();
  for (const placed of elementsNamed("mailbox", roots)) {
    const id = placed.element.attributes.id ?? "";
    const mailbox = readElement(progress, placed, (scope) => {
      mailboxSecrets.set(id, scope.secrets);
      return readMailbox(scope, placed.element);
    });
    mailboxes.set(id, mailbox);
    if (mailbox) soundMailboxes.push(mailbox);
  }
  const everywhere = readEverywhere(progress, roots, files);
  const sound = readFeeds(progress, roots, { mailboxes, everywhere: everywhere ?? NO_RULES }, memory);
  const written = elementsNamed("feed", roots);
  const ids = written.flatMap(({ element }) => element.attributes.id ?? []);
  const faulty = faultyMerges(sound, roots.length === files.length ? new Set(ids) : undefined);
  for (const mistake of faulty.values()) mistakes.push(mistake);
  const feeds = everywhere ? sound.filter((feed) => !faulty.has(feed)) : [];
  linkMerges(feeds);
  sharePauses(feeds);
  shareTrust(feeds);

  const hasPrivate = written.some(({ element }) => isPrivate(element, variables));
  const servers = elementsNamed("server", roots).map((placed) =>
    readElement(progress, placed, (scope) => readServer(scope, placed.element, hasPrivate)),
  );
  const [server = impliedServer(variables)] = servers;
  const isServerSure =
    !servers.includes(undefined) && (server.token || !mayHideServer(files, roots, mistakes, servers.length > 0));

  for (const feed of feeds) {
    for (const source of feed.sources)
      if (source.kind === "mail") Object.assign(feed.secrets, mailboxSecrets.get(source.mailbox.id));
    // A feed's files hold their own address, so a move is an edit of every feed.
    feed.version = hashOf(feed.version, server.address);
  }
  return {
    feeds,
    mailboxes: soundMailboxes,
    server: isServerSure ? server : undefined,
    mistakes: withRows(mistakes).sort(byPlace),
    secrets,
  };
}

/** A host counts requests, whichever feed makes them. */
function sharePauses(feeds: readonly Feed[]): void {
  const sources = feeds.flatMap(({ sources }) => sources.filter((source) => source.kind === "web"));
  const paused = sources.filter(({ pause }) => pause).sort((a, b) => (a.pause ?? 0) - (b.pause ?? 0));
  const longest = new Map(paused.map(({ url, pause }) => [new URL(url).host, pause]));
  if (longest.size > 0) for (const source of sources) source.pause = longest.get(new URL(source.url).host);
}

/** The hosts that the user has written themselves. */
export function trustedHosts(feeds: readonly Feed[]): Set<string> {
  const urls = feeds.flatMap(({ sources }) =>
    sources.flatMap((each) => (each.kind === "web" && !each.isUntrusted ? each.url : [])),
  );
  return new Set(urls.map((url) => new URL(url).hostname));
}

function shareTrust(feeds: readonly Feed[]): void {
  const untrusted = feeds.flatMap(({ sources }) =>
    sources.flatMap((each) => (each.kind === "web" && each.isUntrusted ? each : [])),
  );
  const hosts = untrusted.length > 0 ? trustedHosts(feeds) : undefined;
  for (const source of untrusted) source.isUntrusted = !hosts?.has(new URL(source.url).hostname);
}

function elementsNamed(name: string, roots: Placed[]): Placed[] {
  return roots.flatMap(({ element, folder }) => childrenNamed(element, name).map((element) => ({ element, folder })));
}

/** The rules of every `<everywhere>`, as if they stood in one. There are none to go by while a mistake could be in them. */
function readEverywhere(progress: Progress, roots: Placed[], files: readonly TableFile[]): Rules | undefined {
  let all: Rules | undefined = NO_RULES;
  for (const placed of elementsNamed("everywhere", roots)) {
    const check = (scope: Scope) => {
      validate(scope, placed.element, "feeds");
      for (const rule of childrenNamed(placed.element, "clean", "fold")) checkUnique(scope, rule, progress.firsts);
    };
    const rules = attempt(progress, placed, check, (scope) => readRules(scope, placed.element));
    all = all && rules && joinRules(all, rules);
  }
  const parsed = new Map(roots.map(({ element }) => [element.place.file, element]));
  const hidesOne = ({ name, text }: TableFile) =>
    parsed.get(name)?.children.some((child) => isSlipFor(child.name, "everywhere")) ?? mentionsEverywhere(text);
  if (!all || files.some(hidesOne)) return undefined;
  return all.includes.length > 1 ? { ...all, includes: [all.includes.flat()] } : all;
}

/** A mistake in what a file's feeds share costs them all, but their own mistakes are still reported. */
function readFeeds(
  progress: Progress,
  roots: Placed[],
  table: Pick<Surroundings, "mailboxes" | "everywhere">,
  memory: Memory | undefined,
): Feed[] {
  const shared = memory && hashOf(progress.variables, [...table.mailboxes], table.everywhere);
  return roots.flatMap((root) => {
    const rules = attempt(
      progress,
      root,
      (scope) => checkRoot(scope, root.element),
      (scope) => readRules(scope, root.element),
    );
    const around = { defaults: rules ? root.element.attributes : {}, fileRules: rules ?? NO_RULES, ...table };
    const recall = memory?.feedsOf(
      root.element.place.file,
      JSON.stringify([shared, root.folder, around.defaults, around.fileRules]),
    );
    const feeds = elementsNamed("feed", [root]).flatMap(
      (placed) => readElement(progress, placed, (scope) => readFeed(scope, placed.element, around), recall) ?? [],
    );
    // The rest of the table has yet to leave its marks on them, which must not be remembered.
    return rules ? feeds.map(copyOf) : [];
  });
}

function copyOf(feed: Feed): Feed {
  return { ...feed, sources: feed.sources.map((source) => ({ ...source })), secrets: { ...feed.secrets } };
}

/** Reads a feed, a mailbox or the server, if it is valid and the first of its name. */
function readElement<Result>(
  progress: Progress,
  placed: Placed,
  read: (scope: Scope) => Result | undefined,
  recall?: Recall<Result>,
): Result | undefined {
  const clashes: Mistake[] = [];
  checkUnique({ mistakes: clashes }, placed.element, progress.firsts);
  const check = (scope: Scope) => {
    validate(scope, placed.element, "feeds");
    scope.mistakes.push(...clashes);
  };
  return attempt(progress, placed, check, read, clashes.length === 0 ? recall : undefined);
}

/** Reads only what passed its check, and gives the result only if reading found no mistake either. */
function attempt<Result>(
  { variables, mistakes, secrets }: Progress,
  { element, folder }: Placed,
  check: (scope: Scope) => void,
  read: (scope: Scope) => Result | undefined,
  recall?: Recall<Result>,
): Result | undefined {
  const work = (): Outcome<Result> => {
    const scope: Scope = { folder, variables, mistakes: [], secrets: {} };
    check(scope);
    const result = scope.mistakes.length === 0 ? read(scope) : undefined;
    return { result, mistakes: scope.mistakes.slice(0, MOST_MISTAKES_PER_ELEMENT), secrets: scope.secrets };
  };
  const outcome = recall ? recall(element, work) : work();
  mistakes.push(...outcome.mistakes);
  Object.assign(secrets, outcome.secrets);
  return outcome.mistakes.length === 0 ? outcome.result : undefined;
}

function checkUnique(scope: Pick<Scope, "mistakes">, element: XmlElement, firsts: Progress["firsts"]): void {
  const { id } = element.attributes;
  const isSingle = element.name !== "feed" && element.name !== "mailbox";
  const name = isSingle ? `<${element.name}>` : `<${element.name} id="${id}">`;
  const first = firsts.get(name);
  if (!first) firsts.set(name, element.place);
  else if (id || isSingle)
    report(scope, element, `${name} is already at ${formatPlace(first)}. ${id ? "Rename" : "Remove"} one.`, "id", name);
}

/** A mistake may hide the `<server>` with its token, or a private feed that needs one. */
function mayHideServer(files: readonly TableFile[], roots: Placed[], mistakes: Mistake[], hasServer: boolean): boolean {
  return files.some(({ name, text }) => {
    if (hasServer) return /<(?:mail|login)\b/.test(text) && !roots.some(({ element }) => element.place.file === name);
    return /<s\w*v\w*\s|\stoken\s*=/i.test(text) && mistakes.some(({ place }) => place.file === name);
  });
}

function parseRoot({ name, folder, text }: TableFile, mistakes: Mistake[], memory: Memory | undefined): Placed[] {
  const plain = withPlainLineEnds(text);
  const parsed = memory?.parse(plain, name) ?? parseXml(plain, name);
  if ("message" in parsed) mistakes.push(parsed);
  else if (parsed.name !== "feeds")
    mistakes.push({
      place: parsed.place,
      message: `A table is a <feeds> element. Put this <${parsed.name}> inside <feeds>…</feeds>.`,
    });
  else return [{ element: expandEach(parsed), folder }];
  return [];
}

/** Checks what applies to every feed of a file. An unknown element may be a misspelt rule, so it counts. */
function checkRoot(scope: Scope, root: XmlElement): void {
  validateTag(scope, root);
  for (const child of root.children) {
    if (!["feed", "mailbox", "server", "everywhere"].includes(child.name)) validate(scope, child, "feeds");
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
