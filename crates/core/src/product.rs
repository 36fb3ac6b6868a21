use ndarray::{Array2, ArrayView2};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use crate::{Error, Result};

/// The rows of a matrix, laid out once for many fast dot products against them.
///
/// Each product is summed in the same order whatever the batch, so a row's result does not depend
/// on its neighbours or on the thread count. Products run on the current rayon pool.
#[derive(Clone)]
pub struct PackedRows {
    packed: Option<PackedBMatrix<f32>>,
    rows: usize,
    width: usize,
}

impl PackedRows {
    /// Packs `matrix`.
    pub fn new(matrix: ArrayView2<'_, f32>) -> Self {
        let (rows, width) = matrix.dim();
        let packed =
            with_tensor(matrix, |matrix| GemmExecutor::<f32>::new().prepack_b(matrix.transposed()));
        Self { packed, rows, width }
    }

    /// The number of rows and their width.
    pub fn dim(&self) -> (usize, usize) {
        (self.rows, self.width)
    }

    /// Element `[i, j]` is the dot product of row `i` of `queries` and packed row `j`.
    pub fn dots(&self, queries: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let mut dots = Array2::zeros((queries.nrows(), self.rows));
        self.dots_into(queries, dots.as_slice_mut().unwrap_or_default())?;
        Ok(dots)
    }

    /// [`dots`](Self::dots) into a row-major buffer of exactly that size.
    pub fn dots_into(&self, queries: ArrayView2<'_, f32>, out: &mut [f32]) -> Result<()> {
        Error::check_size("features", self.width, queries.ncols())?;
        Error::check_size("output values", queries.nrows() * self.rows, out.len())?;
        let Some(packed) = &self.packed else {
            out.fill(0.0);
            return Ok(());
        };
        let outcome = with_tensor(queries, |queries| {
            let (a, b) = (GemmInputA::Unpacked(queries), GemmInputB::Packed(packed));
            GemmExecutor::<f32>::new().gemm(out, a, b, GemmOptions::default())
        });
        outcome.unwrap_or(Ok(())).map_err(|_| Error::Inconsistent("matrix shapes disagree"))
    }
}

impl std::fmt::Debug for PackedRows {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PackedRows({} × {})", self.rows, self.width)
    }
}

/// Lends `matrix` in the multiplier's own type, unless it is empty.
fn with_tensor<T>(
    matrix: ArrayView2<'_, f32>,
    work: impl FnOnce(NdTensorView<'_, f32, 2>) -> T,
) -> Option<T> {
    let standard = matrix.as_standard_layout();
    let values = standard.as_slice().filter(|values| !values.is_empty())?;
    Some(work(NdTensorView::from_data([matrix.nrows(), matrix.ncols()], values)))
}

#[test]
fn equals_the_plain_product_and_ignores_the_batch() {
    for (queries, rows, width) in [(0, 3, 2), (3, 0, 2), (2, 2, 0), (1, 1, 1), (71, 133, 411)] {
        let fill = |(i, j): (usize, usize)| ((i * 31 + j * 17) % 23) as f32 / 7.0 - 1.5;
        let a = Array2::from_shape_fn((queries, width), fill);
        let b = Array2::from_shape_fn((width, rows), fill);
        let packed = PackedRows::new(b.t());
        let dots = packed.dots(a.view()).unwrap();
        assert!((&dots - &a.dot(&b)).iter().all(|error| error.abs() < 1e-3));
        for row in 0..queries {
            let alone = packed.dots(a.slice(ndarray::s![row..=row, ..])).unwrap();
            assert_eq!(alone.row(0), dots.row(row));
        }
    }
}
