import { DAY, HOUR, MINUTE } from "../../base/time.ts";

type Tags = HTMLElementTagNameMap;
export type Content = Node | string | false | undefined;

export function byId<Tag extends keyof Tags = "div">(id: string): Tags[Tag] {
  return document.getElementById(id) as Tags[Tag];
}

/** Strings become text, never markup. */
export function make<Tag extends keyof Tags>(tag: Tag, properties: Partial<Tags[Tag]>, ...content: Content[]) {
  const element: Tags[Tag] = Object.assign(document.createElement(tag), properties);
  return fill(element, ...content);
}

export function fill<Parent extends Element>(parent: Parent, ...content: Content[]): Parent {
  parent.replaceChildren(...content.flatMap((each) => each || []));
  return parent;
}

export const note = (...content: Content[]) => make("p", { className: "note", dir: "auto" }, ...content);
export const problem = (...content: Content[]) => make("p", { className: "problem" }, ...content);
export const code = (text: string) => make("code", {}, text);
export const outsideLink = (href: string) => make("a", { href, target: "_blank", rel: "noreferrer" }, href);
/** The address of another screen of the editor. */
export const screenOf = (query: Record<string, string>) => `?${new URLSearchParams(query)}`;

export function button(label: string, onclick: () => unknown, className = "", ariaLabel: string | null = null) {
  return make("button", { type: "button", className, onclick, ariaLabel }, label);
}

/** Fills a `<select>`, which is shown only if there are `least` to choose from. */
export function offer(id: string, labels: string[], chosen: number, choose: (index: number) => void, least = 2): void {
  const select = byId<"select">(id);
  // Filling it anew would close it, if it is open.
  if (labels.join("\n") !== Array.from(select.options, ({ textContent }) => textContent).join("\n"))
    fill(select, ...labels.map((label) => new Option(label)));
  select.selectedIndex = chosen;
  select.hidden = labels.length < least;
  select.onchange = () => choose(select.selectedIndex);
}

/** Buttons of which one is pressed. Gives the function that presses one. */
export function switchOf(group: HTMLElement, onChoice: (value: string) => void): (value: string) => void {
  const buttons = [...group.querySelectorAll("button")];
  const choose = (value: string) => {
    for (const each of buttons) each.ariaPressed = String(each.value === value);
    onChoice(value);
  };
  for (const each of buttons) each.onclick = () => choose(each.value);
  return choose;
}

export function counted(number: number, one: string, many = `${one}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

export function duration(length: number): string {
  if (length >= 2 * DAY) return counted(Math.floor(length / DAY), "day");
  if (length >= HOUR) return counted(Math.floor(length / HOUR), "hour");
  return `${Math.max(1, Math.floor(length / MINUTE))} min`;
}
