// What the benchmark's scripts share with `throng`: exit status 0 when done, 1 for a failure and 2 for wrong usage.

export class UsageError extends Error {}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} usage
 * @param {() => boolean | Promise<boolean>} main Says whether it succeeded.
 */
export async function runCommand(usage, main) {
  if (process.argv.includes('--help')) {
    console.log(usage);
    return;
  }
  try {
    process.exitCode = await main() ? 0 : 1;
  } catch (error) {
    const misused = error instanceof UsageError || /^ERR_PARSE_ARGS/.test(Object(error).code);
    console.error(`${misused ? `${usage}\n\n` : ''}error: ${messageOf(error)}`);
    process.exitCode = misused ? 2 : 1;
  }
}
