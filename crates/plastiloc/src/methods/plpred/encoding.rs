use plastiloc_encode::{
    Composition, Dipeptides, Encoder, NCenterC, Physicochemical, PseudoComposition,
};
use plastiloc_seq::Residue;

crate::labels::vocabulary! {
    /// How PLpred describes a protein.
    Encoding {
        /// Amino acid composition.
        Aac,
        /// Dipeptide composition.
        Dipeptide,
        /// Amphiphilic pseudo amino acid composition.
        Pseaac,
        /// The compositions of the N-terminus, the centre and the C-terminus.
        Ncc,
        /// The shares of physicochemical classes, and the isoelectric point.
        Physicochemical,
    }
}

impl Encoding {
    fn encoder(self) -> &'static dyn Encoder {
        match self {
            Self::Aac => &Composition,
            Self::Dipeptide => &Dipeptides,
            Self::Pseaac => &PseudoComposition,
            Self::Ncc => &NCenterC,
            Self::Physicochemical => &Physicochemical,
        }
    }
}

impl Encoder for Encoding {
    fn names(&self) -> Vec<String> {
        self.encoder().names()
    }

    fn width(&self) -> usize {
        self.encoder().width()
    }

    fn encode(&self, residues: &[Residue]) -> Vec<f32> {
        self.encoder().encode(residues)
    }
}
