import { messageOf } from "../../base/errors.ts";
import { type Answer, ask } from "./api.ts";
import { button, type Content, code, fill, make, note, problem, screenOf } from "./dom.ts";

/** Starts a feed from a newsletter. No mailbox is read until its button is pressed. */
export function newsletterChoice(mailboxes: string[]): Content[] {
  if (mailboxes.length === 0) return [note("For newsletters, first add a ", code("<mailbox>"), " to a config file.")];
  const area = make("div", { ariaLive: "polite" });
  const look = async (mailbox: string) => {
    // A later press takes this off the page, so a slow mailbox's answer cannot replace another's.
    const found = make("div", {}, note(`Looking through the last 90 days of "${mailbox}"…`));
    fill(area, found);
    const content = await ask("newsletters", { mailbox }).then(listOf, (error) => [problem(messageOf(error))]);
    fill(found, ...content)
      .querySelector("a")
      ?.focus();
  };
  const buttons = mailboxes.map((id) => button(`Look in "${id}"`, () => look(id)));
  return [make("div", { className: "row" }, "Or start from a newsletter:", ...buttons), area];
}

function listOf({ offers, remarks }: Answer<"newsletters">): Content[] {
  const rows = offers.map(({ about, ...newsletter }) => {
    const { name, folder, split } = newsletter;
    const facts = [...about, !split && folder !== "INBOX" && `in ${folder}`].filter(Boolean).join(" · ");
    const href = screenOf({ newsletter: JSON.stringify(newsletter) });
    const title = make("strong", { dir: "auto" }, split ? `The folder ${name}` : name);
    return make("li", {}, make("a", { href, className: "name" }, title, make("span", { className: "note" }, facts)));
  });
  return [rows.length > 0 && make("ul", { className: "list" }, ...rows), ...remarks.map((remark) => note(remark))];
}
