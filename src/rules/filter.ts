import type { Condition, Drop, Fields, Place, Rules } from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { compileRegex } from "../model/regex.ts";

/** Why the rules drop an item, if they do. Its description is given as text. */
export function whyDropped(
  { includes, excludes }: Rules,
  texts: Fields,
  onRule?: (place: Place) => void,
): Drop | undefined {
  const holds = (condition: Condition) => {
    onRule?.(condition.place);
    const values = (condition.field ? [texts[condition.field]] : [texts.title, texts.description]).flatMap(
      (value) => value ?? [],
    );
    const { phrase = "", regex } = condition;
    return values.some((value) =>
      regex ? compileRegex(regex, "ims").test(value) : plain(value).includes(plain(phrase)),
    );
  };
  const exclude = excludes.find(holds);
  if (exclude) return { reason: `<exclude> ${describe(exclude)}`, places: [exclude.place] };
  const unmet = includes.find((group) => !group.some(holds));
  if (!unmet) return undefined;
  return {
    reason: `no <include> admits it: ${unmet.map(describe).join(", ")}`,
    places: unmet.map(({ place }) => place),
  };
}

/** People type straight quotes, and pages print curly ones. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u00ad\u200b]/g, "");
}

function describe({ phrase, regex, place }: Condition): string {
  return `${regex ? `/${regex.source}/` : `"${phrase}"`} at ${formatPlace(place)}`;
}
