// Runs a bundle in Vercel's edge sandbox, which may not compile bytes. As Next.js does, it compiles
// each of the bundle's wasm files beforehand. The arguments are the paths of the sandbox, of the
// bundle, and of those files.

import { readFileSync } from 'node:fs';

const [sandbox, bundle, ...files] = process.argv.slice(2);
const { EdgeVM } = await import(sandbox);
const modules = Object.fromEntries(
  files.map((file) => [file, new WebAssembly.Module(readFileSync(file))]),
);
const vm = new EdgeVM({
  codeGeneration: { strings: false, wasm: false },
  extend: (context) => Object.assign(context, { modules }),
});
vm.evaluate(readFileSync(bundle, 'utf8'));
const refusal = ({ code, message }) => JSON.stringify({ code, message });
console.log(await vm.evaluate('probe()').catch(refusal));
