//! The kernel matrix of a training set.

use rayon::prelude::*;

use crate::{
    Kernel,
    kernel::Strip,
    points::{PANEL, Panel, Points},
};

pub struct Matrix<'a> {
    pub kernel: Kernel,
    pub points: &'a Points,
}

impl Matrix<'_> {
    pub fn panels(&self, columns: &[usize]) -> Vec<Panel> {
        columns.par_chunks(PANEL).map(|rows| self.points.panel(rows)).collect()
    }

    pub fn block(&self, rows: &[usize], out: &mut Vec<Strip>) {
        let panels = self.panels(rows);
        out.resize(rows.len() * panels.len(), [0.0; PANEL]);
        out.par_chunks_mut(48 * panels.len()).zip(rows.par_chunks(48)).for_each(|(out, rows)| {
            let mut strips = [[0.0; PANEL]; 48];
            for (index, panel) in panels.iter().enumerate() {
                self.kernel.strips(self.points, rows, panel, &mut strips);
                out.chunks_mut(panels.len()).zip(&strips).for_each(|(row, s)| row[index] = *s);
            }
        });
    }

    pub fn subtract(&self, rows: &[usize], factors: &[f64], panels: &[Panel], out: &mut [f64]) {
        out.par_chunks_mut(PANEL).zip(panels).for_each(|(out, panel)| {
            let mut strips = [[0.0; PANEL]; 48];
            for (rows, factors) in rows.chunks(48).zip(factors.chunks(48)) {
                self.kernel.strips(self.points, rows, panel, &mut strips);
                for (strip, factor) in strips.iter().zip(factors) {
                    out.iter_mut().zip(strip).for_each(|(sum, &k)| *sum -= factor * f64::from(k));
                }
            }
        });
    }
}
