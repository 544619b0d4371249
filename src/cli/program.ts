/** The commands, with their arguments and flags. */
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, UsageError } from "../base/errors.ts";
import { type Home, homeAt } from "../base/home.ts";
import { log } from "../base/log.ts";
import { VERSION } from "../base/package.ts";

/** Gets the home folder, the command's options and its arguments, and gives the exit status. */
type Action = (home: Home, options: never, ...rest: never[]) => Promise<number>;

let status = 0;

/** Runs a command line, and gives its exit status. */
export async function runCommand(words: string[]): Promise<number> {
  try {
    await program.parseAsync(words, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    log(error instanceof UsageError ? error.message : messageOf(error));
    return error instanceof UsageError ? 2 : 1;
  }
}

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

/** A command is the function of its name in the module that `load` gives, which is loaded only when it runs. */
function command<Name extends string>(name: Name, summary: string, load: () => Promise<Record<NoInfer<Name>, Action>>) {
  const declared = program.command(name).description(summary);
  return declared.action(async () => {
    const action = (await load())[name];
    const home = homeAt(program.opts().home);
    status = await action(home, declared.opts() as never, ...(declared.processedArgs as never[]));
  });
}

/** A command that reads a page or a mail. */
const withSource = (declared: Command) =>
  declared
    .option("--url <address>", "the address that a file's links resolve against")
    .addHelpText("after", "\nA source is a URL, a file, or - for the standard input.");

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Write a whole number.");
  return Number(text);
}

const collect = (text: string, earlier: string[] = []) => [...earlier, text];
const json = () => new Option("--json", "print an array of objects");
const inspect = () => import("./inspect.ts");
const LIST_OPTIONS = ["example", "not", "full"];

command("start", "run the daemon: refresh on schedule, reload on edit, serve feeds/", () => import("./start.ts"));
command("run", "refresh feeds once, due or not (all of them by default)", () => import("./run.ts"))
  .argument("[ids...]")
  .option("--allow-failures", "exit with 0 although feeds failed");
command("check", "look for mistakes in the config files", () => import("./config.ts"));
withSource(command("preview", "show the items of a feed or a source, and store nothing", () => import("./preview.ts")))
  .argument("<id|source>")
  .option("--input <file>", "run the feed's patterns on this page or mail")
  .addOption(json().conflicts("rss"))
  .option("--rss", "print the RSS file")
  .option("--explain", "say what each pattern matched, and which rule dropped what");
command("status", "show each feed's address, items, size, runs and error", () => import("./status.ts")).addOption(
  json(),
);
command("search", "find the stored items that have all the words, newest first", () => import("./search.ts"))
  .argument("[words...]")
  // A word to leave out begins with a hyphen.
  .allowUnknownOption()
  .option("--feed <id>", "look in this feed only")
  .option("--limit <n>", "the most items to print, or 0 for all (default: 25, or all with --json)", wholeNumber)
  .addOption(json());
command("reset", "erase a feed's items, and give their space back", () => import("./run.ts")).argument("<id>");
command("init", "make a home folder with working examples", () => import("./init.ts"));
withSource(command("add", "write a config file for a page, or for a mailbox's newsletters", () => import("./add.ts")))
  .argument("[source]")
  .option("--id <id>", "the feed's id (default: made from the address)")
  .option("--example <text>", "the title of an item, to find all items like it (may be repeated)", collect)
  .option("--not <text>", "the title of a row to leave out, with all rows like it (may be repeated)", collect)
  .option("--full", "fetch each item's article")
  .addOption(
    new Option("--watch", "publish the page's changes, or its product's price and stock").conflicts(LIST_OPTIONS),
  )
  .addOption(new Option("--list", "publish the page's list, even if it is a product's page").conflicts("watch"))
  .addOption(
    new Option("--mailbox <id>", "list this account's newsletters, to choose from").conflicts(
      LIST_OPTIONS.concat("id", "watch", "list", "url"),
    ),
  )
  .option("--all", "with --mailbox: add them all")
  .option("--stories", "with --mailbox: split digests into their stories");
command("login", "sign in to a mailbox with OAuth", () => import("./mailbox.ts"))
  .argument("<mailbox>")
  .option("--browser", "sign in through a browser, where a device code is blocked");
command("edit", "edit feeds in the browser, beside their source and their items", () => import("./edit.ts"))
  .option("--port <n>", "the port to listen on (default: any free one)", wholeNumber)
  .option("--host <address>", "the address to listen on (default: $INFOSCRAPER_HOST, else 127.0.0.1)");
withSource(command("detect", "list a page's repeated structures, best first", inspect))
  .argument("<source>")
  .option("--render", "read the page as Chromium shows it")
  .option("--min <n>", "the fewest members that count", wholeNumber, 3)
  .option("--screenshot <file>", "draw the structures on a picture of the page (implies --render)")
  .addOption(json());
withSource(command("match", "print the holes of the HTML example in a file, for each match", inspect))
  .arguments("<source> <example>")
  .addOption(json());
withSource(command("links", "list every link of pages, or of a feed's articles", inspect))
  .argument("<sources...>")
  .addOption(json());
withSource(command("tags", "print every such element, as one XML document", inspect)).arguments("<name> <source>");
