import { messageOf } from "../../base/errors.ts";
import { ask } from "./api.ts";
import { button, fill, make } from "./dom.ts";

/** Starts a feed from a newsletter. No mailbox is read until its button is pressed. */
export function newsletterChoice(mailboxes: string[]): HTMLElement {
  if (mailboxes.length === 0)
    return make(
      "p",
      { className: "note" },
      "For newsletters, first add a ",
      make("code", {}, "<mailbox>"),
      " to a file.",
    );
  const found = make("div", { ariaLive: "polite" });
  let latest: AbortController | undefined;
  const look = async (mailbox: string) => {
    latest?.abort();
    latest = new AbortController();
    const { signal } = latest;
    fill(found, make("p", { className: "note" }, `Looking through the last 90 days of "${mailbox}"…`));
    try {
      fill(found, ...(await offersIn(mailbox, signal)));
      found.querySelector("a")?.focus();
    } catch (error) {
      if (!signal.aborted) fill(found, make("p", { className: "problem" }, messageOf(error)));
    }
  };
  const buttons = mailboxes.map((id) => button(`Look in "${id}"`, () => look(id)));
  return make(
    "section",
    { id: "newsletters", ariaLabel: "Newsletters" },
    make("div", { className: "row" }, "Or start from a newsletter:", ...buttons),
    found,
  );
}

async function offersIn(mailbox: string, signal: AbortSignal) {
  const { offers, remarks } = await ask("newsletters", { mailbox }, signal);
  const rows = offers.map(({ about, ...newsletter }) => {
    const { name, folder, split } = newsletter;
    const facts = [...about, !split && folder !== "INBOX" && `in ${folder}`].filter(Boolean).join(" · ");
    const href = `?${new URLSearchParams({ newsletter: JSON.stringify(newsletter) })}`;
    const title = make("strong", { dir: "auto" }, split ? `The folder ${name}` : name);
    return make("li", {}, make("a", { href, className: "name" }, title, make("span", { className: "note" }, facts)));
  });
  return [
    rows.length > 0 && make("ul", { className: "list" }, ...rows),
    ...remarks.map((remark) => make("p", { className: "note" }, remark)),
  ];
}
