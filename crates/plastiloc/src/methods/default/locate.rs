//! "Where in the plastid?": the topics' answers, made to agree with each other.

use plastiloc_core::math::argmax;
use plastiloc_encode::Sites;
use plastiloc_seq::Protein;

use super::{DefaultModel, Findings, Step, Topic, topic::YES};
use crate::{
    Compartment, EnvelopeMembrane, Flag, Location, Origin, Pathway, Result,
    stages::{Answer, Stage, in_chunks},
};

/// A relative this close, about 60% identical, passes on all of its compartments.
const CLOSE_ENOUGH_TO_COPY: f32 = 1.1;
/// From this probability of mitochondrial import, a protein is flagged.
const MITOCHONDRIAL_LIKE: f32 = 0.3;
/// A thylakoid transit peptide is at least this long.
const THYLAKOID_PEPTIDE: usize = 18;

impl DefaultModel {
    pub(crate) fn location(
        &self,
        findings: &Findings,
        row: usize,
        protein: &Protein,
    ) -> Answer<Location> {
        let p = |topic, class: usize| self.probability(findings, row, topic, class);
        let p_native = self.stories(findings, row).native();
        let native = p_native > 0.5;
        let origin =
            p(Topic::Genome, 0).map(|_| if native { Origin::Plastid } else { Origin::Nuclear });

        let p_compartments = self.compartment_probabilities(findings, row, p_native);
        let compartments =
            p_compartments.as_ref().map_or(Vec::new(), |p| self.compartments(findings, row, p));
        let is_in = |compartment| compartments.contains(&compartment);
        // Nothing that the plastome encodes is known to reach the outer membrane.
        let p_outer =
            if native { Some(0.0) } else { p(Topic::Membrane, EnvelopeMembrane::Outer as usize) };
        let p_tat = p(Topic::Route, Pathway::Tat as usize);
        let envelope_membrane = p_outer
            .map(|p| if p > 0.5 { EnvelopeMembrane::Outer } else { EnvelopeMembrane::Inner });
        let envelope_membrane = envelope_membrane.filter(|_| is_in(Compartment::Envelope));
        let pathway = p_tat
            .map(|p| if p > 0.5 { Pathway::Tat } else { Pathway::Sec })
            .filter(|_| is_in(Compartment::ThylakoidLumen));

        let (p_transit, p_thylakoid_transit) =
            (p(Topic::Transit, YES), p(Topic::ThylakoidTransit, YES));
        let may_cross_thylakoid = compartments.is_empty() || is_in(Compartment::ThylakoidMembrane);
        let has_thylakoid_peptide = is_in(Compartment::ThylakoidLumen)
            || (may_cross_thylakoid && p_thylakoid_transit.is_some_and(|p| p > 0.5));
        let has_transit = has_thylakoid_peptide || p_transit.is_none_or(|p| p > 0.5);
        let (transit_end, thylakoid_transit_end) = match !native && has_transit {
            true => self.cleavage_sites(protein, has_thylakoid_peptide),
            false => (None, None),
        };

        let p_mitochondrion = p(Topic::Mitochondrion, YES).filter(|_| !native);
        let topic = if native { Topic::NativeCompartment } else { Topic::ImportedCompartment };
        let evidence =
            Compartment::ALL.iter().map(|&c| self.evidence_for(findings, row, topic, c as usize));
        let scores = (0..Compartment::ALL.len())
            .map(|class| p_compartments.as_ref().map(|p| p[class]))
            .chain([
                origin.map(|_| p_native),
                p_outer,
                p_tat,
                p_transit,
                p_thylakoid_transit,
                p_mitochondrion,
            ])
            .map(|p| p.unwrap_or(f32::NAN))
            .chain(evidence.flat_map(|[svm, forest, homology, _]| [svm, forest, homology]));
        Answer {
            scores: scores.collect(),
            flags: Flag::those([(
                p_mitochondrion >= Some(MITOCHONDRIAL_LIKE),
                Flag::MitochondrialLike,
            )])
            .collect(),
            value: Location {
                p_compartment: p_compartments
                    .zip(compartments.first())
                    .map(|(p, &first)| p[first as usize]),
                origin,
                compartments,
                envelope_membrane,
                pathway,
                transit_end,
                thylakoid_transit_end,
                plastid_type: None,
            },
        }
    }

