export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

export function share<Value>(values: readonly Value[], test: (value: Value, at: number) => unknown): number {
  return values.filter(test).length / (values.length || 1);
}

export function sum<Value>(values: readonly Value[], amountOf: (value: Value) => number): number {
  return values.reduce((total, value) => total + amountOf(value), 0);
}
