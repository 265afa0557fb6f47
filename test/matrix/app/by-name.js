export * as main from 'zkdilithium';
export * as credentials from 'zkdilithium/credentials';
export * as common from 'zkdilithium/privacy-pass';
export * as privacyPass from 'zkdilithium/privacy-pass/linkable';
export * as zk from 'zkdilithium/zk';
