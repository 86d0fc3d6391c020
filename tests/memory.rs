//! An audit allocates for each piece of work, never for each study, and holds no more as it goes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn memory_does_not_grow_with_replications() {
    let folder = tempfile::tempdir().unwrap();
    let grid = folder.path().join("grid.yaml");
    std::fs::write(&grid, "intervals: [{metric: accuracy_difference}]").unwrap();
    // The first run makes the tables that a thread keeps, which the other two then both have.
    let [_, (few_allocations, few_peak), (many_allocations, many_peak)] =
        ["10000", "10000", "210000"].map(|replications| {
            ALLOCATIONS.store(0, Relaxed);
            PEAK.store(0, Relaxed);
            let status = aided::run([
                "aided",
                "audit",
                grid.to_str().unwrap(),
                "--threads",
                "1",
                "--replications",
                replications,
            ]);
            assert_eq!(status, std::process::ExitCode::SUCCESS);
            (ALLOCATIONS.load(Relaxed), PEAK.load(Relaxed))
        });
    assert!(
        many_allocations - few_allocations < 200_000 / 10,
        "{few_allocations} then {many_allocations}"
    );
    assert!(many_peak < few_peak + 50_000, "{few_peak} then {many_peak}");
}
