const entries = {
  main: require('zkdilithium'),
  credentials: require('zkdilithium/credentials'),
  privacyPass: require('zkdilithium/privacy-pass'),
  zk: require('zkdilithium/zk'),
};

import('./probe-all.js')
  .then(({ probeAll }) => probeAll(entries))
  .then((report) => console.log(JSON.stringify(report)));
