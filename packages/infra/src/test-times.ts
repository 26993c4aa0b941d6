/** A fixed duration that users cannot set. Longhaul's tests shorten it with the variable `_LONGHAUL_TEST_<name>_MS`. */
export function shortenable(name: string, milliseconds: number): number {
  return Number(process.env[`_LONGHAUL_TEST_${name}_MS`]) || milliseconds;
}