    /// The two origins' answers, mixed by their probabilities. Examples that all share one
    /// compartment show nothing about the others, so they give no answer.
    fn compartment_probabilities(
        &self,
        findings: &Findings,
        row: usize,
        p_native: f32,
    ) -> Option<Vec<f32>> {
        let topics = [Topic::ImportedCompartment, Topic::NativeCompartment];
        let constants = topics.map(|topic| self.constants.get(&topic));
        let differ =
            constants[0].zip(constants[1]).is_some_and(|(imported, native)| imported != native);
        if !differ && !topics.iter().any(|topic| self.questions.contains_key(topic)) {
            return None;
        }
        let mixed = |class| match topics.map(|topic| self.probability(findings, row, topic, class))
        {
            [Some(imported), Some(native)] => Some((1.0 - p_native) * imported + p_native * native),
            [imported, native] => imported.or(native),
        };
        (0..Compartment::ALL.len()).map(mixed).collect()
    }

    /// The likeliest compartment, and any other that a close relative there has too.
    fn compartments(&self, findings: &Findings, row: usize, p: &[f32]) -> Vec<Compartment> {
        let likeliest = Compartment::ALL[argmax(p)];
        let relative = findings.relatives[row]
            .located
            .first()
            .filter(|relative| relative.closeness >= CLOSE_ENOUGH_TO_COPY);
        let theirs = relative
            .and_then(|relative| self.references.get(relative))
            .map(|reference| &reference.labels.compartments);
        let shared = theirs.filter(|theirs| theirs.contains(&likeliest));
        let mut all = Vec::from_iter(
            Compartment::ALL
                .iter()
                .copied()
                .filter(|c| *c == likeliest || shared.is_some_and(|s| s.contains(c))),
        );
        all.sort_by(|a, b| p[*b as usize].total_cmp(&p[*a as usize]));
        all
    }

    fn cleavage_sites(
        &self,
        protein: &Protein,
        has_thylakoid_peptide: bool,
    ) -> (Option<usize>, Option<usize>) {
        let sites = Sites::new(&protein.residues);
        let thylakoid_site = self.thylakoid_site.as_ref().filter(|_| has_thylakoid_peptide);
        let thylakoid_end = thylakoid_site.and_then(|site| site.place(&sites, usize::MAX));
        let longest = thylakoid_end.map_or(usize::MAX, |end| end.saturating_sub(THYLAKOID_PEPTIDE));
        (self.transit_site.as_ref().and_then(|site| site.place(&sites, longest)), thylakoid_end)
    }
}

impl Stage<Location> for DefaultModel {
    fn score_names(&self) -> Vec<String> {
        let others =
            ["origin_plastid", "outer", "tat", "transit", "thylakoid_transit", "mitochondrion"]
                .map(String::from);
        let probabilities = Compartment::ALL
            .iter()
            .map(ToString::to_string)
            .chain(others)
            .map(|name| format!("p_{name}"));
        let evidence = Compartment::ALL
            .iter()
            .flat_map(|c| ["svm", "forest", "homology"].map(|source| format!("{source}_{c}")));
        probabilities.chain(evidence).collect()
    }

    fn answer(&self, proteins: &[&Protein]) -> Result<Vec<Answer<Location>>> {
        in_chunks(proteins, |chunk| {
            let findings = self.examine(chunk, Step::Locate)?;
            Ok(chunk
                .iter()
                .enumerate()
                .map(|(row, protein)| self.location(&findings, row, protein))
                .collect())
        })
    }
}
