//! The workloads behind `cargo bench` and `npm run bench:kernels`.

mod kernels;
mod reduction;
#[cfg(target_arch = "wasm32")]
mod wasm;

use zkdilithium::Backend;

/// Something to time.
pub struct Workload {
    /// What one item of work is.
    pub name: &'static str,
    /// Items done by each call of `run`.
    pub items: usize,
    /// Does the work.
    pub run: Box<dyn FnMut()>,
}

impl Workload {
    fn new<R>(name: &'static str, items: usize, mut run: impl FnMut() -> R + 'static) -> Self {
        Self { name, items, run: Box::new(move || drop(std::hint::black_box(run()))) }
    }
}

/// Every workload, on one back end.
pub fn workloads(backend: Backend) -> Vec<Workload> {
    kernels::workloads(backend).into_iter().chain(reduction::workloads(backend)).collect()
}
