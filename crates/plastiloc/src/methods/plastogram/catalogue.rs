//! The paper's lower-level models, and the architectures that it builds from them.

use super::{Architecture, Lower, Upper};
use crate::Class::{
    self, NuclearEnvelope as N_E, NuclearLumenSec as N_SEC, NuclearLumenTat as N_TAT,
    NuclearStroma as N_S, NuclearThylakoidMembrane as N_TM, PlastidInnerMembrane as P_IM,
    PlastidStroma as P_S, PlastidThylakoidMembrane as P_TM,
};

const NUCLEAR: &[Class] = &[N_E, N_S, N_SEC, N_TAT, N_TM];

impl Lower {
    /// Every lower-level model that the paper tries.
    pub fn catalogue() -> Vec<Self> {
        let nuclear = |lower: Self| lower.only_if("nuclear", true);
        let plastid = |lower: Self| lower.only_if("nuclear", false);
        let imbalanced = [
            Self::against_rest("n_e_all", &[N_E]),
            Self::against_rest("n_tm_all", &[N_TM]),
            Self::against_rest("tm_all", &[N_TM, P_TM]),
        ];
        let others = [
            Self::against_rest("nuclear", NUCLEAR),
            Self::against_rest("membrane", &[N_E, N_TM, P_IM, P_TM]),
            plastid(Self::forest("plastid_membrane", &[P_IM], &[P_TM])).only_if("membrane", true),
            nuclear(Self::forest("n_e_vs_n_tm", &[N_E], &[N_TM])).only_if("membrane", true),
            nuclear(Self::forest("n_e_vs_n_s", &[N_E], &[N_S])),
            nuclear(Self::profile("sec", &[N_SEC])).only_if("membrane", false),
            nuclear(Self::profile("tat", &[N_TAT])).only_if("membrane", false),
            Self::against_rest("nuclear_membrane", &[N_E, N_TM]),
            nuclear(Self::forest("n_stroma", &[N_S], NUCLEAR)),
            plastid(Self::forest("p_stroma", &[P_S], &[P_IM, P_TM])),
            nuclear(Self::forest("n_lumen", &[N_SEC, N_TAT], NUCLEAR)),
            Self::against_rest("stroma", &[N_S, P_S]),
            Self::against_rest("lumen", &[N_SEC, N_TAT]),
            Self::against_rest("envelope", &[N_E, P_IM]),
            Self::forest("n_e_vs_p_im", &[N_E], &[P_IM]),
        ];
        let balanced = imbalanced.clone().map(Self::with_smote);
        others.into_iter().chain(imbalanced).chain(balanced).collect()
    }
}

impl Architecture {
    /// The architecture that won the paper's search: the catalogue's first eight models under a
    /// forest, without filtering.
    pub fn published() -> Self {
        let lower = Lower::catalogue().into_iter().take(8).collect();
        Self { lower, filtering: false, upper: Upper::Forest { trees: 500 } }
    }

    /// The 14,880 architectures of the paper's search, with `trees` trees in an upper forest.
    pub fn variants(trees: usize) -> Vec<Self> {
        let catalogue = Lower::catalogue();
        let mut variants = Vec::new();
        for names in model_sets() {
            let chosen = catalogue.iter().filter(|lower| names.contains(&lower.name()));
            let lower = Vec::from_iter(chosen.cloned());
            for filtering in [false, true] {
                for upper in [Upper::Forest { trees }, Upper::Multinomial] {
                    variants.push(Self { lower: lower.clone(), filtering, upper });
                }
            }
        }
        variants
    }
}

type Names = Vec<&'static str>;

/// Every way to take one alternative from each choice.
fn combine(choices: &[&[Names]]) -> Vec<Names> {
    choices.iter().fold(vec![Names::new()], |sets, choice| {
        sets.iter()
            .flat_map(|set| choice.iter().map(move |more| [&set[..], more].concat()))
            .collect()
    })
}

fn model_sets() -> Vec<Names> {
    let mut membranes = combine(&[
        &[vec!["n_e_all"], vec!["n_e_all_smote"]],
        &[vec!["n_tm_all"], vec!["n_tm_all_smote"]],
    ]);
    membranes.push(vec!["n_e_vs_n_tm"]);
    let extras = combine(&[
        &[vec![], vec!["nuclear_membrane"]],
        &[vec![], vec!["envelope"]],
        &[vec![], vec!["tm_all"], vec!["tm_all_smote"]],
        &[vec![], vec!["n_e_vs_p_im"]],
    ]);
    // A lumen forest goes with any extras; without one there are one or two.
    let mut additions = combine(&[&[vec!["lumen"], vec!["n_lumen"]], &extras]);
    additions.extend(extras.into_iter().filter(|extras| (1..=2).contains(&extras.len())));
    combine(&[
        &[vec!["nuclear", "membrane", "plastid_membrane"]],
        &membranes,
        &[vec![], vec!["stroma"], vec!["p_stroma", "n_stroma"], vec!["n_e_vs_n_s"]],
        &additions,
        &[vec!["sec", "tat"], vec!["tat"], vec!["sec"]],
    ])
}
