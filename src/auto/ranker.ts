/** The one way in which candidates are weighed: a sum of named features, by weights that `npm run fit` writes. */

export type Features = Record<string, number>;
export type Weights = Readonly<Record<string, number>>;

/** The log of the candidate's odds. */
export function scoreOf(features: Features, weights: Weights): number {
  let score = 0;
  for (const name in features) score += (features[name] ?? 0) * (weights[name] ?? 0);
  return score;
}

/** The features that count most, for or against, each with its part in the score. */
export function reasonsOf(features: Features, weights: Weights, most = 8): string {
  return Object.entries(features)
    .map(([name, value]) => ({ name, part: value * (weights[name] ?? 0) }))
    .filter(({ part }) => Math.abs(part) >= 0.005)
    .sort((a, b) => Math.abs(b.part) - Math.abs(a.part))
    .slice(0, most)
    .map(({ name, part }) => `${inWords(name)} ${part > 0 ? "+" : ""}${part.toFixed(2)}`)
    .join(", ");
}

/** A feature's name as `--explain` prints it. */
export const inWords = (name: string) => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
