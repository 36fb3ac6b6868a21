//! The reader against what was written, and against noise.

use plastiloc_seq::{Protein, Residue, fasta};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

/// Hands over a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let size = self.1.min(buffer.len());
        self.0.read(&mut buffer[..size])
    }
}

fn protein() -> impl Strategy<Value = Protein> {
    ("[!-~é]{1,9}", "([a-z]{1,4} [a-z>;])?", vec(select(&Residue::ALL[..]), 0..150)).prop_map(
        |(id, description, mut residues)| {
            residues.extend([Residue::L; 3]);
            Protein { id, description, residues }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn reads_what_was_written(proteins in vec(protein(), 0..5), ending in select(&["\n", "\r\n", "\r"][..]), step in 1..9usize) {
        let mut text = Vec::new();
        proteins.iter().try_for_each(|protein| fasta::write(&mut text, protein))?;
        let text = String::from_utf8(text)?.replace('\n', ending);
        let read: Vec<Protein> = fasta::Reader::new(Trickle(text.as_bytes(), step)).collect::<Result<_, _>>()?;
        prop_assert_eq!(read, proteins);
    }

    #[test]
    fn noise_gives_at_most_one_error_and_one_record_per_header(noise in vec(select(&b">>\n\n\r;Ma* 1\x1f\x8b\xff\0"[..]), 0..60)) {
        let items = Vec::from_iter(fasta::Reader::new(&noise[..]));
        prop_assert!(items.iter().rev().skip(1).all(Result::is_ok));
        prop_assert!(items.iter().flatten().count() <= noise.iter().filter(|&&byte| byte == b'>').count());
    }
}
