import { DAY, HOUR, MINUTE } from "../../base/time.ts";
import { byId, counted, fill } from "./dom.ts";

let ticking: ReturnType<typeof setInterval> | undefined;

/** Says how old the kept source is, and goes on saying it. */
export function showAge(fetched: number | undefined): void {
  clearInterval(ticking);
  const show = () => {
    const age = Date.now() - (fetched ?? Date.now());
    fill(byId("age"), fetched !== undefined && `Fetched ${ago(age)}`).classList.toggle("old", age >= HOUR);
  };
  show();
  if (fetched !== undefined) ticking = setInterval(show, MINUTE / 4);
}

function ago(age: number): string {
  const units = [
    [DAY, "day"],
    [HOUR, "hour"],
    [MINUTE, "minute"],
  ] as const;
  const [length, name] = units.find(([length]) => age >= length) ?? [];
  return length && name ? `${counted(Math.floor(age / length), name)} ago` : "just now";
}
