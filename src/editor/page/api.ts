import type { actions } from "../actions.ts";
import { Refusal } from "../protocol.ts";

type Actions = typeof actions;
export type Answer<Name extends keyof Actions> = Awaited<ReturnType<Actions[Name]>>;

export async function ask<Name extends keyof Actions>(
  name: Name,
  question: Parameters<Actions[Name]>[0],
  signal?: AbortSignal,
): Promise<Answer<Name>> {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(question), signal }).catch(() => {
    throw new Error("`infoscraper edit` has stopped. Copy your text, and start it again.");
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response.json();
}
