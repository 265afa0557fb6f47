import { build } from 'rolldown';

/** The script of the prover's built-in Worker, as one file that imports nothing. */
export async function proverWorkerScript(): Promise<string> {
  const { output } = await build({
    input: 'js/credentials/worker/script.ts',
    transform: { target: 'es2022' },
    output: { format: 'iife', minify: true },
    write: false,
  });
  return output[0].code;
}
