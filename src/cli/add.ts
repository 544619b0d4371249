import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count, log } from "../base/log.ts";
import { feedReading, patternsFor, tryFeed } from "../daemon/new-feed.ts";
import { readTable } from "../definition/folder.ts";
import { feedOf } from "../definition/lone-feed.ts";
import { addressOf } from "../definition/server.ts";
import { elementOf, freeId, nameOf } from "../definition/write.ts";
import { learnMail, learnPage } from "../extract/inspect/lessons.ts";
import { declaresProduct } from "../extract/inspect/lists.ts";
import { isWebUrl } from "../html/url.ts";
import { isMail } from "../model/documents.ts";
import type { Table } from "../model/index.ts";
import { isEml, isWatch } from "../model/sources.ts";
import { openPage } from "../patterns/page.ts";
import { idsInUse } from "../refresh/renames.ts";
import { type Workers, withWorkers } from "../refresh/services.ts";
import { findChromium } from "../sources/browser/chromium.ts";
import { saveFeed } from "./config.ts";
import { addNewsletters } from "./mailbox.ts";
import { print, printItem } from "./output.ts";
import { readSource, type SourceOptions, sourceElement } from "./source.ts";

interface Options extends SourceOptions {
  id?: string;
  example?: string[];
  not?: string[];
  full?: boolean;
  watch?: boolean;
  list?: boolean;
  mailbox?: string;
  all?: boolean;
  stories?: boolean;
}

export async function add(home: Home, options: Options, argument?: string): Promise<number> {
  if (options.mailbox && !argument) return addNewsletters(home, options.mailbox, options);
  if (options.stories && !options.mailbox)
    throw new UsageError("--stories splits a mailbox's digests. Name the mailbox: `add --mailbox ID --stories`.");
  if (!argument || options.mailbox || options.all)
    throw new UsageError("Name either a source (`add URL`) or a mailbox (`add --mailbox ID`).");
  if (argument === "-" && !options.url)
    throw new UsageError(
      "A feed cannot read the standard input again. Say where the page is with --url, or save a mail as .eml.",
    );
  const table = readTable(home);
  const id = chooseId(argument, options, table, idsInUse(home));
  // An id that is not allowed is reported before anything is fetched.
  feedOf(id, [sourceElement(argument, options)]);

  const found = await withWorkers(home, addressOf(table), (workers) =>
    tryPlainThenRendered(argument, options, workers),
  );
  for (const url of found.feeds) print(`The site already has a feed: ${url}\n`);
  const offer = found.mayWatch ? " To hear when the page itself changes, or its price, add --watch." : "";
  if (found.problem) throw new Error(found.problem + offer);

  for (const { fields } of found.items.slice(0, 3))
    printItem({ title: fields.title, link: fields.link, date: fields.date });
  if (found.isProduct)
    print("This is a product's page, so its price and stock are watched. For a list on it, use --list.");
  print(found.choice === "watch" ? "Each change will be an item." : `${count(found.items.length, "item")} in all.`);
  saveFeed(home, table, id, elementOf("feed", { id }, found.elements));
  return 0;
}

function chooseId(argument: string, options: Options, { feeds }: Table, taken: Set<string>): string {
  const { id, example, not, watch, url } = options;
  if (id && taken.has(id)) throw new UsageError(`"${id}" is taken, and stays as it is. Choose another --id.`);
  const twin = feedReading(feeds, URL.parse(argument)?.href);
  const isOtherKind = example || not || (watch && !twin?.sources.some(({ patterns }) => isWatch(patterns)));
  if (twin && !id && !isOtherKind)
    throw new UsageError(`The feed "${twin.id}" reads that page already. For a second one, give an --id.`);
  return id ?? freeId(nameOf(url ?? argument), taken);
}

async function tryPlainThenRendered(argument: string, options: Options, workers: Workers) {
  const plain = await tryOut(argument, options, workers);
  if (!plain.problem || !isWebUrl(argument)) return plain;
  if (!findChromium()) {
    log("A page that needs JavaScript could be tried in Chromium, but there is none (`apt install chromium`).");
    return plain;
  }
  log(`The plain page has ${options.watch ? "nothing to watch" : "no such list"}; trying it in Chromium.`);
  return tryOut(argument, { ...options, render: true }, workers);
}

/** The elements of a feed for the source, and what they give. */
async function tryOut(argument: string, options: Options, workers: Workers) {
  const documents = await readSource(argument, options);
  const page = documents.find(({ kind, mail }) => kind === "html" && !mail);
  const titles = { examples: options.example ?? [], nots: options.not ?? [] };
  const mail = documents.find(isMail);
  if (mail && !isEml(argument))
    throw new UsageError("It is a mail. Save it under a name that ends in .eml, and add that file.");
  const isTaught = titles.examples.length + titles.nots.length > 0;
  if (isTaught && !page && !mail)
    throw new UsageError(`${argument} is neither a web page nor a mail, and --example and --not work only on those.`);
  if (options.watch && mail) throw new UsageError(`${argument} is a mail, which never changes. Leave out --watch.`);
  const learnt = page ? learnPage(page, titles) : isTaught && mail ? learnMail(mail, titles) : undefined;
  const { examples = [], unseen = [], feeds = [] } = learnt ?? {};
  if (unseen[0]) throw new UsageError(`Nothing in it is called "${unseen[0]}". Give --not a whole title.`);
  const mayBeProduct = page && !isTaught && !options.watch && !options.list && !options.full;
  const isProduct = mayBeProduct && declaresProduct(page, openPage(page, false));
  const choice = options.watch || isProduct || documents[0]?.file ? "watch" : options.full ? "full" : "list";
  const source = sourceElement(argument === "-" ? (options.url ?? "") : argument, options);
  const elements = [source, ...patternsFor(choice, learnt)];
  const { items, failures } = await tryFeed(elements, argument, documents, workers);
  const absent = examples.find(({ look }) => !look);
  return {
    choice,
    elements,
    items,
    feeds,
    isProduct,
    mayWatch: !mail && !isTaught && !options.watch,
    problem: absent ? `${argument}: No list on it shows "${absent.title}".` : failures[0],
  };
}
