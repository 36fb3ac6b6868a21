use plastiloc_seq::{Protein, Residue};

use crate::labels::vocabulary;

/// With fewer standard residues than this, a score would mean nothing.
const MIN_RESIDUES: usize = 10;
/// No transit peptide and mature protein fit in fewer residues than this.
const SHORT: usize = 30;

vocabulary! {
    /// Why a prediction deserves doubt, or why there is none.
    Flag {
        /// Not scored: the header is a bare `>`.
        NoId,
        /// Not scored: the record has no sequence.
        Empty,
        /// Not scored: the record is DNA or RNA.
        Nucleotide,
        /// Not scored: fewer than 10 standard residues.
        TooShort,
        /// Fewer than 30 residues.
        Short,
        /// The first residue is not methionine, so a transit peptide may be missing.
        NoStart,
        /// There is a stop inside the sequence.
        InnerStop,
        /// More than a tenth of the residues are B, J, O, U, X or Z.
        AmbiguousResidues,
        /// `p_plastid` is between 0.25 and 0.75.
        UncertainPlastid,
        /// `p_compartment` is below 0.5.
        UncertainCompartment,
        /// Called plastid, but it may be imported by mitochondria, instead or as well.
        MitochondrialLike,
        /// It resembles a protein encoded by the mitochondrial genome.
        MitochondrionEncoded,
    }
}

impl Flag {
    /// The flags that a record earns by its text alone.
    pub fn of(protein: &Protein) -> Vec<Self> {
        let residues = &protein.residues;
        let no_id = (protein.id.is_empty(), Self::NoId);
        if residues.is_empty() || protein.is_nucleotide() {
            let kind = if residues.is_empty() { Self::Empty } else { Self::Nucleotide };
            return Self::those([no_id, (true, kind)]).collect();
        }
        let standard = residues.iter().filter(|residue| residue.is_standard()).count();
        let stops = residues.iter().filter(|&&residue| residue == Residue::Stop).count();
        Self::those([
            no_id,
            (standard < MIN_RESIDUES, Self::TooShort),
            (standard >= MIN_RESIDUES && residues.len() < SHORT, Self::Short),
            (residues[0] != Residue::M, Self::NoStart),
            (stops > 0, Self::InnerStop),
            ((residues.len() - standard - stops) * 10 > residues.len(), Self::AmbiguousResidues),
        ])
        .collect()
    }

    /// Whether a record with this flag goes unscored.
    pub fn prevents_scoring(self) -> bool {
        matches!(self, Self::NoId | Self::Empty | Self::Nucleotide | Self::TooShort)
    }

    pub(crate) fn those<const N: usize>(cases: [(bool, Self); N]) -> impl Iterator<Item = Self> {
        cases.into_iter().filter_map(|(applies, flag)| applies.then_some(flag))
    }
}

/// Whether any method can say something about this sequence, whatever its name.
pub(crate) fn is_scorable(protein: &Protein) -> bool {
    !Flag::of(protein).into_iter().any(|flag| flag != Flag::NoId && flag.prevents_scoring())
}

#[test]
fn only_the_sequence_decides_whether_a_protein_can_be_learned_from() {
    for id in ["", "a"] {
        let scorable = |letters| is_scorable(&Protein::new(id, letters).unwrap());
        assert_eq!(
            ["MKVLAWHEDPQ", "MKV", "", "ATGGCTTCCTCT"].map(scorable),
            [true, false, false, false]
        );
    }
}
