const { probeSignatures } = require('./probe-signatures.js');

window.report = probeSignatures(require('zkdilithium'));
