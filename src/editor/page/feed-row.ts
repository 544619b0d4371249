import { DAY, HOUR, MINUTE } from "../../base/time.ts";
import type { ListedFeed } from "../files/protocol.ts";
import { button, type Content, counted, make } from "./dom.ts";
import { copyButton } from "./notice.ts";

export type FeedRow = ListedFeed & { file: string };

/** The worst first. */
export const TONES = ["bad", "warning", "good"] as const;

interface State {
  tone: (typeof TONES)[number];
  label: string;
  detail?: string;
}

export function stateOf({ health, isStandIn }: ListedFeed): State {
  if (!health) return { tone: "bad", label: "Not running", detail: "The table has a mistake that affects it." };
  const { error, failingSince, hint, lastRun, items } = health;
  if (error)
    return {
      tone: "bad",
      label: failingSince ? `Failing for ${span(Date.now() - failingSince)}` : "Failing",
      detail: error,
    };
  if (isStandIn)
    return {
      tone: "warning",
      label: "Has a mistake",
      detail: "It runs on its last good definition until that is mended.",
    };
  if (hint || (lastRun && items === 0)) return { tone: "warning", label: "No items", detail: hint ?? undefined };
  return { tone: "good", label: lastRun ? "Working" : "Not run yet" };
}

/** A running daemon would have seen to it by now. */
export const isOverdue = ({ health }: ListedFeed) =>
  (health?.nextRun ?? Number.POSITIVE_INFINITY) < Date.now() - 10 * MINUTE;

export function feedRow(row: FeedRow, onDelete: () => void): HTMLElement {
  const { id, about, file, health } = row;
  const { tone, label, detail } = stateOf(row);
  const href = `?${new URLSearchParams({ file, feed: id })}`;
  const name = make(
    "a",
    { href, className: "name", title: `Edit it, in ${file}` },
    make("strong", {}, id || "(no id)"),
    make("span", { className: "note", dir: "auto" }, about),
  );
  const state = make("span", { className: `state ${health?.lastRun || tone !== "good" ? tone : ""}` }, label);
  return make(
    "li",
    { className: "feed" },
    name,
    Object.assign(button("Delete", onDelete, "quiet delete"), { ariaLabel: `Delete ${id}` }),
    make("p", { className: "facts note" }, state, ...(health ? factsOf(health) : [])),
    detail && make("p", { className: "detail" }, detail),
    health?.isPublished && addressOf(id, health.url),
  );
}

function factsOf({ lastRun, lastNew, nextRun, items }: NonNullable<ListedFeed["health"]>): Content[] {
  if (!lastRun) return [];
  const now = Date.now();
  const timed = (time: number, text: string) => make("span", { title: new Date(time).toLocaleString() }, text);
  const next = nextRun && nextRun > now ? `Next run in ${span(nextRun - now)}` : "Next run is due";
  return [
    items > 0 && make("span", {}, counted(items, "item")),
    lastNew !== null && timed(lastNew, `Last new item ${span(now - lastNew)} ago`),
    timed(nextRun ?? now, next),
  ];
}

function addressOf(id: string, url: string): HTMLElement {
  const copy = Object.assign(copyButton(url), { className: "quiet", title: `Copy the address of ${id}` });
  return make("p", { className: "address" }, make("a", { href: url, target: "_blank", rel: "noreferrer" }, url), copy);
}

function span(length: number): string {
  if (length >= 2 * DAY) return counted(Math.round(length / DAY), "day");
  if (length >= HOUR) return counted(Math.round(length / HOUR), "hour");
  return `${Math.max(1, Math.round(length / MINUTE))} min`;
}
