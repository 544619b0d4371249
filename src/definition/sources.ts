import { resolve } from "node:path";
import { hashOf, versionOf } from "../base/hash.ts";
import { TODAY, typeOfBody } from "../model/holes.ts";
import type { Login, Mailbox, MergeSource, Part, Source } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { readsMail } from "../model/sources.ts";
import { PATTERNS, SOURCES } from "./language.ts";
import { namesIn } from "./merges.ts";
import { readPattern, readPatterns } from "./patterns.ts";
import { readRequest } from "./request.ts";
import { childrenNamed, expanded, needsVersions, onlyChild, report, type Scope, VARIABLE } from "./scope.ts";
import { suggest } from "./suggest.ts";
import { valueProblem } from "./values.ts";
import type { XmlElement } from "./xml.ts";

/** A mailbox that has a mistake is known by name only. */
export type Mailboxes = Map<string, Mailbox | undefined>;

/** These say only how a page is reached, so an edit of them leaves the source's version alone. */
const ACCESS = { pause: undefined, proxy: undefined, login: undefined, isUntrusted: undefined };

/** A source whose mailbox has a mistake is `undefined`. `reading` affects its items, so is part of its version. */
export function readSources(
  scope: Scope,
  feed: XmlElement,
  mailboxes: Mailboxes,
  reading: [language: string | undefined, timezone: string | undefined],
  rules: MergeSource["rules"],
): (Source | undefined)[] {
  const shared = readPatterns(scope, feed);
  const seen: string[] = [];
  const versionFor = needsVersions(scope, feed) ? versionOf : () => "";
  return childrenNamed(feed, ...SOURCES).map((element) => {
    if (element.name === "merge") return readMerge(scope, element, feed, rules);
    const own = readPatterns(scope, element);
    const patterns = own.length > 0 ? own : shared;
    const details = readDetails(scope, element, mailboxes);
    if (!details) return undefined;
    const watch = patterns.find(({ kind }) => kind === "watch");
    if (watch) checkWatched(scope, element, details);

    const { url, body, path, folder, from, to, subject, list } = element.attributes;
    const isMail = details.kind === "mail";
    const identity = isMail ? hashOf(details.mailbox.id, folder, from, to, subject, list) : hashOf(url, body, path);
    const key = hashOf(identity, seen.filter((other) => other === identity).length);
    seen.push(identity);
    // A new password must not send a feed back through all its mail.
    const version = versionFor(
      patterns,
      reading,
      isMail ? [details.part, details.route, details.sinceDays] : { ...details, ...ACCESS },
      ...(element.values ? [element.values] : []),
    );
    const patternsVersion = versionFor(patterns, element.attributes.render ?? element.attributes.part);
    const zone = details.kind === "web" && checkHoles(scope, element) ? { datedIn: reading[1] ?? "system" } : {};
    return { key, version, patternsVersion, patterns, values: element.values, ...details, ...zone };
  });
}

