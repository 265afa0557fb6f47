//! One suite for every back end. It runs natively, under emulation, and inside each wasm build.

/// Makes a test of each function named, which calls it with each back end in turn.
macro_rules! on_each_backend {
    ($($(#[$($attribute:tt)*])* $name:ident,)*) => {
        mod test {$(
            #[cfg_attr(not(target_arch = "wasm32"), test)]
            #[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
            $(#[$($attribute)*])*
            fn $name() {
                for backend in zkdilithium::Backend::available() {
                    println!("back end: {backend:?}");
                    super::$name(backend);
                }
            }
        )*}
    };
}

mod accumulated;
mod api;
mod context;
mod exactness;
mod primitives;
mod properties;
mod scheme;
mod support;
mod tokens;
#[cfg(not(target_arch = "wasm32"))]
mod wiping;
