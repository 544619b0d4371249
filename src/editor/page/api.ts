import type { Api } from "../protocol.ts";
import { Refusal } from "../refusal.ts";

export async function ask<Name extends keyof Api>(
  name: Name,
  question: Parameters<Api[Name]>[0],
  signal?: AbortSignal,
): Promise<ReturnType<Api[Name]>> {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(question), signal }).catch(() => {
    throw new Error("`infoscraper edit` has stopped. Copy your text, and start it again.");
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response.json();
}
