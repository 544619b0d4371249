import type { Specimen } from "../protocol.ts";
import { byId, offer } from "./dom.ts";

/** Offers a source's senders, and the issues of the one whose issue is `chosen`. Both count among all the issues. */
export function offerIssues(issues: Specimen["issues"], chosen: number, choose: (issue: number) => void): void {
  const [senderChoice, issueChoice] = [byId<"select">("sender"), byId<"select">("issue")];
  const current = issues[chosen] ?? issues[0];
  const senders = [...new Set(issues.map(({ sender }) => sender))].sort((a, b) => a.localeCompare(b));
  const own = issues.filter(({ sender }) => sender === current?.sender);
  const headings = own.map(({ heading }) => heading);
  offer(senderChoice, senders, senders.indexOf(current?.sender ?? ""));
  offer(issueChoice, headings, current ? own.indexOf(current) : 0, 1);
  senderChoice.onchange = () =>
    choose(issues.findIndex(({ sender }) => sender === senders[senderChoice.selectedIndex]));
  issueChoice.onchange = () => choose(issues.indexOf(own[issueChoice.selectedIndex] as (typeof own)[number]));
}
