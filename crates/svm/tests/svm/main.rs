//! The crate as its users see it.

use plastiloc_svm::{Kernel, Storage, Svm};

#[test]
fn conforms_with_every_kernel_and_storage() {
    let polynomial = Kernel::Polynomial { gamma: 0.2, coef0: 1.0, degree: 3 };
    for kernel in [Kernel::Rbf { gamma: 0.25 }, Kernel::Linear, polynomial] {
        for storage in [Storage::Bits16, Storage::Bits8] {
            plastiloc_core::conformance::check(&Svm { kernel, storage, ..Default::default() });
        }
    }
}
