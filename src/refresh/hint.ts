import { comparesNumber, conditionsOf } from "../model/conditions.ts";
import type { Feed } from "../model/index.ts";
import { takesStatus } from "../model/sources.ts";
import { messageMasker } from "../secrets/mask.ts";
import type { Database } from "../store/database.ts";
import { hasMails } from "../store/mails.ts";
import { sourceState } from "../store/sources.ts";
import { lacksField } from "../store/verdicts.ts";

/** Advice for a feed that does not fail but may be misconfigured: a typo in a condition looks like a quiet source. */
export function hintOf({ id, sources, secrets, members, rules }: Feed, db: Database): string | null {
  if (members?.size === 0 && !takesStatus({ sources }))
    return 'Its <merge> takes in no feed yet. If it should, check "feeds".';
  const compared = members || rules.scripts.length > 0 ? [] : conditionsOf(rules).filter(comparesNumber);
  const { field } =
    compared.find(({ field = "" }) => !["added", "removed"].includes(field) && lacksField(db, id, field)) ?? {};
  if (field)
    return `A rule compares the field "${field}", which its source has never given. Name it, as in <field name="${field}" css="…"/>.`;
  if (!sources.some(({ kind }) => kind === "mail") || hasMails(db, id)) return null;
  const states = sources.flatMap(({ key, kind }) => (kind === "mail" && sourceState(db, id, key)) || []);
  const nearest = states.find((state) => state.nearest)?.nearest;
  const advice = nearest
    ? `Did you mean ${nearest}?`
    : 'If one should have, check them and the folder, or raise "since".';
  return states.some(({ imported }) => imported)
    ? messageMasker(secrets)(`No mail has met its conditions yet. ${advice}`)
    : null;
}
