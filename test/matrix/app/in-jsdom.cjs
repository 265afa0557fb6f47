const { probeSignatures } = require('./probe-signatures.js');

// Both must at least load in a window that lacks TextEncoder.
require('zkdilithium/zk');
require('zkdilithium/privacy-pass/linkable');

window.report = probeSignatures(require('zkdilithium'));
