//! One suite for every back end. It runs natively, under emulation, and inside wasm.

/// Makes a test of each function named, which calls it with each back end and kernel in turn.
macro_rules! on_each_backend {
    ($($(#[$($attribute:tt)*])* $name:ident,)*) => {
        mod test {$(
            #[cfg_attr(not(target_arch = "wasm32"), test)]
            #[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
            $(#[$($attribute)*])*
            fn $name() {
                for backend in zkdilithium::internals::backends() {
                    println!("back end: {}", zkdilithium::internals::label(backend));
                    super::$name(backend);
                }
            }
        )*}
    };
}

mod accumulated;
mod api;
mod batch;
mod context;
mod exactness;
#[cfg(any(
    not(target_arch = "wasm32"),
    all(target_feature = "simd128", not(target_feature = "relaxed-simd"))
))]
mod integer;
mod primitives;
mod properties;
mod scheme;
mod support;
mod tokens;
#[cfg(not(target_arch = "wasm32"))]
mod wiping;
