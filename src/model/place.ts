export interface Place {
  file: string;
  line: number;
  column: number;
  /** The line of the `<with>` that it was written out for. */
  row?: number;
}

export interface Mistake {
  place: Place;
  message: string;
  /** Identifies the mistake where its message varies, as with a line number or a random example. */
  key?: string;
}

export function formatPlace({ file, line }: Place): string {
  return `${file}:${line}`;
}

export function formatMistake({ place, message }: Mistake): string {
  return `${formatPlace(place)}:${place.column}  ${message}`;
}
