use plastiloc_metrics::{reliability, roc};
use plastiloc_report::{Cell, Document, Plot, Table, cells};

use super::{Assessment, ClassCounts, Measure};

impl Assessment {
    /// Adds the figures, each class's scores and the confusion matrices to a document.
    pub fn add_tables(&self, document: &mut Document) {
        let mut table =
            Table::new("Figures, with 95% bootstrap intervals", ["measure", "proteins", "value"]);
        for Measure { name, estimate, proteins } in &self.measures {
            table.row(cells![
                name.as_str(),
                *proteins,
                Cell::estimate(estimate.value, estimate.low, estimate.high)
            ]);
        }
        document.table(table);
        for counts in &self.counts {
            document.table(counts.table());
        }
    }

    /// Adds the ROC curve, the reliability diagram and the confusion matrices as plots.
    pub fn add_plots(&self, document: &mut Document) {
        if self.get("plastid_auc").is_some() {
            let curve = [("plastid", roc(&self.plastid_scores))];
            document.plot(
                "roc",
                Plot::lines("Plastid or not", "False positive rate", "Sensitivity", curve)
                    .diagonal(),
            );
        }
        let scored = [("plastid", &self.plastid_scores), ("compartment", &self.compartment_scores)];
        let curves = Vec::from_iter(
            scored.into_iter().filter(|(_, scores)| !scores.is_empty()).map(|(name, scores)| {
                (
                    name,
                    Vec::from_iter(
                        reliability(scores).iter().map(|bin| (bin.claimed, bin.observed)),
                    ),
                )
            }),
        );
        if !curves.is_empty() {
            document.plot(
                "calibration",
                Plot::lines("Calibration", "Probability", "Share right", curves).diagonal(),
            );
        }
        for counts in &self.counts {
            let (truths, calls) = counts.occupied();
            let row = |&truth: &usize| {
                let cells = calls.iter().map(|&call| counts.confusion.count(truth, call) as f64);
                (counts.classes[truth].as_str(), Vec::from_iter(cells))
            };
            let columns = calls.iter().map(|&call| counts.classes[call].as_str());
            document.plot(
                counts.question,
                Plot::heat_map(
                    counts.question,
                    "Predicted",
                    "True",
                    columns,
                    truths.iter().map(row),
                ),
            );
        }
    }
}

impl ClassCounts {
    /// The classes that have proteins, and those that have proteins or calls.
    fn occupied(&self) -> (Vec<usize>, Vec<usize>) {
        let has_proteins = |&class: &usize| !self.confusion.class(class).sensitivity().is_nan();
        let is_used =
            |class: &usize| has_proteins(class) || self.confusion.class(*class).false_positives > 0;
        let all = 0..self.classes.len();
        (all.clone().filter(has_proteins).collect(), all.filter(is_used).collect())
    }

    /// One row per true class: its calls, recall and precision.
    pub fn table(&self) -> Table {
        let (truths, calls) = self.occupied();
        let columns =
            ["true"].into_iter().chain(calls.iter().map(|&call| self.classes[call].as_str()));
        let title = format!("Calls for each true {}", self.question.replace('_', " "));
        let mut table = Table::new(title, columns.chain(["recall", "precision"]));
        for truth in truths {
            let class = self.confusion.class(truth);
            let counts = calls.iter().map(|&call| Cell::from(self.confusion.count(truth, call)));
            let name = [Cell::from(self.classes[truth].as_str())];
            table.row(
                name.into_iter()
                    .chain(counts)
                    .chain(cells![class.sensitivity(), class.precision()]),
            );
        }
        table
    }
}