/** A hole that nothing has filled. In `a$b$c`, which is how some forms name a field, there is none. */
const LEFT_OVER = /(?<!\w)\$[a-z_][\w-]*\$|\$[a-z_][\w-]*\$(?![\w{])|\$today\b[^$]*\$/i;

/** Reports the holes that nothing fills, and says whether there is one for a day. */
function checkHoles(scope: Scope, web: XmlElement): boolean {
  let isDated = false;
  for (const name of ["url", "body"]) {
    const rest = (web.attributes[name] ?? "").replace(VARIABLE, "x").replace(TODAY, (hole, _, format?: string) => {
      const problem = format && valueProblem("format", format);
      if (problem) report(scope, web, `${hole} ${problem}`, name);
      isDated = true;
      return "x";
    });
    const [hole] = LEFT_OVER.exec(rest) ?? [];
    const cure =
      "Give it a value in a <with>, or write a day like $today-7:dd.MM.yyyy$. For a dollar itself, write %24, or \\u0024 in JSON.";
    if (hole) report(scope, web, `Nothing fills ${hole}. ${cure}`, name);
  }
  return isDated;
}

function checkWatched(scope: Scope, element: XmlElement, source: NonNullable<ReturnType<typeof readDetails>>): void {
  if (readsMail(source))
    report(scope, element, "A mail never changes, so it cannot be watched. Put the <watch> inside the page's source.");
  if (source.kind === "web" && source.pages > 1 && !source.render) {
    const cure = 'To scroll or press a button first, add render="true". For other pages, write a <web> for each.';
    report(scope, element, `A <watch> reads one page. ${cure}`, "pages");
  }
}

function readMerge(scope: Scope, element: XmlElement, feed: XmlElement, rules: MergeSource["rules"]): MergeSource {
  if (childrenNamed(feed, "merge")[0] !== element)
    report(scope, element, '<feed> has two <merge>. Name all their feeds in one, as in feeds="a b".');
  const [pattern] = childrenNamed(feed, ...SOURCES).length === 1 ? childrenNamed(feed, ...PATTERNS, "watch") : [];
  if (pattern)
    report(scope, pattern, `A merge takes items as they are. Move this <${pattern.name}> to the feed that reads them.`);
  const names = namesIn(element.attributes.feeds ?? "*");
  const place = element.attributePlaces.feeds ?? element.place;
  return {
    kind: "merge",
    key: "merge",
    version: "",
    patternsVersion: "",
    label: "<merge>",
    patterns: [],
    place,
    names,
    rules,
  };
}

function readDetails(scope: Scope, element: XmlElement, mailboxes: Mailboxes) {
  if (element.name === "web") return readWeb(scope, element);
  return element.name === "file" ? readFile(scope, element) : readMail(scope, element, mailboxes);
}

function readWeb(scope: Scope, element: XmlElement) {
  const { encoding, render, wait, pages, method, body, status, pause, proxy, trusted } = expanded(scope, element);
  const [next, login] = ["next", "login"].map((name) => onlyChild(scope, element, name));
  if (Number(pause) > LIMITS.pauseSeconds)
    report(scope, element, `"pause" is over the limit of ${LIMITS.pauseSeconds} s. Use a slower schedule.`, "pause");
  if (next && !pages)
    report(scope, next, '<next> needs pages="…" on its <web>, to say how many pages to read at most.');
  if (wait && render !== "true") report(scope, element, '"wait" works only in a browser. Add render="true".', "wait");
  if (body && method?.toUpperCase() === "GET")
    report(scope, element, 'A GET has no body. Write method="POST".', "method");

  const { url, headers } = readRequest(scope, element, body ? { "content-type": typeOfBody(body) } : {});
  return {
    kind: "web" as const,
    label: (element.attributes.url ?? "").trim().replace(/\/\/[^/]*@/, "//"),
    url,
    encoding,
    render: render === "true",
    wait,
    pages: Number(pages ?? 1),
    next: next && readPattern(scope, next),
    method: method?.toUpperCase() ?? (body ? "POST" : "GET"),
    body,
    headers,
    status: status ? Number(status) : undefined,
    pause: pause ? Number(pause) : undefined,
    proxy: proxy?.trim(),
    isUntrusted: trusted === "false" || undefined,
    login: login && readLogin(scope, login),
  };
}

function readLogin(scope: Scope, element: XmlElement): Login {
  const { url = "", user = "", password = "" } = expanded(scope, element);
  return { url: new URL(url).href, user, password };
}

function readFile(scope: Scope, element: XmlElement) {
  const { path = "", url, encoding, part } = expanded(scope, element);
  const label = element.attributes.path ?? "";
  return {
    kind: "file" as const,
    label,
    path: resolve(scope.folder, path),
    url: url?.trim(),
    encoding,
    part: part as Part | undefined,
  };
}

function readMail(scope: Scope, element: XmlElement, mailboxes: Mailboxes) {
  const { folder = "INBOX", part, since, all, from, to, subject, list } = expanded(scope, element);
  if (![from, to, subject, list].some(Boolean) && /^\s*inbox[./]?\s*$/i.test(folder)) {
    const cure = "Add from, to, subject or list, or name another folder.";
    report(scope, element, `<mail> would publish the whole inbox. ${cure}`);
  }
  const mailbox = mailboxOf(scope, element, mailboxes);
  if (!mailbox) return undefined;
  return {
    kind: "mail" as const,
    label: `${mailbox.id}/${element.attributes.folder ?? "INBOX"}`,
    mailbox,
    folder,
    route: { from, to, subject, list },
    part: part as Part | undefined,
    sinceDays: Number(since ?? 30),
    all: all === "true",
  };
}

/** The mailbox that a `<mail>` names, or else the only one. */
function mailboxOf(scope: Scope, mail: XmlElement, mailboxes: Mailboxes): Mailbox | undefined {
  const ids = [...mailboxes.keys()];
  const id = expanded(scope, mail).mailbox ?? (ids.length === 1 ? ids[0] : undefined) ?? "";
  if (mailboxes.has(id)) return mailboxes.get(id);

  const written = mail.attributes.mailbox ?? "";
  const problem = written ? `There is no mailbox "${written}".` : '<mail> needs the attribute "mailbox".';
  const cure =
    ids.length > 0 ? suggest(written, ids) : 'Add <mailbox id="…" host="…" user="…" password="…"/> beside the feeds.';
  report(scope, mail, `${problem} ${cure}`, "mailbox");
  return undefined;
}
