// With no bundler, a Worker can import only by address: an import map does not reach it.
export * as credentials from './node_modules/zkdilithium/dist/esm/credentials.js';
export * as main from './node_modules/zkdilithium/dist/esm/index.js';
export * as common from './node_modules/zkdilithium/dist/esm/privacy-pass.js';
export * as privacyPass from './node_modules/zkdilithium/dist/esm/privacy-pass-linkable.js';
export * as zk from './node_modules/zkdilithium/dist/esm/zk.js';
