#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, UsageError } from "../base/errors.ts";
import { type Home, homeAt } from "../base/home.ts";
import { log } from "../base/log.ts";
import { VERSION } from "../base/package.ts";

const program = new Command("infoscraper")
  .description("Turns web pages and e-mail newsletters into RSS files.")
  .version(VERSION)
  .option(
    "--home <dir>",
    "the folder that holds config/, feeds/ and data/ (default: $INFOSCRAPER_HOME, else the current folder)",
  )
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see how it is used.")
  .exitOverride();

/** A command's code is loaded only when it runs. It gets the home folder, its options and its arguments, and gives the exit status. */
function command(
  usage: string,
  summary: string,
  load: () => Promise<{ default(home: Home, options: never, ...rest: never[]): Promise<number> }>,
): Command {
  return program
    .command(usage)
    .description(summary)
    .action(async function () {
      const run = (await load()).default;
      process.exitCode = await run(
        homeAt(program.opts().home),
        this.opts() as never,
        ...(this.processedArgs as never[]),
      );
    });
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Write a whole number.");
  return Number(text);
}

const collect = (text: string, earlier: string[] = []) => [...earlier, text];

const SOURCE = "\nA source is a URL, a file, or - for the standard input.";
const url = () => new Option("--url <address>", "the address that a file's links resolve against");
const json = () => new Option("--json", "print an array of objects");

command("start", "run the daemon: refresh on schedule, reload on edit, serve feeds/", () => import("./start.ts"));
command("run [ids...]", "refresh feeds once, due or not (all of them by default)", () => import("./run.ts")).option(
  "--allow-failures",
  "exit with 0 although feeds failed",
);
command("check", "validate the table", () => import("./check.ts"));
command("preview <id|source>", "show the items of a feed or a source, and store nothing", () => import("./preview.ts"))
  .option("--input <file>", "run the feed's patterns on this page or mail")
  .addOption(url())
  .addOption(json().conflicts("rss"))
  .option("--rss", "print the RSS file")
  .option("--explain", "say what each pattern matched, and which rule dropped what")
  .addHelpText("after", SOURCE);
command(
  "status",
  "show each feed's address, items, size, last and next run, and error",
  () => import("./status.ts"),
).addOption(json());
command("search [words...]", "find the stored items that have all the words, newest first", () => import("./search.ts"))
  // A word to leave out begins with a hyphen.
  .allowUnknownOption()
  .option("--feed <id>", "look in this feed only")
  .option("--limit <n>", "the most items to print, or 0 for all (default: 25, or all with --json)", wholeNumber)
  .addOption(json());
command("reset <id>", "erase a feed's items, and give their space back", () => import("./reset.ts"));
command("init", "make a home folder with working examples", () => import("./init.ts"));
command(
  "add [source]",
  "write a definition into config/, for a page or for a mailbox's newsletters",
  () => import("./add.ts"),
)
  .option("--id <id>", "the feed's id (default: made from the address)")
  .option("--example <text>", "the title of an item, which stands for all like it (may be repeated)", collect)
  .option("--not <text>", "the title of something that is no item, nor is its like (may be repeated)", collect)
  .option("--full", "fetch each item's article")
  .addOption(
    new Option("--watch", "publish the page's changes, or its product's price and stock").conflicts([
      "example",
      "not",
      "full",
    ]),
  )
  .addOption(new Option("--list", "publish the page's list, even if it is a product's page").conflicts("watch"))
  .addOption(url())
  .addOption(
    new Option("--mailbox <id>", "list this account's newsletters, to choose from").conflicts([
      "id",
      "example",
      "not",
      "full",
      "watch",
      "list",
      "url",
    ]),
  )
  .option("--all", "with --mailbox: add them all")
  .option("--stories", "with --mailbox: split digests into their stories")
  .addHelpText("after", SOURCE);
command("login <mailbox>", "sign in to a mailbox with OAuth", () => import("./login.ts")).option(
  "--browser",
  "sign in by a browser's redirect, where a device code is blocked",
);
command("edit", "edit feeds in the browser, beside their source and their items", () => import("./edit.ts"))
  .option("--port <n>", "the port to listen on (default: any free one)", wholeNumber)
  .option("--host <address>", "the address to listen on (default: $INFOSCRAPER_HOST, else 127.0.0.1)");
command("detect <source>", "list a page's repeated structures, best first", () => import("./detect.ts"))
  .option("--render", "read the page as Chromium shows it")
  .option("--min <n>", "the fewest members that count", wholeNumber, 3)
  .option("--screenshot <file>", "draw the structures on a picture of the page (implies --render)")
  .addOption(url())
  .addOption(json())
  .addHelpText("after", SOURCE);
command(
  "match <source> <example>",
  "print the holes of the HTML example in a file, for each match",
  () => import("./match.ts"),
)
  .addOption(url())
  .addOption(json())
  .addHelpText("after", SOURCE);
command("links <sources...>", "list every link of pages, or of a feed's articles", () => import("./links.ts"))
  .addOption(url())
  .addOption(json())
  .addHelpText("after", SOURCE);
command("tags <name> <source>", "print every such element, as one XML document", () => import("./tags.ts"))
  .addOption(url())
  .addHelpText("after", SOURCE);

// A reader such as `head` may close the pipe before all is written.
process.stdout.on("error", () => process.exit());

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    log(error instanceof UsageError ? error.message : messageOf(error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
});
