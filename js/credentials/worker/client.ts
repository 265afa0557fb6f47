import { wasm } from '../../engine/wasm.js';
import { checkFunction, checkPlainFields } from '../../shared/arguments.js';
import { getDisposeSymbol } from '../brand.js';
import { createPresenter } from '../presentation.js';
import { wasmProver } from '../prover/builds.js';
import { Connection, failedToRun, workerUnavailable } from './connection.js';
import type { ProverWorker, ProverWorkerOptions, WorkerLike } from './types.js';

/** The build puts `script.ts` here, bundled. A string is the one form that no bundler disturbs. */
declare const PROVER_WORKER_SCRIPT: string;

/** Made once and never revoked, because WebKit reads a Worker's URL some time after the start. */
let scriptUrl: string | undefined;

function startBuiltIn(): WorkerLike {
  scriptUrl ??= URL.createObjectURL(new Blob([PROVER_WORKER_SCRIPT], { type: 'text/javascript' }));
  return new Worker(scriptUrl, { type: 'module' });
}

/** A prover that leaves the page free. Its Worker starts on first use, and again after a failure. */
export function createProverWorker(options: ProverWorkerOptions = {}): ProverWorker {
  const { start: given = startBuiltIn } = checkPlainFields(options, 'options', ['start']);
  checkFunction(given, 'options.start');
  const start = given as () => WorkerLike;
  const closed = (): Error => workerUnavailable('has been closed');
  let connection: Connection | undefined;
  let isClosed = false;

  function connect(): Connection {
    if (isClosed) throw closed();
    try {
      if (!connection || connection.hasEnded) connection = new Connection(start());
      return connection;
    } catch (cause) {
      throw failedToRun(cause);
    }
  }

  const prover = wasmProver(async (name, module) => {
    const current = connect();
    await current.ready;
    return { name, run: (job) => current.run({ name, module }, job) };
  });

  function close(): void {
    isClosed = true;
    connection?.end(closed());
  }

  const DISPOSE: typeof Symbol.dispose = getDisposeSymbol();
  return {
    present: createPresenter(wasm, prover),
    load: prover.load,
    close,
    [DISPOSE]: close,
  };
}
