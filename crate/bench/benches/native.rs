//! `cargo bench`: every workload on every back end and kernel of this machine.

use std::fmt;

use divan::Bencher;
use divan::counter::ItemsCount;
use zkdilithium::{Backend, internals};
use zkdilithium_bench::workloads;

struct Case {
    backend: Backend,
    index: usize,
    name: &'static str,
    items: usize,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ×{} ({})", self.name, self.items, internals::label(self.backend))
    }
}

fn cases() -> impl Iterator<Item = Case> {
    internals::backends().flat_map(|backend| {
        let all = workloads(backend).into_iter().enumerate();
        all.map(move |(index, work)| Case { backend, index, name: work.name, items: work.items })
    })
}

#[divan::bench(args = cases(), min_time = 0.3)]
fn workload(bencher: Bencher, case: &Case) {
    let work = workloads(case.backend).swap_remove(case.index);
    bencher.counter(ItemsCount::new(work.items)).bench_local(work.run);
}

fn main() {
    divan::main();
}
