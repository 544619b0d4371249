import type { ChildNode } from "../../html/tree.ts";
import type { Structure } from "../../model/index.ts";

export interface Detected extends Structure {
  /** Exactly what the structure selects. */
  members: ChildNode[][];
  /** The product of the signals. */
  score: number;
  signals: Record<string, number>;
  /** The signals that count most, in words. */
  reasons: string;
}
