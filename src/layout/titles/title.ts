/** What may be the title of a story. */
export interface Title {
  text: string;
  link?: string;
  /** What makes it one. The last two are those of plain text. */
  form: "heading" | "link" | "bold" | "lead-in" | "field" | "shape";
  /** A description of its type, which titles that look alike share. `<example look>` stores it, so it must not change. */
  look: string;
  /** How much it stands out. Running text has 0. */
  rank: number;
  /** A heading, by its tag, its size or its decoration. */
  prominent: boolean;
  /** How many characters of its line it takes up. */
  length: number;
  /** It is the first words of a sentence that goes on. */
  runsOn?: boolean;
}

/** A reader cannot tell large headings of one size apart by their tags. */
export const familyOf = (look: string) => look.replace(/^(?:p|h\d) (?=[2-9]\d)/, "heading ");
