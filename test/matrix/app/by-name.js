export * as main from 'zkdilithium';
export * as privacyPass from 'zkdilithium/privacy-pass';
export * as zk from 'zkdilithium/zk';
